"""From what a member typed to a command."""

import re
from dataclasses import replace
from datetime import date, tzinfo
from typing import NamedTuple

from bot.requests.anaphora import POINTER, lacks_subject, names_something, readings, unpointed, without_pointer
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.intents import (
    OUTCOME,
    THIS_TALK,
    about_naze,
    asks_for_an_errand,
    asks_for_flow,
    asks_for_help,
    asks_for_news,
    asks_of_this_thread,
    asks_to_sum_up,
    object_of_opinions,
    said_by,
)
from bot.requests.keywords import keywords
from bot.requests.periods import COUNTED_BACK, PERIOD, SPAN, VAGUE, read_period, read_span, span_in
from bot.requests.schedules import UnreadTime, read_recurrence
from bot.requests.times import CLOCK, PART_OF_DAY, in_figures
from bot.requests.types import (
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
    SetScheduleCommand,
    StopScheduleCommand,
    WhyCommand,
)
from engine.answer.answer_types import sought_in
from engine.flow.flow import MOST_TOPICS
from engine.period import ALWAYS, Period
from engine.search.question import (
    LONGEST_QUESTION,
    UNDATED,
    Question,
    UnreadableQuestion,
    is_why_question,
    read_question,
)
from engine.sources.slack.markup import plain_text
from engine.text.conversation import conversation_of
from engine.text.normalisation import normalised, sentences_of, small_talk_in
from engine.text.secrets import masked

