"""Who will read a reply, and what they could already read. Slack is asked; nothing stored is trusted."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from typing import Any, NamedTuple

from bot.slack.api import FAILURES, Api, Json, error_name, is_passing
from engine.store.privacy.audience import Audience

log = logging.getLogger(__name__)
_CACHE_SECONDS = 55
_PATIENCE = 15  # seconds; past it a reply goes out without what Slack has not confirmed
_OUTSIDE = ("is_shared", "is_ext_shared", "is_pending_ext_shared", "is_org_shared")
_GUEST = ("is_restricted", "is_ultra_restricted", "is_stranger")
# Single look-ups a minute, well within Slack's 100 and 50. Only for more is the workspace's whole list read.
_MOST_LOOKUPS = {"user": 60, "is public": 25}


class Readers(NamedTuple):
    audience: Audience
    is_confirmed: bool = True  # False where Slack failed, so that less was read than may be
    member_of: frozenset[str] = frozenset()  # where one person reads: the channels that they are in
    is_confined: bool = False  # a guest or an outsider reads, so public channels are left out


class Access:
    def __init__(self, api: Api, team: str, held: Callable[[], Awaitable[Collection[str]]]) -> None:
        """`held` gives the channels that the store has, which are all that a reply could draw on."""
        self._api = api
        self._team = team
        self._held = held
        self._cache: dict[tuple[str, str], tuple[float, asyncio.Future[Any]]] = {}
        self._outsiders: set[str] = set()  # and guests, as last heard: whom to ask about first
        self.changes = 0  # how often an event has said that access may have changed

    def forget(self) -> None:
        self.changes += 1
        self._cache.clear()

    def note_membership(self, channel: str, person: str) -> None:
        """In a large workspace someone joins or leaves all the time, so the rest is kept."""
        self._drop(("members", channel), ("info", channel), ("channels", person), ("user", person))

    def note_change(self, user: Json) -> None:
        """Slack reports every new status and photo. Only a guest or a closed account can narrow an audience."""
        if user.get("deleted") or not self._is_full(user) or user["id"] in self._outsiders:
            self._outsiders.add(user["id"])
            self._drop(("user", user["id"]), ("channels", user["id"]))

    async def of_channel(self, channel: str) -> Readers:
        alone = Audience(frozenset({channel}))
        try:
            info = await self.channel_info(channel)
            if info.get("is_im") or info.get("is_mpim"):
                return Readers(alone)
            if any(info.get(flag) for flag in _OUTSIDE) or await self._has_outsider(await self.members(channel)):
                return Readers(alone, is_confined=True)
            public, is_confirmed = await self._public_channels()
            return Readers(Audience(alone.channels | public, shared_documents=True), is_confirmed)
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
            if not self._is_full(await self._user(person)):
                return Readers(Audience(own), is_confirmed, own, is_confined=True)
            public, is_whole = await self._public_channels()
            return Readers(Audience(own | public, shared_documents=True), is_confirmed and is_whole, own)
        except FAILURES as error:
            log.warning("Slack did not confirm what %s may read (%s)", person, error_name(error))
            return Readers(Audience(own), False, own)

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

    async def _has_outsider(self, members: frozenset[str]) -> bool:
        """One guest settles it, so a known one is asked about first."""
        for person in sorted(members & self._outsiders):
            if await self._is_outsider(person):
                return True
        if self._needs_list("user", members):
            members -= await self._cached("user list", "", self._list_insiders) - self._outsiders
        unasked = sorted(members)
        while unasked:
            batch, unasked = unasked[:10], unasked[10:]
            if any(await asyncio.gather(*map(self._is_outsider, batch))):
                return True
        return False

    async def _is_outsider(self, person: str) -> bool:
        changes = self.changes
        if not self._is_insider(await self._user(person)):
            self._outsiders.add(person)
            return True
        if changes == self.changes:  # or an event may be newer than this answer
            self._outsiders.discard(person)
        return False

    async def _list_insiders(self) -> frozenset[str]:
        pages = self._api.pages("users.list")
        return frozenset([user["id"] async for page in pages for user in page["members"] if self._is_insider(user)])

    def _is_insider(self, user: Json) -> bool:
        return bool(user.get("deleted")) or self._is_full(user)  # a closed account reads nothing

    def _is_full(self, user: Json) -> bool:
        # is_stranger is false for an outsider who shares a channel with the bot, so the team decides.
        # On Enterprise Grid, team_id may be missing, or name another of a member's workspaces.
        teams = [user.get("team_id"), *((user.get("enterprise_user") or {}).get("teams") or ())]
        return self._team in teams and not any(user.get(flag) for flag in _GUEST)

    async def _public_channels(self) -> tuple[frozenset[str], bool]:
        """Those that naze is in or holds, and whether Slack answered for them all."""
        joined = await self._cached("joined", "", self._api.own_channels)
        # Exported or archived: Slack still says whether they are public.
        others = sorted(set(await self._held()) - {channel["id"] for channel in joined})
        if self._needs_list("is public", others):
            return _public(joined) | (await self._cached("is public list", "", self._list_public) & set(others)), True
        answers = dict(zip(others, await asyncio.gather(*map(self._is_public, others)), strict=True))
        return _public(joined) | set(filter(answers.get, others)), None not in answers.values()

    async def _is_public(self, channel: str) -> bool | None:
        """None if Slack did not say."""

        async def fetch() -> bool:
            try:
                return bool(_public([(await self._api.call("conversations.info", channel=channel))["channel"]]))
            except FAILURES as error:
                if is_passing(error):
                    raise
                return False  # private, deleted, or another workspace's

        try:
            return bool(await self._cached("is public", channel, fetch))
        except FAILURES as error:
            log.warning("Slack did not confirm that %s is public (%s), so it is left out", channel, error_name(error))
            return None

    async def _list_public(self) -> frozenset[str]:
        return _public(await self._api.listed("conversations.list", "channels", types="public_channel"))

    def _needs_list(self, kind: str, names: Collection[str]) -> bool:
        """Whether these would be too many look-ups, with those of the last minute."""
        self._expire()
        asked = {name for asked_kind, name in self._cache if asked_kind == kind}
        if asked.issuperset(names):
            return False
        return (f"{kind} list", "") in self._cache or len(asked.union(names)) > _MOST_LOOKUPS[kind]

    async def _cached(self, kind: str, name: str, fetch: Callable[[], Awaitable[Any]]) -> Any:
        """Callers share one call. Its age counts from when it began, and a failure is not kept."""
        self._expire()
        if (kind, name) not in self._cache:
            self._cache[kind, name] = time.monotonic(), asyncio.ensure_future(fetch())
        async with asyncio.timeout(_PATIENCE):
            return await asyncio.shield(self._cache[kind, name][1])

    def _expire(self) -> None:
        now = time.monotonic()
        self._cache = {
            key: (began, call)
            for key, (began, call) in self._cache.items()
            if now - began < _CACHE_SECONDS and not (call.done() and (call.cancelled() or call.exception()))
        }

    def _drop(self, *keys: tuple[str, str]) -> None:
        self.changes += 1
        for key in keys:
            self._cache.pop(key, None)


def _public(channels: list[Json]) -> frozenset[str]:
    closed = ("is_private", "is_im", "is_mpim")
    return frozenset(channel["id"] for channel in channels if not any(map(channel.get, closed)))
