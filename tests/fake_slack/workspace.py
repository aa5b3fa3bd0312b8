"""Who and what is in the workspace. Nothing here sends events."""

import copy
import itertools
import time
from dataclasses import dataclass, field
from decimal import Decimal

from .errors import Refusal

MANIFEST_SCOPES = (
    "app_mentions:read",
    "channels:history",
    "channels:read",
    "chat:write",
    "commands",
    "files:write",
    "groups:history",
    "groups:read",
    "im:history",
    "im:read",
    "im:write",
    "reactions:read",
    "team.billing:read",
    "users:read",
)


@dataclass
class Channel:
    id: str
    name: str
    members: list
    private: bool = False
    shared: bool = False
    archived: bool = False
    is_read_only: bool = False  # only admins may post
    dm_with: str | None = None
    messages: dict = field(default_factory=dict)  # by ts, replies included
    threads: dict = field(default_factory=dict)  # the ts of replies by parent, deleted ones included

    @property
    def type(self):
        return "im" if self.dm_with else "group" if self.private else "channel"

    def scope(self, action):
        family = {"im": "im", "group": "groups", "channel": "channels"}[self.type]
        return f"{family}:{action}"

    def replies(self, ts):
        found = [self.messages[reply] for reply in self.threads.get(ts, ()) if reply in self.messages]
        return sorted(found, key=lambda m: Decimal(m["ts"]))

    def root(self, ts):
        return self.messages[ts].get("thread_ts", ts)

    def view(self, ts):
        """A copy of a message, with thread fields derived so that they never go stale."""
        message = copy.deepcopy(self.messages[ts])
        if replies := self.replies(ts):
            users = list(dict.fromkeys(m["user"] for m in replies if "user" in m))
            message.update(thread_ts=ts, reply_count=len(replies), latest_reply=replies[-1]["ts"], reply_users=users)
        elif message.get("thread_ts") == ts:
            for key in ("thread_ts", "reply_count", "latest_reply", "reply_users"):
                message.pop(key, None)
        return message


class Workspace:
    team_id = "T00000001"
    other_team_id = "T00000002"
    app_id = "A00000001"
    bot_user = "UNAZE0001"
    bot_id = "BNAZE0001"
    url = "https://example.slack.com/"
    bot_token = "xoxb-fake"
    app_token = "xapp-fake"
    signing_secret = "fake-signing-secret"

    def __init__(self):
        super().__init__()
        self.now = time.time
        self.scopes = set(MANIFEST_SCOPES)
        self.plan = "std"  # on "free", history hides what is over 90 days old
        self.says_is_limited = True
        self.users = {}
        self.channels = {}
        self._serial = itertools.count(1)
        self._last_micros = 0
        self.add_user("naze", id=self.bot_user, bot=True)
        self.users[self.bot_user]["profile"]["bot_id"] = self.bot_id

    def add_user(self, name, *, id=None, guest=False, external=False, bot=False):
        id = id or self.new_id("U")
        # No is_stranger: Slack leaves it out for externals who share a channel with the bot.
        self.users[id] = {
            "id": id,
            "team_id": self.other_team_id if external else self.team_id,
            "name": name,
            "real_name": name,
            "deleted": False,
            "is_bot": bot,
            "is_restricted": guest,
            "is_ultra_restricted": False,
            "profile": {"display_name": name, "real_name": name},
        }
        if bot:
            self.users[id]["profile"]["bot_id"] = self.new_id("B")
        return id

    def add_channel(self, name, members, *, id=None, private=False, shared=False, with_bot=True):
        id = id or self.new_id("C")  # private channels get C ids too
        members = list(dict.fromkeys([*members, self.bot_user] if with_bot else members))
        self.channels[id] = Channel(id, name, members, private=private, shared=shared)
        return id

    def add_history(self, channel, message):
        message = {"type": "message", **copy.deepcopy(message)}
        if "ts" not in message:
            message["ts"] = self.new_ts()
        self.channels[channel].messages[message["ts"]] = message
        if message.get("thread_ts", message["ts"]) != message["ts"]:
            self.channels[channel].threads.setdefault(message["thread_ts"], set()).add(message["ts"])
        return message["ts"]

    def purge(self, channel, days):
        """As a retention policy does, with no event. A parent that outlives its text is a tombstone."""
        channel, cutoff = self.channels[channel], self.now() - days * 86400
        for ts in sorted((ts for ts in channel.messages if float(ts) < cutoff), key=Decimal, reverse=True):
            if channel.replies(ts):
                channel.messages[ts] = {"type": "message", "subtype": "tombstone", "user": "USLACKBOT", "ts": ts}
            else:
                del channel.messages[ts]

    def dm_channel(self, user):
        for channel in self.channels.values():
            if channel.dm_with == user:
                return channel.id
        id = self.new_id("D")
        self.channels[id] = Channel(id, "directmessage", [user, self.bot_user], dm_with=user)
        return id

    def new_id(self, prefix):
        return f"{prefix}FK{next(self._serial):08d}"

    def new_ts(self):
        while True:
            self._last_micros = max(self._last_micros + 1, round(self.now() * 1_000_000))
            ts = f"{self._last_micros // 1_000_000}.{self._last_micros % 1_000_000:06d}"
            if not any(ts in channel.messages for channel in self.channels.values()):
                return ts

    def _is_external(self, user):
        return self.users[user]["team_id"] != self.team_id

    def _is_hidden(self, ts):
        return self.plan == "free" and float(ts) < self.now() - 90 * 86400

    def _need_scope(self, scope):
        if scope not in self.scopes:
            raise Refusal("missing_scope", needed=scope, provided=",".join(sorted(self.scopes)))

    def _can_see(self, channel):
        return channel.type == "channel" or self.bot_user in channel.members

    def _visible(self, id):
        """A private channel without the bot looks like no channel at all."""
        channel = self.channels.get(id)
        if channel is None or not self._can_see(channel):
            raise Refusal("channel_not_found")
        return channel

    def _joined(self, id):
        channel = self._visible(id)
        if self.bot_user not in channel.members:
            raise Refusal("not_in_channel")
        return channel
