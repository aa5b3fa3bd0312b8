"""What the ranking knows of each sentence. No feature names an object, so it carries over to any."""
