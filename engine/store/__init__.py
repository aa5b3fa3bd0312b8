"""Keeping, searching and counting. All SQL lives in this package."""
