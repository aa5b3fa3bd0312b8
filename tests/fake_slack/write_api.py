"""Everything through which the bot shows something. `api_a_b` serves `a.b`."""

import asyncio
import json
from dataclasses import dataclass

from .blocks import check_blocks
from .errors import Refusal, flag, required
from .posts import Post, text_links


@dataclass
class Responder:
    """What stands behind one response_url."""

    channel: str
    user: str
    expires: float
    source: Post | None = None
    uses_left: int = 5


class WriteApi:
    def __init__(self):
        super().__init__()
        self.posts = []
        self.on_post = lambda post: None  # called before the app learns that its post went through
        self.homes = {}
        self.statuses = []  # channel, thread and status; an empty one clears it
        self._unread = asyncio.Queue()
        self._uploads = {}
        self._responders = {}

    async def next_post(self, timeout=20):
        if not self._unread.empty():
            return self._unread.get_nowait()
        try:
            return await asyncio.wait_for(self._unread.get(), timeout)
        except TimeoutError:
            recent = [method for method, _ in self.calls[-5:]]
            raise AssertionError(
                f"no post in {timeout} s; last calls {recent}; last refusals {self.refusals[-3:]}"
            ) from None

    def api_conversations_open(self, args):
        (users,) = required(args, "users")
        users = users.split(",") if isinstance(users, str) else users
        self._need_scope("im:write" if len(users) == 1 else "mpim:write")
        if self._user(users[0])["is_bot"]:
            raise Refusal("cannot_dm_bot")
        return {"channel": {"id": self.dm_channel(users[0])}}

    def api_chat_postMessage(self, args):
        self._need_scope("chat:write")
        channel = self._writable(*required(args, "channel"))
        post = self._publish(_draft(channel.id, args))
        return {"channel": channel.id, "ts": post.ts, "message": channel.view(post.ts)}

    def api_chat_postEphemeral(self, args):
        self._need_scope("chat:write")
        id, user = required(args, "channel", "user")
        channel = self._writable(id)
        if user not in channel.members:
            raise Refusal("user_not_in_channel")
        return {"message_ts": self._publish(_draft(channel.id, args, visible_to=user)).ts}

    def api_chat_update(self, args):
        self._need_scope("chat:write")
        id, ts = required(args, "channel", "ts")
        channel = self._joined(id)
        if ts not in channel.messages:  # ephemerals end here too
            raise Refusal("message_not_found")
        if channel.messages[ts].get("bot_id") != self.bot_id:
            raise Refusal("cant_update_message")
        new = _draft(id, args)
        if len(new.text) > 4000:
            raise Refusal("msg_too_long")
        self._rewrite(channel, ts, new)
        for post in self.posts:
            if (post.channel, post.ts) == (id, ts):
                post.text, post.blocks, post.metadata = new.text, new.blocks, new.metadata or post.metadata
        return {"channel": id, "ts": ts, "text": new.text, "message": channel.view(ts)}

    def api_assistant_threads_setStatus(self, args):
        self._need_scope("chat:write")
        id, ts = required(args, "channel_id", "thread_ts")
        if ts not in self._joined(id).messages:
            raise Refusal("invalid_thread_ts")
        self.statuses.append((id, ts, args["status"]))
        return {}

    def api_views_publish(self, args):
        user, _ = required(args, "user_id", "view")
        view = _decoded(args, "view", "invalid_arguments")
        if user not in self.users or not isinstance(view, dict) or view.get("type") != "home":
            raise Refusal("invalid_arguments", "needs a known user and a view of type home")
        try:
            check_blocks(view.get("blocks"), view=True)
        except Refusal as refusal:
            refusal.body["error"] = "invalid_arguments"
            raise
        self.homes[user] = view
        return {"view": {"id": self.new_id("V"), **view}}

    def api_blocks_validate(self, args):
        given = [kind for kind in ("blocks", "message", "view") if kind in args]
        if len(given) != 1:
            raise Refusal("invalid_arguments", "provide exactly one of blocks, message and view")
        [kind] = given
        payload = _decoded(args, kind, "invalid_arguments")
        try:
            check_blocks(payload if kind == "blocks" else payload.get("blocks"), view=kind == "view")
        except Refusal as refusal:
            message, _, pointer = (refusal.detail or "").partition(" at ")
            errors = [{"code": "failed_constraint", "message": message, "pointer": pointer}]
            raise Refusal(f"invalid_{kind}", errors=errors) from None
        return {}

    def api_files_getUploadURLExternal(self, args):
        self._need_scope("files:write")
        filename, length = required(args, "filename", "length")
        if not str(length).isdigit() or int(length) < 1:
            raise Refusal("invalid_arguments", "length must be a positive integer")
        if len(args.get("alt_txt", "")) > 1000:
            raise Refusal("alt_txt_too_large")
        id = self.new_id("F")
        self._uploads[id] = {"name": filename, "length": int(length), "alt": args.get("alt_txt")}
        return {"file_id": id, "upload_url": f"{self.base_url}/upload/{id}"}

    def _receive_upload(self, id, data):
        if id not in self._uploads:
            raise Refusal("file_not_found")
        if len(data) != self._uploads[id]["length"]:
            raise Refusal("length_mismatch")
        self._uploads[id]["data"] = data

    def api_files_completeUploadExternal(self, args):
        self._need_scope("files:write")
        required(args, "files")
        files = _decoded(args, "files", "invalid_arguments")
        if not all("data" in self._uploads.get(file.get("id"), {}) for file in files):
            raise Refusal("file_not_found")
        if args.get("channel_id") in self.users:  # unlike chat.postMessage, this needs the DM's own id
            raise Refusal("invalid_arguments", "channel_id must be a conversation id")
        targets = (args.get("channel_id") or args.get("channels") or "").split(",")
        channels = [self._writable(id) for id in targets if id]
        text = args.get("initial_comment", "")
        blocks = [] if text else _decoded(args, "blocks", "invalid_blocks") or []
        check_blocks(blocks)
        for file in files:
            upload = self._uploads.pop(file["id"])  # an upload completes only once
            for channel in channels:
                post = Post(channel.id, args.get("thread_ts"), text=text, blocks=blocks)
                post.file, post.filename, post.alt_text = upload["data"], upload["name"], upload["alt"]
                post.unfurls = bool(post.links)  # uploads have no switch for it
                self._publish(post, subtype="file_share", files=[{**file, "name": upload["name"]}])
        return {"files": files}

    def _new_response_url(self, channel, user, source=None):
        id = self.new_id("R")
        self._responders[id] = Responder(channel, user, self.now() + 30 * 60, source)
        return f"{self.base_url}/respond/{id}"

    def _receive_response(self, id, body):
        responder = self._responders.get(id)
        if responder is None or self.now() > responder.expires:
            raise Refusal("expired_url")
        if responder.uses_left == 0:
            raise Refusal("used_url")
        responder.uses_left -= 1
        source = responder.source
        if source and flag(body.get("delete_original")):
            if source.ts in self._visible(source.channel).messages:
                self._echo(self._remove(source.channel, source.ts))
        elif source and flag(body.get("replace_original", True)):  # after a button, this is the default
            post = _draft(source.channel, body, visible_to=source.visible_to)
            post.ts, post.thread_ts, post.replaces = source.ts, source.thread_ts, source
            channel = self.channels.get(source.channel)
            if channel and source.ts in channel.messages:
                self._rewrite(channel, source.ts, post)
            self._record(post)
        else:
            self._reply(responder.channel, responder.user, body)

    def _reply(self, channel, user, body):
        """Replies to an interaction need neither a scope nor membership."""
        if channel not in self.channels:
            raise Refusal("channel_not_found")
        public = body.get("response_type") == "in_channel"
        self._publish(_draft(channel, body, visible_to=None if public else user))

    def _writable(self, id):
        channel = self._joined(self.dm_channel(id) if id in self.users else id)
        if channel.archived:
            raise Refusal("is_archived")
        if channel.is_read_only:
            raise Refusal("restricted_action")
        return channel

    def _publish(self, post, **extra):
        channel = self.channels[post.channel]
        post.ts = self.new_ts()
        if post.visible_to:
            post.hidden = bool(post.thread_ts) and not channel.replies(post.thread_ts)
            return self._record(post)
        # Slack does not refuse an unknown thread_ts: the post lands in the channel.
        post.thread_ts = channel.root(post.thread_ts) if post.thread_ts in channel.messages else None
        optional = {"thread_ts": post.thread_ts, "blocks": post.blocks, "metadata": post.metadata}
        message = {"user": self.bot_user, "bot_id": self.bot_id, "app_id": self.app_id, "ts": post.ts}
        message |= {"text": post.text, **{key: value for key, value in optional.items() if value}, **extra}
        self.add_history(channel.id, message)
        self._echo(self._message_events(channel.id, channel.view(post.ts)))
        return self._record(post)

    def _record(self, post):
        self.posts.append(post)
        self._unread.put_nowait(post)
        self.on_post(post)
        return post

    def _rewrite(self, channel, ts, post):
        changes = {"text": post.text, "blocks": post.blocks}
        if post.metadata:
            changes["metadata"] = post.metadata
        self._echo(self._change(channel.id, ts, changes))


