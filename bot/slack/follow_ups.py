"""What naze last answered in a thread or a DM, read back from Slack, since naze keeps no DM and no question."""

import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.requests.classifier import Label
from bot.requests.follow_ups import Step, overheard_request, read_follow_up
from bot.requests.parse import PERMALINK
from bot.requests.serialization import read_button_value
from bot.requests.types import Shown
from bot.requests.understanding import STILL_ON, Earlier
from bot.slack.api import FAILURES, Json, error_name, is_passing
from bot.slack.context import AppContext
from bot.slack.replies.entries import Request, message_key
from bot.slack.replies.metadata import answers, command_in, schedule_in
from engine.store.channels.messages import Message
from engine.store.store import Store

log = logging.getLogger(__name__)
_DM_MESSAGES = 40
_MENTION = re.compile("<[@!]")


class Exchange(NamedTuple):
    """What has passed between naze and a member in a thread or a DM."""

    earlier: Earlier | None = None
    schedule: int = 0  # the id of the one that naze's last reply set
    is_open: bool = False  # naze has replied, and nobody but this member has spoken since
    is_askers: bool = False  # this member has addressed naze here


async def is_for_naze(request: Request, received: float, app: AppContext) -> bool:
    """One that does not mention naze must come next after its reply, and is then held back from the evidence."""
    if not request.is_overheard:
        return True
    exchange = await exchange_before(request, received, app)
    if not exchange.is_open or not await app.compute(_is_meant, str(request.content), exchange):
        return False
    await app.write(_hold_as_request, request, app.store)
    return True


def _is_meant(typed: str, exchange: Exchange) -> bool:
    if not (label := overheard_request(typed)):
        return False
    if label in (Label.RESCHEDULE, Label.STOP):  # people also move and call off their meetings
        return exchange.is_askers and bool(exchange.schedule)
    if exchange.is_askers:
        return True
    follow_up, earlier = read_follow_up(typed), exchange.earlier
    suits_only_naze = follow_up and follow_up.step in (Step.MORE, Step.DETAIL, Step.SCOPE) and follow_up.is_plain
    return bool(suits_only_naze and earlier and earlier.is_last)  # people also ask each other the rest


async def exchange_before(request: Request, received: float, app: AppContext) -> Exchange:
    try:
        records = await _records(request, app)
    except FAILURES as error:
        if is_passing(error):
            raise
        log.warning("Could not read the earlier messages in %s (%s)", request.to.channel, error_name(error))
        return Exchange()
    return await app.compute(_exchange, records, request, received, app.me.user)


def _exchange(records: list[Json], request: Request, received: float, naze: str) -> Exchange:
    own = [record for record in records if record.get("user") == naze and not answers(record, request.key)]
    if not own:
        return Exchange()

    def is_current(record: Json) -> bool:
        return bool(request.to.thread) or received - float(record["ts"]) < STILL_ON

    before = [record for record in records if float(record["ts"]) < float(request.ts)]
    mine = [record for record in before if record.get("user") == request.to.person]
    between = [record for record in before if float(record["ts"]) > float(own[-1]["ts"])]
    # A picture, a set reply or an error comes between a schedule and its correction, and does not end the matter.
    last = next((record for record in reversed(own) if schedule_in(record) or command_in(record)), None)
    exchange = Exchange(
        schedule=schedule_in(last) if last and is_current(last) else 0,
        is_open=all(
            record in mine and not _MENTION.search(record.get("text", "").replace(f"<@{naze}", ""))
            for record in between
        ),
        is_askers=any(f"<@{naze}" in record.get("text", "") for record in mine),
    )
    if not (asked := [(record, command) for record in own if (command := command_in(record))]):
        return exchange
    answer, command = asked[-1]
    first = next(record for record, other in asked if other == command)
    earlier = Earlier(
        command,
        _items(answer),
        next(map(read_button_value, _values(answer.get("blocks"), "value")), None),
        _shown(own[own.index(answer) + 1 :]),
        _shown(own[own.index(first) :]),
        is_current=is_current(answer),
        is_last=all(record in mine and read_follow_up(record.get("text", "")) for record in between),
    )
    return exchange._replace(earlier=earlier)


def _hold_as_request(request: Request, store: Store) -> None:
    to = request.to
    with store.database.transaction():
        if store.memberships.includes(to.channel):
            store.messages.hold_as_request(to.channel, Message(request.ts, str(request.content), to.person, to.thread))


async def _records(request: Request, app: AppContext) -> list[Json]:
    """Oldest first."""
    to, api = request.to, app.api
    where: Json = {"channel": to.channel, "include_all_metadata": True}
    records: list[Json] = []
    if request.is_in_thread or (to.is_dm and to.thread):
        records += await api.listed("conversations.replies", "messages", ts=to.thread, **where)
    if to.is_dm and not any(map(command_in, records)):
        recent = (await api.call("conversations.history", limit=_DM_MESSAGES, **where))["messages"]
        # In a DM, the answer to a thread's first message stands outside that thread.
        records += [record for record in recent if not to.thread or answers(record, message_key(to.channel, to.thread))]
    return sorted({record["ts"]: record for record in records}.values(), key=lambda record: float(record["ts"]))


def _items(record: Json) -> list[tuple[str, str]]:
    """An item is a block or, where all are in one block, a link."""
    blocks = [links for block in record.get("blocks", ()) if (links := _messages_linked(block))]
    return list(dict.fromkeys(blocks[0] if len(blocks) == 1 else [links[0] for links in blocks]))


def _shown(records: list[Json]) -> Shown:
    blocks = [record.get("blocks") for record in records]
    return Shown(frozenset(_messages_linked(blocks)), "".join(_values(blocks, "text")))


def _messages_linked(blocks: object) -> list[tuple[str, str]]:
    urls = _values(_without_quoted_words(blocks), "url")
    return [(link[1], f"{link[2]}.{link[3]}") for url in urls if (link := PERMALINK.match(url))]


def _without_quoted_words(node: Any) -> Any:
    """A quote ends with its source. Any earlier link in it is its writer's, and no item of the reply."""
    if isinstance(node, dict) and "elements" in node:
        return (
            node["elements"][-1:] if node.get("type") == "rich_text_quote" else _without_quoted_words(node["elements"])
        )
    return list(map(_without_quoted_words, node)) if isinstance(node, list) else node


def _values(node: Any, name: str) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(node.get(name), str):
            yield node[name]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _values(child, name)
