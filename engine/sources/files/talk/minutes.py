"""Talk written down line by line: minutes, saved captions and chats."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from engine.sources.files.talk.layouts import CLOCK, Layout, Opening, layout_of
from engine.sources.files.talk.rows import END
from engine.sources.files.talk.speakers import FRONT_PAGE, folded, is_name, is_person
from engine.sources.files.talk.transcript import SOUNDS, Transcript, seconds_of, unwrapped

_HEADINGS, _NOTICES = "lines of headings, dates and attendance", "notices of the meeting's software"
_SHORT = "titles, names and other short lines before the first turn"
_PRIVATE, _REACTIONS = "direct messages", "reactions, and quotations of what a reply answers"
_PADDING = re.compile(r"([^\S\n]{20})[^\S\n]+")  # longer runs of spaces would make the patterns backtrack
_LONE_CLOCK = re.compile(rf"[\[(（]?({CLOCK})[\])）]?")
_SHORTEST_WRAP = 25  # characters; a shorter line was not broken to fit
_FURNITURE = {
    _NOTICES: re.compile(
        r".{0,60}(?:(?:started|stopped) transcription|(?:joined|left) the meeting"
        r"|[が\s]\s*(?:文字起こし|トランスクリプション)を(?:開始|停止)しました)"
        r"|(?:Transcription|Meeting) ended after .*|This editable transcript .*"
        rf"|この編集可能な文字起こし.*|(?:文字起こし|会議)[はが]?\s*{CLOCK}.{{0,8}}終了.*|{CLOCK}\s*.{{0,4}}(?:文字起こし|会議).{{0,2}}終了.*"
    ),
    _HEADINGS: re.compile(
        r"[-=_*~─━―－＝～・◇◆○\s]{3,}|[-－―‐]\s*\d+\s*[-－―‐]|以\s*上|[△▲]\s*\S[^。]*|日程第\s*\d+\s[^。]*"
        r"|[（(]?午[前後]\s*[\d〇零一二三四五六七八九十]+\s*時[\d〇零一二三四五六七八九十分\s]*"
        r"(?:開議|開会|休憩|再開|散会|閉会|延会)[）)]?"
    ),
    SOUNDS: re.compile(r"〔[^〕]*〕|[（(［\[].*(?:登壇|降壇|あり|なし|起立|挙手|退[席場]|着席|入場|朗読)[）)］\]]"),
}
_DURATION = re.compile(r"(?:\d+\s*(?:時間|分|秒|hours?|minutes?|seconds?|[hms])[\s,、]*){2,3}|\d+ (?:秒|seconds?)")
_ASIDE = re.compile(
    r"〔[^〔〕]*(?:登壇|あり|起立|挙手)〕|[（(][^（()）]*(?:(?:呼ぶ|発言する)者あり|の声あり|登壇)[）)]"
)
_ASSEMBLY_HEADING = re.compile(r"[○◯〇◎◆●◇]\S[^。]*")  # with a space, it is a bullet
_FIELD = re.compile(r"[-・●○◯◆■*\d.．\s]*[【\[]?([^:：】\]\t]{1,14})(?:[:：】\]\t].*)?")
_IS_PRIVATE = re.compile(r"direct message|privately|ダイレクト\s*メッセージ|プライベート|非公開", re.IGNORECASE)
_REACTION = re.compile(
    r"""(?:Reacted to|Replying to|Removed an? .{1,12} reaction from) ["“].*"""
    r"""|["“「].*["”」]\s*(?:に|へ|から).{0,16}(?:リアクション|反応|返信).{0,12}|返信先\s*[:：]?\s*["“「].*"""
)
_PROSE = re.compile(r"^・|[。！？を]|(?:[ぁ-ん][^ぁ-ん]*){3}|(?:[a-z]+ ){6}")


@dataclass
class _Turn:
    opening: Opening
    lines: list[str]


def read_minutes(text: str, headings: Collection[str] = ()) -> Transcript:
    """A line with no speaker continues the turn before it. If few lines have one, each line is an utterance."""
    text = _PADDING.sub(r"\1", text)
    lines = _with_names_by_their_clocks([line for raw in text.split("\n") if (line := raw.strip().strip("\ufeff"))])
    layout = layout_of(["" if line in headings and not _names_a_speaker(line) else line for line in lines])
    transcript = Transcript(
        has_notes=bool(layout and layout.name != "timed"), is_surely_talk=bool(layout and _is_talk(layout, lines))
    )
    if not layout:
        for line in lines:
            transcript.add("", line, None)
        return transcript
    turns = _turns(lines, layout, headings, transcript.skipped)
    counts_minutes = _counts_minutes(layout, [turn.opening.clock for turn in turns])
    for turn in turns:
        speaker, clock, _, to = turn.opening
        if _IS_PRIVATE.search(to or (speaker if layout.name == "chat" else "")):
            transcript.skipped[_PRIVATE] += 1
            continue
        if turn.lines and _REACTION.fullmatch(turn.lines[0]) and clock:
            transcript.skipped[_REACTIONS] += 1
            if not (turn.lines.pop(0) and turn.lines):
                continue
        words, asides = _ASIDE.subn("", _joined(turn.lines, layout))
        transcript.skipped[SOUNDS] += asides
        if words or not asides:
            transcript.add(speaker, words, _seconds(clock, counts_minutes))
    return transcript


