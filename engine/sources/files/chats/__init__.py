"""Logs of chat services other than Slack."""
