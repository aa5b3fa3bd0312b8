"""Saliency, topics, trends and their charts."""
