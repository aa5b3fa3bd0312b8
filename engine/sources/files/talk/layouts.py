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
    re.compile(rf"{_STAMP}\t(?P<speaker>[^\t]{{1,80}}):(?:\t{_TEXT})?"),  # of a cloud recording
)
# Only programs write these, so whatever stands for the name is one.
_ZOOM = re.compile(rf"\[(?P<speaker>.{{1,80}})\]\s*{_STAMP}")
_TEAMS = re.compile(rf"(?P<speaker>[^\t。]{{1,80}}?)[ \xa0]{{3}}{_STAMP}")
_ABOVE = (
    # Otter, but not the date line April 1, 2024, 1:00AM
    re.compile(rf"(?!.*\d{{4}},)(?P<speaker>[^\d:：\[][^:：]{{0,80}}?)(?:\s|(?=[\[(（])){_STAMP}[:：]?"),
    re.compile(rf"{_STAMP}\s+(?P<speaker>[^:：\t]{{1,60}})"),  # Word's own transcripts, Notta
)
_OFFICE = (
    r"議長|委員長?|議員|大臣|参考人|(?:政務|長|審議|参事)官|総裁|知事"
    r"|[部課局会座市町村室次係]長|教育長|事務局|主[査幹任事]"
)
_MEMBER = r"(?:(?:P\.)?\d+\s*[:：]?\s*)?[○◯〇◎◆●◇]\s*"
_HONORIFIC = r"(?:君|くん|さん|氏|議員|委員)"
_PLACES = "登壇|自席|質問席|続き?"
_PLACE = rf"(?:\s*(?:[（(〔](?:{_PLACES})[）)〕]|登壇(?!\S)))?"
_ASSEMBLY = (
    # The Diet's ○井口（花）委員
    re.compile(rf"{_MEMBER}(?P<speaker>\S{{1,4}}[（(]\S{{1,2}}[）)](?:{_OFFICE}|君))\s{_TEXT}"),
    # ○議長（青木一郎君）, but not ○青木委員　資料（別紙）の…
    re.compile(
        rf"(?:{_MEMBER}(?:[^\s（(。、:：「]{{0,40}}\s*|[^（(。、:：「]{{0,40}}(?:{_OFFICE}|番|\s長|(?=[（(][^）)]*君))\s*)"
        rf"|\d+\s*番\s*|[^\s（(。、:：ぁ-ん]{{0,20}}(?:{_OFFICE})(?=[（(][^）)]*君))"
        rf"[（(](?!(?:{_PLACES})[）)])(?:\d+番\s*)?(?P<speaker>[^\d（()）。、]{{2,20}}?(?<!君)|[^\d（()）](?=君))"
        rf"\s*{_HONORIFIC}?\s*[）)]{_PLACE}[:：]?{_TEXT}"
    ),
    # ○青木一郎君 and ○３番　青木一郎君
    re.compile(
        rf"{_MEMBER}(?:(?:\d+番|\S{{0,20}}(?:{_OFFICE}))\s+)?(?P<speaker>[^\s。、:：]{{1,20}}?"
        rf"(?:\s[^\s。、:：]{{1,4}}?)??)君{_PLACE}(?:\s{_TEXT})?"
    ),
    re.compile(
        rf"{_MEMBER}(?P<speaker>[^\s。、:：]{{0,20}}(?:\s[^\s。、:：]{{0,12}})??(?:{_OFFICE})){_PLACE}(?:\s{_TEXT})?"
    ),
)
_MARKED = re.compile(rf"{_MEMBER}(?<!\s)(?P<speaker>[^\s。、:：]{{1,20}})(?:\s{_TEXT})?")
_ROSTER = re.compile("出席|欠席|説明の|職務[のに]|議事日程")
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
    assembly = {
        at: opening
        for at, opening in _matching(lines, _ASSEMBLY, bool, unless=_ROSTER).items()
        if opening.text or re.search(f"{_OFFICE}|[君番]", lines[at]) or is_person(opening.speaker)  # not ◎議案（予算）
    }
    layouts = [
        Layout("chat", _matching(lines, _CHAT, bool)),
        Layout("assembly", assembly and _matching(lines, [_MARKED], _is_known, unless=_ROSTER) | assembly),
        Layout("above", _matching(lines, [_ZOOM], bool)),
        Layout("above", _above(lines, _matching(lines, [_TEAMS], bool))),
        *(Layout("above", _above(lines, _matching(lines, [pattern], is_name))) for pattern in _ABOVE),
        Layout("labelled", _matching(lines, _PEOPLE_ONLY, _is_known) | labelled),
    ]
    best = max(layouts, key=lambda layout: len(layout.openings) * (1 if layout.name == "labelled" else 2))
    timed = _matching(lines, [_TIMED], lambda _: True)
    if len(timed) > 2 * len(best.openings) and len(timed) >= max(2, len(lines) / 5):
        return Layout("timed", timed)
    speakers = Counter(opening.speaker for opening in best.openings.values())
    has_regulars = sum(count > 1 and is_person(name) for name, count in speakers.items()) > 1
    is_enough = len(best.openings) >= (len(lines) / 5 if best.name == "labelled" else min(2, len(lines) / 5))
    return best if best.openings and (is_enough or has_regulars) else None


def _is_known(label: str) -> bool:
    return is_name(label) and is_person(label)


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
    return openings if 2 * known > len(openings) else {}
