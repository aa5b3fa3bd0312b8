"""The Web as a source: search services, and a careful fetcher."""
