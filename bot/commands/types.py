"""One class for each thing that a member can ask. A button carries one, so none of it is trusted for access."""

from dataclasses import dataclass, field

from bot.commands.schedules import Recurrence
from engine.period import ALWAYS, Period


@dataclass(frozen=True)
class Command:
    pass


@dataclass(frozen=True, kw_only=True)
class ScopedCommand(Command):
    """It reads what people said, and can be narrowed to some channels and a period."""

    channels: tuple[str, ...] = ()
    period: Period = ALWAYS


@dataclass(frozen=True, kw_only=True)
class QuestionCommand(ScopedCommand):
    """It is about the reasons why an object gives an impression."""

    object: str
    impression: str
    web: bool = False
    typed: str = field(default="", compare=False)  # the question as it was asked, which an LLM judge is sent


@dataclass(frozen=True, kw_only=True)
class PlaceCommand(ScopedCommand):
    """It needs a channel, or a thread in one. Unless it names one, that is where it was asked."""

    thread: str = ""


@dataclass(frozen=True)
class WhyCommand(QuestionCommand):
    """なぜ経費精算は面倒なのか?"""


@dataclass(frozen=True)
class MoreQuotesCommand(QuestionCommand):
    """The button 引用をもっと見る."""


@dataclass(frozen=True)
class ReasonGraphCommand(QuestionCommand):
    """The button 理由のつながりを図で見る."""


@dataclass(frozen=True, kw_only=True)
class ImpressionsCommand(ScopedCommand):
    """経費精算の印象"""

    object: str


@dataclass(frozen=True, kw_only=True)
class FlowCommand(PlaceCommand):
    """流れ 予算 納期"""

    terms: tuple[str, ...] = ()  # to plot in place of the topics


@dataclass(frozen=True, kw_only=True)
class FlowAroundCommand(PlaceCommand):
    """The button 前後のチャンネルの流れを見る, under a thread too short to chart."""

    terms: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ZoomCommand(PlaceCommand):
    """The button 拡大, on one topic of a flow."""

    topic: str
    spans: tuple[tuple[str, str], ...]  # the ts of the first and last message of each stretch


@dataclass(frozen=True)
class NowCommand(PlaceCommand):
    """いま"""


@dataclass(frozen=True)
class DigestCommand(PlaceCommand):
    """ダイジェスト 先週. In a DM, unless it names channels, it covers all that the member is in."""


@dataclass(frozen=True, kw_only=True)
class SetScheduleCommand(Command):
    """ダイジェスト 平日 9:00"""

    recurrence: Recurrence
    channels: tuple[str, ...] = ()  # to cover, in place of the one that it is posted in


@dataclass(frozen=True)
class ListSchedulesCommand(Command):
    """ダイジェスト 一覧"""


@dataclass(frozen=True, kw_only=True)
class StopScheduleCommand(Command):
    """ダイジェスト 停止"""

    channels: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class StopChosenCommand(Command):
    """A button under どれを停止しますか."""

    schedules: tuple[int, ...]  # their ids


@dataclass(frozen=True)
class HelpCommand(Command):
    """使い方, or anything that is no other command."""


@dataclass(frozen=True)
class HomeCommand(Command):
    """Opening the App Home."""


def uses_web(command: Command) -> bool:
    return isinstance(command, QuestionCommand) and command.web
