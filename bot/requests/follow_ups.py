"""Messages that go on from naze's last answer: 他には?, もっと詳しく, 先週だと?, じゃあYは?"""

import re
from dataclasses import replace
from datetime import date, tzinfo
from enum import Enum, auto
from typing import NamedTuple

from bot.requests.classifier import LINKED, ONLY_AFTER, Label, Place, Reader, Reading, classify, tokens_of
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.keywords import keywords
from bot.requests.parse import CHANNEL, INSTEAD, reading_of, subject_in, text_to_read
from bot.requests.periods import ADJACENT, SPAN, next_to, span_in
from bot.requests.short_commands import is_short_command
from bot.requests.times import PART_OF_DAY
from bot.requests.types import (
    DigestCommand,
    FlowCommand,
    ImpressionsCommand,
    NowCommand,
    PlaceCommand,
    QuestionCommand,
    ScopedCommand,
    SearchCommand,
    WhyCommand,
)
from engine.period import ALWAYS, Period
from engine.text.normalisation import sentences_of
from engine.text.words import GRAMMAR

_LONGEST = 200  # characters of markup
_SURE = 0.35  # the chance that a follow-up needs; below it, the message is read on its own
_SURE_UNADDRESSED = 0.45
_MOST_DOUBT = 0.15  # that a new request without a mention is only a remark
NO_REQUEST = (Label.REMARK, Label.THANKS, Label.ASSENT, Label.GREETING)
_NTH = re.compile("(?P<nth>[1-5一二三四五])(?:つ目|つめ|番|個目|件目|の|を|$)|(?P<first>最初)|(?P<last>最後)")
_ASKING = re.compile(
    r"\?|(?:[かのけ]|かな|かね|かしら)(?:[。!]|$)|いつ(?!も)|どこ|誰|だれ|何|なに|なん|なぜ|ど[うれのっ]|いく[らつ]"
    "|たい|ほしい|欲しい|ください|下さい|願い|頼む|くれ"
)
_OF_A_SCHEDULE = re.compile(f"毎|平日|祝日|曜日|時[間刻]|投稿|通知|設定|{PART_OF_DAY}")
_TOO = "(?:も|を)(?:入れ|いれ|含め|ふくめ|合わせ|足し)"
_EVERYWHERE, _EVER = "全(?:部の)?チャンネル|(?:他|ほか)のチャンネル|全体", "全期間|期間(?:指定)?なし|これまで全部"


class Step(Enum):
    MORE = auto()
    DETAIL = auto()
    WHY = auto()
    ASK = auto()  # いつまで?, which is a question of its own that lacks only its subject
    SCOPE = auto()
    SUBJECT = auto()


class FollowUp(NamedTuple):
    step: Step
    text: str = ""  # the new scope or subject
    channels: tuple[str, ...] = ()
    nth: int | None = None  # which item to detail, as an index
    is_plain: bool = True  # it can only be a follow-up, as 「経費精算は?」 need not be
    chance: float = 1.0


_DOCUMENTED = {
    "他には": FollowUp(Step.MORE),
    "もっと詳しく": FollowUp(Step.DETAIL),
    "誰が言ってた": FollowUp(Step.DETAIL),
    "全期間だと": FollowUp(Step.SCOPE, "全期間"),
    "なんで": FollowUp(Step.WHY),
}


def documented_follow_up(markup: str) -> FollowUp | None:
    return _DOCUMENTED.get(text_to_read(markup).rstrip("?。!"))


def read_follow_up(markup: str, reader: Reader = classify) -> FollowUp | None:
    if len(markup) > _LONGEST or "<@" in markup:
        return None
    if documented := documented_follow_up(markup):
        return documented
    reading = reading_of(markup, Place.AFTER, reader)
    text = reading.text.rstrip("?。!")
    if not text or reading.chance < _SURE or (is_short_command(text) and " " not in text):
        return None
    follow_up = _follow_up(reading, tuple(dict.fromkeys(CHANNEL.findall(markup))))
    return follow_up and follow_up._replace(chance=reading.chance)


def _follow_up(reading: Reading, channels: tuple[str, ...]) -> FollowUp | None:
    text, subject = reading.text, subject_in(reading)
    match reading.label:
        case Label.MORE:
            return FollowUp(Step.MORE)
        case Label.DETAIL:
            if not (found := _NTH.search(text)):
                return FollowUp(Step.DETAIL)
            nth = "12345一二三四五".index(found["nth"]) % 5 if found["nth"] else 0 if found["first"] else -1
            return FollowUp(Step.DETAIL, nth=nth)
        case Label.RESCOPE if SPAN.search(text) or re.search(
            f"{ADJACENT.pattern}|{LINKED}|最近|{_EVER}|{_EVERYWHERE}", text
        ):
            return FollowUp(Step.SCOPE, text, channels, is_plain=bool(SPAN.sub("", text).strip(f"{LINKED}のは? ")))
        case Label.RESUBJECT if subject:
            return FollowUp(Step.SUBJECT, subject, is_plain=not text.startswith(subject))
        case Label.WHY if not subject and not keywords(re.sub("理由|原因", "", text)):
            return FollowUp(Step.WHY)
        case Label.QUESTION | Label.IMPRESSIONS if not subject:
            return FollowUp(Step.ASK)
    return None


