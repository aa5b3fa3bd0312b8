-- The parts of a message that someone else wrote, as a JSON list of [start, end, author]; or empty.
ALTER TABLE utterances ADD COLUMN forwards TEXT NOT NULL DEFAULT '';
-- The name that an app posted under. It can differ from post to post, and must not reach another channel's readers.
ALTER TABLE utterances ADD COLUMN app_name TEXT NOT NULL DEFAULT '';

-- The cache tables take new names, so that a format 1 server that is still running fails instead of corrupting them.
DROP TABLE words;
DROP TABLE postings;

CREATE TABLE lexicon (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so a process may cache it
    surface TEXT NOT NULL,
    key TEXT NOT NULL,
    base TEXT NOT NULL,
    pos TEXT NOT NULL,
    conjugation TEXT NOT NULL,
    form TEXT NOT NULL,
    reading TEXT NOT NULL,
    UNIQUE (surface, key, base, pos, conjugation, form, reading)
) STRICT;

-- Which utterances hold which tokens. The rowid is the utterance's id.
CREATE VIRTUAL TABLE tokens USING fts5 (
    keys, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '-_.+#&'"
);
