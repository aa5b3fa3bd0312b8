"""Web API methods that read. `api_a_b` serves `a.b`."""

import base64
from decimal import Decimal, InvalidOperation

from .errors import Refusal, flag, required

LIST_TYPES = {
    "public_channel": ("channel", "channels:read"),
    "private_channel": ("group", "groups:read"),
    "im": ("im", "im:read"),
    "mpim": ("mpim", "mpim:read"),
}


class ReadApi:
    page_size = 1000
    history_order = None  # "newest" or "oldest" first, whatever is asked

    def api_auth_test(self, args):
        return {
            "url": self.url,
            "team": "Example",
            "team_id": self.team_id,
            "user": "naze",
            "user_id": self.bot_user,
            "bot_id": self.bot_id,
            "is_enterprise_install": False,
        }

    def api_team_billing_info(self, args):
        self._need_scope("team.billing:read")
        return {"plan": self.plan}

    def api_users_info(self, args):
        self._need_scope("users:read")
        return {"user": self._user(args.get("user"))}

    def api_users_list(self, args):
        self._need_scope("users:read")
        users = [user for id, user in self.users.items() if not self._is_external(id)]
        return self._page("members", users, args, default=1000)

    def api_users_conversations(self, args):
        user = self._user(args.get("user", self.bot_user))["id"]
        found = [self._describe(channel) for channel in self._listed(args) if user in channel.members]
        for channel in found:  # Slack omits these two from this method
            channel.pop("is_member", None)
            channel.pop("num_members", None)
        return self._page("channels", found, args)

    def api_conversations_list(self, args):
        return self._page("channels", [self._describe(channel) for channel in self._listed(args)], args)

    def api_conversations_info(self, args):
        channel = self._visible(*required(args, "channel"))
        self._need_scope(channel.scope("read"))
        return {"channel": self._describe(channel)}

    def api_conversations_members(self, args):
        channel = self._visible(*required(args, "channel"))
        self._need_scope(channel.scope("read"))
        return self._page("members", channel.members, args)

    def api_conversations_history(self, args):
        channel = self._joined(*required(args, "channel"))
        self._need_scope(channel.scope("history"))
        top = [
            ts
            for ts, message in channel.messages.items()
            if channel.root(ts) == ts or message.get("subtype") == "thread_broadcast"
        ]
        usual = "oldest" if args.get("oldest") and not args.get("latest") else "newest"
        within = _within(top, args)
        shown = [ts for ts in within if not self._is_hidden(ts)]
        page = self._history_page(shown, args, is_newest_first=(self.history_order or usual) == "newest")
        is_limited = self.says_is_limited and len(shown) < len(within) and not page["response_metadata"]["next_cursor"]
        return _with_messages(page, channel, args) | ({"is_limited": True} if is_limited else {})

    def api_conversations_replies(self, args):
        id, ts = required(args, "channel", "ts")
        channel = self._joined(id)
        self._need_scope(channel.scope("history"))
        if ts not in channel.messages or self._is_hidden(ts):
            raise Refusal("thread_not_found")
        replies = _within([message["ts"] for message in channel.replies(ts)], args)
        page = self._page("messages", replies, args, default=1000)
        page["messages"].insert(0, ts)  # the parent heads every page
        return _with_messages(page, channel, args)

    def api_chat_getPermalink(self, args):
        id, ts = required(args, "channel", "message_ts")
        channel = self._visible(id)
        if ts not in channel.messages:
            raise Refusal("message_not_found")
        link = f"{self.url}archives/{id}/p{ts.replace('.', '')}"
        if channel.root(ts) != ts:
            link += f"?thread_ts={channel.root(ts)}&cid={id}"
        return {"channel": id, "permalink": link}

    def _user(self, id):
        if id not in self.users:
            raise Refusal("user_not_found")
        return self.users[id]

    def _listed(self, args):
        types = set()
        for name in args.get("types", "public_channel").split(","):
            if name.strip() not in LIST_TYPES:
                raise Refusal("invalid_types")
            kind, scope = LIST_TYPES[name.strip()]
            self._need_scope(scope)
            types.add(kind)
        found = [c for c in self.channels.values() if c.type in types and self._can_see(c)]
        return [c for c in found if not (c.archived and flag(args.get("exclude_archived")))]

    def _describe(self, channel):
        if channel.dm_with:  # no name and no is_private, as can happen on Slack
            return {"id": channel.id, "is_im": True, "is_archived": False, "user": channel.dm_with}
        return {
            "id": channel.id,
            "name": channel.name,
            "is_channel": True,
            "is_group": False,
            "is_im": False,
            "is_mpim": False,
            "is_private": channel.private,
            "is_archived": channel.archived,
            "is_shared": channel.shared,
            "is_ext_shared": channel.shared,
            "is_pending_ext_shared": False,
            "is_org_shared": False,
            "is_member": self.bot_user in channel.members,
            "num_members": len(channel.members),
        }

    def _history_page(self, stamps, args, *, is_newest_first):
        """Its cursor names the next message, so a change between pages moves nothing."""
        sign = -1 if is_newest_first else 1
        stamps = sorted(stamps, key=lambda ts: sign * Decimal(ts))
        if args.get("cursor"):
            try:
                start = Decimal(base64.b64decode(args["cursor"]).removeprefix(b"next_ts:").decode())
            except (ValueError, InvalidOperation):
                raise Refusal("invalid_cursor") from None
            stamps = [ts for ts in stamps if sign * Decimal(ts) >= sign * start]
        page = self._page("messages", stamps, args | {"cursor": ""})
        if rest := stamps[len(page["messages"]) :]:
            page["response_metadata"]["next_cursor"] = base64.b64encode(f"next_ts:{rest[0]}".encode()).decode()
        return page

    def _page(self, key, items, args, default=100):
        try:
            limit = int(args.get("limit") or 0)
        except ValueError:
            raise Refusal("invalid_limit") from None
        try:
            start = int(base64.b64decode(args["cursor"]).removeprefix(b"at:")) if args.get("cursor") else 0
        except ValueError:
            raise Refusal("invalid_cursor") from None
        end = start + min(limit if limit > 0 else default, self.page_size)
        cursor = base64.b64encode(b"at:%d" % end).decode() if end < len(items) else ""
        return {key: items[start:end], "response_metadata": {"next_cursor": cursor}}


def _within(stamps, args):
    oldest, latest = _bound(args, "oldest", "0"), _bound(args, "latest", "Infinity")
    edges = (oldest, latest) if flag(args.get("inclusive")) else ()
    return [ts for ts in stamps if oldest < Decimal(ts) < latest or Decimal(ts) in edges]


def _bound(args, name, default):
    try:
        return Decimal(str(args.get(name) or default))
    except InvalidOperation:
        raise Refusal(f"invalid_ts_{name}") from None


def _with_messages(page, channel, args):
    messages = [channel.view(ts) for ts in page["messages"]]
    if not flag(args.get("include_all_metadata")):
        for message in messages:
            message.get("metadata", {}).pop("event_payload", None)
    return {**page, "messages": messages, "has_more": bool(page["response_metadata"]["next_cursor"])}
