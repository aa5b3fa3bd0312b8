"""Finding the talk that matches a query."""
