-- The ts of the messages that each export had for a channel. See privacy/listings.py.
CREATE TABLE listings (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    file TEXT NOT NULL,
    listing BLOB NOT NULL              -- JSON, compressed
) STRICT;
CREATE INDEX listings_by_source ON listings (source);
