"""Get a reply to its readers, once."""

import hashlib
import logging
from typing import Any, NamedTuple

from slack_sdk.errors import SlackClientError

from bot.commands.types import Request
from bot.slack.api import FAILURES, Json, error_name, is_passing, retry_after
from bot.slack.context import AppContext
from bot.views.slack import notices
from bot.views.slack.blocks import Picture, Reply

log = logging.getLogger(__name__)
_QUIET: dict[str, Any] = {"unfurl_links": False, "unfurl_media": False}  # or Slack would fetch the links
_CLOCK_SKEW = 600


class Posted(NamedTuple):
    text: bool = False
    picture: bool = False


class Delivery:
    def __init__(self, context: AppContext) -> None:
        self._api = context.api
        self._me = context.me.user

    async def send(self, request: Request, reply: Reply, posted: Posted) -> None:
        """Send what is not yet posted, without waiting. Raises only where trying again may help."""
        try:
            if not posted.text:
                await self._send_text(request, reply)
        except FAILURES as error:
            if is_passing(error):
                raise
            log.warning("Slack refused a reply in %s (%s)", request.channel, error_name(error))
            await self.notify(request, notices.not_posted(error_name(error), request.channel))
            return
        if reply.picture and not posted.picture:
            await self._send_picture(request, reply.picture)

    async def already_posted(self, request: Request, since: float) -> Posted:
        """What an earlier attempt left. An ephemeral reply leaves no trace to look for."""
        if request.is_ephemeral:
            return Posted()
        where = {
            "channel": request.channel,
            "oldest": f"{since - _CLOCK_SKEW:.6f}",
            "include_all_metadata": True,
        }
        if request.thread:
            records = await self._api.listed("conversations.replies", "messages", ts=request.thread, **where)
        else:
            records = await self._api.listed("conversations.history", "messages", **where)
        posted = [float(record["ts"]) for record in records if record.get("metadata") == _metadata(request)]
        uploads = [float(record["ts"]) for record in records if record.get("files") and record.get("user") == self._me]
        return Posted(bool(posted), bool(posted) and max(uploads, default=0) > posted[0])

    async def _send_text(self, request: Request, reply: Reply) -> None:
        message = {"text": reply.fallback, "blocks": reply.fitted_blocks(), **_QUIET}
        if not request.is_ephemeral:
            thread = request.thread or None
            await self._api.poster.chat_postMessage(
                channel=request.channel, thread_ts=thread, metadata=_metadata(request), **message
            )
        elif not await self._respond(request, message):
            await self._api.poster.chat_postMessage(channel=await self._dm(request.person), **message)

    async def _send_picture(self, request: Request, picture: Picture) -> None:
        is_ephemeral = request.is_ephemeral  # which cannot carry a file
        try:
            await self._api.poster.files_upload_v2(
                channel=await self._dm(request.person) if is_ephemeral else request.channel,
                thread_ts=None if is_ephemeral else request.thread or None,
                file=picture.png,
                filename=picture.file_name,
                title=picture.title,
                alt_txt=picture.alt_text[:1000],
            )
        except FAILURES as error:
            if retry_after(error) and not is_ephemeral:
                raise
            log.warning("Could not upload a picture for %s (%s)", request.channel, error_name(error))
            await self.notify(request, notices.upload_failed())

    async def notify(self, request: Request, reply: Reply) -> None:
        """Tell the person alone, if Slack lets us. For notices, which hold nothing that was read."""
        message = {"text": reply.fallback, "blocks": reply.blocks, **_QUIET}
        try:
            if request.person and not await self._respond(request, message):
                await self._api.reader.chat_postMessage(channel=await self._dm(request.person), **message)
        except FAILURES as error:
            log.warning("Could not send a notice to %s (%s)", request.person, error_name(error))

    async def _respond(self, request: Request, message: Json) -> bool:
        """Through the response URL, which works outside naze's channels too. False if it is missing or expired."""
        if not request.response_url:
            return False
        private = {"response_type": "ephemeral", "replace_original": False}
        in_thread = {"thread_ts": request.thread} if request.thread and request.is_pressed else {}
        async with self._api.session.post(
            request.response_url, json=message | private | in_thread, proxy=self._api.poster.proxy
        ) as response:
            if response.status >= 500 or response.status == 429:
                raise SlackClientError(response.status)
            return response.status == 200

    async def _dm(self, person: str) -> str:
        return str((await self._api.poster.conversations_open(users=person))["channel"]["id"])


def _metadata(request: Request) -> Json:
    """Others can read metadata, so it holds only a hash."""
    return {
        "event_type": "naze_reply",
        "event_payload": {"request": hashlib.sha256(request.key.encode()).hexdigest()[:24]},
    }
