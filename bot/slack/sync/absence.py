"""What it means that history lacks a message: a deletion, a purge, or only the free plan's limit."""

import logging
from collections.abc import Iterable

from bot.slack.api import FAILURES, error_name, is_passing
from bot.slack.context import AppContext
from engine.period import DAY
from engine.store.channels.memberships import Held
from engine.store.privacy.presence import Presence

log = logging.getLogger(__name__)
SURELY_SHOWN = 89 * DAY  # the free plan hides what is older
_SURELY_KEPT = 364 * DAY  # and deletes what is older than this
_SHORTEST_RETENTION = DAY


class Absences:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self.is_free: bool | None = None  # None where Slack has not said

    async def read_plan(self) -> None:
        try:
            plan = (await self._context.api.call("team.billing.info")).get("plan")
        except FAILURES as error:
            if is_passing(error):
                return
            plan = None
            log.warning(
                "Slack does not tell the workspace's plan (%s), which needs the scope team.billing:read. Old messages "
                "that Slack no longer shows are kept, but not quoted in Slack. `naze doctor` says what to do",
                error_name(error),
            )
        self.is_free = plan == "free" if plan else None

    def age_archived(self) -> None:
        """naze cannot read an archived channel, but knows that the free plan deletes there too."""
        memberships = self._context.store.memberships
        for member in memberships.all() if self.is_free else ():
            if member.is_archived:
                memberships.lose_sight_before(member.channel, f"{self._context.clock() - _SURELY_KEPT:.6f}")

    def note(self, channel: str, missing: Iterable[Held], shown_from: float, *, by_thread: bool = False) -> None:
        """Erase or withhold what a whole reading lacked.

        `shown_from` is the oldest message that it did show: a purge leaves nothing older than what it takes.
        With `by_thread`, a reply is as old as its parent, with which it may be hidden.
        """
        messages, now = self._context.store.messages, self._context.clock()
        for ts, thread, was in missing:
            age = now - float(thread if by_thread and thread else ts)
            is_amid_talk = float(thread or ts) >= shown_from
            if was is Presence.DELETED:
                continue
            if age > SURELY_SHOWN and (self.is_free or (self.is_free is None and not is_amid_talk)):
                presence = Presence.IN_SLACK if self.is_free and age < _SURELY_KEPT else Presence.UNCERTAIN
                if was not in (presence, Presence.EXPORTED):
                    messages.mark(channel, ts, presence)
            else:
                is_deleted = is_amid_talk or bool(self.is_free) or age < _SHORTEST_RETENTION
                if is_deleted or was is not Presence.EXPORTED:
                    messages.note_missing(channel, ts, is_deleted=is_deleted)
