"""One of each kind of reply, made by the real views from the demo's fictional workspace."""

import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.demo import LAST_WEEK, LONG_THREAD, QUESTIONS, WORKSPACE
from bot.requests.errors import ParseError, ParseProblem
from bot.requests.types import DigestCommand, FlowCommand, ImpressionsCommand, Remark, SearchCommand, WhyCommand
from bot.views.formatting import Formatter
from bot.views.slack import conversation, digest, flow, misreadings, notices, schedules, why
from bot.views.slack.blocks import Block, Reply, text_reply, with_emoji
from bot.views.slack.home import home_blocks
from bot.views.slack.impressions import impressions_reply
from engine.answer import lookup
from engine.charts.graph import graph_of
from engine.digest.digest import digest_of
from engine.flow.flow import flow_of
from engine.impressions.opinions import impressions_of
from engine.period import Period
from engine.search.library import Library
from engine.search.question import read_question
from engine.sources.importing import Importer
from engine.store.channels.schedules import Obstacle, Schedule, Trouble
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.why.answer import answer

_ZONE = ZoneInfo("Asia/Tokyo")
_WEEK = Period.of_days(*LAST_WEEK, _ZONE)
_WITHOUT_REASONS = "なぜノベルティの納期は遅いのか?"


@cache
def sample_blocks() -> tuple[dict[str, list[Block]], list[Block]]:
    """Each kind of message by its name, and the App Home."""
    with tempfile.TemporaryDirectory(prefix="naze-doctor-") as folder, Store(Path(folder)) as store:
        Importer(store, store.documents, _ZONE).bring_in(WORKSPACE)
        formatter = Formatter(store.read.people(), _ZONE, _WEEK.end)
        ids = {origin.name: origin.channel for origin in store.read.channels(OPERATOR)}
        weekly = Schedule(ids["general"], (ids["dev"],), "daily", 9 * 60, min(formatter.people), _WEEK.start)
        replies = [
            *_answers(store, formatter),
            *_conversation(store, ids["general"], formatter),
            *_flows(store, ids["general"], formatter),
            *_digests(store, weekly, formatter),
            *_notices(ids["general"]),
        ]
        home = home_blocks(store.inventory.channels(OPERATOR), 1, [weekly], OPERATOR, formatter)
    return {name: reply.fitted_blocks() for name, reply in replies}, home


def _answers(store: Store, formatter: Formatter) -> Iterator[tuple[str, Reply]]:
    library = Library([store.search], OPERATOR, store.vocabulary)
    found = answer(library, question := read_question(QUESTIONS[0]))
    command = WhyCommand(object=question.object, impression=question.impression)
    reasons = why.answer_reply(found, command, formatter, offers_web=True)
    yield "reasons", reasons.followed_by(*notices.share_button(command), notices.unconfirmed())
    leads = answer(library, read_question(_WITHOUT_REASONS))
    yield "leads", why.answer_reply(leads, command, formatter, offers_web=False)
    yield "more quotes", why.quotes_reply(found, command, formatter)
    labels = [reason.label or reason.quotes[0].said.text for reason in found.reasons]
    yield "the picture of reasons", why.graph_reply(found, labels, b"")
    opinions = impressions_of(library, question.object)
    yield "impressions", impressions_reply(opinions, ImpressionsCommand(object=question.object), formatter)


def _conversation(store: Store, channel: str, formatter: Formatter) -> Iterator[tuple[str, Reply]]:
    command = SearchCommand(object="在庫連携")
    found = lookup.choose(lookup.gather(Library([store.search], OPERATOR, store.vocabulary), command.words))
    guessed = conversation.taken_from_talk([command, SearchCommand(object="倉庫")])
    yield "a search", conversation.search_reply(found, command, formatter).followed_by(*guessed)
    yield "further leads", conversation.further_reply(found, command, formatter)
    excerpt = conversation.Excerpt(list(store.read.thread(OPERATOR, channel, LONG_THREAD).utterances[:5]), LONG_THREAD)
    yield "the talk around a quote", conversation.detail_reply([excerpt], formatter)
    yield "a greeting", conversation.remark_reply(Remark.GREETING)


def _flows(store: Store, channel: str, formatter: Formatter) -> Iterator[tuple[str, Reply]]:
    command = FlowCommand(channels=(channel,), thread=LONG_THREAD)
    talk = store.read.thread(OPERATOR, channel, LONG_THREAD)
    found = flow_of(talk, formatter.people.values())
    graph = graph_of(found, flow.title_of(talk, command, formatter), _ZONE)
    yield "a flow", flow.flow_reply(found, graph, b"", command, formatter, ())
    yield "a short thread", flow.too_little(1, command)
    yield "the current topic", flow.now_reply(found.main_terms[:3], _WEEK.start, formatter)


def _digests(store: Store, schedule: Schedule, formatter: Formatter) -> Iterator[tuple[str, Reply]]:
    found = digest_of(store, OPERATOR, schedule.covers, _WEEK, _ZONE)
    told = digest.digest_reply(found, [read_question(QUESTIONS[1])], DigestCommand(channels=schedule.covers), formatter)
    trouble = Trouble(Obstacle.NOT_JOINED, "", _WEEK.start, True)
    both = [schedule, schedule._replace(trouble=trouble)]
    yield "a digest", told
    yield "a new schedule", schedules.scheduled(schedule, None, both[1:], told, OPERATOR, formatter)
    yield "the list of schedules", schedules.schedules_reply(both, OPERATOR, formatter)
    yield "the choice of a schedule", schedules.which_to_stop(both, OPERATOR, formatter)
    yield "a paused digest", schedules.paused(schedule, trouble)


def _notices(channel: str) -> Iterator[tuple[str, Reply]]:
    yield "help", notices.help_()
    others = (
        misreadings.not_understood(ParseError(ParseProblem.SCHEDULE, "毎月")),
        text_reply(*with_emoji("独自の絵文字 :komorebi:")),
    )
    yield "notices", notices.not_in_channel(channel).followed_by(*(block for one in others for block in one.blocks))
