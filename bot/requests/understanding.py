"""From what a member typed to a command, in the light of naze's last answer and of what people were saying."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from bot.requests.anaphora import AboutSomething, about, lacks_subject, readings, without_context
from bot.requests.classifier import WITH_SUBJECT, Label, Place, Reader, Reading, Tag, classify, read_as
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.follow_ups import (
    FollowUp,
    Step,
    about_another,
    documented_follow_up,
    names_a_schedule,
    read_follow_up,
    rescoped,
    subject_of,
)
from bot.requests.llm_reader import Setting, Verdict, verdict_of
from bot.requests.parse import parse_command, reading_of, schedule_change, text_to_read
from bot.requests.types import (
    ChangeScheduleCommand,
    Command,
    DetailCommand,
    DigestCommand,
    FlowCommand,
    FurtherCommand,
    FurtherLeadsCommand,
    ImpressionsCommand,
    MoreQuotesCommand,
    PlaceCommand,
    QuestionCommand,
    Remark,
    RemarkCommand,
    ScopedCommand,
    SearchCommand,
    Shown,
    WhyCommand,
)
from engine.llm import with_fallback
from engine.period import ALWAYS, DAY, Period, day_of
from engine.saliency.history import REACH
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.analysis import words_of
from engine.text.conversation import Conversation, Utterance
from engine.text.words import LATIN, NOUNS

if TYPE_CHECKING:
    from engine.llm.client import LLM

STILL_ON = 3 * 3600  # seconds for which a DM's or a timeline's talk lends its subject to the next message
_LIKELY = 0.12  # the chance from which another reading is offered
_OFFERED = (Label.WHY, Label.QUESTION, Label.KEYWORD, Label.IMPRESSIONS, Label.FLOW, Label.NOW, Label.DIGEST)
_MOST_OFFERED = 2


class Earlier(NamedTuple):
    """What naze last answered in a thread or a DM."""

    command: ScopedCommand
    items: list[tuple[str, str]]  # the channel and ts that each item of the answer links to
    offered: Command | None  # by its first button
    since: Shown  # by the replies after that answer
    shown: Shown  # by every reply to the same question
    is_current: bool  # it is in the same thread, or recent
    is_last: bool  # nobody has said anything else since


class Consulted(NamedTuple):
    """What came of asking the LLM to read a message. Both are empty if it was not asked."""

    verdict: Verdict | None = None
    fault: str = ""

    @property
    def suggestions(self) -> Mapping[str, Sequence[str]]:
        return self.verdict.suggestions if self.verdict else {}


class Situation(NamedTuple):
    """Where and when a request was made, and what its readers may read."""

    read: ChannelReader
    audience: Audience
    now: float
    zone: tzinfo
    channel: str = ""  # empty in a DM
    thread: str = ""  # empty outside one
    ts: str = ""  # of the request, if it is a message
    earlier: Earlier | None = None
    schedule: int = 0  # the id of the one that naze's last reply there set
    verdict: Verdict | None = None

    @property
    def reader(self) -> Reader:
        return self.verdict.read if self.verdict else classify

    @property
    def follows_an_answer(self) -> bool:
        return bool(self.earlier and self.earlier.is_current)


class Understood(NamedTuple):
    command: Command
    readings: Sequence[AboutSomething] = ()  # if its subject was taken from the talk: that one, then the others
    talk: Sequence[Utterance] = ()  # which that was taken from
    others: Sequence[ScopedCommand] = ()  # other jobs that may have been meant, with their default scope


def needs_reading(typed: str, situation: Situation) -> bool:
    """False for the documented short commands and the like, which code reads exactly."""
    read: list[str] = []

    def noting(text: str, place: Place) -> Reading:
        read.append(text)
        return classify(text, place)

    with suppress(ParseError):
        _parsed(_with_channels_linked(typed, situation), situation, noting)
    return bool(read) and not documented_follow_up(typed)


def consult(llm: "LLM", typed: str, situation: Situation) -> Consulted:
    """Only for a message that `needs_reading`. It waits on the server."""
    if situation.schedule or situation.follows_an_answer:
        setting = Setting.SCHEDULED if situation.schedule else Setting.ANSWERED
    else:
        setting = Setting.THREAD if situation.thread else Setting.CHANNEL if situation.channel else Setting.DM
    text = text_to_read(_with_signs_linked(typed, _channel_ids(situation)))
    verdict, _, fault = with_fallback(llm, lambda llm: verdict_of(llm, text, setting), lambda: None)
    return Consulted(verdict, fault)


def understand(typed: str, situation: Situation) -> Understood:
    """Raises ParseError."""
    typed, earlier = _with_channels_linked(typed, situation), situation.earlier
    if change := _change_of_schedule(typed, situation):
        return Understood(change)
    if follow_up := read_follow_up(typed, situation.reader):
        if earlier and (follow_up.is_plain or earlier.is_current):
            if continued := _continued(earlier, follow_up, situation):
                return Understood(continued)
        elif follow_up.step is Step.MORE:
            raise ParseError(ParseProblem.NOTHING_EARLIER)
    command = _parsed(typed, situation, situation.reader)
    if isinstance(command, ChangeScheduleCommand) and situation.follows_an_answer and not names_a_schedule(typed):
        raise ParseError(ParseProblem.SCHEDULE, "", DigestCommand)  # it may be about that answer
    others = _other_jobs(typed, command, situation)
    if isinstance(command, FlowCommand) and not (command.channels or situation.channel):
        command = next((other for other in others if isinstance(other, SearchCommand)), command)  # no talk to chart
        others = [other for other in others if other is not command]
    subject = subject_of(earlier.command) if earlier and earlier.is_current else ""
    if subject and earlier and earlier.is_last:
        command = _as_continuing(command, reading_of(typed, Place.ALONE, situation.reader))
    if not lacks_subject(command):
        return Understood(command, others=others)
    if situation.channel and not (subject and earlier and earlier.is_last and earlier.items):
        talk = _talk_before(situation)
        if meant := readings(command, Conversation(talk), situation.read.people().values()):
            return Understood(meant[0], meant, talk, others)
    return Understood(about(command, subject) if subject else without_context(command), others=others)


def leans_on_context(typed: str, situation: Situation) -> bool:
    """Whether naze's last answer or the talk could change its meaning, which makes them worth a call to Slack."""
    if read_follow_up(typed := _with_channels_linked(typed, situation)):
        return True
    try:
        command = _parsed(typed, situation, classify)
    except ParseError:
        return False
    continuing = _as_continuing(command, reading_of(typed, Place.ALONE))
    return lacks_subject(continuing) or isinstance(command, ChangeScheduleCommand)


