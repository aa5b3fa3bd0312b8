"""From what a member typed to a command. The classifier picks the job and points at words, and code reads them."""

import re
from dataclasses import replace
from datetime import date, tzinfo
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

from bot.requests.anaphora import POINTER, lacks_subject, readings, unpointed, without_pointer
from bot.requests.classifier import LINKED, Extent, Label, Place, Reader, Reading, Tag, classify, read_as
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.keywords import keywords, without_asking
from bot.requests.periods import AS_A_REASON, COUNTED_BACK, SPAN, VAGUE, as_written, read_span, span_in
from bot.requests.schedules import MONTHLY, Recurrence
from bot.requests.short_commands import schedule, short_command
from bot.requests.summaries import parts_in
from bot.requests.times import CLOCK, PART_OF_DAY
from bot.requests.types import (
    ChangeScheduleCommand,
    Command,
    DigestCommand,
    FlowCommand,
    HelpCommand,
    ImpressionsCommand,
    ListSchedulesCommand,
    NowCommand,
    Remark,
    RemarkCommand,
    SearchCommand,
    StopScheduleCommand,
    WhyCommand,
)
from engine.answer.answer_types import Sought, sought_in
from engine.flow.flow import MOST_TOPICS
from engine.period import ALWAYS, Period
from engine.search.question import LONGEST_QUESTION, Question, UnreadableQuestion, is_why_question, read_question
from engine.sources.slack.markup import plain_text
from engine.text.analysis import words_of
from engine.text.conversation import conversation_of
from engine.text.normalisation import WHY, normalised, sentences_of, small_talk_in
from engine.text.secrets import masked
from engine.text.words import NOUNS, Pos, spell