_MOST_CHANNELS = 20
_LONGEST_MESSAGE = 4000
_MOST_SENTENCES = 12
_LATELY = "直近7日"
CHANNEL = re.compile(r"<#([A-Z0-9]{1,30})(?:\|[^>]*)?>(?: ?(?:の中で|では?|内で|だと|なら|の(?!に)|と|[、,]))?")
_UNKNOWN_CHANNEL = re.compile(r"(?:^| )#[^\s\d#]\S*(?: |$)")
PERMALINK = re.compile(
    r"<?https?://[^\s/<>]+/archives/([A-Z0-9]{1,30})/p(\d{7,11})(\d{6})(?:\?([^\s<>|]*))?(?:\|[^>]*)?>?の?"
)
_PLEASE = (
    r"(?:[をは]?(?:教えて|おしえて|見せて|みせて|知りたい|見たい|お願い|どう)(?:ください|します|ですか)?|[をは]|って)?"
)
# Inside a question, a period narrows it only when set apart: in 「先週のリリースはなぜ遅れた」 it is part of X.
_PERIOD_APART = re.compile(
    rf"(?:^|(?<=[ 、,?。])|(?P<joined>(?<=なぜ)|(?<=なんで)|(?<=どうして)))(?P<period>{SPAN.pattern})"
    r"(?:の(?:話|発言)で|で|に限って|だけ)?(?(joined)(?:は|(?![の分末中])(?=[^ぁ-ん]))|(?=[ 、,?。]|$|なぜ|"
    r"なんで|どうして))"
)
_PERIOD_IN_COMMAND = re.compile(
    rf"(?:^|(?<=[ 、,])|(?<=流れ))(?P<period>{SPAN.pattern})(?:(?P<joined>の)|(?=[ 、,]|$))"
)
_PERIOD_IN_SEARCH = re.compile(
    rf"(?:^|(?<=[ 、,]))(?P<recent>(?=昨日|先週|先月))?(?P<period>{SPAN.pattern})"
    r"(?:(?=[ 、,]|$)|(?<=[週月間度])で(?![きは])|(?P<joined>(?(recent)(?:の|に|(?=[^ぁ-ん]))|(?!))))"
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
_ASKS = re.compile(
    r"誰|だれ|いつ|どこ|どう|どれ|どの|どんな|いくら|何|なに|教え|おしえ|知り|知って|探し|調べ|詳し|くわし|結論|っけ$|[すたん]か$|かな$"
    r"|(?i:\b(?:who|what|when|where|which|how)\b)"
)
_RECURRING = re.compile("毎[日朝晩夕夜週月]|平日|定期")
_DIGEST_BY_ANOTHER_NAME = re.compile(
    r"(?:(?:この)?チャンネルの|話題[のを])?(?:まとめ(?:て(?=送|投稿|$|ほし|くだ))?|要約(?:して)?|サマリー?|定期(?:投稿|配信))"
)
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
    r"(?:いま|今|now)(?:の話題|(?:って|は)?[ 、]?(?:みんな)?(?:(?:何|なん|なに)の話|(?:何|なに)[がを]?話題?|"
    rf"どんな話)[ぁ-ん]*)?{_PLEASE}(?:何|なに)?",
    re.IGNORECASE,
)
_BETWEEN_TERMS = re.compile("[ 、,]|(?<=[^ぁ-ん])[とや](?=[^ぁ-ん])")
_STOP = re.compile(
    r"(?:毎[日朝週]の? *)?(?:もう)?(?:停止|解除|中止|削除|(?:やめ|止め|とめ)(?:[るて]|たい)|いらない|不要|オフ|"
    r"off|stop)(?:に?して|する|したい|で)?(?:ください|お願いします)?",
    re.IGNORECASE,
)
_WISH = re.compile(
    r"このチャンネル[のにで]?|ここ[にで]|(?<=て)(?:ほしい|欲しい|(?:もらえ|いただけ|頂け|くれ)(?:る|ない|ます|ません)?)(?:です|でしょう)?か?な?$"
)
_HOW = re.compile("どうやって|どうすれば|方法|やり方|使い方|仕方|しかた|って(?:何|なに)|とは")
_DOUBTFUL = re.compile("ないで|なくて|以外|隔週|先[週月].*毎|毎.*先[週月] ")
_TIME_OF_DAY = re.compile(f"{CLOCK.pattern}|{PART_OF_DAY}|時[間刻]|(?-i:[A-Z]{{1,3}}T|UTC)", re.IGNORECASE)
_BARE_WEEKDAYS = re.compile(
    "(?:月曜?日? ?(?:[-〜~]|から) ?金曜?日?|(?:[月火水木金土日](?:曜日?)?[・、,と ]?)+)"
    "(?:の?朝)?[にで]?(?:設定|投稿)?(?:して)?"
)
_NO_NEW_SCHEDULE = re.compile(f"{PERIOD}|[変か]え|変更")  # without its days, a time does not say which one to change
_AHEAD = re.compile("明日|来[週月年]")
_LIST = re.compile(r"(?:一覧|確認|設定|リスト|list)?" + _PLEASE, re.IGNORECASE)

_COMMAND_SPELLINGS = {
    r"(?i)[ダだタ][イいィ][ジじシヂ][ェエぇえ]?[スす][トと]?|ダイジェクト|\bd[ia]{1,2}ge?st\b": "ダイジェスト",
    r"(?:まとめ|要約|ダイジェスト)[はを、 ]*(?:もう)?送(?:らなくて(?:いい|大丈夫)|らないで|るのを?やめて)"
    r"(?:よ|です|ください)?(?=[!。]|$)": "ダイジェスト 停止",
}


class _RequestContext(NamedTuple):
    today: date
    zone: tzinfo
    channels: tuple[str, ...]
    in_thread: bool


def parse_command(markup: str, today: date, zone: tzinfo, *, in_thread: bool = False) -> Command:
    """`markup` is the message without its mention of naze. Raises ParseError."""
    channels = tuple(dict.fromkeys(CHANNEL.findall(markup)))
    if len(markup) > _LONGEST_MESSAGE or len(channels) > _MOST_CHANNELS:
        raise ParseError(ParseProblem.TOO_LONG)
    text = typed_text(PERMALINK.sub(" ", CHANNEL.sub(" ", markup)))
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
    command = _of_sentences(
        sentences, _RequestContext(today, zone, (link[1],) if link else channels, in_thread or bool(link))
    )
    if isinstance(command, WhyCommand) and command.typed and len(text) <= LONGEST_QUESTION:
        command = replace(command, typed=masked(text))
    return _at(link, command) if link else command


