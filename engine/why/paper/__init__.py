"""Kaizu, Kato, Ohshima and Tanaka, 「社会的印象に対する根拠の発見」. docs/methods.md lists the departures."""
