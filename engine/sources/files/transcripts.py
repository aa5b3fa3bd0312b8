"""Files of talk as conversations: JSON Lines, a table of speaker and text, minutes, or WebVTT captions."""

import html
import logging
import re
from collections import Counter
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path

from engine.errors import NazeError
from engine.sources.decoding import kind_of, name_of, read_lines
from engine.sources.files import json_lines, tables
from engine.sources.files.columns import Table, TableOptions
from engine.sources.files.documents import JSON_LINES, tables_in
from engine.sources.files.pages import HIDDEN_HTML, Page, read_markdown
from engine.text.conversation import Conversation, Turn, conversation_of

_CLOCK = r"(\d{1,2})[:：](\d\d)(?:[:：](\d\d))?"
_TURN = re.compile(
    rf"(?:[-・●○◯◆■*]\s*)?(?:[\[(（]?{_CLOCK}[\])）]?\s*)?"
    r"(?:【(?P<boxed>[^】]{1,30})】\s*[:：]?"
    # 田中）… and 田中「…」
    r"|(?P<brief>[^\s\dぁ-ん:：。、「(（）)][^\s:：。、「(（）)はがをと]{0,7})(?:[）)]|(?=「[^」]*」$))"
    rf"|(?P<speaker>[^\s\d:：。、][^:：。、]{{0,29}}?)\s*(?:[\[(（]{_CLOCK}[\])）])?\s*"
    r"(?!(?<=\d)[:：]\d\d)[:：](?!//))"  # not the colon of 10:30, or of a URL
    r"\s*(?P<text>.*)"
)
_FRONT_PAGE = frozenset(
    "日時 日付 場所 会場 出席 出席者 参加者 欠席 欠席者 議題 件名 会議名 書記 記録 作成者 作成日 資料".split()
)
_CUE_TIMES = re.compile(r"(?:\d+:)?\d\d?:\d\d?\.\d{1,3}\s*-->\s*(?:\d+:)?\d\d?:\d\d?\.\d")
_KINDS = ".jsonl, .csv, .tsv, .xlsx, .txt, .md or .vtt"
_log = logging.getLogger(__name__)


def read_conversations(path: Path, zone: tzinfo, options: TableOptions) -> list[Conversation]:
    kind = kind_of(path)
    if path.is_dir() or not path.exists():
        raise NazeError(f"{path} {'is a folder' if path.is_dir() else 'does not exist'}. Name a {_KINDS} file.")
    if kind in JSON_LINES:
        return json_lines.read_conversations(path, zone)
    if kind in tables.KINDS:
        skipped: Counter[str] = Counter()
        found = tables_in(path, options, skipped)
        _tell(path, skipped)
        return [conversation_of(list(_rows(table, zone)), sheet or name_of(path)) for sheet, table in found]
    if kind not in (".txt", ".md", ".markdown", ".vtt"):
        raise NazeError(f"naze flow cannot read {path}. It takes {_KINDS}.")
    text = read_lines(path)
    if kind == ".vtt" or text.startswith("WEBVTT"):
        return [conversation_of(list(_captions(text, path)), name_of(path))]
    page = Page("", text) if kind == ".txt" else read_markdown(text)
    _tell(path, Counter({HIDDEN_HTML: page.hidden}))
    return [conversation_of(_minutes(page.text), name_of(path))]


def _tell(path: Path, skipped: Counter[str]) -> None:
    for cause, count in (+skipped).items():
        _log.warning("%s: Skipped %d: %s", path, count, cause)


def _rows(table: Table, zone: tzinfo) -> Iterator[Turn]:
    _log.warning("%s: %s", table.place, table.used("speaker", "date"))  # the guess may be wrong
    for number, cells in table.rows():
        if text := table.text(cells):
            yield table.cell(cells, "speaker"), text, table.time(number, cells, zone)


def _minutes(text: str) -> list[Turn]:
    """A line with no speaker continues the one before. If few lines have one, each line is an utterance."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    turns = [_TURN.fullmatch(line) for line in lines]
    if sum(map(bool, turns)) < max(1, len(lines) / 5):
        return [("", line, None) for line in lines]
    said: list[Turn] = []
    for line, turn in zip(lines, turns, strict=True):
        if turn and (speaker := (turn["boxed"] or turn["brief"] or turn["speaker"]).strip()) not in _FRONT_PAGE:
            clock = [int(part) for part in (*turn.group(1, 2, 3), *turn.group(7, 8, 9)) if part]
            said.append(
                (
                    speaker,
                    turn["text"],
                    sum(part * 60 ** (2 - at) for at, part in enumerate(clock[:3])) if clock else None,
                )
            )
        elif said and not turn:
            said[-1] = (said[-1][0], f"{said[-1][1]}\n{line}".strip(), said[-1][2])
    return [turn for turn in said if turn[1]]


def _captions(text: str, path: Path) -> Iterator[Turn]:
    """Teams marks the speaker as <v Name>, and Zoom writes Name: before the words."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = [line.strip() for line in text.split("\n")]
    try:
        captions = webvtt.from_string("\n".join(lines).strip()).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise NazeError(f"{path} is not WebVTT ({error}). It must begin with the line WEBVTT.") from error
    for number, line in enumerate(lines, 1):
        if "-->" in line and not _CUE_TIMES.match(line):
            raise NazeError(f"{path}, line {number}: times must look like 00:01:02.000 --> 00:01:05.000.")
    for caption in captions:
        words = html.unescape(caption.text).replace("\n", "")
        turn = None if caption.voice else re.fullmatch(r"([^:：。、]{1,40})(?:: |：)(.*)", words)
        yield (
            (turn[1], turn[2], caption.start_in_seconds)
            if turn
            else (html.unescape(caption.voice or ""), words, caption.start_in_seconds)
        )
