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

_MARKS = {"new": "・新しい話題", "rising": "・増えた話題", "continuing": "", "fading": ""}


def counts(story: Story) -> str:
    tally = f"{len(story.messages)}件・{story.people}人{_MARKS[story.movement]}"
    return f"直前は{tally}" if story.movement == "fading" else tally


def digest_reply(
    digest: Digest,
    graph: Graph,
    png: bytes | None,
    questions: Sequence[Question],
    channels: Sequence[str],
    formatter: Formatter,
) -> Reply:
    places = [part for channel_id in channels for part in (" ", channel(channel_id))]
    blocks = [rich(line(text(graph.title, "bold"), *places))]
    first_fading = next((story for story in digest.stories if story.movement == "fading"), None)
    for numeral, story in zip(NUMERALS, digest.stories, strict=False):
        blocks += [note("落ち着いた話題")] if story is first_fading else []
        blocks.append(_story(numeral, story, formatter))
    choices = [
        (f"{clip(x, 14)}はなぜ「{clip(y, 12)}」?", ASK_ACTION, WhyCommand(object=x, impression=y)) for x, y in questions
    ]
    summary = f"{graph.title}: {'、'.join(story.title for story in digest.stories)}"
    picture = Picture(png, "naze-digest.png", graph.title, alt_text(graph)) if png else None
    return Reply(summary, blocks + buttons(*choices), picture)


def _story(numeral: str, story: Story, formatter: Formatter) -> Block:
    quotes = [quote_block(formatter, story.beginning, width=100, lead="発端")]
    if story.latest != story.beginning:
        quotes.append(quote_block(formatter, story.latest, width=100, lead="その後"))
    return rich(line(text(f"{numeral} {story.title}", "bold"), "　", counts(story)), *quotes)


def nothing_discussed(digest: Digest, formatter: Formatter) -> Reply:
    what = "あいさつや短い連絡だけで、まとまった話はありませんでした" if digest.messages else "発言がありません"
    return text_reply(f"この期間（{formatter.period(digest.period)}）は、{what}。")
