"""Everything that naze says: Block Kit, the terminal and JSON."""