def _as_continuing(command: Command, reading: Reading) -> Command:
    """Without an object, if what it names only makes sense of the last answer's."""
    if _is_only_a_predicate(command):  # なんで朝にするの?
        return replace(command, object="", impression=command.object)
    if isinstance(command, SearchCommand) and command.object and not command.author:
        if f"その{command.object}" in reading.text:  # その名前はいつ決まったの?
            return replace(command, object="", detail=command.words, typed="")
        if (authors := reading.words(Tag.AUTHOR)) and not reading.words(Tag.SUBJECT):  # 森田さんは何て?
            return replace(command, object="", author=authors[0], typed="")
    return command


def _is_only_a_predicate(command: Command) -> TypeGuard[WhyCommand]:
    if not isinstance(command, WhyCommand) or command.impression or not (words := words_of(command.object)):
        return False
    return bool(words[-1].conjugation) and sum(word.pos in NOUNS | LATIN for word in words) <= 1


def with_default_scope(command: Command, situation: Situation) -> Command:
    """Unless it names a place, a command is about the thread or channel where it was asked."""
    if isinstance(command, DigestCommand) and command.period == ALWAYS:
        command = replace(command, period=Period(situation.now - DAY, situation.now))
    if isinstance(command, SearchCommand):
        return replace(command, asked_in=(situation.channel, situation.thread))
    if not isinstance(command, PlaceCommand) or command.channels or not situation.channel:
        return command
    return replace(command, channels=(situation.channel,), thread=situation.thread if command.period == ALWAYS else "")


def _parsed(typed: str, situation: Situation, reader: Reader) -> Command:
    today = day_of(situation.now, situation.zone)
    return parse_command(
        typed, today, situation.zone, in_thread=bool(situation.thread), now=situation.now, reader=reader
    )


def _change_of_schedule(typed: str, situation: Situation) -> ChangeScheduleCommand | None:
    """Straight after a schedule was set, 金曜で is about that, and not about an answer's period."""
    if not situation.schedule or not needs_reading(typed, situation):
        return None
    reading = reading_of(typed, Place.AFTER, situation.reader)
    if reading.likeliest not in (Label.RESCHEDULE, Label.RESCOPE):
        return None
    change = schedule_change(reading, day_of(situation.now, situation.zone), situation.zone)
    return replace(change, schedule=situation.schedule)


def _other_jobs(typed: str, command: Command, situation: Situation) -> list[ScopedCommand]:
    """What is declined may be a question after all, so it can always be searched for."""
    chances = reading_of(typed, Place.THREAD if situation.thread else Place.ALONE, situation.reader).chances
    labels = [label for label in chances if label in _OFFERED and chances[label] >= _LIKELY]
    found: dict[type[Command], ScopedCommand] = {}
    for label in [Label.QUESTION, *labels] if command == RemarkCommand(Remark.ERRAND) else labels:
        with suppress(ParseError):
            other = _parsed(typed, situation, _reading_as(label))
            other = with_default_scope(without_context(other) if lacks_subject(other) else other, situation)
            lacks_place = isinstance(other, PlaceCommand) and not (other.channels or isinstance(other, DigestCommand))
            if isinstance(other, ScopedCommand) and type(other) is not type(command) and not lacks_place:
                found.setdefault(type(other), other)
    return [*found.values()][:_MOST_OFFERED]


