"""A fictional company's workspace, and what to ask of it."""

from datetime import date
from pathlib import Path

WORKSPACE = Path(__file__).parent / "workspace"
QUESTIONS = ("なぜ経費精算は面倒なのか?", "なんでデプロイって遅いの?", "なぜ社員食堂は人気なのか?")
LONG_THREAD = "1776214838.002800"
LAST_WEEK = date(2026, 4, 20), date(2026, 4, 24)
