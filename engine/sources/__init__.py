"""Readers for Slack's messages and exports, and for people's files."""
