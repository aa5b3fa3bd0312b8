"""Who reads a reply, which channels it can therefore draw on, and what to say about those that it cannot."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.requests.types import DigestCommand, ScopedCommand
from bot.slack.access import Readers
from bot.slack.context import AppContext
from bot.slack.replies.entries import Destination
from bot.slack.sync.synchronizer import Synchronizer
from bot.views.slack import notices
from bot.views.slack.blocks import Block, Reply
from engine.store.channels.schedules import Obstacle


@dataclass(frozen=True)
class Scope:
    to: Destination
    readers: Readers
    joined: dict[str, str]  # the channels that naze is in and the readers may read, with their names

    @property
    def own_channels(self) -> tuple[str, ...]:
        """Those that both naze and the one reader are in."""
        return tuple(channel for channel in self.joined if channel in self.readers.member_of)

    def among(self, named: Sequence[str]) -> list[str]:
        """Those of the named channels that naze is in, or all if none is named."""
        return [channel for channel in self.joined if not named or channel in named]

    def obstacle_to(self, covers: Collection[str]) -> Obstacle | None:
        """A scheduled digest waits only while it can tell none of its channels."""
        if not covers or self.among(tuple(covers)):
            return None
        return Obstacle.NOT_JOINED if all(map(self.readers.audience.reads, covers)) else Obstacle.UNREADABLE

    async def refusal(self, command: ScopedCommand, app: AppContext, sync: Synchronizer) -> Reply | None:
        """For a command that names a channel which the readers may not see, or of which naze has nothing."""
        audience = self.readers.audience
        if type(command) is DigestCommand and not command.channels:
            return notices.no_channels_in_common() if self.readers.is_confirmed else notices.channels_unconfirmed()
        if isinstance(command, DigestCommand) and command.told and self.among(command.channels):
            return None  # a later page goes on with the channels that are left
        if not all(map(audience.reads, command.channels)):
            return notices.unreadable_channel()
        for channel in sorted(set(command.channels) - set(self.joined)):
            imported = await app.compute(app.store.read.timeline, audience, channel, replies=True, last=1)
            if not imported.utterances:
                return notices.not_reading(channel) if channel in sync.barred else notices.not_in_channel(channel)
        return None

    def caveats(self, named: Sequence[str], left_out: Collection[str], sync: Synchronizer) -> list[Block]:
        """Notes on what the reply may lack."""
        notes = [notices.unchecked(names)] if (names := self.names_of(named, left_out)) else []
        drawn_on = [channel for channel in self.among(named) if channel not in left_out]
        if (complete := sum(map(sync.has_read, drawn_on))) < len(drawn_on):
            notes.append(notices.partly_read(complete, len(drawn_on)))
        if self.readers.is_confined and not named:
            notes.append(notices.confined(is_personal=self.to.is_private and not self.to.is_about_post))
        return notes if self.readers.is_confirmed else [*notes, notices.unconfirmed()]

    def names_of(self, named: Sequence[str], left_out: Collection[str]) -> list[str]:
        return [self.joined[channel] for channel in self.among(named) if channel in left_out]


async def scope_of(to: Destination, app: AppContext) -> Scope:
    readers, memberships = await readers_of(to, app), await app.compute(app.store.memberships.all)
    return Scope(to, readers, {one.channel: one.name for one in memberships if readers.audience.reads(one.channel)})


async def readers_of(to: Destination, app: AppContext) -> Readers:
    if not to.is_private:
        return await app.access.of_channel(to.channel)
    person = await app.access.of_person(to.person)
    if not to.is_about_post:
        return person
    post = await app.access.of_channel(to.channel)  # so that more quotes match the answer above them
    is_confirmed = person.is_confirmed and post.is_confirmed
    return Readers(person.audience & post.audience, is_confirmed, is_confined=post.is_confined)


async def may_post(to: Destination, app: AppContext) -> bool:
    """Nobody posts through naze where they are not. Only a button or a shortcut could try."""
    return to.is_private or not to.is_pressed or await app.access.has_all(to.channel, to.person, app.me.user)
