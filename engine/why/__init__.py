"""Why is X Y? From the question to ranked reasons with quotes."""
