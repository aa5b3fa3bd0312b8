"""Refits every model that naze ships. See docs/training.md."""