def _at(link: re.Match[str], command: Command) -> Command:
    if not isinstance(command, FlowCommand | NowCommand):
        return command
    parent = re.search(r"thread_ts=(\d{1,11}\.\d{1,6})", link[4] or "")
    return replace(command, channels=(link[1],), thread=parent[1] if parent else f"{link[2]}.{link[3]}")


def _of_sentences(sentences: list[str], setting: _RequestContext) -> Command:
    """One sentence asks. The others may give its period, or the subject that it leaves out."""
    periods = [sentence for sentence in sentences[1:] if _PERIOD_APART.fullmatch(sentence)]
    sentences = [sentence for sentence in sentences if sentence not in periods] or periods
    if not (short := [at for at, sentence in enumerate(sentences) if len(sentence) <= LONGEST_QUESTION]):
        raise ParseError(ParseProblem.TOO_LONG)
    read = {at: _command(" ".join([sentences[at], *periods]), setting) for at in short[-_MOST_SENTENCES:]}
    at = max(read, key=lambda at: (_weight(read[at], sentences[at]), -at if _is_whole_why(read[at]) else at))
    command, others = read[at], sentences[:at] or sentences[at + 1 :]
    if lacks_subject(command) and others:
        preamble = conversation_of([("", sentence, None) for sentence in others])
        return next(iter(readings(command, preamble, ())), command)
    if isinstance(command, DigestCommand) and others and not SPAN.search(sentences[at]):
        past = "。".join(other for other in others if not _AHEAD.search(other))
        period = span_in(past, setting.today, setting.zone, DigestCommand)  # 先週は休みでした。何かありました?
        return replace(command, period=period or command.period)
    timed = [other for other in sentences if other != sentences[at] and _TIME_OF_DAY.search(other)]
    if isinstance(command, SetScheduleCommand) and timed:  # 毎日ダイジェストを送って。18時で
        return _command(" ".join([sentences[at], *timed]), setting)
    return command


def _is_whole_why(command: Command) -> bool:
    return isinstance(command, WhyCommand) and bool(command.object)


def _weight(command: Command, sentence: str) -> int:
    """How surely a sentence is the request. Any sentence at all can be searched for."""
    if isinstance(command, SearchCommand):
        return 1 + bool(command.words) + bool(_ASKS.search(sentence))
    if isinstance(command, RemarkCommand):
        return 3
    return 0 if command == HelpCommand() and not asks_for_help(sentence) else 4 + isinstance(command, WhyCommand)


def _command(text: str, setting: _RequestContext) -> Command:
    if setting.in_thread and (terms := asks_of_this_thread(text)) is not None:
        return FlowCommand(channels=setting.channels, terms=terms[:MOST_TOPICS])
    if is_why_question(text):
        return _why(text, setting)
    if asks_for_help(text):
        return HelpCommand()
    if remark := about_naze(text):
        return RemarkCommand(remark)
    if _RECURRING.search(text):
        text = _DIGEST_BY_ANOTHER_NAME.sub("" if "ダイジェスト" in text else "ダイジェスト", text, count=1)
    return _digest(text, setting) or _named(text, setting) or _in_own_words(text, setting)


def _why(text: str, setting: _RequestContext) -> WhyCommand:
    text, period = _without_period(_PERIOD_APART, text, setting, WhyCommand)
    try:
        asked = read_question(text)
    except UnreadableQuestion:
        asked = Question("", "")
    x, y = unpointed(asked)
    is_pointing = not x and re.search(POINTER, text)  # then its words alone are not worth a search
    return WhyCommand(
        object=x, impression=y, typed="" if is_pointing else text, channels=setting.channels, period=period
    )


