"""The two thin fronts on the engine: Slack and the command line."""
