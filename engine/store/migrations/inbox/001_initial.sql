-- Events that Slack was told had arrived, until the store has them.
CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;

-- Requests until they are answered; then only their keys, so that a repeat is not answered again.
CREATE TABLE requests (
    key TEXT PRIMARY KEY,
    body TEXT,
    received REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX waiting_requests ON requests (received) WHERE body IS NOT NULL;