def _decoded(args, name, error):
    """Structured arguments come inline in a JSON body, and as JSON strings elsewhere."""
    value = args.get(name)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise Refusal(error) from None


def _metadata(args):
    metadata = _decoded(args, "metadata", "invalid_metadata_format")
    if metadata is None:
        return None
    if not isinstance(metadata, dict):
        raise Refusal("invalid_metadata_format")
    if not isinstance(metadata.get("event_type"), str) or not isinstance(metadata.get("event_payload"), dict):
        raise Refusal("invalid_metadata_schema")
    return None if "." in metadata["event_type"] else metadata  # dropped without an error


def _draft(channel, args, visible_to=None):
    blocks = _decoded(args, "blocks", "invalid_blocks_format") or []
    check_blocks(blocks)
    text = args.get("text") or ""
    if not text and not blocks:
        raise Refusal("no_text")
    post = Post(channel, args.get("thread_ts"), text=text[:40_000], blocks=blocks, visible_to=visible_to)
    post.metadata = _metadata(args)
    post.link_names = flag(args.get("link_names")) or args.get("parse") == "full"
    may_unfurl = flag(args.get("unfurl_links", True)) or flag(args.get("unfurl_media", True))
    post.unfurls = may_unfurl and not visible_to and bool(post.links or text_links(text))
    return post
