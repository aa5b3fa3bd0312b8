"""Documents, tables and transcripts, as people save them."""