_MOST_CHANNELS = 20
_LONGEST_MESSAGE = 4000
_LONGEST_MODIFIER = 10  # characters before a subject that may still describe it
_ANY_SCHEDULE = Recurrence(f"{MONTHLY}1日", 0)  # it takes every correction that some schedule takes
_LATELY = "直近7日"
_LINK = re.compile(r"<#[^<>]*> ?|(?<![0-9A-Za-z/])#[a-z][-_0-9a-z]* ?")
CHANNEL = re.compile(r"<#([A-Z0-9]{1,30})(?:\|[^>]*)?>(?: ?(?:の中で|では?|内で|だと|なら|の(?!に)|と|[、,]))?")
_UNKNOWN_CHANNEL = re.compile(r"(?:^| )#[^\s\d#]\S*(?: |$)")
PERMALINK = re.compile(
    r"<?https?://[^\s/<>]+/archives/([A-Z0-9]{1,30})/p(\d{7,11})(\d{6})(?:\?([^\s<>|]*))?(?:\|[^>]*)?>?の?"
)
_ENGLISH_PERIODS = {
    "today": "今日",
    "yesterday": "昨日",
    "this week": "今週",
    "last week": "先週",
    "this month": "今月",
    "last month": "先月",
}
_ENGLISH_PERIOD = re.compile(rf"(?<![-\w])({'|'.join(_ENGLISH_PERIODS)})(?![-\w])(?:'s)?", re.IGNORECASE | re.ASCII)
_EMOJI_ONLY = re.compile(r"\s*(?:(?::[-+\w]+:|[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f])\s*)+")
_DIGEST = re.compile(r"(?i)[ダだタ][イいィ][ジじシヂ][ェエぇえ]?[スす][トと]?|ダイジェクト|\bd[ia]{1,2}ge?st\b")
_DECIDING = re.compile("決ま|決め|きまっ|決定|確定|結論|合意|(?i:deci[ds])")
_AMOUNT = re.compile(r"\d+(?:[つ件個]|(?:時間|週間)(?:分|ぶん))")  # how much to tell, and not when
# Whatever may bear on a schedule is read with it, whether or not the classifier points at it.
_TIMING = re.compile(
    f"{CLOCK.pattern}|毎[日朝晩夕夜週月]|隔[日週月]|平日|[月火水木金土日]曜日?(?!日?の[^\\d朝昼夕夜午])"
    f"|以外|いがい|除[いくき]|のぞ[いくき]|[抜ぬ]き|なし|なくて|(?:{PART_OF_DAY})の?(?= ?\\d)"
    "|(?-i:[A-Z]{1,3}T|UTC)(?:[-+]\\d+)?|(?<=[時分])(?:前|[す過]ぎ)|(?:現地|[ァ-ー]{2,})時間|[前翌]日(?=に)|(?<=る)前(?=に)",
    re.IGNORECASE,
)
INSTEAD = "(?:じゃ|では|や)なくて?"
_REPLACED = re.compile(f"{INSTEAD}|(?<=[時分半曜日\\d])から(?=.+に(?:変|し|ずら))")  # the old days or time end here
_SOME_DAYS = "[月火水木金土日]曜日?|土日|週末|[祝休]日"
# A clause with no time that says something of certain days, as 水曜は休みです, may take them out of a schedule.
_ABOUT_DAYS = re.compile(
    f"(?:{_SOME_DAYS})(?:は|だけは|も(?=追加))(?:(?!ので|から|\\d|[毎朝昼夕夜午])[^、。])+(?=ので|から|[、。]|$)"
)
_ONE_OFF = re.compile(f"(?:今日|明日|あした|明後日)(?:だけ|(?=の? ?(?:{PART_OF_DAY})?の?\\d+[時:]))|今[夜晩]")
_FOR_A_WHILE = re.compile(f"(?:{_SOME_DAYS}|今日|明日|[今来][週月])(?=(?:だけ|は)[^、。]*$)")
_NAMES_ANOTHER = re.compile(
    "(?!.*naze)(?:[ァ-ー一-龠]+[A-Za-z]|[A-Z][a-z]{3})[-.A-Za-z\\d]*(?:って|は)"
)  # Devinって何ができるの
_NO_TALK_THEN = re.compile(f"明日|再?来[週月年]|[^ 。、]{{1,3}}{AS_A_REASON}")  # these say why a member asks
_IN_A_NAME = NOUNS | {Pos.PREFIX, Pos.SUFFIX, Pos.NUMBER, Pos.COUNTER, Pos.ADVERBIAL_NOUN}
_REMARKS = {Label.DECLINED: Remark.ERRAND} | {Label[one.name]: one for one in Remark if one.name in Label.__members__}


class _RequestContext(NamedTuple):
    today: date
    zone: tzinfo
    channels: tuple[str, ...]
    in_thread: bool
    now: float | None


def parse_command(
    markup: str,
    today: date,
    zone: tzinfo,
    *,
    in_thread: bool = False,
    now: float | None = None,
    reader: Reader = classify,
) -> Command:
    """`markup` is the message without its mention. A short command never reaches `reader`. Raises ParseError."""
    channels = tuple(dict.fromkeys(CHANNEL.findall(markup)))
    if len(markup) > _LONGEST_MESSAGE or len(channels) > _MOST_CHANNELS:
        raise ParseError(ParseProblem.TOO_LONG)
    unplaced = PERMALINK.sub(" ", CHANNEL.sub(" ", markup))
    text, verbatim = typed_text(unplaced), normalize("NFKC", plain_text(unplaced)).strip()
    if re.search("<#[^<>]+> ?以外", markup):
        raise ParseError(ParseProblem.CHANNEL, "〜以外", DigestCommand)
    if unlinked := _UNKNOWN_CHANNEL.search(text):
        meant = parse_command(_UNKNOWN_CHANNEL.sub(" ", text), today, zone)
        raise ParseError(ParseProblem.CHANNEL, unlinked[0].strip(), type(meant))
    link, sentences = PERMALINK.search(markup), sentences_of(masked(text))
    if not sentences:
        if link:
            return _at(link, FlowCommand())
        if kind := small_talk_in(text):
            return RemarkCommand(Remark[kind.upper()])
        if _EMOJI_ONLY.fullmatch(markup):
            return RemarkCommand(Remark.ASSENT)
        return DigestCommand(channels=channels) if channels else HelpCommand()
    if min(map(len, sentences)) > LONGEST_QUESTION:
        raise ParseError(ParseProblem.TOO_LONG)
    setting = _RequestContext(today, zone, (link[1],) if link else channels, in_thread or bool(link), now)
    command = short_command(" ".join(sentences), setting.channels, today, zone, now) or _command(
        reading_of(markup, Place.THREAD if setting.in_thread else Place.ALONE, reader), setting
    )
    if isinstance(command, WhyCommand | SearchCommand) and len(verbatim) <= LONGEST_QUESTION:
        stands_alone = command.typed if isinstance(command, WhyCommand) else command.object
        command = replace(command, typed=masked(verbatim)) if stands_alone else command
    return _at(link, command) if link else command


