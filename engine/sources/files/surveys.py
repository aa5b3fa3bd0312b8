"""The headers that survey services write in several rows."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

_QUALTRICS = {"StartDate", "EndDate", "RecordedDate", "ResponseId", "ResponseID", "V1", "V8"}
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:\s*["']([^"']*)""")
_RESPONDENT = re.compile(r"respondent[ _]?id|回答者 ?id", re.IGNORECASE)
_OPEN = re.compile(r"open-ended\sresponse|自由(?:回答|記述|形式).{0,4}", re.IGNORECASE)
_CHOSEN = ("Response", "回答")


class Header(NamedTuple):
    names: list[str]
    height: int = 1  # in rows
    codes: Sequence[str] = ()  # other names of the columns, such as Q2
    open_ended: Sequence[int] = ()  # the columns that the service says were typed in
    zone: tzinfo | None = None
    date_order: str = ""


def survey_header(rows: list[list[str]]) -> Header | None:
    """If these rows begin with one."""
    width = max(map(len, rows))
    first, second, third = ([*row, *[""] * (width - len(row))] for row in [*rows, [], []][:3])
    return _qualtrics(first, second, third) or _survey_monkey(first, second)


def _qualtrics(codes: list[str], second: list[str], third: list[str]) -> Header | None:
    """Codes, then questions, then ids in JSON. A workbook lacks the ids, and people delete either row."""
    for height, ids in ((2, second), (3, third)):
        if any(found := [_IMPORT_ID.match(cell) for cell in ids]):
            typed = [at for at, id_ in enumerate(found) if id_ and re.fullmatch(r"QID\d+[_-]TEXT", id_[1])]
            return Header(second if height == 3 else codes, height, codes, typed, _zone_in(ids))
    labels = [label for code, label in zip(codes, second, strict=True) if code in _QUALTRICS]
    if len(labels) > 1 and all(label and not re.search(r"\d|^R_", label) for label in labels):
        return Header(second, 2, codes)
    return None


def _zone_in(ids: list[str]) -> tzinfo | None:
    for cell in ids:
        with suppress(ValueError, LookupError, TypeError, OSError, RecursionError):
            return ZoneInfo(json.loads(cell)["timeZone"])
    return None


def _survey_monkey(questions: list[str], parts: list[str]) -> Header | None:
    """A question stands over its first column only. Below it is the kind of answer, or a choice or a field."""
    has_ids = any(map(_RESPONDENT.fullmatch, questions))
    is_marked = any(part.casefold() == "open-ended response" for part in parts)
    if not any(questions) or not any(parts) or not (is_marked or (has_ids and not parts[0])):
        return None
    names, question = [], ""
    for above, part in zip(questions, parts, strict=True):
        question = above or question
        is_kind = part in _CHOSEN or _OPEN.fullmatch(part)
        names.append(above if not part else question if is_kind else f"{question} - {part}")
    typed = [at for at, part in enumerate(parts) if _OPEN.fullmatch(part)]
    return Header(names, 2, parts, typed, date_order="mdy")
