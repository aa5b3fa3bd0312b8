"""Bolt's listeners: from what Slack sends to events and requests. An acknowledgement waits only for the inbox."""

import asyncio
import logging
import re
from collections.abc import Coroutine
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.requests.follow_ups import overheard_request
from bot.requests.serialization import read_button_value
from bot.requests.types import FlowCommand, HomeCommand
from bot.slack.api import Json
from bot.slack.context import AppContext
from bot.slack.inbound.indexer import LEAVING, Indexer
from bot.slack.replies.delivery import Delivery
from bot.slack.replies.entries import Destination, Invitation, Request, message_key
from bot.slack.replies.queue import Admission, ReplyQueue
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.slack import notices
from bot.views.slack.blocks import ASK_ACTION, PRIVATE_ACTION, SHARE_ACTION, Reply
from engine.errors import NazeError
from engine.period import DAY
from engine.sources.decoding import storable

log = logging.getLogger(__name__)
_MEMBER_EVENTS = ("member_joined_channel", "member_left_channel")
_ACCESS_EVENTS = (
    *_MEMBER_EVENTS,
    "channel_shared",
    "channel_unshared",
)
_RENAMES = ("channel_rename", "group_rename")
_STORED_EVENTS = (*LEAVING, "channel_id_changed", "reaction_added", "reaction_removed")
_COPIES = ("previous_message", "root")  # of other text, which the inbox has no need to hold
_CLOCK_SKEW = 600  # seconds
_SAME_SHARE = 300  # seconds
_NOTICE_PAUSE = 30  # seconds between refusals to one person


