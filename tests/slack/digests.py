"""What the dialogues about digests share."""

from datetime import datetime

from tests.conftest import TOKYO
from tests.slack.harness import settled


def at(month, day, hour, minute=0):
    return datetime(2026, month, day, hour, minute, tzinfo=TOKYO).timestamp()


class Clock:
    def __init__(self, slack, now):
        self.now = now
        slack.now = lambda: self.now

    async def advance(self, server, now=None):
        self.now = now or self.now
        await settled(server)
        await server.tick()
        await settled(server)


def digests(slack):
    """Those that naze posted by itself, or in answer to a message."""
    return [
        post
        for post in slack.posts
        if not post.visible_to and post.text.startswith("話題のダイジェスト") and not post.file
    ]


def notices(slack, person):
    """What naze has told someone about their schedules."""
    return [p.shown for p in slack.posts if p.channel == slack.dm_channel(person) and p.text.startswith("あなた")]


async def reply_to(slack, server, action):
    """The last text that it gave rise to."""
    before = len(slack.posts)
    await action
    await settled(server)
    return [post for post in slack.posts[before:] if not post.file][-1]


async def command(slack, server, channel, text, person=None):
    return await reply_to(slack, server, slack.command(channel, person or slack.channels[channel].members[0], text))


async def discuss(slack, channel, people, thing, when):
    """A talk that any digest of its day tells."""
    sayings = ("新しい{}が届きました", "{}は便利ですね", "{}の説明書はどこ?", "{}は便利です") * 2
    for number, saying in enumerate(sayings):
        await slack.say(channel, people[number % len(people)], saying.format(thing), ts=f"{when + number:.6f}")