def _turns(lines: list[str], layout: Layout, headings: Collection[str], skipped: Counter[str]) -> list[_Turn]:
    turns: list[_Turn] = []
    clock, is_speaking, first = "", False, min(layout.openings)
    for at, line in enumerate(lines):
        opening = layout.openings.get(at)
        is_awaited = is_speaking and not turns[-1].lines  # the line after a speaker's is speech, whatever it looks like
        cause = _why_unspoken(line, layout, is_speaking, is_awaited)
        if line == END and line in headings:
            is_speaking = False
        elif cause and not (opening and opening.text and opening.speaker):
            skipped[cause] += 1
        elif opening:
            turns.append(_Turn(opening._replace(clock=opening.clock or clock), [opening.text] if opening.text else []))
            is_speaking = True
        elif (lone := _LONE_CLOCK.fullmatch(line)) and not (is_speaking and layout.name == "chat"):
            clock = lone[1]  # Meet notes the time every few minutes
        elif not is_awaited and (line in headings or _is_heading(line, layout, is_speaking)):
            if "。" in line and line in headings:
                turns.append(_Turn(Opening(""), [line]))
            else:
                skipped[_HEADINGS] += 1
            is_speaking = False
        elif is_speaking:
            turns[-1].lines.append(line)
        elif at > first or _PROSE.search(line):
            turns.append(_Turn(Opening(""), [line]))
        else:
            skipped[_SHORT] += 1
    return turns


def _why_unspoken(line: str, layout: Layout, is_speaking: bool, is_awaited: bool) -> str | None:
    if is_speaking and layout.name == "chat":  # it holds only what people typed
        return None
    if _DURATION.fullmatch(line) and (layout.name == "timed" or not is_speaking):  # YouTube spells out each time
        return _NOTICES
    cause = next((cause for cause, pattern in _FURNITURE.items() if pattern.fullmatch(line)), None)
    return None if is_awaited and cause == _HEADINGS else cause


def _names_a_speaker(heading: str) -> bool:
    return bool(re.search(CLOCK, heading)) or is_person(heading)


def _is_heading(line: str, layout: Layout, is_speaking: bool) -> bool:
    if layout.name == "assembly" and _ASSEMBLY_HEADING.fullmatch(line):
        return True
    if is_speaking and layout.name != "labelled":
        return False
    field = _FIELD.fullmatch(line)
    return bool(field and folded(field[1]) in FRONT_PAGE) or bool(
        re.fullmatch(r"[■◆□【][^。]{1,30}|議題\s*\d[^。]*", line)
    )


def _with_names_by_their_clocks(lines: list[str]) -> list[str]:
    """Copied from a screen, a name and its time are on two lines."""
    clocks = [at for at in range(1, len(lines) - 1) if _LONE_CLOCK.fullmatch(lines[at])]
    for side in (-1, 1):
        names = Counter(lines[at + side] for at in clocks if not re.search("[:：]", lines[at + side]))
        known = sum(count for name, count in names.items() if is_name(name) and (count > 1 or is_person(name)))
        if known > 1 and known >= 0.8 * len(clocks) and len(lines) >= 3 * len(clocks):
            merged = {at: f"[{lines[at + side]}] {lines[at]}" for at in clocks if is_name(lines[at + side])}
            return [merged.get(at, line) for at, line in enumerate(lines) if at - side not in merged]
    return lines


def _is_talk(layout: Layout, lines: list[str]) -> bool:
    openings = list(layout.openings.values())
    if layout.name == "timed":  # a timetable counts no seconds, and does not start at midnight
        return openings[0].clock.count(":") > 1 or openings[0].clock.startswith(("0:", "00:"))
    if layout.name == "chat" or (layout.name == "above" and len(openings) > 1):
        return True
    has_clocks = any(_LONE_CLOCK.fullmatch(line) and line.count(":") > 1 for line in lines)
    people = sum(has_clocks or one.clock.count(":") > 1 or is_person(one.speaker) for one in openings)
    return people > 1 and 2 * people > len(openings)


def _counts_minutes(layout: Layout, clocks: list[str]) -> bool:
    """Whether 10:05 is ten minutes into a recording, and not five past ten."""
    short = [seconds_of(clock) for clock in clocks if len(re.findall("[:：]", clock)) == 1]
    if any(re.search("午|M", clock) for clock in clocks):
        return False
    is_no_working_day = min(short, default=0) < 6 * 60 or max(short, default=0) >= 24 * 60
    return is_no_working_day or layout.name in ("above", "timed")


def _seconds(clock: str, counts_minutes: bool) -> float | None:
    if not clock:
        return None
    seconds = seconds_of(clock) * (1 if counts_minutes or len(re.findall("[:：]", clock)) > 1 else 60)
    noon = 12 * 3600
    return seconds % noon + noon * bool(re.search("午後|PM", clock)) if re.search("午|M", clock) else seconds


def _joined(lines: list[str], layout: Layout) -> str:
    """An assembly's minutes are often broken at a fixed width, in mid-word."""
    pieces = lines[:1]
    for at, line in enumerate(lines[1:]):
        is_full = at == 0 or len(lines[at]) >= _SHORTEST_WRAP  # the first shares its line with the speaker
        if layout.name in ("assembly", "timed") and is_full and not lines[at].endswith(tuple("。！？")):
            pieces[-1] = unwrapped(pieces[-1], line)
        else:
            pieces.append(line)
    return "\n".join(pieces)