def _at(link: re.Match[str], command: Command) -> Command:
    if not isinstance(command, FlowCommand | NowCommand):
        return command
    parent = re.search(r"thread_ts=(\d{1,11}\.\d{1,6})", link[4] or "")
    return replace(command, channels=(link[1],), thread=parent[1] if parent else f"{link[2]}.{link[3]}")


def reading_of(markup: str, place: Place, reader: Reader = classify) -> Reading:
    return reader(text_to_read(markup), place)


def text_to_read(markup: str) -> str:
    """Of a long message, only the start and the end are read, since that is where people ask."""
    text = masked(typed_text(_LINK.sub(LINKED, PERMALINK.sub(" ", markup[:_LONGEST_MESSAGE]))))
    if len(text) > 2 * LONGEST_QUESTION:
        text = f"{text[:LONGEST_QUESTION]}。{text[-LONGEST_QUESTION:]}"
    return text


def _command(reading: Reading, setting: _RequestContext) -> Command:
    label, channels = reading.label, setting.channels
    if reading.text.startswith("なぜ") and is_why_question(reading.text):
        label = Label.WHY
    elif reading.likeliest is Label.STOP and label is not Label.STOP:
        raise ParseError(ParseProblem.SCHEDULE, "", DigestCommand)  # the reply says how to stop one
    if label is Label.HELP and _NAMES_ANOTHER.match(reading.text):
        label, reading = Label.QUESTION, read_as(Label.QUESTION, reading.text)
    if label is Label.KEYWORD and reading.text.endswith("は?"):  # 会場は? is a sentence, and its は is no keyword
        reading = reading._replace(label=Label.QUESTION)
    if label is Label.DIGEST and setting.in_thread and not (channels or Tag.PERIOD in reading.spans):
        label = Label.FLOW  # with no period, a summary in a thread is of that thread
    if setting.in_thread and sought_in(reading.text) is Sought.HISTORY and not keywords(subject_in(reading)):
        return FlowCommand()  # このスレッドの経緯
    match label:
        case Label.WHY:
            return _why(reading, setting)
        case Label.QUESTION | Label.KEYWORD:
            return _search(reading, setting)
        case Label.IMPRESSIONS:
            period, reading = _period(reading, setting, ImpressionsCommand)
            return ImpressionsCommand(object=subject_in(reading), channels=channels, period=period or ALWAYS)
        case Label.FLOW:
            period, reading = _period(reading, setting, FlowCommand)
            terms = tuple(subject_in(reading).split())[:MOST_TOPICS]
            parts = () if terms else parts_in(reading.text)
            return FlowCommand(channels=channels, period=period or ALWAYS, terms=terms, parts=parts)
        case Label.NOW:
            return NowCommand(channels=channels)
        case Label.DIGEST:
            period = _period(reading, setting, DigestCommand)[0] or read_span(_LATELY, setting.today, setting.zone)
            return DigestCommand(
                channels=channels, period=period or ALWAYS, decisions=bool(_DECIDING.search(reading.text))
            )
        case Label.SCHEDULE:
            return _schedule(reading, setting)
        case Label.RESCHEDULE:
            return schedule_change(reading, setting.today, setting.zone)
        case Label.SCHEDULES:
            return ListSchedulesCommand()
        case Label.STOP if partly := _FOR_A_WHILE.search(reading.text):  # 来週は止めて must not end it for good
            raise ParseError(ParseProblem.SCHEDULE, partly[0], DigestCommand)
        case Label.STOP:
            return StopScheduleCommand(channels=channels)
    return RemarkCommand(_REMARKS[label]) if label in _REMARKS else HelpCommand()