def _named(text: str, setting: _RequestContext) -> Command | None:
    periods = [found["period"] for found in _PERIOD_IN_COMMAND.finditer(text)]
    rest = _PERIOD_IN_COMMAND.sub(" ", text).strip(" 、,")
    if flow := _FLOW.fullmatch(re.sub(r" (?:お願いします|お願い|ください|教えて|見せて)$", "", " ".join(rest.split()))):
        terms = tuple(filter(None, _BETWEEN_TERMS.split(flow[1] or "")))[:MOST_TOPICS]
        period = _span(" ".join(periods), setting, FlowCommand) or ALWAYS
        return FlowCommand(channels=setting.channels, period=period, terms=terms)
    if _NOW.fullmatch(rest):
        period = _span(" ".join(periods), setting, NowCommand) or ALWAYS
        return NowCommand(channels=setting.channels, period=period)
    return None


def _in_own_words(text: str, setting: _RequestContext) -> Command:
    today, zone, channels, in_thread = setting
    is_outcome = OUTCOME.search(text) and (THIS_TALK.search(text) or not keywords(text))
    asked = text.rpartition("ので")[2]  # 10時から会議なので要点だけ
    if in_thread and (is_outcome or asks_to_sum_up(text)) and not SPAN.search(asked) and asked != text:
        return FlowCommand(channels=channels)
    if asks_for_flow(text) or (in_thread and (is_outcome or (asks_to_sum_up(text) and not SPAN.search(text)))):
        return FlowCommand(channels=channels, period=_span(text, setting, FlowCommand) or ALWAYS)
    bare = text.removesuffix("は").removesuffix("だと")
    if asks_for_news(text) or (SPAN.fullmatch(bare) and not re.fullmatch(UNDATED, bare)):
        period = _span(text, setting, DigestCommand)
        if not period and (THIS_TALK.search(text) or (in_thread and "最近" not in text)):
            return FlowCommand(channels=channels)
        return DigestCommand(channels=channels, period=period or read_period(_LATELY, today, zone))
    rest, period = _without_period(_PERIOD_IN_SEARCH, text, setting, SearchCommand)
    if said := said_by(rest):
        return SearchCommand(author=said[0], object=said[1], channels=channels, period=period)
    if object_of_opinions(text) is not None:
        rest, period = _without_period(_PERIOD_IN_COMMAND, text, setting, ImpressionsCommand)
        return ImpressionsCommand(object=object_of_opinions(rest) or "", channels=channels, period=period)
    if asks_for_an_errand(text):
        return RemarkCommand(Remark.ERRAND)
    words = keywords(without_pointer(rest))
    if words and without_pointer(rest) == rest and (names_something(words) or words == rest or "みんな" in rest):
        return SearchCommand(object=words, sought=sought_in(text), channels=channels, period=period)
    if words or _ASKS.search(rest) or without_pointer(rest) != rest:
        return SearchCommand(object="", detail=words, sought=sought_in(text), channels=channels, period=period)
    return HelpCommand()


def _span(text: str, setting: _RequestContext, meant: type[Command]) -> Period | None:
    period = span_in(text, setting.today, setting.zone, meant)
    if not period and not setting.in_thread and (vague := VAGUE.search(text)):
        raise ParseError(ParseProblem.UNREAD_PERIOD, vague[0], meant)
    return period


def _without_period(
    pattern: re.Pattern[str], text: str, setting: _RequestContext, meant: type[Command]
) -> tuple[str, Period]:
    narrowing = [found for found in pattern.finditer(text) if _narrows(found, meant)]
    period = _span(" ".join(found["period"] for found in narrowing), setting, meant)
    for found in reversed(narrowing):
        text = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split()).strip(" 、,")
    return text, period or ALWAYS


