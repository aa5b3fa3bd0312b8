import asyncio
from types import SimpleNamespace

import pytest

from tests.fake_slack import FakeSlack
from tests.slack.digests import Clock, at
from tests.slack.harness import COMPLAINTS, add_demo_company, environment, running


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
        yield slack


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def doctor(slack, folder, naze, monkeypatch):
    async def faults(*, fails=True, **settings):
        for name, value in environment(slack, folder, **settings).items():
            monkeypatch.setenv(name, value)
        result = await asyncio.to_thread(naze, "doctor", fails=fails)
        return " ".join(result.stdout.split())

    return faults


@pytest.fixture
def clock(slack):
    return Clock(slack, at(4, 20, 10))


@pytest.fixture
def team(slack):
    """Three members in #general, each of whom has complained about 経費精算."""
    people = [slack.add_user(name) for name in ("青木", "井口", "上田")]
    general = slack.add_channel("general", list(people))
    said = [
        slack.add_history(general, {"user": person, "text": text, "ts": slack.new_ts()})
        for person, text in zip(people, COMPLAINTS, strict=True)
    ]
    return SimpleNamespace(people=people, aoki=people[0], general=general, said=said)


@pytest.fixture
async def server(slack, team, folder):
    async with running(slack, folder) as server:
        yield server


@pytest.fixture
async def company(slack, folder):
    """The demo's workspace, read through Slack's history, at the end of its last week."""
    slack.now = lambda: 1777021200.0  # Friday 2026-04-24 18:00
    channels = add_demo_company(slack)
    async with running(slack, folder) as server:
        yield SimpleNamespace(server=server, member=slack.channels[channels["dev"]].members[0], **channels)