def subject_in(reading: Reading) -> str:
    """Empty if the message names none, or only points at one."""
    named = without_pointer(_unlinked("".join(reading.words(Tag.SUBJECT)))).strip(" 、,。?")
    if named and (whole := re.search(f"[「『]([^「『」』]*{re.escape(named)}[^「『」』]*)[」』]", reading.text)):
        return whole[1]  # the member has said where it starts and ends
    named = re.sub("^the |(?<=..)っ$", "", named, flags=re.IGNORECASE)
    return named[1:-1] if re.fullmatch("[「『][^「『]+[」』]", named) else named.strip("「」『』")


def _why(reading: Reading, setting: _RequestContext) -> Command:
    period, reading = _period(reading, setting, WhyCommand)
    text, subject = " ".join(_unlinked(reading.text).split()), subject_in(reading)
    asked = _question(text) if is_why_question(text) else Question("", "")
    has_preamble = bool(subject) and len(asked.object.partition(subject)[0]) > _LONGEST_MODIFIER
    if (has_preamble and not re.match(WHY, text)) or (
        subject not in asked.object and not (asked.object and asked.object in subject)
    ):
        # The wording is not one that `read_question` knows, so the subject says where the question starts.
        said = _around_subject(reading)[1]
        asked = _question(subject + said if is_why_question(subject + said) else f"なぜ{subject}{said}")
        if subject not in asked.object:
            asked = Question(subject, "")
    elif subject != asked.object and asked.object in subject:  # MeCab took a part of the name for the predicate
        rest = subject.partition(asked.object)[2].removeprefix("の")
        said = asked.impression.removeprefix("の")
        if rest and spell(tuple(takewhile(lambda word: word.pos in _IN_A_NAME, words_of(said)))).startswith(rest):
            asked = Question(subject, said.removeprefix(rest).lstrip("はがを"))
    x, y = unpointed(asked._replace(object=asked.object.removesuffix("の件")))
    if not x and subject and subject in y:  # これ、タイムアウトが30秒なのはなぜ
        x, y = subject, y.partition(subject)[2].lstrip("はがを")
    is_pointing = not x and re.search(POINTER, text)  # then its words alone are not worth a search
    typed = "" if is_pointing else text
    command = WhyCommand(object=x, impression=y, typed=typed, channels=setting.channels, period=period or ALWAYS)
    if lacks_subject(command) and (others := [one for one in sentences_of(text) if not is_why_question(one)]):
        preamble = conversation_of([("", sentence, None) for sentence in others])
        return next(iter(readings(command, preamble, ())), command) if is_why_question(text) else command
    return command


def _question(text: str) -> Question:
    try:
        return read_question(text[-LONGEST_QUESTION:])
    except UnreadableQuestion:
        return Question("", "")


