"""Keep the names that quotes are signed with."""

import logging
import re

from bot.slack.api import FAILURES, Json, error_name, is_passing
from bot.slack.context import AppContext
from engine.sources.slack.message import display_name

log = logging.getLogger(__name__)
_MENTION = re.compile(r"(?:<@|'user_id': ')([UW][0-9A-Z]+)")  # in text, or in a block of rich text


class MemberNames:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._heard: set[str] = set()
        self._asked: set[str] = set()

    def hear(self, record: Json) -> None:
        """Note its poster and whoever it mentions, since an outsider may be mentioned and never post."""
        if person := record.get("user"):
            self._heard.add(person)
        self._heard.update(_MENTION.findall(repr(record)))

    async def read_members(self) -> None:
        try:
            async for page in self._context.api.pages("users.list"):
                await self._keep(page["members"])
        except FAILURES as error:
            log.warning("Could not read the members' names (%s)", error_name(error))

    async def read_newcomers(self) -> None:
        """Those who joined since the members were read, and Slack Connect's outsiders, whom no list has."""
        context = self._context
        if not (unasked := self._heard - self._asked):
            return
        for person in unasked - set(await context.compute(context.store.read.people)):
            try:
                await self._keep([(await context.api.call("users.info", user=person))["user"]])
            except FAILURES as error:
                if is_passing(error):
                    return
        self._asked |= unasked

    async def _keep(self, users: list[Json]) -> None:
        names = {user["id"]: display_name(user) for user in users}
        await self._context.write(self._context.store.messages.name_people, names)
