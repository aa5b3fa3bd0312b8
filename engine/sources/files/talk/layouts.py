"""How a line opens someone's turn, in each kind of minutes. A file keeps to one layout."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.sources.files.talk.speakers import is_name, is_person

CLOCK = r"(?:午[前後]\s*)?\d{1,3}[:：]\d\d(?:[:：]\d\d)?(?:[.,]\d{1,3})?(?:\s?[AP]M)?(?!\d)"
_DAY = r"(?:\d{4}[-/]\d\d?[-/]\d\d?\s+)?"
_STAMP = rf"[\[(（]?{_DAY}(?P<clock>{CLOCK})(?:\s*(?:--?>|[-–~〜])\s*{CLOCK})?[\])）]?"
_TEXT = r"\s*(?P<text>.*)"
_CHAT = (
    re.compile(
        rf"{_STAMP}\s+(?:From|開始|送信元|送信者|差出人)\s+(?P<speaker>.{{1,80}}?)"
        rf"(?:\s+(?:[Tt]o|終了|宛先|送信先|に|へ)\s+(?P<to>.{{1,80}}?))?\s*[:：]{_TEXT}"
    ),
    re.compile(
        rf"{_STAMP}\s+(?P<speaker>[^:：。、]{{1,60}}?)(?:\sから|から(?=\s*(?:全員|皆様)))(?P<to>.{{1,60}}?)[:：]{_TEXT}"
    ),
)
_ABOVE = (
    re.compile(rf"\[(?P<speaker>.{{1,80}})\]\s*{_STAMP}"),  # Zoom's saved captions
    re.compile(rf"(?P<speaker>[^\d:：\[][^:：]{{0,80}}?)(?:\s|(?=[\[(（])){_STAMP}[:：]?"),  # Teams, Otter
    re.compile(rf"{_STAMP}\s+(?P<speaker>[^:：]{{1,60}})"),  # Word's own transcripts, Notta
)
_OFFICE = r"議長|委員長?|議員|大臣|参考人|政務官|長官|総裁|知事|[部課局会座市町村室次]長|教育長|事務局|君"
_MEMBER = r"(?:P\.\d+\s*)?[○◯〇◎◆●◇]\s*"
_HONORIFIC = r"\s*(?:君|くん|さん|氏|議員|委員)?\s*"
_ASSEMBLY = (
    re.compile(
        rf"{_MEMBER}(?P<speaker>\S{{1,4}}[（(]\S{{1,2}}[）)](?:{_OFFICE}))\s{_TEXT}"
    ),  # the Diet's 井口（花）委員
    re.compile(
        rf"(?:{_MEMBER}[^（(。、:：「]{{0,40}}|\d+\s*番\s*|[^\s（(。、:：ぁ-ん]{{0,20}}(?:{_OFFICE})(?=[（(][^）)]*君))"
        rf"[（(](?:\d+番\s*)?(?P<speaker>[^\d（()）。、]{{2,20}}?){_HONORIFIC}[）)](?:\s*[（(〔]登壇[）)〕])?[:：]?{_TEXT}"
    ),
    re.compile(rf"{_MEMBER}(?P<speaker>[^\s。、:：]{{0,20}}(?:\s[^\s。、:：]{{1,12}})??(?:{_OFFICE}))(?:\s{_TEXT})?"),
)
_ROSTER = re.compile("出席|欠席|説明|職務")
_LEAD = rf"(?:[-・●○◯◆■*]\s*)?(?:{_STAMP}\s*)?"
_INLINE = (
    re.compile(rf"{_LEAD}[【\[](?!\d+[:：])(?P<speaker>[^】\]]{{1,30}})[】\]]\s*[:：]?{_TEXT}"),
    # 田中）… and 田中「…」
    re.compile(
        rf"{_LEAD}(?P<speaker>[^\s\dぁ-ん:：。、「(（）)][^\s:：。、「(（）)はがをと]{{0,7}})(?:[）)]|(?=「[^」]*」$)){_TEXT}"
    ),
    re.compile(
        rf"(?:[-・*]\s*)?(?P<speaker>[^\d:：。、][^:：。、]{{0,40}}?)\s*(?=[\[(（]){_STAMP}(?<=[\])）])(?=.)\s*[:：]?{_TEXT}"
    ),
    re.compile(rf"{_LEAD}(?P<speaker>[^\s\d:：。、][^:：。、]{{0,39}}?)\s*(?!(?<=\d)[:：]\d\d)[:：](?!//){_TEXT}"),
    re.compile(rf"{_LEAD}(?P<speaker>[^\d\t][^\t]{{0,29}})\t{_TEXT}"),  # a row of a table
)
_PEOPLE_ONLY = (
    re.compile(rf"{_LEAD}[（(](?P<speaker>[^（()）]{{1,20}})[）)]{_TEXT}"),
    re.compile(rf"{_LEAD}(?P<speaker>[^\s。、]{{1,10}}(?: [^\s。、]{{1,6}})?)\u3000{_TEXT}"),
)
_TIMED = re.compile(rf"{_STAMP}(?:(?<=[\])）])|\s|$){_TEXT}")


class Opening(NamedTuple):
    speaker: str
    clock: str = ""
    text: str = ""
    to: str = ""  # in a chat


Openings = dict[int, Opening]  # by line


class Layout(NamedTuple):
    name: str
    openings: Openings


def layout_of(lines: Sequence[str]) -> Layout | None:
    """The one that explains the most lines; of equals, the most particular."""
    labelled = _matching(lines, _INLINE, is_name)
    layouts = [
        Layout("chat", _matching(lines, _CHAT, bool)),
        Layout("assembly", _matching(lines, _ASSEMBLY, lambda name: not _ROSTER.search(name), unless=_ROSTER)),
        *(Layout("above", _above(lines, _matching(lines, [pattern], is_name))) for pattern in _ABOVE),
        Layout("labelled", _matching(lines, _PEOPLE_ONLY, lambda name: is_name(name) and is_person(name)) | labelled),
    ]
    best = max(layouts, key=lambda layout: len(layout.openings) * (1 if layout.name == "labelled" else 2))
    timed = _matching(lines, [_TIMED], lambda _: True)
    if len(timed) > 2 * len(best.openings) and len(timed) >= max(2, len(lines) / 5):
        return Layout("timed", timed)
    speakers = Counter(opening.speaker for opening in best.openings.values())
    has_regulars = sum(count > 1 and is_person(name) for name, count in speakers.items()) > 1
    is_enough = len(best.openings) >= (len(lines) / 5 if best.name == "labelled" else min(2, len(lines) / 5))
    return best if best.openings and (is_enough or has_regulars) else None


def _matching(
    lines: Sequence[str],
    patterns: Sequence[re.Pattern[str]],
    is_speaker: Callable[[str], bool],
    unless: re.Pattern[str] | None = None,
) -> Openings:
    openings = {}
    for at, line in enumerate(lines):
        if match := next(filter(None, (pattern.fullmatch(line) for pattern in patterns)), None):
            opening = Opening(*((match.groupdict().get(part) or "").strip() for part in Opening._fields))
            if is_speaker(opening.speaker) and not (unless and unless.search(line[: match.end("speaker")])):
                openings[at] = opening
    return openings


def _above(lines: Sequence[str], openings: Openings) -> Openings:
    """A name and a time stand alone, with the words below. An agenda has such lines too, but of no people."""
    followed = [opening.speaker for at, opening in openings.items() if at + 1 not in openings and at + 1 < len(lines)]
    counts = Counter(followed)
    known = sum(count for name, count in counts.items() if count > 1 or is_person(name))
    is_zoom = any(lines[at].startswith(f"[{opening.speaker}]") for at, opening in openings.items())
    return openings if is_zoom or 2 * known > len(openings) else {}
