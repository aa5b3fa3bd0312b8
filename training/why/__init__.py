"""Fits the default ranking of why-answers."""
