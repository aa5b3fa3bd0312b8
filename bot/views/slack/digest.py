"""A digest in Slack."""

from collections.abc import Sequence

from bot.commands.types import WhyCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import (
    ASK_ACTION,
    Block,
    Picture,
    Reply,
    buttons,
    channel,
    line,
    note,
    rich,
    text,
    text_reply,
)
from bot.views.slack.flow import alt_text
from bot.views.slack.quotes import quote_block
from engine.charts.graph import NUMERALS, Graph
from engine.digest.digest import Digest
from engine.digest.stories import Story
from engine.evidence.question.parse import Question
from engine.text.clipping import clip

MOVEMENTS = {"new": "新しい話題", "rising": "増えた話題", "fading": "落ち着いた話題"}


def counts(story: Story) -> str:
    tally = f"{len(story.messages)}件・{story.people}人"
    if story.movement == "fading":
        return f"直前は{tally}"
    return f"{tally}（それまでは{story.earlier}件）" if story.movement == "rising" else tally


def digest_reply(
    digest: Digest,
    graph: Graph,
    png: bytes,
    questions: Sequence[Question],
    channels: Sequence[str],
    formatter: Formatter,
) -> Reply:
    places = [part for channel_id in channels for part in (" ", channel(channel_id))]
    blocks = [rich(line(text(graph.title, "bold"), *places))]
    for movement, heading in MOVEMENTS.items():
        stories = [(at, story) for at, story in enumerate(digest.stories) if story.movement == movement]
        blocks += [note(heading)] if stories else []
        blocks += [_story(NUMERALS[at], story, formatter) for at, story in stories]
    choices = [
        (f"{clip(x, 14)}はなぜ「{clip(y, 12)}」?", ASK_ACTION, WhyCommand(object=x, impression=y)) for x, y in questions
    ]
    summary = f"{graph.title}: {'、'.join(story.terms[0] for story in digest.stories)}"
    return Reply(summary, blocks + buttons(*choices), Picture(png, "naze-digest.png", graph.title, alt_text(graph)))


def _story(numeral: str, story: Story, formatter: Formatter) -> Block:
    others = f"（{'・'.join(story.terms[1:])}）" if story.terms[1:] else "　"
    heading = line(text(f"{numeral} {story.terms[0]}", "bold"), others, counts(story))
    last = quote_block(formatter, story.latest, width=80, lead="最後" if story.movement == "fading" else "最新")
    return rich(heading, quote_block(formatter, story.beginning, width=80, lead="発端"), last)


def nothing_moved(digest: Digest, formatter: Formatter) -> Reply:
    when = formatter.period(digest.period)
    if not digest.messages:
        return text_reply(f"この期間（{when}）には、発言がありません。")
    if not digest.has_usual_talk:
        return text_reply(
            f"この期間（{when}）より前の発言が少なく、ふだんとの比較がまだできません。話題は ",
            text("流れ", "code"),
            " で見られます。",
        )
    return text_reply(f"この期間（{when}）は、ふだんと比べて目立った動きがありませんでした。")
