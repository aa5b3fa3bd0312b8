"""Any other question, what an answer left out, and the talk around its quotes."""

from collections.abc import Callable
from functools import partial

from bot.requests.follow_ups import subject_of
from bot.requests.types import DetailCommand, FurtherCommand, QuestionCommand, SearchCommand, Shown
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.scope import scoped
from bot.slack.handlers.why import library_for
from bot.views.slack import conversation as view
from bot.views.slack.blocks import Reply
from engine.answer.lookup import choose, further_leads, gather
from engine.period import Period
from engine.search.question import Question
from engine.text.conversation import Said, Utterance
from engine.why import answer as why

_DETAILED = 2  # discussions in one reply
_BEFORE, _AFTER = 2, 4  # messages around a quote
_SAME_TALK = 3600  # seconds
_TELLING = 30  # characters of a document's sentence, by which it is known again


@scoped
def search(command: SearchCommand, context: HandlerContext) -> Reply:
    found = choose(
        gather(library_for(command, context), command.words), command.sought, is_wanted=_by(command, context)
    )
    return view.search_reply(found, command, context.formatter)


@scoped
def further(command: FurtherCommand, context: HandlerContext) -> Reply:
    asked, library, is_shown = command.continues, library_for(command, context), partial(_is_among, command.shown)
    if isinstance(asked, QuestionCommand):
        found = further_leads(why.gather(library, Question(asked.object, asked.impression)), is_shown)
    elif isinstance(asked, SearchCommand):
        found = choose(gather(library, asked.words), asked.sought, is_shown, _by(asked, context))
    else:
        found = choose(gather(library, subject_of(asked)), is_shown=is_shown)
    return view.further_reply(found, asked, context.formatter)


@scoped
def detail(command: DetailCommand, context: HandlerContext) -> Reply:
    excerpts: list[view.Excerpt] = []
    for channel, ts in command.messages:
        is_told = any((said.origin.channel, said.ts) == (channel, ts) for one in excerpts for said in one.talk)
        if len(excerpts) < _DETAILED and not is_told and (talk := _around(channel, ts, context)):
            excerpts.append(view.Excerpt(talk, ts))
    return view.detail_reply(excerpts, context.formatter)


def _by(command: SearchCommand, context: HandlerContext) -> Callable[[Utterance], bool]:
    name = command.author.casefold()
    return lambda said: command.author == f"@{said.speaker}" or name in context.formatter.speaker(said).casefold()


def _around(channel: str, ts: str, context: HandlerContext) -> list[Utterance]:
    """Nothing if the message is gone, or these readers may not read it."""
    read = context.store.read
    talk = read.thread(context.audience, channel, ts).utterances
    if len(talk) == 1:
        talk = read.timeline(
            context.audience, channel, Period(float(ts) - _SAME_TALK, float(ts) + _SAME_TALK)
        ).utterances
    at = next((at for at, said in enumerate(talk) if said.ts == ts), None)
    return [] if at is None else list(talk[max(0, at - _BEFORE) : at + _AFTER + 1])


def _is_among(shown: Shown, said: Said) -> bool:
    utterance = said.utterance
    if utterance.ts:
        return (utterance.origin.channel, utterance.ts) in shown.messages
    return said.text[:_TELLING] in shown.text
