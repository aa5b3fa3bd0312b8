-- Whether Slack still has a message (see privacy/presence.py), and whether the operator shared it from an export.
ALTER TABLE utterances ADD COLUMN presence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE utterances ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE exports ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
DROP INDEX utterances_placed;
CREATE INDEX utterances_placed ON utterances (id, source, thread, position, presence, is_shared);

-- How many of a source's utterances are for the terminal only. Each is inserted as present, and marked afterwards.
ALTER TABLE sources ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;
DROP INDEX sources_placed;
CREATE INDEX sources_placed ON sources (id, lot, shared, channel, size, time, withheld);
CREATE TRIGGER utterance_marked AFTER UPDATE OF presence, is_shared ON utterances BEGIN
    UPDATE sources SET withheld = withheld + (new.presence > 2 * new.is_shared) - (old.presence > 2 * old.is_shared)
    WHERE id = new.source; END;
CREATE TRIGGER utterance_removed AFTER DELETE ON utterances WHEN old.presence > 2 * old.is_shared BEGIN
    UPDATE sources SET withheld = withheld - 1 WHERE id = old.source; END;

-- Slack has listed this channel, so if it no longer does, the channel is gone and not just another workspace's.
ALTER TABLE sources ADD COLUMN was_listed INTEGER NOT NULL DEFAULT 0;
-- naze was removed from this channel, or it was deleted. No export brings it back.
ALTER TABLE sources ADD COLUMN is_left INTEGER NOT NULL DEFAULT 0;
-- Raised by whatever calls for comparing the channel with Slack again, such as an import.
ALTER TABLE sources ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memberships ADD COLUMN is_archived INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memberships DROP COLUMN read_back_to;

-- What an export covers is unconfirmed until history shows it, but for the threads that were read and held no more.
UPDATE utterances SET presence = 2
WHERE EXISTS (
    SELECT 1 FROM exports JOIN sources USING (channel)
    WHERE sources.id = utterances.source AND utterances.position BETWEEN first AND last
) AND (source, thread) NOT IN (
    SELECT source, position FROM thread_checks c WHERE CAST(signature AS INTEGER) >= (
        SELECT count(*) FROM utterances u WHERE u.source = c.source AND u.thread = c.position AND u.thread != 0
    )
);

-- A forgotten export used to bar its span of the live channel. Its threads are read again.
DELETE FROM thread_checks
WHERE source IN (SELECT id FROM sources JOIN exports USING (channel) WHERE is_forgotten);
DELETE FROM exports WHERE is_forgotten;
ALTER TABLE exports DROP COLUMN is_forgotten;

-- Slow rechecks take the oldest first. These threads were read before forwards and blocks were.
CREATE INDEX thread_checks_by_age ON thread_checks (checked);
UPDATE thread_checks SET checked = 0;
