-- A Slack channel or an imported document. Access is decided here.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,                -- the channel's name, or the document's id
    channel TEXT UNIQUE,               -- Slack's id; NULL for a document
    file TEXT,                         -- where a document came from
    shared INTEGER NOT NULL DEFAULT 0, -- Slack's full members may read this document
    title TEXT NOT NULL DEFAULT '',
    url TEXT NOT NULL DEFAULT '',
    time REAL,
    lot INTEGER NOT NULL,              -- a hash of a document's content, or of a channel's id
    excluded_as TEXT NOT NULL DEFAULT '', -- a former name or id; it stays excluded while the operator lists that
    UNIQUE (file, name)
) STRICT;

-- A message, or a line of a document.
CREATE TABLE utterances (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources,
    position INTEGER NOT NULL,         -- a message's ts in microseconds; a line's number, or -1 for the title
    thread INTEGER NOT NULL,           -- the parent's position; 0 outside threads
    speaker TEXT NOT NULL,
    is_bot INTEGER NOT NULL,
    edited INTEGER NOT NULL,           -- the latest edit wins, in whatever order events arrive
    text TEXT NOT NULL,
    analysis BLOB NOT NULL             -- see lexicon.py
) STRICT;
CREATE UNIQUE INDEX utterances_in_order ON utterances (source, position);
CREATE INDEX utterances_by_thread ON utterances (source, thread, position) WHERE thread != 0;
-- Narrow copies, so that placing a search's many matches reads few pages.
CREATE INDEX utterances_placed ON utterances (id, source, thread, position);
CREATE INDEX sources_placed ON sources (id, lot, shared, channel);

CREATE TABLE words (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a process may cache it
    surface TEXT NOT NULL,
    key TEXT NOT NULL,
    base TEXT NOT NULL,
    pos TEXT NOT NULL,
    UNIQUE (surface, key, base, pos)
) STRICT;

-- Which utterances hold which keys. The rowid is the utterance's id.
CREATE VIRTUAL TABLE postings USING fts5 (
    keys, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '-_.+#&'"
);

-- Remembered so that a late or repeated event cannot bring a message back.
CREATE TABLE deletions (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position INTEGER NOT NULL,
    is_inferred INTEGER NOT NULL,      -- only missing from history, which may yet show it
    PRIMARY KEY (source, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE schedules (
    channel TEXT PRIMARY KEY,          -- where the digest is posted
    covers TEXT NOT NULL,              -- a JSON list of channel ids
    days TEXT NOT NULL,
    minute INTEGER NOT NULL,           -- of the day, in the team's time zone
    owner TEXT NOT NULL,
    reported_until REAL NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE reactions (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position INTEGER NOT NULL,
    person TEXT NOT NULL,
    emoji TEXT NOT NULL,
    PRIMARY KEY (source, position, person, emoji)
) STRICT, WITHOUT ROWID;

-- The channels that naze is in, and how much of their history it has read.
CREATE TABLE memberships (
    source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    read_back_to INTEGER NOT NULL DEFAULT 0, -- the oldest position read so far; 0 before the first page
    is_complete INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE thread_checks (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position INTEGER NOT NULL,
    signature TEXT NOT NULL,           -- Slack's reply count and latest reply when it was last read
    checked REAL NOT NULL,
    PRIMARY KEY (source, position)
) STRICT, WITHOUT ROWID;

-- What each export covered, so that it can be forgotten.
CREATE TABLE exports (
    file TEXT NOT NULL,
    channel TEXT NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    is_forgotten INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (channel, file)
) STRICT, WITHOUT ROWID;

-- Ids of channels and people whose messages are never stored again.
CREATE TABLE forgotten (id TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;
