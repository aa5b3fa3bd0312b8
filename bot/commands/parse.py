"""From what a member typed to what they are asking for."""

import re
import unicodedata
from datetime import date, tzinfo

from bot.commands.periods import PERIOD, read_period
from bot.commands.schedules import read_recurrence
from bot.commands.types import Ask, Job
from engine.evidence.question import LONGEST_QUESTION, UnreadableQuestion, is_why_question, read_question
from engine.period import ALWAYS, Period
from engine.sources.slack.markup import plain_text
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
_DIGEST = re.compile(r"(?:ダイジェスト|digest)[をはの]?", re.IGNORECASE)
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


def read_ask(markup: str, today: date, zone: tzinfo) -> Ask:
    """`markup` is the message without its mention of naze."""
    channels = tuple(dict.fromkeys(_CHANNEL.findall(markup)))
    link = _PERMALINK.search(markup)
    text = plain_text(_PERMALINK.sub(" ", _CHANNEL.sub(" ", markup)))
    text = " ".join(unicodedata.normalize("NFKC", text).split()).strip(" 、,:")
    if len(text) > LONGEST_QUESTION or len(channels) > _MOST_CHANNELS:
        return Ask(job=Job.TOO_LONG)
    if _UNLINKED_CHANNEL.search(text):
        return Ask(job=Job.UNREADABLE_CHANNEL)
    try:
        if is_why_question(text):
            text, period = _without_period(_PERIOD_APART, text, today, zone)
            question = read_question(text)
            return Ask(
                job=Job.WHY,
                object=question.object,
                impression=question.impression,
                channels=channels,
                period=period,
            )
        text, period = _without_period(_PERIOD_IN_COMMAND, text.rstrip("?!。 "), today, zone)
    except UnreadableQuestion:
        return Ask(job=Job.UNREADABLE_QUESTION)
    except (ValueError, OverflowError):  # 2/30
        return Ask(job=Job.HELP)
    ask = Ask(job=Job.HELP, channels=channels, period=period)
    if link:
        parent = re.search(r"thread_ts=(\d{1,11}\.\d{1,6})", link[4] or "")
        ask = ask.but(channels=(link[1],), thread=parent[1] if parent else f"{link[2]}.{link[3]}")
    return _command(text or ("流れ" if link else ""), ask)


def _without_period(pattern: re.Pattern[str], text: str, today: date, zone: tzinfo) -> tuple[str, Period]:
    if not (found := pattern.search(text)):
        return text, ALWAYS
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    return " ".join(rest.split()).strip(" 、,"), read_period(found["period"], today, zone)


def _command(text: str, ask: Ask) -> Ask:
    if digest := _DIGEST.match(text):
        return _digest(text[digest.end() :].strip(), ask)
    if flow := _FLOW.fullmatch(re.sub(r" (?:お願いします|お願い|ください|教えて|見せて)$", "", text)):
        return ask.but(job=Job.FLOW, terms=tuple(filter(None, _BETWEEN_TERMS.split(flow[1] or "")))[:MOST_TOPICS])
    if _NOW.fullmatch(text):
        return ask.but(job=Job.NOW)
    if about := _IMPRESSIONS.fullmatch(text):
        return ask.but(job=Job.IMPRESSIONS, object=(about[1] or about[2]).strip("「」『』 "))
    return ask


def _digest(text: str, ask: Ask) -> Ask:
    if _STOP.fullmatch(text):
        return ask.but(job=Job.STOP_DIGEST)
    if text in ("今すぐ", "いますぐ", "プレビュー") or (not text and (ask.when != ALWAYS or ask.channels)):
        return ask.but(job=Job.PREVIEW_DIGEST)
    if _LIST.fullmatch(text):
        return ask.but(job=Job.LIST_DIGESTS)
    if ask.when == ALWAYS and (recurrence := read_recurrence(text)):
        return Ask(job=Job.SET_DIGEST, channels=ask.channels, days=recurrence.days, minute=recurrence.minute)
    return ask.but(job=Job.UNREADABLE_SCHEDULE)
