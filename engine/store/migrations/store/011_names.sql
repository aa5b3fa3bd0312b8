-- The position at which a name was known to hold, so that an older export does not bring an older name back.
ALTER TABLE sources ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN named_at INTEGER NOT NULL DEFAULT 0;

UPDATE sources SET named_at = coalesce((SELECT max(position) FROM utterances WHERE source = sources.id), 0)
WHERE channel IS NOT NULL;
