"""The analysis of stored text, and the postings that find it. All of it is a cache of the text."""
