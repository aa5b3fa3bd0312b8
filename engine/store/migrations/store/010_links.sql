-- A message's links, as a JSON list of [start, end, address] for their labels; or empty.
ALTER TABLE utterances ADD COLUMN links TEXT NOT NULL DEFAULT '';
-- How many characters at the end of the text are the titles of the message's files.
ALTER TABLE utterances ADD COLUMN attached INTEGER NOT NULL DEFAULT 0;

-- Earlier formats kept neither. Every start reads the timelines, and this has the slow rechecks read each thread once
-- more, the newest first. Their signatures stay, so that no digest waits for it.
UPDATE thread_checks SET checked = -position / 1e6;
