"""Which job carries out each command, and the replies that need none."""

from typing import Any

from bot.jobs import answer, digest, flow, impressions, why
from bot.jobs.job import Job
from bot.requests import types
from bot.views.slack import conversation, notices
from bot.views.slack.blocks import Reply

JOBS: dict[type[types.Command], type[Job[Any, Any, Any]]] = {
    types.WhyCommand: why.Why,
    types.MoreQuotesCommand: why.MoreQuotes,
    types.ReasonGraphCommand: why.ReasonGraph,
    types.FurtherLeadsCommand: why.FurtherLeads,
    types.SearchCommand: answer.Search,
    types.FurtherCommand: answer.Further,
    types.DetailCommand: answer.Detail,
    types.ImpressionsCommand: impressions.Impressions,
    types.FlowCommand: flow.Chart,
    types.FlowAroundCommand: flow.ChartAround,
    types.ZoomCommand: flow.Zoom,
    types.NowCommand: flow.Now,
    types.DigestCommand: digest.Digest,
    types.DueDigestCommand: digest.DueDigest,
}


def set_reply(command: types.Command) -> Reply | None:
    """The reply to a command that reads nothing, and changes nothing."""
    match command:
        case types.HelpCommand():
            return notices.help_()
        case types.RemarkCommand(remark):
            return conversation.remark_reply(remark)
        case types.PlaceCommand(channels=()) if not isinstance(command, types.DigestCommand):
            return notices.name_a_channel()
    return None
