"""What Slack sends: its transports, the listeners, and storing events."""
