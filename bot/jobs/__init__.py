"""The jobs that read what people said. Slack and `naze ask` both run them, so nothing here calls Slack."""
