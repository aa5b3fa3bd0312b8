"""Changes to messages, whoever makes them. Each returns the events that the bot is due."""


class MessageEvents:
    def _message_events(self, id, message):
        channel = self.channels[id]
        if self.bot_user not in channel.members:
            return []
        where = {"channel": id, "channel_type": channel.type, "event_ts": message["ts"]}
        return [{"type": "message", **message, **where}]

    def _mention_events(self, id, ts):
        channel = self.channels[id]
        message = channel.view(ts)
        mentioned = any(f"<@{self.bot_user}{end}" in message.get("text", "") for end in ">|")
        if not mentioned or channel.dm_with or self.bot_user not in channel.members:  # none in DMs
            return []
        return [{**message, "type": "app_mention", "channel": id, "event_ts": ts}]

    def _change(self, id, ts, changes):
        channel = self.channels[id]
        previous = channel.view(ts)
        channel.messages[ts].update(changes, edited={"user": previous.get("user"), "ts": self.new_ts()})
        return self._about(id, previous, subtype="message_changed", message=channel.view(ts))

    def _remove(self, id, ts):
        channel = self.channels[id]
        previous = channel.view(ts)
        if channel.replies(ts):
            tombstone = {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted."}
            self.add_history(id, {**tombstone, "ts": ts, "hidden": True})
            return self._about(id, previous, subtype="message_changed", message=channel.view(ts))
        del channel.messages[ts]
        return self._about(id, previous, subtype="message_deleted", deleted_ts=ts)

    def _about(self, id, previous, **fields):
        # The outer ts names the change, not the message that changed.
        event = {"ts": self.new_ts(), "hidden": True, "previous_message": previous, **fields}
        return self._message_events(id, event)
