"""Slack's message records and exports."""
