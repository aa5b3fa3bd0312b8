-- What keeps a message out of answers, whatever Slack has. See privacy/presence.py.
ALTER TABLE utterances ADD COLUMN hold INTEGER NOT NULL DEFAULT 0;

DROP INDEX utterances_placed;
CREATE INDEX utterances_placed ON utterances (id, source, thread, position, presence, is_shared, hold);

DROP TRIGGER utterance_marked;
CREATE TRIGGER utterance_marked AFTER UPDATE OF presence, is_shared, hold ON utterances BEGIN
    UPDATE sources SET withheld = withheld + (new.presence > 2 * new.is_shared OR new.hold > 0)
        - (old.presence > 2 * old.is_shared OR old.hold > 0)
    WHERE id = new.source; END;

DROP TRIGGER utterance_removed;
CREATE TRIGGER utterance_removed AFTER DELETE ON utterances WHEN old.presence > 2 * old.is_shared OR old.hold > 0 BEGIN
    UPDATE sources SET withheld = withheld - 1 WHERE id = old.source; END;

-- Format 2 stored a link's preview as if it were a forward. Such messages wait until they are read again.
UPDATE utterances SET hold = 1 WHERE forwards != '';
DELETE FROM thread_checks WHERE (source, position) IN (SELECT source, thread FROM utterances WHERE hold = 1);

-- Format 2 recorded a reply that it took for a request as deleted. History may now bring any of them back, so the
-- threads that could hold one are read again.
UPDATE deletions SET is_inferred = 1;
DELETE FROM thread_checks WHERE EXISTS (
    SELECT 1 FROM deletions
    WHERE source = thread_checks.source AND position > thread_checks.position
    AND position < 1e6 * (CAST(substr(signature, instr(signature, ' ')) AS REAL) + 1)
);

-- The channel was archived while naze was not listening, so it may have missed deletions.
ALTER TABLE memberships ADD COLUMN is_archived_unseen INTEGER NOT NULL DEFAULT 0;
