-- How many utterances a source holds. A search needs their sum within its audience, and no other count.
ALTER TABLE sources ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
UPDATE sources SET size = (SELECT count(*) FROM utterances WHERE source = sources.id);
DROP INDEX sources_placed;
CREATE INDEX sources_placed ON sources (id, lot, shared, channel, size, time);