def _search(reading: Reading, setting: _RequestContext) -> Command:
    period, reading = _period(reading, setting, SearchCommand)
    subject, author = subject_in(reading), "".join(reading.words(Tag.AUTHOR)[:1])
    if mention := re.match(r"@[UW][0-9A-Z]+(?= ?(?:さん)? ?(?:は|が|って))", reading.text):
        author, reading = mention[0], _blanked(reading, [mention.span()])
    if author and (subject := subject_in(reading)):
        return SearchCommand(object=subject, author=author, channels=setting.channels, period=period or ALWAYS)
    if author and not mention:  # with no subject, the person is what to search for
        return SearchCommand(object=f"{author}さん", channels=setting.channels, period=period or ALWAYS)
    before, after = _around_subject(reading)
    if reading.label is Label.KEYWORD:
        whole = _unlinked(" ".join(sentences_of(reading.text)))
        subject, before, after = " ".join(whole.split()).strip("「」『』") or subject, "", ""
    elif subject and (aspect := _aspect(after)):
        subject, after = subject + aspect, after.removeprefix(aspect)
    detail = " ".join(filter(None, (keywords(without_pointer(part.strip())) for part in (before, after))))
    return SearchCommand(
        object=subject,
        detail=detail,
        sought=sought_in(reading.text),
        channels=setting.channels,
        period=period or ALWAYS,
    )


def searched_for(command: SearchCommand) -> str:
    """The question whole, since cutting it into keywords loses words. Its object counts whatever its words are."""
    before, named, after = " ".join(sentences_of(typed_text(command.typed))).partition(command.object or "\0")
    if not named or command.author:
        return command.words
    whole = without_asking(before) + named + without_asking(after)
    return (whole if command.period == ALWAYS else SPAN.sub(" ", whole)).strip() or command.words


def _aspect(text: str) -> str:
    """The nouns that の joins to the subject: 経費精算の締め日 is one name."""
    words = words_of(text)
    fits = [word.pos in _IN_A_NAME or word.surface == "の" for word in words] + [False]
    end = next(at for at, fit in enumerate(fits) if not fit and spell(words[at + 1 : at + 2]) != "方")
    named = keywords(spell(words[:end]))
    return text[: text.index(named) + len(named)] if named and named in text else ""


def _around_subject(reading: Reading) -> tuple[str, str]:
    """The rest of the subject's sentence, before and after it. With no subject, the last sentence."""
    text = reading.text
    if not subject_in(reading):
        return "", _unlinked("".join(sentences_of(text)[-1:]))
    start, end = reading.spans[Tag.SUBJECT][0]
    before = re.split("[。?!、]|けど|ですが|ので", text[:start])[-1]
    after = re.split("[。?!]", text[end - text.endswith("っ", 0, end) :])[0]
    return _unlinked("".join(sentences_of(before))), _unlinked(after)


def _unlinked(text: str) -> str:
    return re.sub(f"{LINKED}(?:の中で|では?|内で|の(?!に)|と|[、,])?", " ", text)


def _period(reading: Reading, setting: _RequestContext, meant: type[Command]) -> tuple[Period | None, Reading]:
    """The period, and the reading without its words. Raises ParseError.

    A period is read whole, though the classifier may point at only a part of it.
    """
    text, pointed = reading.text, reading.spans.get(Tag.PERIOD, [])
    named = [found.span() for found in SPAN.finditer(text)]
    extents = [(a, b) for a, b in named if any(a < end and start < b for start, end in pointed)]
    # As in 昨年度 離職 and 直近3日の障害, these can only be periods.
    leading = [(a, b) for a, b in named[:1] if a == 0 and re.match(rf".{{{b}}} \S|(?:{COUNTED_BACK})\d", text)]
    leading = [(a, b) for a, b in leading if _is_placeable(text[a:b], setting, meant)]
    if meant is DigestCommand and not extents:  # with no subject, they can be nothing else
        extents = named or pointed
    elif meant is not DigestCommand:
        others = (extent for extent in extents if extent not in leading)
        extents = leading + [extent for extent in others if not _dates_subject(extent, reading, setting, meant)]
    extents = [(a, b) for a, b in extents if not (_NO_TALK_THEN.match(text, a) or re.match(INSTEAD, text[b:]))]
    # In 連休中は見ていないので5/3からの分, the days are what is asked for.
    extents = [(a, b) for a, b in extents if _is_placeable(text[a:b], setting, meant)] or extents
    period = span_in(
        " ".join(as_written(text, *one) for one in extents), setting.today, setting.zone, meant, now=setting.now
    )
    if not period and meant is DigestCommand and (vague := VAGUE.search(text)):
        raise ParseError(ParseProblem.UNREAD_PERIOD, vague[0], meant)
    if not period and meant is DigestCommand and extents:
        raise ParseError(ParseProblem.UNREAD_PERIOD, text[slice(*extents[0])], meant)
    particles = [(a, b + bool(re.match("[のにでは](?![ぁ-ん])|で(?=な)", text[b:]))) for a, b in extents]
    return period, _blanked(reading, particles)


