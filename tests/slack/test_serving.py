"""Starting, HTTP mode's signatures, and the logs."""

import logging
import time

import aiohttp
import pytest
from slack_sdk.signature import SignatureVerifier

from bot.slack.logs import start_logging
from engine.errors import NazeError
from tests.slack.harness import COMPLAINTS, QUESTION, ask, running, settled

CHALLENGE = '{"type": "url_verification", "challenge": "abc"}'


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, r"refused SLACK_BOT_TOKEN \(invalid_auth\)"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, r"refused SLACK_APP_TOKEN \(invalid_auth\)"),
        ({"SLACK_APP_TOKEN": "xoxb-fake"}, "connections:write"),
        ({"SLACK_BOT_TOKEN": None}, "SLACK_BOT_TOKEN is not set"),
        ({"SLACK_APP_TOKEN": None}, "SLACK_APP_TOKEN is not set"),
        ({"SLACK_SIGNING_SECRET": None, "over_http": True}, "SLACK_SIGNING_SECRET is not set"),
    ],
)
async def test_a_bad_token_fails_at_once(slack, folder, settings, message):
    with pytest.raises(NazeError, match=message):
        async with running(slack, folder, **settings):
            pass


async def test_another_workspaces_store_is_refused(slack, folder, store):
    store.facts.set("team", slack.other_team_id)
    with pytest.raises(NazeError, match="another workspace"):
        async with running(slack, folder):
            pass


async def test_http_mode_refuses_all_but_fresh_signed_requests(slack, folder):
    async def status(body=CHALLENGE, *, age=0, secret=slack.signing_secret, **changes):
        stamp = str(int(time.time()) - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=stamp, body=CHALLENGE)
        signed = {"Request-Timestamp": stamp, "Signature": signature} | changes
        headers = {f"X-Slack-{name}": value for name, value in signed.items() if value}
        async with aiohttp.request(
            "POST", slack.http_url, data=body, headers=headers | {"Content-Type": "application/json"}
        ) as response:
            return response.status

    async with running(slack, folder, over_http=True):
        assert await status() == 200
        assert await status(age=400) == await status(secret="other") == 401
        assert await status(Signature=None) == await status(Signature="署名") == 401
        assert await status(**{"Request-Timestamp": "soon"}) == 401
        assert [await status(body) for body in ("[1]", "{", b"\xff")] == [401] * 3


@pytest.fixture
def restored_logging():
    loggers = [logging.getLogger(name) for name in ("", "bot", "slack_bolt")]
    before = [(logger.level, logger.handlers[:]) for logger in loggers]
    yield
    logging.captureWarnings(False)
    for logger, (level, handlers) in zip(loggers, before, strict=True):
        logger.setLevel(level)
        logger.handlers = handlers


async def test_logs_hold_no_text_and_no_tokens(slack, team, folder, capsys, restored_logging):
    start_logging()
    logging.getLogger().setLevel(logging.DEBUG)  # at which the SDK logs every payload
    async with running(slack, folder) as server:
        slack.fail("chat.postMessage", "invalid_blocks")
        await ask(slack, team.general, team.aoki, QUESTION)
        await slack.send_event(
            {"type": "message", "subtype": "message_deleted", "channel": "C1", "deleted_ts": "sesame"}
        )
        await slack.say(team.general, team.aoki, "the password is sesame")
        await settled(server)
    log = capsys.readouterr().err

    assert "invalid_blocks" in log and "ValueError" in log and "slack_sdk" in log
    assert not [s for s in ("経費", "\\u7d4c", "sesame", *COMPLAINTS, slack.bot_token, slack.app_token) if s in log]
