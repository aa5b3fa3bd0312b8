"""What naze says in Slack, as Block Kit."""
