"""The App Home."""

import contextlib

from bot.requests.types import HomeCommand
from bot.slack.handlers.context import HandlerContext
from bot.slack.handlers.schedules import visible_schedules
from bot.stores import document_stores
from bot.views.slack.blocks import Block
from bot.views.slack.home import home_blocks
from engine.store.search.query import SourceDown


async def home(_: HomeCommand, context: HandlerContext) -> None:
    blocks = await context.app.compute(_blocks, context)
    await context.app.api.poster.views_publish(user_id=context.to.person, view={"type": "home", "blocks": blocks})


def _blocks(context: HandlerContext) -> list[Block]:
    store, audience, documents = context.store, context.audience, 0
    for source in document_stores(store, context.app.settings):
        with contextlib.suppress(SourceDown):
            documents += sum(holding.documents for holding in source.files(audience))
    channels = store.inventory.channels(audience)
    uses_llm = bool(context.app.settings.llm_url)
    return home_blocks(channels, documents, visible_schedules(context), audience, context.formatter, uses_llm=uses_llm)
