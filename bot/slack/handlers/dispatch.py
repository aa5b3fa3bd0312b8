"""The one table from a command to its handler."""

from typing import Any, TypeVar

from bot.requests import types
from bot.slack.handlers import digest, flow, help, home, lookup, schedules, why
from bot.slack.handlers.context import Handler, HandlerContext
from bot.views.slack.blocks import Reply

_Command = TypeVar("_Command", bound=types.Command)


def _route(kind: type[_Command], handler: Handler[_Command]) -> tuple[type[types.Command], Handler[Any]]:
    """So that mypy checks each pair."""
    return kind, handler


HANDLERS = dict(
    [
        _route(types.WhyCommand, why.why),
        _route(types.MoreQuotesCommand, why.more_quotes),
        _route(types.ReasonGraphCommand, why.reason_graph),
        _route(types.ImpressionsCommand, why.impressions),
        _route(types.SearchCommand, lookup.search),
        _route(types.FurtherCommand, lookup.further),
        _route(types.DetailCommand, lookup.detail),
        _route(types.FlowCommand, flow.flow),
        _route(types.FlowAroundCommand, flow.flow_around),
        _route(types.ZoomCommand, flow.zoom),
        _route(types.NowCommand, flow.now),
        _route(types.DigestCommand, digest.digest),
        _route(types.SetScheduleCommand, schedules.set_schedule),
        _route(types.ListSchedulesCommand, schedules.list_schedules),
        _route(types.StopScheduleCommand, schedules.stop_schedule),
        _route(types.StopChosenCommand, schedules.stop_chosen),
        _route(types.HelpCommand, help.show_help),
        _route(types.RemarkCommand, help.remark),
        _route(types.HomeCommand, home.home),
    ]
)


async def dispatch(command: types.Command, context: HandlerContext) -> Reply | None:
    return await HANDLERS[type(command)](command, context)
