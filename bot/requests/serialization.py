"""Commands as JSON, in buttons, in the inbox, and in the metadata of replies.

Buttons stay in Slack for good, so jobs and keys may be added, never changed.
"""

from dataclasses import fields
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from bot.requests.types import (
    Command,
    DigestCommand,
    DueDigestCommand,
    FlowAroundCommand,
    FlowCommand,
    HomeCommand,
    ImpressionsCommand,
    MoreQuotesCommand,
    NowCommand,
    ReasonGraphCommand,
    ScopedCommand,
    SearchCommand,
    StopChosenCommand,
    WhyCommand,
    ZoomCommand,
)
from engine.answer.answer_types import Sought
from engine.flow.moments import Part
from engine.period import ALWAYS, Period

_BUTTON_JOBS: dict[str, type[Command]] = {
    "why": WhyCommand,
    "quotes": MoreQuotesCommand,
    "graph": ReasonGraphCommand,
    "impressions": ImpressionsCommand,
    "search": SearchCommand,
    "flow": FlowCommand,
    "around": FlowAroundCommand,
    "zoom": ZoomCommand,
    "now": NowCommand,
    "digest": DigestCommand,
    "stop_schedules": StopChosenCommand,
}
_JOBS = _BUTTON_JOBS | {"home": HomeCommand}  # the others wait in the inbox as text
_JOB_OF = {kind: job for job, kind in _JOBS.items()}
_KEYS = {"topic": "object"}  # where a field's key is not its name

_Text = Annotated[str, Field(max_length=300)]
_Id = Annotated[str, Field(pattern=r"^[A-Z0-9]{0,30}$")]
_Ts = Annotated[str, Field(pattern=r"^([0-9]{1,11}\.[0-9]{1,6})?$")]
_Time = Annotated[float, Field(ge=ALWAYS.start, le=ALWAYS.end)]


class CommandRecord(BaseModel, frozen=True):
    """The fields of every stored command, within limits, since a button's value can be forged."""

    job: str
    object: _Text = ""
    impression: _Text = ""
    detail: _Text = ""
    sought: Sought = Sought.ANYTHING
    author: _Text = ""
    web: bool = False
    typed: _Text = ""
    channels: tuple[_Id, ...] = ()
    period: Annotated[tuple[_Time, _Time], AfterValidator(Period._make)] = ALWAYS
    thread: _Ts = ""
    terms: tuple[_Text, ...] = ()
    parts: Annotated[tuple[Part, ...], Field(max_length=len(Part))] = ()
    spans: tuple[tuple[_Ts, _Ts], ...] = ()
    schedules: tuple[int, ...] = ()
    decisions: bool = False
    told: tuple[_Ts, ...] = ()


def to_record(command: Command) -> CommandRecord:
    values = {_KEYS.get(name, name): value for name, value in vars(command).items()}
    return CommandRecord(job=_JOB_OF[type(command)], **values)


def from_record(record: CommandRecord) -> Command:
    kind = _JOBS[record.job]
    keys = {field.name: _KEYS.get(field.name, field.name) for field in fields(kind)}
    return kind(**{name: getattr(record, key) for name, key in keys.items() if key in CommandRecord.model_fields})


def button_value(command: Command) -> str | None:
    """None if it is past the limits, so that pressing it would do nothing."""
    try:
        return to_record(command).model_dump_json(exclude_defaults=True)
    except ValidationError:
        return None


def recallable(command: ScopedCommand) -> str | None:
    """What a follow-up goes on from. Only a button sends a question to the Web."""
    if isinstance(command, DueDigestCommand):
        command = DigestCommand(channels=command.channels, period=command.period)
    try:
        record = to_record(command) if type(command) in _JOB_OF else None
    except ValidationError:
        return None
    return record.model_dump_json(exclude_defaults=True, exclude={"typed", "web"}) if record else None


def read_recalled(value: str) -> ScopedCommand | None:
    command = _read(value, _JOBS)
    if isinstance(command, MoreQuotesCommand | ReasonGraphCommand):
        return WhyCommand(**vars(command))
    return command if isinstance(command, ScopedCommand) else None


def read_button_value(value: str) -> Command | None:
    """None if it is no button of naze's."""
    return _read(value, _BUTTON_JOBS)


def _read(value: str, jobs: dict[str, type[Command]]) -> Command | None:
    try:
        record = CommandRecord.model_validate_json(value)
    except ValidationError:
        return None
    return from_record(record) if record.job in jobs else None
