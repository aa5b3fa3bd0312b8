"""Imported documents, in SQLite or OpenSearch."""
