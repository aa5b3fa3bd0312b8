"""A running naze and the fake Slack that it talks to."""

import asyncio
import contextlib
import json

import aiohttp

from bot.demo import WORKSPACE
from bot.settings import Settings
from bot.slack.server import serving
from engine.store.privacy.audience import OPERATOR
from tests.fake_slack import Post

COMPLAINTS = (
    "経費精算、領収書を一枚ずつ台紙に貼らないといけないから面倒なんだよなあ",
    "承認が3段階もあって時間がかかるので、経費精算は面倒です",
    "経費精算は会社のパソコンからしか申請できないのが不便で困る",
)
QUESTION = "なぜ経費精算は面倒なのか?"


def environment(slack, folder, **more):
    return {
        "NAZE_DATA": str(folder),
        "NAZE_SLACK_API_URL": slack.api_url,
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
        "SLACK_SIGNING_SECRET": slack.signing_secret,
        **more,
    }


@contextlib.asynccontextmanager
async def running(slack, folder, *, over_http=False, waits=True, port=0, **more):
    settings = Settings.model_validate(environment(slack, folder, **more))
    async with serving(settings, "127.0.0.1", port, over_http=over_http, clock=lambda: slack.now()) as server:
        if over_http:
            slack.http_url = f"http://127.0.0.1:{server.port}/slack/events"
        else:
            await slack.connected()
        if waits:
            await settled(server)
        yield server
    slack.http_url = None
    await slack.drop_sockets()


async def until(condition, timeout=30):
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(0.01)


async def settled(server):
    """Until naze has nothing left to do."""
    await until(lambda: server.sync.is_idle.is_set() and not server.indexer.waiting and not len(server.queue))


async def ask(slack, channel, person, text, **options):
    await slack.say(channel, person, f"<@{slack.bot_user}> {text}", **options)
    return await slack.next_post()


async def ask_privately(slack, channel, person, text):
    await slack.command(channel, person, text)
    return await slack.next_post()


async def forge(slack, channel, person, action, value, *, is_ephemeral=True):
    """Press a button that naze never made."""
    control = {"type": "button", "action_id": action, "value": value if isinstance(value, str) else json.dumps(value)}
    post = Post(
        channel, blocks=[{"type": "actions", "elements": [control]}], visible_to=person if is_ephemeral else None
    )
    post.ts = slack.add_history(channel, {"user": slack.bot_user, "text": "…"})
    await slack.press(post, person, control)


async def stored(server, channel):
    """The channel's texts, once naze has nothing left to do."""
    await settled(server)
    return [u.text for u in server.context.store.read.timeline(OPERATOR, channel, replies=True).utterances]


async def health(server):
    async with aiohttp.request("GET", f"http://127.0.0.1:{server.port}/healthz") as response:
        return response.status, await response.json()


def files_holding(folder, text):
    return [file.name for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def button(post, label):
    return next(button for button in post.buttons if label in button["text"]["text"])


def add_demo_company(slack):
    """Returns the ids of its channels, by name."""
    for user in json.loads((WORKSPACE / "users.json").read_text()):
        slack.add_user(user["profile"]["display_name"], id=user["id"], bot=user["is_bot"])
    channels = {}
    for file in ("channels.json", "groups.json"):
        for listed in json.loads((WORKSPACE / file).read_text()):
            channel = slack.add_channel(
                listed["name"], listed["members"], id=listed["id"], private=file == "groups.json"
            )
            channels[listed["name"]] = channel
            for day in sorted((WORKSPACE / listed["name"]).glob("*.json")):
                for message in json.loads(day.read_text()):
                    slack.add_history(channel, message)
    return channels