def subject_of(command: ScopedCommand) -> str:
    return command.object if isinstance(command, QuestionCommand | ImpressionsCommand | SearchCommand) else ""


def rescoped(earlier: ScopedCommand, follow_up: FollowUp, today: date, zone: tzinfo) -> ScopedCommand:
    """Raises ParseError."""
    text = re.split(INSTEAD, follow_up.text)[-1].replace("最近", "1週間")
    if re.search(f"{LINKED}以外", text):
        raise ParseError(ParseProblem.CHANNEL, "〜以外", type(earlier))
    period = next_to(earlier.period, text, zone) or span_in(text, today, zone, type(earlier))
    period = period or (ALWAYS if re.search(_EVER, text) else earlier.period)
    if ALWAYS not in (period, earlier.period) and re.search(_TOO, text):
        period = Period(min(period.start, earlier.period.start), max(period.end, earlier.period.end))
    channels = follow_up.channels or (() if re.search(_EVERYWHERE, text) else earlier.channels)
    if earlier.channels and re.search(_TOO, text):
        channels = tuple(dict.fromkeys(earlier.channels + channels))
    if isinstance(earlier, NowCommand) and period != ALWAYS:
        return DigestCommand(channels=channels, period=period)
    if isinstance(earlier, PlaceCommand):
        earlier = replace(earlier, thread="")
    if isinstance(earlier, DigestCommand):
        earlier = replace(earlier, told=())
    return replace(earlier, channels=channels, period=period)


def about_another(earlier: ScopedCommand, follow_up: FollowUp) -> ScopedCommand:
    channels, period, subject = earlier.channels, earlier.period, follow_up.text
    if isinstance(earlier, QuestionCommand) and earlier.impression:
        return WhyCommand(object=subject, impression=earlier.impression, channels=channels, period=period)
    if isinstance(earlier, ImpressionsCommand | SearchCommand):
        return replace(earlier, object=subject)
    if isinstance(earlier, FlowCommand) and earlier.terms:
        return replace(earlier, terms=(subject,))
    if isinstance(earlier, PlaceCommand):
        return SearchCommand(object=subject)
    return SearchCommand(object=subject, channels=channels, period=period)


def overheard_request(markup: str) -> Label | None:
    """What a message that does not mention naze would ask of it. A remark states, where a request asks.

    >>> [bool(overheard_request(text)) for text in ("他には", "じゃあ今日は?", "じゃあ今日やってみる", "あと交通費も")]
    [True, True, False, False]
    """
    if len(markup) > _LONGEST or "<@" in markup or "<!" in markup:
        return None
    reading, follow_up = reading_of(markup, Place.AFTER), read_follow_up(markup)
    if follow_up and follow_up.chance >= _SURE_UNADDRESSED:
        return reading.label
    if reading.label in ONLY_AFTER or not sentences_of(reading.text):
        return None
    if reading.label is Label.SCHEDULE and not names_a_schedule(markup):  # 金曜の17時に集合で
        return None
    if reading.label in (Label.RESCHEDULE, Label.STOP) and _is_about_another(reading.text):
        return None
    if reading.label not in (Label.RESCHEDULE, Label.STOP, Label.MISSED) and _states(reading):
        return None
    doubt = sum(reading.chances[label] for label in (*NO_REQUEST, Label.KEYWORD))
    return reading.label if doubt <= _MOST_DOUBT else None


def names_a_schedule(markup: str) -> bool:
    """Days and a time alone may be those of anything."""
    return bool(re.search("ダイジェスト|まとめ|配信|毎|平日", text_to_read(markup)))


def _is_about_another(text: str) -> bool:
    """People also move and call off their meetings: 飲み会は中止で."""
    topics = re.findall("([ァ-ー一-龠A-Za-z]+)[はを]", SPAN.sub(" ", text))
    return not re.search("ダイジェスト|まとめ|配信", text) and any(not _OF_A_SCHEDULE.search(one) for one in topics)


def _states(reading: Reading) -> bool:
    """It ends in a predicate, and has no word that asks or begs, as あ、ビルド通った."""
    words = [token.word for token in tokens_of(reading.text)]
    while words and words[-1].pos in GRAMMAR and not words[-1].conjugation and words[-1].surface not in ("て", "は"):
        words.pop()
    return bool(words and words[-1].conjugation) and not _ASKING.search(reading.text)