def _reading_as(label: Label) -> Reader:
    return lambda text, _: read_as(label, text)


def _continued(earlier: Earlier, follow_up: FollowUp, situation: Situation) -> Command | None:
    command = earlier.command
    if follow_up.step is Step.SCOPE:
        return rescoped(command, follow_up, day_of(situation.now, situation.zone), situation.zone)
    if follow_up.step is Step.SUBJECT:
        return about_another(command, follow_up)
    if follow_up.step is Step.WHY and earlier.is_last and isinstance(command, ImpressionsCommand):
        return earlier.offered if isinstance(earlier.offered, WhyCommand) else None  # of its commonest verdict
    is_why_again = earlier.is_last and isinstance(command, QuestionCommand)
    if follow_up.step is Step.ASK or (follow_up.step is Step.WHY and not is_why_again):
        return None
    if follow_up.step is not Step.MORE:
        chosen = earlier.items[follow_up.nth :][:1] if follow_up.nth is not None else []
        if messages := chosen or [item for item in earlier.items if item not in earlier.since.messages]:
            return DetailCommand(messages=tuple(messages))
        if isinstance(command, WhyCommand) and not earlier.items:  # its quotes are of documents
            return MoreQuotesCommand(**vars(command))
    if isinstance(earlier.offered, DigestCommand) and earlier.offered.told:
        return earlier.offered  # the next page
    if not subject_of(command):
        return RemarkCommand(Remark.NO_MORE)
    channels, period, shown = command.channels, command.period, earlier.shown
    if isinstance(command, QuestionCommand):
        return FurtherLeadsCommand(continues=command, shown=shown, channels=channels, period=period)
    return FurtherCommand(continues=command, shown=shown, channels=channels, period=period)


def _talk_before(situation: Situation) -> tuple[Utterance, ...]:
    read, audience, now, _, channel, thread, ts = situation[:7]

    def before(*, bots: bool) -> tuple[Utterance, ...]:
        if thread:
            talk = read.thread(audience, channel, thread, bots=bots, last=REACH)
        else:
            talk = read.timeline(audience, channel, Period(now - STILL_ON, now + 1), bots=bots, last=REACH)
        return tuple(said for said in talk.utterances if not ts or float(said.ts) < float(ts))

    return before(bots=False) or before(bots=True)  # under an alert, only a bot has spoken


def _channel_ids(situation: Situation) -> dict[str, str]:
    return {origin.name: origin.channel for origin in situation.read.channels(situation.audience)}


def _with_signs_linked(typed: str, ids: Mapping[str, str]) -> str:
    """Slack links a channel's name only if it is picked from the list, or typed in half width with a space after it."""
    typed = typed.replace("＃", "#")
    for name in sorted(ids, key=len, reverse=True) if re.search("(?<!<)#", typed) else ():
        typed = re.sub(rf"(?<![<0-9A-Za-z/])#{re.escape(name)}(?:(?![-\w])|(?=[ぁ-ん]))", f"<#{ids[name]}>", typed)
    return typed


def _with_channels_linked(typed: str, situation: Situation) -> str:
    typed = _with_signs_linked(typed, ids := _channel_ids(situation))
    for word in _places_in(reading_of(typed, Place.ALONE, situation.reader), ids):
        fitting = [word.lower()] if word.lower() in ids else _channels_fitting(word, ids)
        if len(fitting) == 1:
            named = rf"(?<![-#|/0-9A-Za-z]){re.escape(word)}(?![-0-9A-Za-z])(?![^<]*>)(?: ?チャンネル)?"
            typed = re.sub(named, f"<#{ids[fitting[0]]}>", typed, count=1)
        elif len(fitting) > 1 and f"{word}チャンネル" in typed:  # to cover every channel instead would mislead
            typed = typed.replace(f"{word}チャンネル", f" #{word} ", 1)
    return typed


def _channels_fitting(word: str, names: Iterable[str]) -> list[str]:
    """営業の東京 fits #sales_営業_東京."""
    return [name for name in names if all(part in name for part in word.lower().split("の"))]


def _places_in(reading: Reading, names: Container[str]) -> list[str]:
    """The words that may name a channel without #. In a request that has no subject, any channel's name does."""
    words = [word.removesuffix("チャンネル").strip(" の") for word in reading.words(Tag.CHANNEL)]
    if reading.label not in WITH_SUBJECT and not reading.text.startswith("流れ "):
        words += [word for word in re.findall("[-_0-9A-Za-z]+", reading.text) if word.lower() in names]
    return [word for word in dict.fromkeys(words) if len(word) > 1]
