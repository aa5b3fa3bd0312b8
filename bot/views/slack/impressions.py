"""Praise and complaints in Slack."""

from collections.abc import Iterator

from bot.requests.types import ImpressionsCommand
from bot.views.formatting import Formatter
from bot.views.slack.blocks import Block, Reply, line, note, rich, text
from bot.views.slack.quotes import quote_block
from bot.views.slack.why import opening_block, opinion_buttons
from engine.impressions.opinions import Impressions, Opinion
from engine.text.clipping import clip
from engine.text.conversation import Said


def impressions_reply(found: Impressions, command: ImpressionsCommand, formatter: Formatter) -> Reply:
    opening = f"「{clip(command.object, 60)}」は、こう言われています。"
    blocks = [opening_block(opening, command, formatter)]
    unit = "人" if all(opinion.quote.said.utterance.is_spoken for opinion in found.opinions) else "件"
    sides = (("よいという声", True, found.praising), ("不満や懸念の声", False, found.complaining))
    for heading, is_praise, voices in sides:
        if own := [opinion for opinion in found.opinions if opinion.is_praise == is_praise]:
            blocks += [rich(line(text(heading, "bold"), f"（{voices}{unit}）")), *_groups(own, unit, formatter)]
        else:
            blocks.append(note(f"{heading}は見つかりませんでした。"))
    if not found.is_judged:
        blocks.append(note("言い回しから推定しているため、取り違えや見落としがあります。"))
    if verdicts := [opinion for opinion in found.opinions if opinion.label]:
        blocks += [note("押すと、そう言われる理由を探します。"), *opinion_buttons(verdicts, command)]
    return Reply(opening, blocks)


def _groups(opinions: list[Opinion], unit: str, formatter: Formatter) -> Iterator[Block]:
    """Those with a heading come last, or the quotes after them would seem to be theirs."""
    earlier: Said | None = None
    for opinion in sorted(opinions, key=lambda one: bool(_heading(one, unit))):
        parts = [line(heading)] if (heading := _heading(opinion, unit)) else []
        for said, context in (opinion.quote, *opinion.further):
            parts.append(quote_block(formatter, said, None if context == earlier else context))
            earlier = context
        yield rich(*parts)


def _heading(opinion: Opinion, unit: str) -> str:
    return f"{opinion.label or '同じような声'}（{opinion.voices}{unit}）" if opinion.label or opinion.voices > 1 else ""
