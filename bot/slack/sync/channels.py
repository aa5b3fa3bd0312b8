"""Make the store agree with the channels that Slack has, and that naze is in."""

import asyncio
import logging

from slack_sdk.errors import SlackApiError

from bot.slack.api import Json, error_name
from bot.slack.context import AppContext
from engine.store.store import Store

log = logging.getLogger(__name__)
_PATIENCE = 10  # seconds; events wait meanwhile


async def reconcile_own_channels(context: AppContext) -> tuple[set[str], set[str]]:
    """Returns those that naze is in and must not keep, and those that it is no longer in."""
    store = context.store
    # Read before asking, or a channel joined meanwhile would look like one that naze has left.
    known = {member.channel for member in await context.write(store.memberships.all) if not member.is_archived}
    listed = {channel["id"]: channel["name"] for channel in await context.api.own_channels()}

    def reconcile() -> set[str]:
        barred = {channel for channel, name in listed.items() if not store.messages.name_channel(channel, name)}
        for channel in barred & known:
            store.erase.leave_channel(channel)
        for member in store.memberships.all():
            if member.is_archived and member.channel in listed:
                store.forget.note_reopening(member.channel)
        for channel in listed.keys() - barred:
            store.memberships.add(channel)
        return barred

    return await context.write(reconcile), known - listed.keys()


async def survey_other_channels(context: AppContext) -> None:
    """Of archived and imported channels, naze hears no message. They may have been deleted, or opened again."""
    store = context.store
    if not (outside := await context.write(store.memberships.outside)):
        return
    archived = {member.channel for member in await context.write(store.memberships.all) if member.is_archived}
    listed = await context.api.listed("conversations.list", "channels", types="public_channel")
    public = {channel["id"]: channel for channel in listed}
    for channel, was_listed in outside.items():
        if channel in public:
            await context.write(store.memberships.note_listed, channel)
            if channel in archived and not public[channel].get("is_archived"):
                await review_channel(context, channel)
        elif was_listed:  # one that never was may be private, or another workspace's
            await review_channel(context, channel)


async def review_channel(context: AppContext, channel: str, *, is_in_step: bool = False) -> None:
    """Ask what became of it. Archiving ejects naze just as a removal does, and only a removal erases.

    `is_in_step` says that naze has compared it with Slack since the last gap, so it has missed no deletion.
    """
    store, info = context.store, await _info(context, channel)

    def apply() -> None:
        member = next((member for member in store.memberships.all() if member.channel == channel), None)
        if not info:
            if member or store.memberships.outside().get(channel):
                lose_channel(store, channel)
        elif info.get("is_member") or not member:
            return
        elif info.get("is_archived"):
            if not member.is_archived:
                store.memberships.archive(channel, is_seen=is_in_step)
        elif member.is_archived:
            store.forget.note_reopening(channel)
            store.memberships.lose_sight(channel)
            log.info("%s is no longer archived. naze quotes it in Slack again once it is invited back", channel)
        else:
            lose_channel(store, channel)

    await context.write(apply)


def lose_channel(store: Store, channel: str, *, is_deleted: bool = False) -> None:
    erased = store.erase.lose_channel(channel, is_deleted=is_deleted)
    log.info("%s is %s: erased %d messages", channel, "deleted" if is_deleted else "closed to naze", erased)


async def _info(context: AppContext, channel: str) -> Json | None:
    """None if it is deleted, or private without naze: Slack says the same of both."""
    try:
        async with asyncio.timeout(_PATIENCE):
            reply = await context.api.call("conversations.info", channel=channel)
    except SlackApiError as error:
        if error_name(error) != "channel_not_found":
            raise
        return None
    return dict(reply["channel"])
