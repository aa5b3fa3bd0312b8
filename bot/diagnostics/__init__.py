"""`naze doctor`: its checks, and the sample replies that Slack validates."""
