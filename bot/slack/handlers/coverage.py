"""Which channels a digest covers, worked out anew each time, and whether its readers may still read them."""

from collections.abc import Collection

from bot.slack.access import Readers
from bot.slack.replies.entries import Destination
from engine.store.channels.schedules import Obstacle, Schedule


class Obstructed(Exception):
    """A scheduled digest is not allowed as things stand."""

    def __init__(self, obstacle: Obstacle) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle


def destination_of(schedule: Schedule) -> Destination:
    is_dm = schedule.is_personal
    return Destination(channel=schedule.channel, person=schedule.owner, is_private=is_dm, is_dm=is_dm)


def own_channels(readers: Readers, joined: Collection[str]) -> tuple[str, ...]:
    """Those that both naze and the one reader are in."""
    return tuple(channel for channel in joined if channel in readers.member_of)


def obstacle_to(covers: Collection[str], readers: Readers, joined: Collection[str]) -> Obstacle | None:
    """A digest tells all of its channels or waits, since a period is reported only once."""
    if not all(map(readers.audience.reads, covers)):
        return Obstacle.UNREADABLE
    return None if all(channel in joined for channel in covers) else Obstacle.NOT_JOINED
