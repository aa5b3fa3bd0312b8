"""The discussions most likely to hold the answer, laid out as arrays and marked up."""
