-- The latest order about each person, channel and import.
CREATE TABLE orders (
    token TEXT NOT NULL,               -- random: a store notes those that it has carried out
    kind TEXT NOT NULL,                -- person, channel or file
    target TEXT NOT NULL,              -- Slack's id, or a hash of the file's path
    name TEXT NOT NULL,                -- a channel's
    asked_as TEXT NOT NULL,            -- a hash of what the operator typed, so that the command can be repeated
    is_undone INTEGER NOT NULL,
    PRIMARY KEY (kind, target)
) STRICT;
