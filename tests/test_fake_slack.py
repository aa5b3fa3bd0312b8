"""The fake has to satisfy the real SDK and refuse bad calls, or tests built on it prove little."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestServer
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from tests.fake_slack import FakeSlack, Post

ANN, ROOM = "UANN00001", "CROOM0001"
BUTTON = {"type": "button", "action_id": "more", "value": "7", "text": {"type": "plain_text", "text": "More"}}


def section(text, **options):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **options}}


def quote(*elements):
    return {"type": "rich_text", "elements": [{"type": "rich_text_quote", "elements": list(elements)}]}


async def refusal(call):
    with pytest.raises(SlackApiError) as caught:
        await call
    return caught.value.response["error"]


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
        slack.add_channel("room", [slack.add_user("ann", id=ANN)], id=ROOM)
        yield slack


@pytest.fixture
def client(slack):
    return AsyncWebClient(slack.bot_token, base_url=slack.api_url)


@pytest.fixture(params=["socket", "http"])
async def bot(request, slack, client):
    app = AsyncApp(client=client, signing_secret=slack.signing_secret, process_before_response=True)
    bot = SimpleNamespace(events=[], statuses=[])

    async def note(event):
        bot.events.append(event)

    for kind in ("message", "app_mention", "member_joined_channel", "member_left_channel", "group_left"):
        app.event(kind)(note)

    @app.command("/naze")
    async def command(ack, command):
        await ack(text=command["text"], blocks=[{"type": "actions", "elements": [BUTTON]}])

    @app.action("more")
    async def more(ack, action, respond):
        await ack()
        await respond(action["value"])
        for _ in range(5):
            bot.statuses.append((await respond("again", replace_original=False)).status_code)

    @app.shortcut("flow")
    async def flow(ack, shortcut, say):
        await ack()
        await say("drawn", thread_ts=shortcut["message_ts"])

    if request.param == "http":
        async with TestServer(app.web_app()) as server:
            slack.http_url = str(server.make_url("/slack/events"))
            yield bot
    else:
        handler = AsyncSocketModeHandler(app, slack.app_token)
        await handler.connect_async()
        await slack.connected()
        yield bot
        await handler.close_async()


async def test_message_events(slack, bot):
    ts = await slack.say(ROOM, ANN, f"<@{slack.bot_user}> why?")
    reply = await slack.say(ROOM, ANN, "because", thread=ts)
    await slack.edit(ROOM, ts, f"<@{slack.bot_user}> how?")
    await slack.delete(ROOM, ts)
    await slack.delete(ROOM, reply)
    await slack.dm(ANN, f"<@{slack.bot_user}> hi")
    await slack.say(slack.add_channel("other", [ANN], with_bot=False), ANN, "unheard")
    _, mention, _, changed, again, tombstone, deleted, dm = bot.events
    assert mention["type"] == again["type"] == "app_mention" and "edited" in again
    assert changed["message"]["ts"] == ts != changed["ts"]
    assert tombstone["message"]["subtype"] == "tombstone"
    assert (deleted["deleted_ts"], dm["channel_type"]) == (reply, "im")


async def test_access_events(slack, client, bot):
    bob = slack.add_user("bob")
    await slack.join(ROOM, bob)
    await slack.leave(ROOM, bob)
    await slack.make_private(ROOM)
    await slack.remove_bot(ROOM)
    assert [event.get("subtype", event["type"]) for event in bot.events] == [
        *("member_joined_channel", "channel_join", "member_left_channel", "channel_leave"),
        *("channel_convert_to_private", "group_left"),
    ]
    assert await refusal(client.conversations_info(channel=ROOM)) == "channel_not_found"


async def test_interactions(slack, bot):
    await slack.command(ROOM, ANN, "なぜ & how")
    post = await slack.next_post()
    assert (post.text, post.visible_to) == ("なぜ & how", ANN)
    await slack.shortcut(ROOM, ANN, ts := await slack.say(ROOM, ANN, "topic"))
    assert (await slack.next_post()).thread_ts == ts
    await slack.press(post, ANN, post.buttons[0])
    assert (await slack.next_post()).replaces is post
    assert bot.statuses == [200, 200, 200, 200, 404]


async def test_an_event_without_a_listener_fails_the_test(slack, bot):
    slack.ack_timeout = 0.3
    with pytest.raises(AssertionError, match="not acked"):
        await slack.open_home(ANN)


@pytest.mark.parametrize("bot", ["socket"], indirect=True)
@pytest.mark.parametrize("cut", ["drop_sockets", "refresh_sockets"])
async def test_the_sdk_reconnects(slack, bot, cut):
    await getattr(slack, cut)()
    await slack.connected(timeout=5)
    await slack.say(ROOM, ANN, "back")
    assert bot.events[-1]["text"] == "back"


async def test_history_pages_and_omits_replies(slack, client):
    slack.page_size, slack.now = 2, lambda: 1_700_000_000
    tops = [await slack.say(ROOM, ANN, "top") for _ in range(3)]
    replies = [await slack.say(ROOM, ANN, "reply", thread=tops[0]) for _ in range(3)]
    assert len(slack.missed) == 6
    history = [m async for page in await client.conversations_history(channel=ROOM) for m in page["messages"]]
    assert [m["ts"] for m in history] == tops[::-1]
    assert history[-1]["latest_reply"] == replies[-1]
    pages = await client.conversations_replies(channel=ROOM, ts=tops[0])
    stamps = [[m["ts"] for m in page["messages"]] async for page in pages]
    assert stamps == [[tops[0], *replies[:2]], [tops[0], replies[2]]]


async def test_listings(slack, client):
    outsider = slack.add_user("eve", external=True)
    secret = slack.add_channel("secret", [ANN], private=True)
    slack.add_channel("unseen", [ANN], private=True, with_bot=False)
    assert outsider not in [user["id"] for user in (await client.users_list())["members"]]
    assert (await client.users_info(user=outsider))["user"]["team_id"] != slack.team_id
    assert [c["id"] for c in (await client.conversations_list())["channels"]] == [ROOM]
    mine = await client.users_conversations(types="public_channel,private_channel")
    assert [c["id"] for c in mine["channels"]] == [ROOM, secret]


async def test_update_and_home(slack, client):
    metadata = {"event_type": "digest", "event_payload": {"week": 1}}
    ts = (await client.chat_postMessage(channel=ROOM, text="https://a.example", metadata=metadata))["ts"]
    assert slack.posts[0].unfurls
    await client.chat_update(channel=ROOM, ts=ts, text="new")
    (message,) = (await client.conversations_history(channel=ROOM, include_all_metadata=True))["messages"]
    assert (message["text"], message["metadata"], slack.posts[0].text) == ("new", metadata, "new")
    await client.views_publish(user_id=ANN, view={"type": "home", "blocks": [section("x")] * 100})
    assert len(slack.homes[ANN]["blocks"]) == 100


async def test_upload(slack, client):
    dm = (await client.conversations_open(users=ANN))["channel"]["id"]
    await client.files_upload_v2(channel=dm, file=b"png", filename="a.png", alt_txt="図" * 1000)
    post = await slack.next_post()
    assert (post.channel, post.file, post.filename) == (slack.dm_channel(ANN), b"png", "a.png")
    start = client.files_getUploadURLExternal
    assert await refusal(start(filename="a", length=1, alt_txt="x" * 1001)) == "alt_txt_too_large"
    slot = await start(filename="a", length=9)
    async with aiohttp.request("POST", slot["upload_url"], data=b"short") as response:
        assert response.status == 400
    assert await refusal(client.files_completeUploadExternal(files=[{"id": slot["file_id"]}])) == ("file_not_found")


@pytest.mark.parametrize(
    ("blocks", "error"),
    [
        ([section("x")] * 51, "invalid_blocks"),
        ([section("x" * 3001)], "invalid_blocks"),
        ([section("")], "invalid_blocks"),
        ([quote({"type": "text", "text": ""})], "invalid_blocks"),
        ([quote()], "invalid_blocks"),
        ([{"type": "paragraph"}], "invalid_blocks"),
        ([{"type": "actions", "elements": [BUTTON, BUTTON]}], "invalid_blocks"),
        ([{"type": "context", "elements": [section("x")["text"]] * 11}], "invalid_blocks"),
        ([section("x" * 3000)] * 5, "msg_blocks_too_long"),
    ],
)
async def test_bad_blocks(slack, client, blocks, error):
    assert await refusal(client.chat_postMessage(channel=ROOM, text="x", blocks=blocks)) == error
    assert not slack.posts


async def test_refusals(slack, client):
    away, bob = slack.add_channel("away", [ANN], with_bot=False), slack.add_user("bob")
    assert await refusal(client.chat_postMessage(channel=away, text="x")) == "not_in_channel"
    assert await refusal(client.chat_postEphemeral(channel=ROOM, user=bob, text="x")) == "user_not_in_channel"
    assert await refusal(client.api_call("chat.postMessage", json={"channel": ROOM})) == "no_text"
    assert await refusal(client.api_call("chat.shout")) == "unknown_method"
    assert await refusal(client.auth_test(token="xoxb-wrong")) == "invalid_auth"
    assert await refusal(client.apps_connections_open(app_token=slack.bot_token)) == "not_allowed_token_type"
    slack.scopes.remove("users:read")
    assert await refusal(client.users_list()) == "missing_scope"
    assert "users:read" not in (await client.auth_test()).headers["x-oauth-scopes"]


async def test_faults(slack, client):
    slack.fail("auth.test", "fatal_error", times=None)
    assert await asyncio.gather(*(refusal(client.auth_test()) for _ in range(2))) == ["fatal_error"] * 2
    slack.heal()
    slack.fail("auth.test", status=429, retry_after=0)
    client.retry_handlers.append(AsyncRateLimitErrorRetryHandler())
    assert (await client.auth_test())["user_id"] == slack.bot_user
    assert len(slack.calls) == 4


def test_what_a_reader_gets():
    blocks = [
        section("@here <https://a.example/?a=1&amp;b=2|A &amp; B>"),
        section("@everyone", verbatim=True),
        quote({"type": "text", "text": "<!everyone> "}, {"type": "user", "user_id": ANN}),
    ]
    post = Post(ROOM, text="<!channel> &lt;!everyone&gt;", blocks=blocks)
    assert post.pings == ["channel", "here", ANN]
    assert post.links == ["https://a.example/?a=1&b=2"]
    assert post.shown == f"@here A & B\n@everyone\n<!everyone> <@{ANN}>"
