"""What a member can ask for. A button carries one of these, so none of it is trusted for access."""

from enum import StrEnum, auto
from typing import Annotated, Any

from pydantic import BaseModel, Field

from engine.period import ALWAYS, Period

_Text = Annotated[str, Field(max_length=300)]
_Id = Annotated[str, Field(pattern=r"^[A-Z0-9]{0,30}$")]
_Ts = Annotated[str, Field(pattern=r"^([0-9]{1,11}\.[0-9]{1,6})?$")]
_Time = Annotated[float, Field(ge=ALWAYS.start, le=ALWAYS.end)]


class Job(StrEnum):
    WHY = auto()
    QUOTES = auto()
    GRAPH = auto()
    IMPRESSIONS = auto()
    FLOW = auto()
    AROUND = auto()
    ZOOM = auto()
    NOW = auto()
    SET_DIGEST = auto()
    LIST_DIGESTS = auto()
    STOP_DIGEST = auto()
    PREVIEW_DIGEST = auto()
    POST_DIGEST = auto()
    GREET = auto()
    HOME = auto()
    HELP = auto()
    UNREADABLE_QUESTION = auto()
    UNREADABLE_SCHEDULE = auto()
    UNREADABLE_CHANNEL = auto()
    TOO_LONG = auto()


BUTTON_JOBS = frozenset({Job.WHY, Job.QUOTES, Job.GRAPH, Job.IMPRESSIONS, Job.FLOW, Job.AROUND, Job.ZOOM, Job.NOW})


class Ask(BaseModel, frozen=True):
    job: Job
    object: _Text = ""
    impression: _Text = ""
    web: bool = False
    channels: tuple[_Id, ...] = ()
    period: tuple[_Time, _Time] = ALWAYS
    thread: _Ts = ""
    terms: tuple[_Text, ...] = ()
    spans: tuple[tuple[_Ts, _Ts], ...] = ()  # of the topic to zoom into: first and last message
    days: str = ""
    minute: int = 0

    @property
    def when(self) -> Period:
        return Period(*self.period)

    def but(self, **changes: Any) -> "Ask":
        return self.model_copy(update=changes)


class Request(BaseModel, frozen=True):
    """An ask, with who asked and where the reply goes. All of that comes from Slack's own envelope."""

    key: str  # the same for every delivery of the same request
    ask: Ask | None = None
    typed: str = ""  # read later, in place of `ask`, since that needs MeCab
    person: str  # empty for what naze does by itself
    channel: str
    thread: str = ""  # where to reply
    is_in_thread: bool = False  # it was asked inside that thread
    is_private: bool = False  # only the person reads the reply
    is_dm: bool = False
    response_url: str = ""
    is_pressed: bool = False  # by a button or a shortcut
    is_about_post: bool = False  # by a button on a post that the whole channel reads

    @property
    def is_ephemeral(self) -> bool:
        return self.is_private and not self.is_dm
