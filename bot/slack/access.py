"""Who will read a reply, and what they could already read. Slack is asked; nothing stored is trusted."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from bot.slack.api import FAILURES, Api, Json, error_name, is_passing
from engine.store.privacy.audience import Audience

log = logging.getLogger(__name__)
_CACHE_SECONDS = 55
_PATIENCE = 15  # seconds; past it a reply goes out without what Slack has not confirmed
_OUTSIDE = ("is_shared", "is_ext_shared", "is_pending_ext_shared", "is_org_shared")
_GUEST = ("is_restricted", "is_ultra_restricted", "is_stranger")


class Readers(NamedTuple):
    audience: Audience
    is_confirmed: bool = True  # False where Slack failed, so that less was read than may be
    member_of: frozenset[str] = frozenset()  # where one person reads: the channels that they are in


class Access:
    def __init__(self, api: Api, team: str) -> None:
        self._api = api
        self._team = team
        self._cache: dict[tuple[str, str], tuple[float, asyncio.Future[Any]]] = {}
        self.changes = 0  # how often an event has said that access may have changed

    def forget(self) -> None:
        self.changes += 1
        self._cache.clear()

    def note_change(self, user: Json) -> None:
        """Slack reports every new status and photo. Only a guest or a closed account can narrow an audience."""
        if user.get("deleted") or not self._is_full(user):
            self.forget()

    async def of_channel(self, channel: str) -> Readers:
        alone = Audience(frozenset({channel}))
        try:
            info = await self.channel_info(channel)
            if info.get("is_im") or info.get("is_mpim") or any(info.get(flag) for flag in _OUTSIDE):
                return Readers(alone)
            if not await self.members(channel) <= await self._full_members():
                return Readers(alone)
            return Readers(Audience(alone.channels | await self._public_channels(), shared_documents=True))
        except FAILURES as error:
            log.warning(
                "Slack did not confirm who reads %s (%s), so the reply draws on it alone",
                channel,
                error_name(error),
            )
            return Readers(alone, is_confirmed=False)

    async def of_person(self, person: str) -> Readers:
        own: frozenset[str] = frozenset()
        is_confirmed = True
        try:
            own = await self._cached("channels", person, lambda: self._channels_of(person))
        except FAILURES as error:
            log.warning("Slack did not list the channels of %s (%s)", person, error_name(error))
            is_confirmed = False
        try:
            if self._is_full(await self._user(person)):
                return Readers(Audience(own | await self._public_channels(), shared_documents=True), is_confirmed, own)
        except FAILURES as error:
            log.warning("Slack did not confirm what %s may read (%s)", person, error_name(error))
            is_confirmed = False
        return Readers(Audience(own), is_confirmed, own)

    async def is_deactivated(self, person: str) -> bool:
        """False unless Slack says so."""
        try:
            return bool((await self._user(person)).get("deleted"))
        except FAILURES:
            return False

    async def channel_info(self, channel: str) -> Json:
        info: Json = (
            await self._cached("info", channel, lambda: self._api.call("conversations.info", channel=channel))
        )["channel"]
        return info

    async def members(self, channel: str) -> frozenset[str]:
        return frozenset(
            await self._cached(
                "members",
                channel,
                lambda: self._api.listed("conversations.members", "members", channel=channel),
            )
        )

    async def has_all(self, channel: str, *people: str) -> bool:
        """Raises if Slack is failing for now; a channel that naze cannot see has no members."""
        try:
            return set(people) <= await self.members(channel)
        except FAILURES as error:
            if is_passing(error):
                raise
            return False

    async def _user(self, person: str) -> Json:
        user: Json = (await self._cached("user", person, lambda: self._api.call("users.info", user=person)))["user"]
        return user

    async def _channels_of(self, person: str) -> frozenset[str]:
        channels = await self._api.listed(
            "users.conversations", "channels", user=person, types="public_channel,private_channel"
        )
        return frozenset(channel["id"] for channel in channels)

    async def _public_channels(self) -> frozenset[str]:
        async def fetch() -> frozenset[str]:
            channels = await self._api.listed("conversations.list", "channels", types="public_channel")
            return frozenset(channel["id"] for channel in channels if not channel.get("is_private"))

        public: frozenset[str] = await self._cached("public", "", fetch)
        return public

    async def _full_members(self) -> frozenset[str]:
        async def fetch() -> frozenset[str]:
            return frozenset(
                user["id"] for user in await self._api.listed("users.list", "members") if self._is_full(user)
            )

        full: frozenset[str] = await self._cached("full", "", fetch)
        return full

    def _is_full(self, user: Json) -> bool:
        # is_stranger is false for an outsider who shares a channel with the bot, so the team decides.
        return user.get("team_id") == self._team and not any(user.get(flag) for flag in _GUEST)

    async def _cached(self, kind: str, name: str, fetch: Callable[[], Awaitable[Any]]) -> Any:
        """Callers share one call. Its age counts from when it began, and a failure is not kept."""
        now = time.monotonic()
        self._cache = {
            key: (began, call)
            for key, (began, call) in self._cache.items()
            if now - began < _CACHE_SECONDS and not (call.done() and (call.cancelled() or call.exception()))
        }
        if (kind, name) not in self._cache:
            self._cache[kind, name] = now, asyncio.ensure_future(fetch())
        return await asyncio.wait_for(asyncio.shield(self._cache[kind, name][1]), _PATIENCE)
