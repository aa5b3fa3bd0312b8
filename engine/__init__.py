"""The analysis behind naze. It knows nothing of Slack's API."""
