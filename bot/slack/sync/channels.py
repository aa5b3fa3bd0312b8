"""Make the store agree with the channels that naze is in."""

import logging
from collections.abc import Sequence

from bot.slack.api import Json
from engine.store.channels.memberships import Membership
from engine.store.store import Store

log = logging.getLogger(__name__)


def name_channels(store: Store, listed: Sequence[Json]) -> set[str]:
    """Returns those that may be kept: a channel's name can exclude it."""
    return {channel["id"] for channel in listed if store.messages.name_channel(channel["id"], channel["name"])}


def reconcile_channels(store: Store, known: Sequence[Membership], kept: set[str]) -> list[Membership]:
    """Note the channels that naze is in, and erase those that it has left, in case that event was missed."""
    for member in known:
        if member.channel not in kept:
            leave_channel(store, member.channel)
    for channel in kept:
        store.memberships.add(channel)
    return store.memberships.all()


def leave_channel(store: Store, channel: str) -> None:
    erased = store.erase.leave_channel(channel)
    log.info("No longer in %s: erased %d messages", channel, erased)
