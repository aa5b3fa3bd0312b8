"""From what a member typed to a command."""

import re
import unicodedata
from datetime import date, tzinfo

from bot.commands.errors import ParseError, ParseProblem
from bot.commands.periods import PERIOD, read_period
from bot.commands.schedules import read_recurrence
from bot.commands.spans import read_span
from bot.commands.types import (
    Command,
    DigestCommand,
    FlowCommand,
    HelpCommand,
    ImpressionsCommand,
    ListSchedulesCommand,
    NowCommand,
    SetScheduleCommand,
    StopScheduleCommand,
    WhyCommand,
)
from engine.evidence.question.parse import LONGEST_QUESTION, UnreadableQuestion, is_why_question, read_question
from engine.period import ALWAYS, Period
from engine.sources.slack.markup import plain_text
from engine.text.secrets import masked
from engine.topics.flow import MOST_TOPICS

_MOST_CHANNELS = 20
_CHANNEL = re.compile(r"<#([A-Z0-9]{1,30})(?:\|[^>]*)?>(?: ?(?:の中で|では?|内で|の(?!に)|と|[、,]))?")
_UNLINKED_CHANNEL = re.compile(r"(?:^| )#[^\s\d#]\S*(?: |$)")
_PERMALINK = re.compile(
    r"<?https?://[^\s/<>]+/archives/([A-Z0-9]{1,30})/p(\d{7,11})(\d{6})(?:\?([^\s<>|]*))?(?:\|[^>]*)?>?の?"
)
_PLEASE = (
    r"(?:[をは]?(?:教えて|おしえて|見せて|みせて|知りたい|見たい|お願い|どう)(?:ください|します|ですか)?|[をは]|って)?"
)
# Inside a question, a period narrows it only when set apart: in 「先週のリリースはなぜ遅れた」 it is part of X.
_PERIOD_APART = re.compile(
    rf"(?:^|(?<=[ 、,?。])|(?P<after_why>(?<=なぜ)|(?<=なんで)|(?<=どうして)))(?P<period>{PERIOD})"
    r"(?:の(?:話|発言)で|で|に限って|だけ)?(?(after_why)(?:は|(?![の分末中])(?=[^ぁ-ん]))|(?=[ 、,?。]|$|なぜ|"
    r"なんで|どうして))"
)
_PERIOD_IN_COMMAND = re.compile(rf"(?:^|(?<=[ 、,])|(?<=流れ))(?P<period>{PERIOD})(?:の|(?=[ 、,]|$))")
_DIGEST = re.compile(r"(?P<before>.*?)[の、, ]*(?:ダイジェスト|digest)[をはの、,:]?(?P<after>.*)", re.IGNORECASE)
_AT_ONCE = re.compile("今すぐ|いますぐ|プレビュー")
_PLEASE_DIGEST = re.compile(
    rf" ?(?:(?<!ま)で)?(?:を?(?:まとめて|出して|作って|送って|ください)(?:ください)?|{_PLEASE})$"
)
_FLOW = re.compile(
    r"(?:この)?(?:スレッドの|スレの|チャンネルの)?(?:(?:話題?|会話|議論)の)?(?:流れ|ながれ|flow)"
    rf"{_PLEASE}(?:[ 、,](.*))?",
    re.IGNORECASE,
)
_NOW = re.compile(
    rf"(?:いま|今|now)(?:の話題|[ 、]?(?:何|なん)の話(?:してる|をしている|してるの)?)?{_PLEASE}",
    re.IGNORECASE,
)
_IMPRESSIONS = re.compile(
    rf"(.+?) ?(?:(?:の|について の?|についての)(?:印象|イメージ|評判){_PLEASE}|(?:って|は)どう(?:なの|ですか|"
    r"思われて(?:る|いる)の?)?)|印象 (.+)"
)
_BETWEEN_TERMS = re.compile("[ 、,]|(?<=[^ぁ-ん])[とや](?=[^ぁ-ん])")
_STOP = re.compile(
    r"(?:停止|解除|中止|削除|やめ[るて]|止め[るて]|オフ|off|stop)(?:に?して|する|したい|で)?(?:ください|お願いします)?",
    re.IGNORECASE,
)
_LIST = re.compile(r"(?:一覧|確認|設定|リスト|list)?" + _PLEASE, re.IGNORECASE)


