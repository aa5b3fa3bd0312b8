"""Japanese text as sentences, words, terms and predicates."""
