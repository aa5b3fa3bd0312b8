"""The unit that people think in: a thread, or a run of a channel's timeline on one subject."""
