"""Meetings as Zoom, Teams, Meet, YouTube, Whisper and clerks write them down."""
