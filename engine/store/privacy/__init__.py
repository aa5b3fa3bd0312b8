"""Who may read what, what is kept, and how it is erased."""