def parse_command(markup: str, today: date, zone: tzinfo) -> Command:
    """`markup` is the message without its mention of naze. Raises ParseError."""
    channels = tuple(dict.fromkeys(_CHANNEL.findall(markup)))
    link = _PERMALINK.search(markup)
    text = plain_text(_PERMALINK.sub(" ", _CHANNEL.sub(" ", markup)))
    text = " ".join(unicodedata.normalize("NFKC", text).split()).strip(" 、,:")
    if len(text) > LONGEST_QUESTION or len(channels) > _MOST_CHANNELS:
        raise ParseError(ParseProblem.TOO_LONG)
    if _UNLINKED_CHANNEL.search(text):
        raise ParseError(ParseProblem.CHANNEL)
    try:
        if is_why_question(text):
            text, period = _without_period(_PERIOD_APART, text, today, zone)
            question = read_question(text)
            return WhyCommand(
                object=question.object,
                impression=question.impression,
                typed=masked(text),
                channels=channels,
                period=period,
            )
        text = text.rstrip("?!。 ")
        if digest := _digest(text, (link[1],) if link else channels, today, zone):
            return digest
        text, period = _without_period(_PERIOD_IN_COMMAND, text, today, zone)
    except UnreadableQuestion as error:
        raise ParseError(ParseProblem.QUESTION) from error
    except (ValueError, OverflowError):  # 2/30
        return HelpCommand()
    if not link:
        return _command(text, channels, period, thread="")
    parent = re.search(r"thread_ts=(\d{1,11}\.\d{1,6})", link[4] or "")
    return _command(text or "流れ", (link[1],), period, thread=parent[1] if parent else f"{link[2]}.{link[3]}")


def _without_period(pattern: re.Pattern[str], text: str, today: date, zone: tzinfo) -> tuple[str, Period]:
    if not (found := pattern.search(text)):
        return text, ALWAYS
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    return " ".join(rest.split()).strip(" 、,"), read_period(found["period"], today, zone)


def _command(text: str, channels: tuple[str, ...], period: Period, thread: str) -> Command:
    if flow := _FLOW.fullmatch(re.sub(r" (?:お願いします|お願い|ください|教えて|見せて)$", "", text)):
        terms = tuple(filter(None, _BETWEEN_TERMS.split(flow[1] or "")))[:MOST_TOPICS]
        return FlowCommand(channels=channels, period=period, thread=thread, terms=terms)
    if _NOW.fullmatch(text):
        return NowCommand(channels=channels, period=period, thread=thread)
    if about := _IMPRESSIONS.fullmatch(text):
        return ImpressionsCommand(object=(about[1] or about[2]).strip("「」『』 "), channels=channels, period=period)
    return HelpCommand()


def _digest(text: str, channels: tuple[str, ...], today: date, zone: tzinfo) -> Command | None:
    """None if the word is only part of another command, as in 週報ダイジェストの印象."""
    if not (found := _DIGEST.fullmatch(text)):
        return None
    words = f"{found['before']} {found['after']}".strip(" 、,")
    if _STOP.fullmatch(words):
        return StopScheduleCommand(channels=channels)
    span = _PLEASE_DIGEST.sub("", _AT_ONCE.sub("", words)).strip(" 、,の")
    if not span and (channels or _AT_ONCE.search(words)):
        return DigestCommand(channels=channels)
    if _LIST.fullmatch(words):
        return ListSchedulesCommand()
    # A weekday before the word, as in 月曜のダイジェスト, asks for that day's.
    if (not found["before"] or re.search("[毎時:]|平日", words)) and (recurrence := read_recurrence(words)):
        return SetScheduleCommand(recurrence=recurrence, channels=channels)
    try:
        if period := read_span(span, today, zone):
            return DigestCommand(channels=channels, period=period)
    except (ValueError, OverflowError) as error:
        raise ParseError(ParseProblem.PERIOD) from error
    if found["before"] and (_FLOW.search(text) or _IMPRESSIONS.fullmatch(text)):
        return None
    raise ParseError(ParseProblem.SCHEDULE)
