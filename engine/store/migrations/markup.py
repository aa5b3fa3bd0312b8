"""Format 1 kept Slack's styles and emoji codes in a message's text."""

import sqlite3

from engine.text.mrkdwn import without_markup


def resolve_markup(connection: sqlite3.Connection) -> None:
    connection.create_function("without_markup", 1, without_markup, deterministic=True)
    connection.execute(
        "UPDATE utterances SET text = without_markup(text) WHERE text GLOB '*[*_~:>]*'"
        " AND source IN (SELECT id FROM sources WHERE channel IS NOT NULL) AND text != without_markup(text)"
    )
