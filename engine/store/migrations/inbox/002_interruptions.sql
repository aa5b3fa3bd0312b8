-- How many attempts at a request began and never ended, as when it brought the process down.
ALTER TABLE requests ADD COLUMN interruptions INTEGER NOT NULL DEFAULT 0;
