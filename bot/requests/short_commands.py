"""The documented short commands, which are read exactly and never left to the classifier."""

import re
from datetime import date, tzinfo

from bot.requests.errors import ParseError, ParseProblem
from bot.requests.periods import SPAN, read_span, span_in
from bot.requests.schedules import Recurrence, UnreadTime, read_recurrence
from bot.requests.types import (
    Command,
    DigestCommand,
    FlowCommand,
    HelpCommand,
    ImpressionsCommand,
    ListSchedulesCommand,
    NowCommand,
    SetScheduleCommand,
    StopScheduleCommand,
)
from engine.flow.flow import MOST_TOPICS
from engine.period import ALWAYS

_NAMES: dict[type[Command], str] = {
    HelpCommand: "ヘルプ へるぷ 使い方 help usage",
    FlowCommand: "流れ ながれ flow",
    NowCommand: "いま 今 now",
    DigestCommand: "ダイジェスト",
}
_AFTER_DIGEST: dict[type[Command], str] = {
    ListSchedulesCommand: "一覧 確認 設定 リスト list",
    StopScheduleCommand: "停止 解除 中止 削除 やめる 止める オフ off stop",
    DigestCommand: "今すぐ いますぐ プレビュー",
}
_IMPRESSIONS = re.compile("([^ 、。?はがを]+)の(?:印象|評判)|(?:印象|評判) ([^、。?]+)")
_BETWEEN_TERMS = re.compile("[ 、,]|(?<=[^ぁ-ん])[とや](?=[^ぁ-ん])")
_PLEASE = re.compile("で?お願いします|お願い|ください|教えて|見せて|を?まとめて|今すぐ(?<!^今すぐ)")


def is_short_command(text: str) -> bool:
    return bool(_named(text.split(" ")[0], _NAMES) or _IMPRESSIONS.fullmatch(text))


def short_command(text: str, channels: tuple[str, ...], today: date, zone: tzinfo, now: float | None) -> Command | None:
    """None if it is not one. Raises ParseError."""
    if found := _IMPRESSIONS.fullmatch(text):
        named = found[1] or found[2]
        return None if SPAN.match(named) else ImpressionsCommand(object=named, channels=channels)
    name, _, rest = text.partition(" ")
    kind, rest = _named(name, _NAMES), _PLEASE.sub("", rest).strip(" 、,の")
    if kind is DigestCommand:
        return _digest(rest, channels, today, zone, now)
    if kind is FlowCommand:
        parts = [part for part in _BETWEEN_TERMS.split(rest) if part]
        period = span_in(" ".join(filter(SPAN.fullmatch, parts)), today, zone, FlowCommand, now=now)
        terms = tuple(part for part in parts if not SPAN.fullmatch(part))[:MOST_TOPICS]
        return FlowCommand(channels=channels, period=period or ALWAYS, terms=terms)
    if not kind or rest:
        return None
    return NowCommand(channels=channels) if kind is NowCommand else HelpCommand()


def schedule(
    words: str, channels: tuple[str, ...], today: date, zone: tzinfo, earlier: Recurrence | None = None
) -> SetScheduleCommand | None:
    """None if the words name neither days nor a time. Raises ParseError unless all of them are read."""
    try:
        recurrence = read_recurrence(words, today, zone, earlier=earlier)
    except UnreadTime as error:
        raise ParseError(ParseProblem.SCHEDULE, str(error), DigestCommand) from error
    return SetScheduleCommand(recurrence=recurrence, channels=channels) if recurrence else None


def _digest(rest: str, channels: tuple[str, ...], today: date, zone: tzinfo, now: float | None) -> Command | None:
    kind = _named(rest, _AFTER_DIGEST) if rest else DigestCommand if channels else ListSchedulesCommand
    if kind is StopScheduleCommand:
        return StopScheduleCommand(channels=channels)
    if kind:
        return DigestCommand(channels=channels) if kind is DigestCommand else ListSchedulesCommand()
    if not re.fullmatch("(?:[月火水木金土日](?:曜日?)?(?:[-〜~・、,と ]|から(?=金))*)+", rest):  # these recur
        try:
            if period := read_span(rest, today, zone, now=now):
                return DigestCommand(channels=channels, period=period)
        except (ValueError, OverflowError) as error:
            raise ParseError(ParseProblem.PERIOD, rest, DigestCommand) from error
    return schedule(rest, channels, today, zone)


def _named(word: str, table: dict[type[Command], str]) -> type[Command] | None:
    return next((kind for kind, names in table.items() if word.lower() in names.split()), None)