def _narrows(found: re.Match[str], meant: type[Command]) -> bool:
    """Otherwise it is part of what is asked: なぜ4月から値上げしたの, 審査は 2週間 かかる, 年末年始 休業."""
    span = in_figures(found["period"])
    if re.fullmatch(PERIOD, span):
        return True
    is_dated = bool(re.match(f"{PERIOD}|{COUNTED_BACK}", span))
    if found["joined"] is None:
        return is_dated or (meant is WhyCommand and bool(re.match(UNDATED, span)))
    is_open = re.search("(?:から|以[降後来前]|まで)$", span)
    return is_dated and not is_open and not re.search(UNDATED, re.sub(f"^{PERIOD}", "", span))


def _digest(text: str, setting: _RequestContext) -> Command | None:
    """None if the word is only part of another command, as in 週報ダイジェストの印象."""
    if not (found := _DIGEST.fullmatch(text)):
        return None
    today, zone, channels, _ = setting
    words = _WISH.sub("", f"{found['before']} {found['after']}").strip(" 、,")
    if _STOP.fullmatch(words):
        return StopScheduleCommand(channels=channels)
    span = _PLEASE_DIGEST.sub("", _AT_ONCE.sub("", words)).strip(" 、,の")
    if not span and (channels or _AT_ONCE.search(words)):
        return DigestCommand(channels=channels)
    if _LIST.fullmatch(words):
        return ListSchedulesCommand()
    # A weekday before the word, as in 月曜のダイジェスト, asks for that day's.
    if not found["before"] and _BARE_WEEKDAYS.fullmatch(span):
        return _schedule(words, setting)
    try:
        if period := read_span(span, today, zone):
            return DigestCommand(channels=channels, period=period)
    except (ValueError, OverflowError) as error:
        raise ParseError(ParseProblem.PERIOD, span, DigestCommand) from error
    if found["before"] and (_FLOW.search(text) or object_of_opinions(text)):
        return None
    return _digest_in_a_sentence(words, span, setting)


def _digest_in_a_sentence(words: str, span: str, setting: _RequestContext) -> Command:
    """朝のダイジェスト、平日9時に送ってくれる. Where a word could change the meaning, it asks again."""
    if _HOW.search(words):
        raise ParseError(ParseProblem.SCHEDULE, "", DigestCommand)
    if not _DOUBTFUL.search(words):
        if _STOP.search(words):
            return StopScheduleCommand(channels=setting.channels)
        if re.search("毎|平日|営業日|[週日]次", words) or (CLOCK.search(words) and not _NO_NEW_SCHEDULE.search(words)):
            return _schedule(words, setting)
        if re.search("設定したい|登録したい|[変か]え|変更|定期", words):
            raise ParseError(ParseProblem.SCHEDULE, "", DigestCommand)
        if asks_for_news(f"{words} まとめ"):
            period = _span(words, setting._replace(in_thread=False), DigestCommand)
            return DigestCommand(channels=setting.channels, period=period or ALWAYS)
    raise ParseError(ParseProblem.SCHEDULE, span, DigestCommand)


def _schedule(words: str, setting: _RequestContext) -> SetScheduleCommand:
    try:
        recurrence = read_recurrence(words, setting.today, setting.zone)
    except UnreadTime as error:
        raise ParseError(ParseProblem.SCHEDULE, str(error), DigestCommand) from error
    if not recurrence:
        raise ParseError(ParseProblem.SCHEDULE, words, DigestCommand)
    return SetScheduleCommand(recurrence=recurrence, channels=setting.channels)


def typed_text(markup: str) -> str:
    """A Slack message as plain text, with commands and periods in their usual spelling."""
    text = normalised(plain_text(markup))
    for pattern, usual in _COMMAND_SPELLINGS.items():
        text = re.sub(pattern, usual, text)
    return _ENGLISH_PERIOD.sub(lambda found: _ENGLISH_PERIODS[found[1].lower()], text)
