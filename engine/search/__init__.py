"""From a request's words to the discussions most likely to hold its answer. `search.py` is the way in."""
