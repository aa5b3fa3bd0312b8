"""Run a request as Slack's pipeline does, without the steps that need Slack: readers, confirming and posting."""

import logging
from dataclasses import replace
from typing import NamedTuple

from bot.jobs.job import JobContext
from bot.jobs.table import JOBS, set_reply
from bot.llm import llm_for
from bot.requests.errors import ParseError
from bot.requests.types import Command, DigestCommand, Remark, RemarkCommand, ScopedCommand
from bot.requests.understanding import Consulted, Situation, consult, needs_reading, understand, with_default_scope
from bot.settings import Settings
from bot.views.formatting import Formatter
from bot.views.slack import misreadings, schedules
from bot.views.slack.blocks import Reply
from bot.views.slack.readings import with_judge, with_other_readings
from engine.store.store import Store

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    job: str
    asked: Command  # as it was typed
    command: Command  # with its default channels and period
    reply: Reply
    formatter: Formatter  # which has the reply's quotes


def reply_to(typed: str, situation: Situation, settings: Settings, store: Store) -> Outcome:
    llm = llm_for(settings, "requests")
    consulted = consult(llm, typed, situation) if llm and needs_reading(typed, situation) else Consulted()
    if consulted.fault:
        log.warning("%s Reading the request without it.", consulted.fault)
    formatter = Formatter(store.read.people(), situation.zone, situation.now)
    context = JobContext(settings, store, situation.audience, formatter, draws=False, suggestions=consulted.suggestions)
    try:
        understood = understand(typed, situation._replace(verdict=consulted.verdict))
    except ParseError as error:
        return Outcome(
            "error", Command(), Command(), with_judge(misreadings.not_understood(error), consulted), formatter
        )
    command = with_default_scope(understood.command, situation)
    if isinstance(command, DigestCommand) and not command.channels:
        command = replace(command, channels=tuple(one.channel for one in store.read.channels(situation.audience)))
    job, reply = _carried_out(command, context)
    reply = with_judge(with_other_readings(reply, understood, formatter), consulted)
    return Outcome(job, understood.command, command, reply, formatter)


def _carried_out(command: Command, context: JobContext) -> tuple[str, Reply]:
    """The job's name, and its reply."""
    reply = set_reply(command)
    if not isinstance(command, ScopedCommand):
        if not reply:
            return "schedule", schedules.only_read(command)
        return "declined" if command == RemarkCommand(Remark.ERRAND) else "chat", reply
    job = JOBS[type(command)](command, context)
    reply = reply or job.show(job.choose(job.gather(), withheld=()))
    assert reply  # only a scheduled digest is ever silent
    return job.name, reply
