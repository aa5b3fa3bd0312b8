"""From what a member typed to a command, in the light of naze's last answer and of what people were saying."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import NamedTuple

from bot.requests.anaphora import AboutSomething, about, lacks_subject, readings, without_context
from bot.requests.classifier import WITH_SUBJECT, Place, Tag
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.follow_ups import (
    FollowUp,
    Step,
    about_another,
    read_follow_up,
    rescoped,
    subject_of,
)
from bot.requests.parse import parse_command, reading_of
from bot.requests.types import (
    Command,
    DetailCommand,
    DigestCommand,
    FurtherCommand,
    FurtherLeadsCommand,
    ImpressionsCommand,
    MoreQuotesCommand,
    PlaceCommand,
    QuestionCommand,
    Remark,
    RemarkCommand,
    ScopedCommand,
    Shown,
    WhyCommand,
)
from engine.period import ALWAYS, DAY, Period, day_of
from engine.saliency.history import REACH
from engine.store.channels.reader import ChannelReader
from engine.store.privacy.audience import Audience
from engine.text.conversation import Conversation, Utterance

STILL_ON = 3 * 3600  # seconds for which a DM's or a timeline's talk lends its subject to the next message


class Earlier(NamedTuple):
    """What naze last answered in a thread or a DM."""

    command: ScopedCommand
    items: list[tuple[str, str]]  # the channel and ts that each item of the answer links to
    offered: Command | None  # by its first button
    since: Shown  # by the replies after that answer
    shown: Shown  # by every reply to the same question
    is_current: bool  # it is in the same thread, or recent
    is_last: bool  # nobody has said anything else since
    is_askers: bool  # whoever follows it up has been talking to naze here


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


class Understood(NamedTuple):
    command: Command
    readings: Sequence[AboutSomething] = ()  # if its subject was taken from the talk: that one, then the others
    talk: Sequence[Utterance] = ()  # which that was taken from


def understand(typed: str, situation: Situation) -> Understood:
    """Raises ParseError."""
    typed, earlier = _with_channels_linked(typed, situation), situation.earlier
    if follow_up := read_follow_up(typed):
        if earlier and (follow_up.is_plain or earlier.is_current):
            if continued := _continued(earlier, follow_up, situation):
                return Understood(continued)
        elif follow_up.step is Step.MORE:
            raise ParseError(ParseProblem.NOTHING_EARLIER)
    command = _parsed(typed, situation)
    if not lacks_subject(command):
        return Understood(command)
    subject = subject_of(earlier.command) if earlier and earlier.is_current else ""
    if situation.channel and not (subject and earlier and earlier.is_last and earlier.items):
        talk = _talk_before(situation)
        if meant := readings(command, Conversation(talk), situation.read.people().values()):
            return Understood(meant[0], meant, talk)
    return Understood(about(command, subject) if subject else without_context(command))


def leans_on_context(typed: str, situation: Situation) -> bool:
    """Whether naze's last answer or the talk could change its meaning, which makes them worth a call to Slack."""
    if read_follow_up(typed := _with_channels_linked(typed, situation)):
        return True
    try:
        command = _parsed(typed, situation)
    except ParseError:
        return False
    return lacks_subject(command)


def with_default_scope(command: Command, situation: Situation) -> Command:
    """Unless it names a place, a command is about the thread or channel where it was asked."""
    if isinstance(command, DigestCommand) and command.period == ALWAYS:
        command = replace(command, period=Period(situation.now - DAY, situation.now))
    if not isinstance(command, PlaceCommand) or command.channels or not situation.channel:
        return command
    return replace(command, channels=(situation.channel,), thread=situation.thread if command.period == ALWAYS else "")


def _parsed(typed: str, situation: Situation) -> Command:
    today = day_of(situation.now, situation.zone)
    return parse_command(typed, today, situation.zone, in_thread=bool(situation.thread), now=situation.now)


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
    if not subject_of(command):
        return RemarkCommand(Remark.NO_MORE)
    channels, period, shown = command.channels, command.period, earlier.shown
    if isinstance(command, QuestionCommand):
        return FurtherLeadsCommand(continues=command, shown=shown, channels=channels, period=period)
    return FurtherCommand(continues=command, shown=shown, channels=channels, period=period)


def _talk_before(situation: Situation) -> tuple[Utterance, ...]:
    read, audience, now, _, channel, thread, ts, _ = situation

    def before(*, bots: bool) -> tuple[Utterance, ...]:
        if thread:
            talk = read.thread(audience, channel, thread, bots=bots, last=REACH)
        else:
            talk = read.timeline(audience, channel, Period(now - STILL_ON, now + 1), bots=bots, last=REACH)
        return tuple(said for said in talk.utterances if not ts or float(said.ts) < float(ts))

    return before(bots=False) or before(bots=True)  # under an alert, only a bot has spoken


def _with_channels_linked(typed: str, situation: Situation) -> str:
    """Slack links a channel's name only if it is picked from the list, or typed in half width with a space after it."""
    typed = typed.replace("＃", "#")
    ids = {origin.name: origin.channel for origin in situation.read.channels(situation.audience)}
    for name in sorted(ids, key=len, reverse=True) if re.search("(?<!<)#", typed) else ():
        typed = re.sub(rf"(?<![<0-9A-Za-z/])#{re.escape(name)}(?:(?![-\w])|(?=[ぁ-ん]))", f"<#{ids[name]}>", typed)
    for word in _places_in(typed, ids):
        fitting = [word.lower()] if word.lower() in ids else [name for name in ids if word.lower() in name]
        if len(fitting) == 1:
            named = rf"(?<![-#|/0-9A-Za-z]){re.escape(word)}(?![-0-9A-Za-z])(?![^<]*>)(?: ?チャンネル)?"
            typed = re.sub(named, f"<#{ids[fitting[0]]}>", typed, count=1)
    return typed


def _places_in(typed: str, names: Container[str]) -> list[str]:
    """The words that may name a channel without #. In a request that has no subject, any channel's name does."""
    reading = reading_of(typed, Place.ALONE)
    words = [word.removesuffix("チャンネル").strip() for word in reading.words(Tag.CHANNEL)]
    if reading.label not in WITH_SUBJECT and not reading.text.startswith("流れ "):
        words += [word for word in re.findall("[-_0-9A-Za-z]+", reading.text) if word.lower() in names]
    return [word for word in dict.fromkeys(words) if len(word) > 1]
