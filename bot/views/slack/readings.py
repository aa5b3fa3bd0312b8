"""What a reply says of how its request was read, and the buttons for what else it may have meant."""

from dataclasses import replace

from bot.requests.follow_ups import subject_of
from bot.requests.types import (
    FlowCommand,
    ImpressionsCommand,
    NowCommand,
    ScopedCommand,
    SearchCommand,
    WhyCommand,
)
from bot.requests.understanding import Consulted, Understood
from bot.views.formatting import Formatter
from bot.views.slack.blocks import ASK_ACTION, Reply, buttons, note
from bot.views.slack.conversation import taken_from_talk
from engine.text.clipping import clip


def with_other_readings(reply: Reply, understood: Understood, formatter: Formatter) -> Reply:
    if understood.readings:
        reply = reply.followed_by(*taken_from_talk(understood.readings))
    if offered := buttons(*((_label(other, formatter), ASK_ACTION, other) for other in understood.others)):
        reply = reply.followed_by(note("別の意味でしたら、下から選んでください。"), *offered)
    return reply


def with_judge(reply: Reply, consulted: Consulted) -> Reply:
    """It counts as failed if the LLM failed either to read the request or to choose."""
    if reply.judge == "failed":
        return reply
    if consulted.fault:
        unread = note("LLM から使える応答がなかったため、メッセージは LLM なしで読み取りました。")
        return replace(reply, judge="failed").followed_by(unread)
    return replace(reply, judge="used") if consulted.verdict else reply


def _label(command: ScopedCommand, formatter: Formatter) -> str:
    subject = f"「{clip(subject_of(command), 20)}」"
    match command:
        case WhyCommand():
            return f"{subject}の理由を探す"
        case SearchCommand():
            return f"{subject}を発言から探す"
        case ImpressionsCommand():
            return f"{subject}の評判を見る"
        case FlowCommand():
            return f"{'このスレッド' if command.thread else '話題'}の流れを見る"
        case NowCommand():
            return "いまの話題を見る"
    return f"{formatter.period(command.period)} の話題をまとめる"
