"""Get a reply to its readers, once."""

import contextlib
import logging
from typing import Any, NamedTuple

from slack_sdk.errors import SlackApiError

from bot.slack.api import FAILURES, Json, error_name, is_passing, is_rate_limited
from bot.slack.context import AppContext
from bot.slack.replies.entries import Destination
from bot.slack.replies.metadata import answers, metadata_of
from bot.views.slack import notices
from bot.views.slack.blocks import Picture, Reply

log = logging.getLogger(__name__)
_QUIET: dict[str, Any] = {"unfurl_links": False, "unfurl_media": False}  # or Slack would fetch the links
_CLOCK_SKEW = 600


class Refused(Exception):
    """Slack did not post a reply, and would say the same again. The message is its error's name."""


class Posted(NamedTuple):
    text: bool = False
    picture: bool = False


class Delivery:
    def __init__(self, context: AppContext) -> None:
        self._api = context.api
        self._me = context.me.user
        self._awaiting_picture: set[str] = set()  # keys of replies whose text is out

    async def send(self, key: str, to: Destination, reply: Reply, posted: Posted) -> None:
        """Send what is not yet posted, without waiting. Raises Refused, or an error that may pass."""
        try:
            if not posted.text:
                await self._send_text(key, to, reply)
        except FAILURES as error:
            if is_passing(error):
                raise
            log.warning("Slack refused a reply in %s (%s)", to.channel, error_name(error))
            raise Refused(error_name(error)) from error
        if reply.picture and not posted.picture:
            self._awaiting_picture.add(key)
            await self._send_picture(to, reply.picture)
        self._awaiting_picture.discard(key)

    async def already_posted(self, key: str, to: Destination, since: float) -> Posted:
        """What an earlier attempt left. An ephemeral reply leaves no trace to look for."""
        if to.is_ephemeral:
            return Posted(text=key in self._awaiting_picture)
        where = {
            "channel": to.channel,
            "oldest": f"{since - _CLOCK_SKEW:.6f}",
            "include_all_metadata": True,
        }
        if to.thread:
            records = await self._api.listed("conversations.replies", "messages", ts=to.thread, **where)
        else:
            records = await self._api.listed("conversations.history", "messages", **where)
        posted = [float(record["ts"]) for record in records if answers(record, key)]
        uploads = [float(record["ts"]) for record in records if record.get("files") and record.get("user") == self._me]
        return Posted(bool(posted), bool(posted) and max(uploads, default=0) > posted[0])

    async def _send_text(self, key: str, to: Destination, reply: Reply) -> None:
        message = {"text": reply.fallback, "blocks": reply.fitted_blocks(), **_QUIET}
        if not to.is_ephemeral:
            thread = to.thread or None
            await self._api.poster.chat_postMessage(
                channel=to.channel, thread_ts=thread, metadata=metadata_of(key, reply), **message
            )
        elif not await self._respond(to, message):
            await self._api.poster.chat_postMessage(channel=await self.dm_with(to.person), **message)

    async def _send_picture(self, to: Destination, picture: Picture) -> None:
        try:  # an ephemeral reply cannot carry a file
            channel, thread = (await self.dm_with(to.person), "") if to.is_ephemeral else (to.channel, to.thread)
            await self._api.upload(
                picture.png, picture.file_name, picture.title, picture.alt_text[:1000], channel, thread
            )
        except FAILURES as error:
            if is_rate_limited(error):
                raise
            log.warning("Could not upload a picture for %s (%s)", to.channel, error_name(error))
            await self.notify(to, notices.upload_failed())

    async def apologise(self, key: str, to: Destination, apology: Reply) -> None:
        """Where the answer would have gone, if that was asked for by a message; otherwise to the person alone."""
        with contextlib.suppress(*FAILURES):
            if to.person and not to.is_ephemeral and not to.is_pressed:
                return await self._send_text(key, to, apology)
        await self.notify(to, apology)

    async def notify(self, to: Destination, reply: Reply) -> None:
        """Tell the person alone, if Slack lets us. For notices, which hold nothing that was read."""
        message = {"text": reply.fallback, "blocks": reply.blocks, **_QUIET}
        with contextlib.suppress(*FAILURES):
            if not to.person or await self._respond(to, message):
                return
        try:  # nothing tries a notice again, so this client waits out a rate limit
            dm = (await self._api.reader.conversations_open(users=to.person))["channel"]["id"]
            await self._api.reader.chat_postMessage(channel=dm, **message)
        except FAILURES as error:
            log.warning("Could not send a notice to %s (%s)", to.person, error_name(error))

    async def _respond(self, to: Destination, message: Json) -> bool:
        """Through the response URL, which works outside naze's channels too. False if it is missing or expired."""
        if not to.response_url:
            return False
        private = {"response_type": "ephemeral", "replace_original": False}
        # Slack shows an ephemeral reply in a thread only if that has replies already.
        in_thread = {"thread_ts": to.thread} if to.thread and to.is_pressed and not to.is_new_thread else {}
        try:
            await self._api.respond(to.response_url, message | private | in_thread)
        except SlackApiError as error:
            is_spent = 300 <= error.response.status_code < 500 and not is_rate_limited(error)
            if is_passing(error) and not is_spent:
                raise
            return False
        return True

    async def dm_with(self, person: str) -> str:
        return str((await self._api.poster.conversations_open(users=person))["channel"]["id"])
