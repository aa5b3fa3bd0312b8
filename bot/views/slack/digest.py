"""A digest in Slack."""

from collections.abc import Sequence

from bot.requests.types import WhyCommand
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
)
from bot.views.slack.flow import alt_text
from bot.views.slack.quotes import outcome_lead, quote_block
from engine.charts.graph import NUMERALS, Graph
from engine.digest.digest import Digest
from engine.digest.stories import Story
from engine.search.question import Question
from engine.text.clipping import clip

_MOST_CHANNELS = 5


def counts(story: Story) -> str:
    tally = f"{len(story.messages)}件・{story.people}人"
    if story.movement == "fading":
        return f"直前は{tally}"
    if story.growth:
        return f"{tally}・増えた話題（ふだんの{'10倍以上' if story.growth >= 10 else f'{story.growth:.0f}倍ほど'}）"
    return tally + ("" if not story.is_marked else "・新しい話題" if story.movement == "new" else "・続いている話題")


def digest_reply(
    digest: Digest,
    graph: Graph,
    png: bytes | None,
    questions: Sequence[Question],
    channels: Sequence[str],
    formatter: Formatter,
) -> Reply:
    telling = {message.origin.channel for story in digest.stories for message in story.messages}
    channels = sorted(channels, key=lambda channel_id: channel_id not in telling)
    blocks = [_heading(graph.title, channels)]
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


def _heading(title: str, channels: Sequence[str]) -> Block:
    places = [part for channel_id in channels[:_MOST_CHANNELS] for part in (" ", channel(channel_id))]
    places += [f" ほか{len(channels) - _MOST_CHANNELS}チャンネル"] if len(channels) > _MOST_CHANNELS else []
    return rich(line(text(title, "bold"), *places))


def _story(numeral: str, story: Story, formatter: Formatter) -> Block:
    said, status, context = story.outcome
    if said == story.beginning:
        quotes = [quote_block(formatter, said, story.parent, width=120, lead=outcome_lead(status, ""))]
    else:
        quotes = [
            quote_block(formatter, story.beginning, story.parent, width=100, lead="続き" if story.parent else "発端"),
            quote_block(formatter, said, context, width=120, lead=outcome_lead(status, "その後")),
        ]
    return rich(line(text(f"{numeral} {story.title}", "bold"), "　", counts(story)), *quotes)


def nothing_discussed(digest: Digest, channels: Sequence[str], formatter: Formatter) -> Reply:
    what = (
        "あいさつや短い連絡だけで、まとまった話はありませんでした"
        if digest.messages
        else "まとめられる発言がありません"
    )
    said = f"この期間（{formatter.period(digest.period)}）は、{what}。"
    return Reply(said, [_heading(formatter.digest_title(digest.period), channels), rich(line(said))])
