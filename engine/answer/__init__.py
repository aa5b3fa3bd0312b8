"""Any question that does not ask why, or a keyword."""
