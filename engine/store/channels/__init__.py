"""Slack's channels: their messages, how far they have been read, and their digests' schedules."""
