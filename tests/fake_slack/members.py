"""What people do in the workspace. Each action changes the state, then waits for the app's acks."""

from .errors import Refusal


class Members:
    async def say(self, channel, user, text, *, thread=None, ts=None, **extra):
        """Extra fields, such as subtype or files, go into the message as they are."""
        message = {"user": user, "text": text, "ts": ts or self.new_ts(), "team": self.team_id, **extra}
        assert message["ts"] not in self.channels[channel].messages, f"{ts} is taken in {channel}"
        if thread:
            message["thread_ts"] = thread
        if self.users.get(user, {}).get("is_bot"):
            message["bot_id"] = self.users[user]["profile"]["bot_id"]
        ts = self.add_history(channel, message)
        await self._send_all(self._message_events(channel, message) + self._mention_events(channel, ts))
        return ts

    async def dm(self, user, text, *, thread=None):
        return await self.say(self.dm_channel(user), user, text, thread=thread)

    async def edit(self, channel, ts, text):
        await self._send_all(self._change(channel, ts, {"text": text}) + self._mention_events(channel, ts))

    async def delete(self, channel, ts):
        await self._send_all(self._remove(channel, ts))

    async def react(self, channel, ts, user, emoji, *, remove=False):
        message = self.channels[channel].messages[ts]
        people = {reaction["name"]: set(reaction["users"]) for reaction in message.get("reactions", [])}
        (people.setdefault(emoji, set()).discard if remove else people.setdefault(emoji, set()).add)(user)
        message["reactions"] = [{"name": n, "users": sorted(u), "count": len(u)} for n, u in people.items() if u]
        if "reactions:read" in self.scopes and self.bot_user in self.channels[channel].members:
            item = {"type": "message", "channel": channel, "ts": ts}
            event = {"user": user, "reaction": emoji, "item": item, "event_ts": self.new_ts()}
            await self._send_all([{"type": "reaction_removed" if remove else "reaction_added", **event}])

    async def command(self, channel, user, text):
        assert not self._is_external(user), "Slack offers no commands to external users"
        payload = {
            "command": "/naze",
            "text": text,
            "team_id": self.team_id,
            "api_app_id": self.app_id,
            "channel_id": channel,
            "channel_name": self._shown_name(channel),
            "user_id": user,
            "user_name": self.users[user]["name"],
            "response_url": self._new_response_url(channel, user),
            "trigger_id": self.new_id("TR"),
        }
        ack = await self._deliver("slash_commands", payload)
        if ack and (ack.get("text") or ack.get("blocks")):
            try:
                self._reply(channel, user, ack)
            except Refusal as refusal:
                raise AssertionError(f"Slack would refuse the command's ack: {refusal.body}") from None

    async def shortcut(self, channel, user, ts, callback_id="flow"):
        assert not self._is_external(user), "Slack offers no shortcuts to external users"
        payload = self._interaction("message_action", channel, user)
        payload.update(callback_id=callback_id, message_ts=ts, message=self.channels[channel].view(ts))
        await self._deliver("interactive", {**payload, "action_ts": self.new_ts()})

    async def press(self, post, user, button):
        block = next((block for block in post.blocks if button in _controls(block)), None)
        assert block, f"the post has no button {button}"
        action = {key: value for key, value in button.items() if key != "url"}
        action.setdefault("action_id", self.new_id("a"))
        action.update(block_id=block.get("block_id") or self.new_id("b"), action_ts=self.new_ts())
        container = {"type": "message", "message_ts": post.ts, "channel_id": post.channel}
        container["is_ephemeral"] = bool(post.visible_to)
        if post.thread_ts:
            container["thread_ts"] = post.thread_ts
        payload = self._interaction("block_actions", post.channel, user, source=post)
        payload.update(container=container, actions=[action], state={"values": {}})
        if not post.visible_to:  # Slack keeps no copy of an ephemeral to send back
            payload["message"] = self.channels[post.channel].view(post.ts)
        await self._deliver("interactive", payload)

    async def open_home(self, user, tab="home"):
        event = {"type": "app_home_opened", "user": user, "channel": self.dm_channel(user), "tab": tab}
        await self.send_event({**event, "event_ts": self.new_ts()})

    async def join(self, channel, user):
        """Passing bot_user invites the bot."""
        if user not in self.channels[channel].members:
            self.channels[channel].members.append(user)
        events = self._membership_events("member_joined_channel", channel, user)
        await self._send_all(events + self._notice(channel, user, "channel_join", f"<@{user}> joined"))

    async def leave(self, channel, user):
        if user == self.bot_user:
            return await self.remove_bot(channel)
        self.channels[channel].members.remove(user)
        events = self._membership_events("member_left_channel", channel, user)
        await self._send_all(events + self._notice(channel, user, "channel_leave", f"<@{user}> left"))

    async def make_private(self, channel):
        await self._convert(channel, "private")

    async def make_public(self, channel):
        await self._convert(channel, "public")

    async def share(self, channel):
        self.channels[channel].shared = True
        if self._can_see(self.channels[channel]):
            await self._channel_event("channel_shared", channel, connected_team_id=self.other_team_id)

    async def unshare(self, channel):
        self.channels[channel].shared = False
        await self._channel_event("channel_unshared", channel, previously_connected_team_id=self.other_team_id)

    async def rename(self, channel, name):
        self.channels[channel].name = name
        await self._channel_event(f"{self.channels[channel].type}_rename", {"id": channel, "name": name})

    async def change_id(self, old):
        """As when a private channel is shared. Returns the new id."""
        channel = self.channels.pop(old)
        channel.id = self.new_id("C")
        self.channels[channel.id] = channel
        await self._send_all([{"type": "channel_id_changed", "old_channel_id": old, "new_channel_id": channel.id}])
        return channel.id

    async def make_guest(self, user):
        self.users[user]["is_restricted"] = True
        await self._send_all([{"type": "user_change", "user": self.users[user]}])

    async def deactivate(self, user):
        self.users[user]["deleted"] = True
        await self._send_all([{"type": "user_change", "user": self.users[user]}])

    async def revoke_token(self):
        self.bot_token += "-new"
        await self._send_all([{"type": "tokens_revoked", "tokens": {"bot": [self.bot_user]}}])

    async def remove_bot(self, channel):
        # No member_left_channel: the bot is no longer there to hear it.
        self.channels[channel].members.remove(self.bot_user)
        await self._channel_event(f"{self.channels[channel].type}_left", channel)

    async def archive(self, channel):
        """Bots are ejected."""
        self.channels[channel].archived = True
        if not self.channels[channel].private:
            await self._channel_event("channel_archive", channel)
        if self.bot_user in self.channels[channel].members:
            await self.remove_bot(channel)

    async def unarchive(self, channel):
        self.channels[channel].archived = False
        if not self.channels[channel].private:
            await self._channel_event("channel_unarchive", channel)

    async def delete_channel(self, channel):
        gone = self.channels.pop(channel)
        if self._can_see(gone):
            await self._channel_event(f"{gone.type}_deleted", channel)

    async def _convert(self, channel, to):
        self.channels[channel].private = to == "private"
        user = next((id for id in self.channels[channel].members if id != self.bot_user), "USLACKBOT")
        await self._send_all(self._notice(channel, user, f"channel_convert_to_{to}", f"made it {to}"))

    async def _channel_event(self, kind, channel, **fields):
        await self._send_all([{"type": kind, "channel": channel, "event_ts": self.new_ts(), **fields}])

    def _notice(self, channel, user, subtype, text):
        message = {"subtype": subtype, "user": user, "text": text, "ts": self.new_ts()}
        self.add_history(channel, message)
        return self._message_events(channel, message)

    def _membership_events(self, kind, id, user):
        channel = self.channels[id]
        if self.bot_user not in channel.members:
            return []
        event = {"type": kind, "user": user, "channel": id, "team": self.team_id, "event_ts": self.new_ts()}
        return [{**event, "channel_type": "G" if channel.private else "C"}]

    def _shown_name(self, id):
        return "privategroup" if self.channels[id].private else self.channels[id].name

    def _interaction(self, kind, channel, user, source=None):
        person = self.users[user]
        return {
            "type": kind,
            "api_app_id": self.app_id,
            "team": {"id": self.team_id, "domain": "example"},
            "user": {"id": user, "username": person["name"], "team_id": person["team_id"]},
            "channel": {"id": channel, "name": self._shown_name(channel)},
            "response_url": self._new_response_url(channel, user, source),
            "trigger_id": self.new_id("TR"),
        }


def _controls(block):
    return [*block.get("elements", []), block.get("accessory")]
