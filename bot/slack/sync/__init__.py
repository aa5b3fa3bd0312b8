"""Keeping the store in step with Slack's history, channels and names."""
