-- A channel may have several schedules, and so may a member's DM. Each remembers what keeps it from being posted.
ALTER TABLE schedules RENAME TO single_schedules;
CREATE TABLE schedules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,    -- never reused, since buttons carry it
    channel TEXT NOT NULL,                   -- where the digest is posted: a channel, or the owner's DM
    covers TEXT NOT NULL,                    -- a JSON list of channel ids, empty for all that the owner is in
    days TEXT NOT NULL,
    minute INTEGER NOT NULL,                 -- of the day, in the team's time zone
    owner TEXT NOT NULL,
    reported_until REAL NOT NULL,
    set_at REAL NOT NULL DEFAULT 0,          -- no time before this is due
    failures INTEGER NOT NULL DEFAULT 0,     -- tries that came to nothing since the last report
    obstacle TEXT,                           -- NULL while nothing is in its way
    error TEXT NOT NULL DEFAULT '',
    troubled_since REAL NOT NULL DEFAULT 0,
    is_owner_told INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO schedules (channel, covers, days, minute, owner, reported_until)
SELECT channel, covers, replace(days, '月火水木金土日', 'daily'), minute, owner, reported_until FROM single_schedules;
DROP TABLE single_schedules;
