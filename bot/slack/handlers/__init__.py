"""A handler takes a command, calls the engine, and returns what a view makes of the result."""
