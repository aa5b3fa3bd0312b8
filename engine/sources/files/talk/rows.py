"""Minutes kept in a document's table, with a column of speakers."""

import re
from typing import NamedTuple

from engine.sources.files.headers import folded, is_usual
from engine.sources.files.talk.layouts import CLOCK

END = "―" * 10  # of the table, so that what follows is not the last speaker's
_SAID = re.compile("発言|内容|要旨|概要|意見")
_SPOKEN = re.compile("発言|話|要旨|意見|speaker")  # 氏名 and 内容 alone may head a list of tasks
_GAP = re.compile(r"\n\s*\n")


class Lines(NamedTuple):
    every: list[str]
    headings: list[str]  # those that are nobody's words


def as_minutes(rows: list[list[str]]) -> Lines | None:
    """Each turn as `time, speaker, words` between tabs, below its row's other cells. None for any other table."""
    found = next(((top, roles) for top, cells in enumerate(rows) if (roles := _roles(cells))), None)
    if not found:
        return None
    top, (speaker, text) = found
    header = rows[top]
    lines = Lines([], [])
    for number, cells in enumerate(rows):
        if number <= top or len(cells) != len(header) or cells == header:
            lines.every.append("\t".join(cells))
            lines.headings.extend(lines.every[-1:] if number >= top else ())
            continue
        others = [cell for at, cell in enumerate(cells) if cell and at not in (speaker, text)]
        clock = next((cell for cell in others if re.fullmatch(CLOCK, cell)), "")
        aside = [cell for cell in others if cell != clock]
        names, speeches = _GAP.split(cells[speaker]), [cells[text]]
        if len(names) > 1:  # one row holds the whole meeting, lined up by eye
            speeches = _GAP.split(speeches[0])
        if len(names) != len(speeches):
            aside, names = aside + names, [""] * len(speeches)
        if aside:
            lines.every.append(" / ".join(" ".join(cell.split()) for cell in aside))
            lines.headings.append(lines.every[-1])
        for name, words in zip(names, speeches, strict=True):
            lines.every.append(f"{clock}\t{' '.join(name.split())}\t{words}".strip() if name else words)
    return Lines([*lines.every, END], [*lines.headings, END])


def _roles(header: list[str]) -> tuple[int, int] | None:
    """The columns of the speaker and of the words."""
    names = {at: name for at, name in enumerate(header) if len(name) < 20}
    speakers = [at for at, name in names.items() if is_usual(name, "speaker")]
    said = [at for at, name in names.items() if is_usual(name, "text") or _SAID.search(folded(name))]
    texts = [at for at in said if at not in speakers]
    if len(speakers) == len(texts) == 1 and _SPOKEN.search(folded(header[speakers[0]] + header[texts[0]])):
        return speakers[0], texts[0]
    return None