def _dates_subject(extent: Extent, reading: Reading, setting: _RequestContext, meant: type[Command]) -> bool:
    """Whether it says when the thing asked about is, and not when it was talked of, which may be long before."""
    (a, b), text, subject = extent, reading.text, reading.spans.get(Tag.SUBJECT, ())
    if any(a < end and start < b for start, end in subject):  # 木曜午後の休診
        return True
    is_set_apart = text[:a][-1:] in f" {LINKED}" and text[b : b + 1] in f" {LINKED}"
    if is_set_apart or not subject or meant is FlowCommand:
        return False
    reaches_today = re.search(f"^(?:{COUNTED_BACK})|(?:から|以降)$", text[a:b])
    if not reaches_today and any(text[b:start] == "の" for start, _ in subject):  # 5月の定例
        return True
    return not _is_placeable(text[a:b], setting, meant)  # 年末年始 and a day to come are words to look for


def _is_placeable(period: str, setting: _RequestContext, meant: type[Command]) -> bool:
    try:
        span_in(period, setting.today, setting.zone, meant, now=setting.now)
    except ParseError:
        return False
    return True


def _blanked(reading: Reading, extents: list[Extent]) -> Reading:
    text = reading.text
    for start, end in extents:
        text = text[:start] + " " * (end - start) + text[end:]
    return reading._replace(text=text)


def _timing(reading: Reading, start: int = 0) -> str:
    text = _AMOUNT.sub(lambda found: " " * len(found[0]), reading.text)
    if unread := _ABOUT_DAYS.search(text, start) or ("毎" not in text and _ONE_OFF.search(text, start)):
        raise ParseError(ParseProblem.SCHEDULE, unread[0], DigestCommand)
    extents = [*reading.spans.get(Tag.TIME, ()), *(found.span() for found in _TIMING.finditer(text))]
    kept = (letter if any(max(a, start) <= at < b for a, b in extents) else " " for at, letter in enumerate(text))
    return " ".join("".join(kept).split())


def schedule_change(reading: Reading, today: date, zone: tzinfo) -> ChangeScheduleCommand:
    """Raises ParseError. What the words mean depends on the schedule, so they are read again beside it."""
    words = _timing(reading, max((found.end() for found in _REPLACED.finditer(reading.text)), default=0))
    if not (alone := schedule(words, (), today, zone, _ANY_SCHEDULE)):
        raise ParseError(ParseProblem.SCHEDULE, words, DigestCommand)
    return ChangeScheduleCommand(words=words, minute=alone.recurrence.minute if CLOCK.search(words) else None)


def _schedule(reading: Reading, setting: _RequestContext) -> Command:
    words = _timing(reading)
    if not (command := schedule(words, setting.channels, setting.today, setting.zone)):
        raise ParseError(ParseProblem.SCHEDULE, words, DigestCommand)
    return command


def typed_text(markup: str) -> str:
    """A Slack message as plain text, with commands and periods in their usual spelling."""
    text = _DIGEST.sub("ダイジェスト", normalised(plain_text(markup)))
    return _ENGLISH_PERIOD.sub(lambda found: _ENGLISH_PERIODS[found[1].lower()], text)
