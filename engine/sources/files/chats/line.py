"""A talk that LINE saved as text, on a phone or a PC, in Japanese or English."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, tzinfo
from itertools import pairwise, takewhile
from typing import NamedTuple

from engine.errors import NazeError
from engine.sources.files.chats.chatwork import NOTICES
from engine.sources.files.dates import parse_cell, readings_of
from engine.sources.files.talk.speakers import is_person
from engine.sources.files.talk.transcript import Transcript

_ATTACHMENTS = "stickers, pictures, files and calls"
_LOOKED_AHEAD = 12  # lines
_TITLE = re.compile(r"\[LINE\] ?(?:.*トーク履歴|Chat history .*)")
_WEEKDAYS = ("月mon", "火tue", "水wed", "木thu", "金fri", "土sat", "日sun")
_WEEKDAY = r"[月火水木金土日](?:曜日)?|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}"
_DATE = r"[RH]?\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}"
_DAY = re.compile(rf"(?:(?P<before>{_WEEKDAY}),? )?(?P<date>{_DATE}) ?[(（]?(?P<after>{_WEEKDAY})?[)）]?")
_HALF = "午[前後]|[AaPp][Mm]"
_CLOCK = re.compile(rf"(?:({_HALF}) ?)?([01]?\d|2[0-4]):([0-5]\d)(?:[ \u202f]?({_HALF}))?(?P<gap>[\t ])(?P<rest>.*)")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_MEDIA = (
    "スタンプ|写真|画像|動画|ファイル|ボイスメッセージ|連絡先|位置情報|アルバム|ギフト|プレゼント|投票|イベント|絵文字"
    "|Stickers?|Photos?|Videos?|Files?|Voice messages?|Audio|Contacts?|Location|Albums?|Gift|Poll|Event"
)
_CALL = r"(?:通話時間|Call time) ?[\d:]+|不在着信|応答なし|通話をキャンセルしました|(?:Missed|Canceled) call|No answer"
_ATTACHED = re.compile(rf"\[(?:{_MEDIA})\](?: .*)?|\[(?:ノート|Notes?)\]|☎ ?(?:{_CALL}|(?:グループ|通話).{{0,20}})")
_ATTACHED_ON_A_PC = re.compile(rf"{_MEDIA}|{_CALL}")
_NOTE = re.compile(r"\A\[(?:ノート|Notes?)\]\s*")
_UNSENT = re.compile(r"メッセージの送信を取り消しました。?|(?:You |Message )?unsent(?: a message)?\.?")
_NOTICE = re.compile(
    r"(?:[^、。]{1,60}[がを ])?(?:メッセージの送信を取り消|グループ(?:に参加|に招待|を退会|から退会|から削除|を退出)"
    r"|(?<=が)アナウンス|グループ(?:名|のプロフィール画像)を.{0,60}変更)しました。?"
    r"|\S+(?: [^\sはに\d]+)?が(?:参加|退出|退会)しました。?"
    r"|グループ(?:音声|ビデオ)?通話が(?:開始され|終了し)ました。?"
    r"|.{1,60} (?:unsent a message|(?:joined|left) the (?:group|chat)|invited .{1,80} to the group)\.?"
)


class _Entry(NamedTuple):
    day: str  # the line that names it
    minutes: int
    lines: list[str]


def read_line(text: str, zone: tzinfo, place: str) -> Transcript | None:
    """None for any other text."""
    opening = [line.strip() for line in _lines(text[:4000]) if line.strip()][:6]
    if not (gap := _gap_in(opening)):
        if opening and _TITLE.fullmatch(opening[0]):
            raise NazeError(f"{place} has no dated messages. Save the talk again, with LINE in Japanese or English.")
        return None
    entries = list(_entries(_lines(text), gap))
    days = _midnights({entry.day for entry in entries}, zone, place)
    names = _names([entry.lines[0] for entry in entries]) if gap == " " else set()
    transcript = Transcript(is_dated=True)
    for day, minutes, (first, *others) in entries:
        speaker, words = _on_a_pc(first, names) if gap == " " else first.partition("\t")[::2]
        words = "\n".join([words, *others]).strip()
        if "\n" in words and words[0] == words[-1] == '"':
            words = words[1:-1].replace('""', '"')
        if not speaker.strip() or (gap == "\t" and "\t" not in first.rstrip()) or _UNSENT.fullmatch(words):
            transcript.skipped[NOTICES] += 1
        elif _ATTACHED.fullmatch(words) or (gap == " " and _ATTACHED_ON_A_PC.fullmatch(words)):
            transcript.skipped[_ATTACHMENTS] += 1
        else:
            transcript.add(speaker, _NOTE.sub("", words), days[day] + 60 * minutes)
    return transcript


def _lines(text: str) -> list[str]:
    """LINE puts invisible marks of direction around names."""
    plain = re.sub("[\u2066-\u2069\u202a-\u202e]", "", unicodedata.normalize("NFC", text)).replace("\xa0", " ")
    return [line.rstrip(" ") for line in plain.split("\n")]


def _gap_in(opening: list[str]) -> str:
    """A phone writes tabs between the time, the name and the words. A PC writes spaces, and no title."""
    has_title = bool(opening) and opening[0].startswith("[LINE]")
    for line, below in pairwise(opening):
        if (day := _DAY.fullmatch(line)) and (clock := _CLOCK.fullmatch(below)):
            if clock["gap"] == "\t":
                return "\t" if has_title or ((day["before"] or day["after"]) and line is opening[0]) else ""
            # A timetable also has a day and then times, but not this spelling of the day.
            return " " if has_title or re.fullmatch(r"\d{4}\.\d\d\.\d\d \w{3,}", line) else ""
    return ""


def _entries(lines: list[str], gap: str) -> Iterator[_Entry]:
    """A message of several lines may hold what looks like a day or another message."""
    day, entry, quoted_until = "", None, -1
    for at, line in enumerate(lines):
        clock = _CLOCK.fullmatch(line) if at > quoted_until else None
        if at > quoted_until and _opens_a_day(lines, at, gap):
            day, entry = line.strip(), None
        elif day and clock and clock["gap"] == gap and not _is_typed(clock, entry, lines[at + 1 : at + _LOOKED_AHEAD]):
            entry = _Entry(day, _minutes(clock), [clock["rest"]])
            quoted_until = _end_of_quotation(lines, at, clock["rest"].partition("\t")[2])
            yield entry
        elif entry:
            entry.lines.append(line)


def _opens_a_day(lines: list[str], at: int, gap: str) -> bool:
    if not (day := _DAY.fullmatch(lines[at].strip())):
        return False
    clock = _CLOCK.fullmatch(next((line for line in lines[at + 1 : at + 4] if line.strip()), ""))
    return bool(clock and clock["gap"] == gap and (gap == "\t" or day["before"] or day["after"]))


def _is_typed(clock: re.Match[str], entry: _Entry | None, following: list[str]) -> bool:
    """On a PC, a line is part of the message above if it has no name, as 10:00 集合, or time then runs back."""
    if not entry or clock["gap"] != " ":
        return False
    later = filter(None, map(_CLOCK.fullmatch, takewhile(lambda line: not _DAY.fullmatch(line.strip()), following)))
    runs_back = any(entry.minutes <= _minutes(one) < _minutes(clock) for one in later if " " in one["rest"].strip())
    rest = clock["rest"].strip()
    return runs_back or (" " not in rest and not _NOTICE.fullmatch(rest))


def _end_of_quotation(lines: list[str], at: int, words: str) -> int:
    """The line on which a message in quotation marks ends. One that merely begins with a mark ends where it began."""
    if not words.startswith('"') or '"' in words[1:].replace('""', ""):
        return at
    for end in range(at + 1, min(len(lines), at + 500)):
        if '"' in (unpaired := lines[end].rstrip().replace('""', "")):
            return end if unpaired.index('"') == len(unpaired) - 1 else at
    return at


def _minutes(clock: re.Match[str]) -> int:
    hour, half = int(clock[2]), (clock[1] or clock[4] or "").upper()
    return 60 * (hour % 12 + 12 * (half in ("午後", "PM")) if half else hour % 24) + int(clock[3])


def _midnights(days: set[str], zone: tzinfo, place: str) -> dict[str, float]:
    """A phone writes 04/05/2026 in its own order. The weekdays tell which."""
    readings = {day: _readings(day, zone) for day in days}
    for order in ("mdy", "dmy", "ymd"):
        if all(order in found for found in readings.values()):
            return {day: found[order] for day, found in readings.items()}
    day = min(days, key=lambda day: (len(readings[day]), day))
    raise NazeError(f'{place}: cannot read the date "{day}". Write it as 2026/04/20.')


def _readings(line: str, zone: tzinfo) -> dict[str, float]:
    day = _DAY.fullmatch(line)
    assert day
    if (midnight := parse_cell(day["date"], zone)) is not None:
        return dict.fromkeys(("mdy", "dmy", "ymd"), midnight)
    weekday = (day["before"] or day["after"] or "").removesuffix("曜日")[:3].casefold()
    found = readings_of(day["date"], zone).items()
    return {order: at for order, at in found if weekday in _WEEKDAYS[datetime.fromtimestamp(at, zone).weekday()]}


def _names(firsts: list[str]) -> set[str]:
    """A PC's file does not mark where a name ends. A word belongs to it if the same person's messages all have it."""
    worded = [words[:4] for first in firsts if len(words := first.split(" ")) > 1 and not _NOTICE.fullmatch(first)]
    begun = Counter(tuple(words[:size]) for words in worded for size in range(1, len(words)))
    names = set()
    for words in worded:
        size = 1
        while size + 1 < len(words) and _continues_a_name(tuple(words[: size + 1]), begun):
            size += 1
        names.add(" ".join(words[:size]))
    return names


def _continues_a_name(words: tuple[str, ...], begun: Counter[tuple[str, ...]]) -> bool:
    word, times = words[-1], begun[words]
    if len(word) > 12 or re.search("[、。！？!?,@]|^(?:はい|いいえ|うん|ええ|あ|了解|承知)$", word):
        return False
    if times > 1 and times == begun[words[:-1]]:
        return True
    if word.isascii():
        return len(words) == 2 and words[0].isascii() and word.istitle() and word not in _FIRST_WORDS
    return len(words) == 2 and len(word) <= 4 and not word.endswith("さん") and (len(word) == 1 or is_person(word))


_FIRST_WORDS = frozenset(
    "I The This That It We You Hi Hello Yes No Ok Okay Thanks Thank Please Good Why What How".split()
)


def _on_a_pc(first: str, names: set[str]) -> tuple[str, str]:
    """The speaker and the words. A notice has no speaker."""
    if not _NOTICE.fullmatch(first.strip()):
        words = first.split(" ")
        for size in range(min(3, len(words) - 1), 0, -1):
            if (name := " ".join(words[:size])) in names:
                return name, " ".join(words[size:])
    return "", first
