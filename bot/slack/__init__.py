"""The Slack app: events in, replies out, and the history and digests in between."""