class Listeners:
    def __init__(self, context: AppContext, queue: ReplyQueue, indexer: Indexer, sync: Synchronizer) -> None:
        self._context = context
        self._queue = queue
        self._indexer = indexer
        self._sync = sync
        self._mention = re.compile(rf"<@{context.me.user}(?:\|[^>]*)?>")
        self._started = context.clock()
        self._own_threads: set[tuple[str, str]] = set()  # where naze has been addressed or has spoken since then
        self._refused: dict[str, float] = {}
        self._notices: set[asyncio.Task[None]] = set()

    def app(self) -> AsyncApp:
        context, secret = self._context, self._context.settings.signing_secret

        async def authorize() -> AuthorizeResult:
            # Bolt's own would call auth.test on the first event, and drop events if that failed.
            me = context.me
            return AuthorizeResult(
                enterprise_id=None,
                team_id=me.team,
                bot_user_id=me.user,
                bot_id=me.bot,
                bot_token=context.api.reader.token,
            )

        app = AsyncApp(
            name="naze",
            logger=logging.getLogger("slack_bolt"),  # or Bolt overrides its level
            client=context.api.reader,
            authorize=authorize,
            signing_secret=secret.get_secret_value() if secret else "",
            process_before_response=True,  # no acknowledgement until the inbox has it
            ignoring_self_events_enabled=False,  # it would also drop the deletion of a message that naze once touched
            attaching_conversation_kwargs_enabled=False,
        )
        app.event(re.compile(""))(self._event)
        app.command(re.compile(""))(self._command)
        app.message_shortcut("flow")(self._shortcut)
        app.action(re.compile(""))(self._button)
        return app

    async def _event(self, event: Json) -> None:
        kind, context = event["type"], self._context
        if kind in _MEMBER_EVENTS and event["user"] != context.me.user:
            context.access.note_membership(event["channel"], event["user"])
        elif kind in (*_ACCESS_EVENTS, *LEAVING, "channel_id_changed") or "_convert_to_" in event.get("subtype", ""):
            context.access.forget()
        if kind in ("message", "app_mention"):
            await self._message(event)
        elif kind in _STORED_EVENTS:
            await self._indexer.accept(event)
        elif kind == "member_joined_channel" and event["user"] == context.me.user:
            self._sync.want()
            # Slack may omit event_ts, so the day tells one invitation from the next.
            key = f"greet {event['channel']} {event.get('event_ts') or context.clock() // DAY}"
            await self._queue.accept(Invitation(key, event["channel"]))
        elif kind == "user_change":
            context.access.note_change(event["user"])
        elif kind in _RENAMES:
            self._sync.want()
        elif kind == "app_home_opened" and event.get("tab") == "home":
            key = f"home {event['user']} {event.get('event_ts')}"
            to = Destination(channel="", person=event["user"], is_private=True)
            await self._queue.accept(Request(key, HomeCommand(), to))
        elif kind == "app_uninstalled" or (kind == "tokens_revoked" and event["tokens"].get("bot")):
            context.faults["slack"] = "Slack revoked the bot token."
            log.error(
                "Slack revoked the bot token. Install the app again, set the new SLACK_BOT_TOKEN, and restart naze"
            )

    async def _message(self, event: Json) -> None:
        if event.get("channel_type") == "im":
            await self.offer_dm(event["channel"], event)
        elif event.get("channel_type") != "mpim":
            await self.offer(event["channel"], event)
            if event["channel"] in self._sync.barred:
                # No text, not even in the inbox. The indexer still looks whether the bar has been lifted.
                await self._indexer.accept({"type": "message", "channel": event["channel"], "ts": event["ts"]})
            elif event["type"] == "message":
                self._sync.names.hear(event)
                await self._indexer.accept({name: value for name, value in event.items() if name not in _COPIES})

    async def offer(self, channel: str, record: Json) -> None:
        """Take a channel's message as a request if it is one. A mention comes twice, and again when edited."""
        is_addressed, me = self._mention.search(record.get("text") or ""), self._context.me.user
        if is_addressed or me in (record.get("user"), record.get("parent_user_id")):
            self._own_threads.add((channel, record.get("thread_ts") or record["ts"]))
        if is_addressed:
            await self._question(channel, record, is_dm=False)
        elif await self._may_follow_up(channel, record):
            await self._question(channel, record, is_dm=False, is_overheard=True)

    async def _may_follow_up(self, channel: str, record: Json) -> bool:
        """Whether naze has just answered in that thread is asked of Slack later, after the acknowledgement."""
        thread = record.get("thread_ts")
        if not thread or thread == record.get("ts") or "edited" in record or channel in self._sync.barred:
            return False
        if float(thread) > self._started + _CLOCK_SKEW and (channel, thread) not in self._own_threads:
            return False  # naze has seen all of this thread, and had no part in it
        # Read before it is queued, or a member's chatter would use up their places. This pool has no slow work.
        return self._is_person(record) and bool(
            await self._context.receive(overheard_request, storable(record.get("text") or ""))
        )

    def _is_person(self, record: Json) -> bool:
        return record.get("user") not in (None, self._context.me.user, "USLACKBOT") and not record.get("bot_id")

    async def offer_dm(self, channel: str, record: Json) -> None:
        await self._question(channel, record, is_dm=True)

    async def _question(self, channel: str, record: Json, *, is_dm: bool, is_overheard: bool = False) -> None:
        if not self._is_person(record) or record.get("subtype") not in (None, "file_share", "thread_broadcast"):
            return
        if "edited" in record and self._context.clock() - float(record["ts"]) > DAY:
            return  # the inbox no longer knows whether it was answered
        inside = record.get("thread_ts", "") if record.get("thread_ts") != record["ts"] else ""
        thread = inside if is_dm else inside or record["ts"]
        to = Destination(channel=channel, thread=thread, person=record["user"], is_private=is_dm, is_dm=is_dm)
        typed = storable(self._mention.sub(" ", record.get("text") or ""))
        ts, is_in_thread = record["ts"], bool(inside) and not is_dm
        await self._submit(Request(message_key(channel, ts), typed, to, is_in_thread, ts, is_overheard))

    async def _command(self, ack: AsyncAck, command: Json) -> None:
        url = command["response_url"]
        to = Destination(channel=command["channel_id"], person=command["user_id"], is_private=True, response_url=url)
        key = f"command {url[-60:]} {command.get('trigger_id')}"
        await self._submit(Request(key, storable(command.get("text", "")), to))
        await ack()

    async def _shortcut(self, ack: AsyncAck, shortcut: Json) -> None:
        channel, message = shortcut["channel"]["id"], shortcut["message"]
        thread = message.get("thread_ts", message["ts"])
        to = Destination(
            channel=channel,
            thread=thread,
            is_new_thread=not _is_in_active_thread(message),
            person=shortcut["user"]["id"],
            response_url=shortcut["response_url"],
            is_pressed=True,
        )
        command = FlowCommand(channels=(channel,), thread=thread)
        await self._submit(Request(f"shortcut {shortcut['trigger_id']}", command, to))
        await ack()

    async def _button(self, ack: AsyncAck, body: Json, action: Json) -> None:
        command, kind = read_button_value(action.get("value", "")), action["action_id"].partition(":")[0]
        if command and kind in (ASK_ACTION, PRIVATE_ACTION, SHARE_ACTION) and "channel" in body:
            key = _share_key(body, action) if kind == SHARE_ACTION else f"button {body['trigger_id']}"
            await self._submit(Request(key, command, _button_destination(body, kind)))
        await ack()

    async def _submit(self, request: Request) -> None:
        try:
            if "store" in self._context.faults:
                raise NazeError(self._context.faults["store"])
            if await self._queue.accept(request) is Admission.BUSY:
                self._refuse(request, notices.busy())
        except NazeError as error:
            log.error("Could not take a request. %s", error)
            self._refuse(request, notices.store_failing())

    def _refuse(self, request: Request, notice: Reply) -> None:
        now = self._context.clock()
        self._refused = {person: when for person, when in self._refused.items() if now - when < _NOTICE_PAUSE}
        if request.to.person not in self._refused and not request.is_overheard:
            self._refused[request.to.person] = now
            self._in_background(Delivery(self._context).notify(request.to, notice))

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._notices.add(task := asyncio.create_task(work))
        task.add_done_callback(self._notices.discard)


def _button_destination(body: Json, kind: str) -> Destination:
    channel, container, message = body["channel"]["id"], body.get("container", {}), body.get("message", {})
    is_direct, is_ephemeral = channel.startswith("D"), bool(container.get("is_ephemeral"))
    is_dm = is_direct and not is_ephemeral  # an ephemeral reply may be in a DM that naze is not part of
    is_private = is_direct or (kind != SHARE_ACTION and (is_ephemeral or kind == PRIVATE_ACTION))
    thread = container.get("thread_ts") or message.get("thread_ts") or ""
    return Destination(
        channel=channel,
        thread=thread if is_private or is_ephemeral else thread or message.get("ts", ""),
        is_new_thread=not is_ephemeral and not _is_in_active_thread(message),
        person=body["user"]["id"],
        is_private=is_private,
        is_dm=is_dm,
        response_url=body.get("response_url", ""),
        is_pressed=True,
        is_about_post=not is_dm and not is_ephemeral,
    )


def _is_in_active_thread(message: Json) -> bool:
    return bool(message.get("reply_count")) or message.get("thread_ts") not in (None, message.get("ts"))


def _share_key(body: Json, action: Json) -> str:
    """The same for both presses of a double click."""
    place = f"{body['user']['id']} {body['channel']['id']} {body['container']['message_ts']}"
    return f"share {place} {float(action['action_ts']) // _SAME_SHARE}"
