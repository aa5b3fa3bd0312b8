"""One class for each thing that a member can ask. A button carries one, so none of it is trusted for access."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bot.requests.schedules import Recurrence
from engine.answer.answer_types import Sought
from engine.flow.moments import Part
from engine.period import ALWAYS, Period
from engine.text.conversation import Said

_TELLING = 30  # characters of a document's sentence, by which it is known again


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
class SearchCommand(ScopedCommand):
    """経費精算の締め日はいつ?, or any other question or keyword."""

    object: str
    detail: str = ""  # what is asked about an object that the context gave
    sought: Sought = Sought.ANYTHING
    author: str = ""  # part of a name, or @ and an id: only what that person said
    typed: str = field(default="", compare=False)  # the question as it was asked, which an LLM is sent
    asked_in: tuple[str, str] = field(default=("", ""), compare=False)  # a channel and its thread

    @property
    def words(self) -> str:
        return f"{self.object} {self.detail}".strip()


class Shown(NamedTuple):
    """What earlier replies quoted."""

    messages: frozenset[tuple[str, str]]  # channel and ts
    text: str

    def holds(self, said: Said) -> bool:
        utterance = said.utterance
        if utterance.ts:
            return (utterance.origin.channel, utterance.ts) in self.messages
        return said.text[:_TELLING] in self.text


@dataclass(frozen=True, kw_only=True)
class FurtherCommand(ScopedCommand):
    """他には?"""

    continues: ScopedCommand
    shown: Shown


@dataclass(frozen=True, kw_only=True)
class FurtherLeadsCommand(FurtherCommand):
    """他には?, after a why-question."""

    continues: QuestionCommand


@dataclass(frozen=True, kw_only=True)
class DetailCommand(ScopedCommand):
    """もっと詳しく"""

    messages: tuple[tuple[str, str], ...]  # the channel and ts of the quotes to show the talk around


@dataclass(frozen=True, kw_only=True)
class FlowCommand(PlaceCommand):
    """流れ 予算 納期, or 結論だけ教えて"""

    terms: tuple[str, ...] = ()  # to plot in place of the topics
    parts: tuple[Part, ...] = field(default=(), compare=False)  # of a summary, to lead with; with none, the topics lead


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

    decisions: bool = False  # 先週何が決まった?
    told: tuple[str, ...] = ()  # the marks of the stories on earlier pages


@dataclass(frozen=True)
class DueDigestCommand(DigestCommand):
    """A scheduled digest whose time has come."""

    lost: tuple[str, ...] = ()  # the schedule's channels that can no longer be read


@dataclass(frozen=True, kw_only=True)
class SetScheduleCommand(Command):
    """ダイジェスト 平日 9:00"""

    recurrence: Recurrence
    channels: tuple[str, ...] = ()  # to cover, in place of the one that it is posted in


@dataclass(frozen=True, kw_only=True)
class ChangeScheduleCommand(Command):
    """やっぱ金曜の夕方5時にして"""

    words: str  # for the new days or time
    minute: int | None = None  # the time, as it was written
    schedule: int = 0  # the id of the one that naze has just set there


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
    """使い方, or a message with nothing to search for."""


class Remark(Enum):
    THANKS = auto()
    MISSED = auto()  # そうじゃない
    GREETING = auto()
    ASSENT = auto()
    PRIVACY = auto()  # DMも読んでるの?
    ERASURE = auto()  # 私の発言を消して
    NATURE = auto()  # あなたはAIなの?
    ERRAND = auto()  # 会議室を予約して
    CHART = auto()  # この図どう見ればいいの
    NO_MORE = auto()  # 他には?, after a digest or a flow


@dataclass(frozen=True)
class RemarkCommand(Command):
    """ありがとう, and whatever else has a set reply."""

    remark: Remark


@dataclass(frozen=True)
class HomeCommand(Command):
    """Opening the App Home."""


@dataclass(frozen=True)
class GreetCommand(Command):
    """Inviting naze to a channel."""


def uses_web(command: Command) -> bool:
    return isinstance(command, QuestionCommand) and command.web
