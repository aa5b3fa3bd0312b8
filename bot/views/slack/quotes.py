"""A quote in Block Kit, with its source."""

from bot.views.formatting import Formatter
from bot.views.slack.blocks import Block, line, link, quotation, rich, text, with_emoji
from engine.discussions.outcomes import Status
from engine.search.leads import Lead
from engine.text.clipping import clip
from engine.text.conversation import Quote, Said

_LONGEST_CONTEXT = 60
_STATUSES = {"decided": "決定", "solved": "解決", "open": "返答待ち"}


def quote_block(
    formatter: Formatter, said: Said, context: Said | None = None, *, width: int = 300, lead: str = ""
) -> Block:
    formatter.shown.append(Quote(said, context))
    parts: list[Block | str] = [text(f"{lead} ", "bold")] if lead else []
    if context:
        other = context.utterance.speaker
        who = f"{clip(formatter.speaker(context.utterance), 20)}: " if other != said.utterance.speaker else ""
        parts += [
            text(who + clip(formatter.quote(context.text, context.utterance), _LONGEST_CONTEXT), "italic"),
            "\n↳ ",
        ]
    parts += with_emoji(clip(formatter.quote(said.text, said.utterance), width))[:20]
    return quotation(*parts, "\n", link(formatter.source(said.utterance), said.utterance.url))


def lead_block(formatter: Formatter, lead: Lead, discussion: str, response: Said | None = None) -> Block:
    """The messages read in the order that they were said, but the formatter records the better one first."""
    blocks = {quote: quote_block(formatter, *quote) for quote in lead.quotes}
    answered = [quote_block(formatter, response, width=160, lead="返答")] if response else []
    return rich(*([line(discussion)] if discussion else []), *(blocks[quote] for quote in lead.as_said), *answered)


def outcome_lead(status: Status | None, otherwise: str) -> str:
    return _STATUSES[status] if status else otherwise
