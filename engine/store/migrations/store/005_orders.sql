-- The ledger's orders that this file has carried out. A restored backup lacks the later ones.
CREATE TABLE orders_done (
    token TEXT PRIMARY KEY,
    is_scrubbed INTEGER NOT NULL       -- their words have left the disk too
) STRICT;
