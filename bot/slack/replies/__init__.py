"""Getting a reply to its readers: the queue, who reads it, and delivery."""
