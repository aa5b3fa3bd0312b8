"""Run a request as Slack's pipeline does, without the steps that need Slack: readers, confirming and posting."""

from dataclasses import replace
from typing import NamedTuple

from bot.jobs.job import JobContext
from bot.jobs.table import JOBS, set_reply
from bot.requests.errors import ParseError
from bot.requests.types import Command, DigestCommand, Remark, RemarkCommand, ScopedCommand
from bot.requests.understanding import Situation, understand, with_default_scope
from bot.settings import Settings
from bot.views.formatting import Formatter
from bot.views.slack import misreadings, schedules
from bot.views.slack.blocks import Reply
from bot.views.slack.conversation import taken_from_talk
from engine.store.store import Store


class Outcome(NamedTuple):
    job: str
    asked: Command  # as it was typed
    command: Command  # with its default channels and period
    reply: Reply
    formatter: Formatter  # which has the reply's quotes


def reply_to(typed: str, situation: Situation, settings: Settings, store: Store) -> Outcome:
    formatter = Formatter(store.read.people(), situation.zone, situation.now)
    try:
        asked, readings, _ = understand(typed, situation)
    except ParseError as error:
        return Outcome("error", Command(), Command(), misreadings.not_understood(error), formatter)
    command = with_default_scope(asked, situation)
    if isinstance(command, DigestCommand) and not command.channels:
        command = replace(command, channels=tuple(one.channel for one in store.read.channels(situation.audience)))

    if not isinstance(command, ScopedCommand):
        if not (reply := set_reply(command)):
            return Outcome("schedule", asked, command, schedules.only_read(command), formatter)
        is_declined = command == RemarkCommand(Remark.ERRAND)
        return Outcome("declined" if is_declined else "chat", asked, command, reply, formatter)

    job = JOBS[type(command)](command, JobContext(settings, store, situation.audience, formatter, draws=False))
    reply = set_reply(command) or job.show(job.choose(job.gather(), withheld=()))
    assert reply  # only a scheduled digest is ever silent
    return Outcome(
        job.name, asked, command, reply.followed_by(*(taken_from_talk(readings) if readings else ())), formatter
    )
