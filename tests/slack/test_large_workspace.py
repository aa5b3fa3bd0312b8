"""What checking access costs among 5,000 people and 3,000 channels."""

from collections import Counter

import pytest

from bot.slack import access
from tests.slack.harness import QUESTION, ask, ask_privately, running

ABOUT_ACCESS = ("users.list", "users.info", "users.conversations", "conversations.list", "conversations.members")


@pytest.fixture
def crowd(slack, team):
    people = [*team.people, *(slack.add_user(f"社員{number}") for number in range(4997))]
    for number in range(3000):
        slack.add_channel(f"room{number}", [], with_bot=False)
    return people


async def cost(slack, asking, channel, person):
    """The reply, and the calls about access that it took."""
    slack.calls.clear()
    post = await asking(slack, channel, person, QUESTION)
    return post, Counter(method for method, _ in slack.calls if method in ABOUT_ACCESS)


async def test_a_teams_channel_and_a_private_question_list_nobody(slack, team, crowd, folder):
    room = slack.add_channel("team", crowd[:20])
    async with running(slack, folder):
        post, calls = await cost(slack, ask, room, team.aoki)
        assert post.links and calls == {"conversations.members": 1, "users.info": 21, "users.conversations": 1}
        post, calls = await cost(slack, ask_privately, room, crowd[-1])
        assert post.links and calls == {"users.info": 1, "users.conversations": 1}


async def test_everyones_channel_lists_them_once_whoever_comes_and_goes(slack, team, crowd, folder):
    everyone = slack.add_channel("everyone", crowd)
    async with running(slack, folder):
        post, calls = await cost(slack, ask, everyone, team.aoki)
        assert post.links and calls == {"conversations.members": 6, "users.list": 6, "users.conversations": 1}

        await slack.join(team.general, crowd[-1])
        await slack.make_guest(slack.add_user("よその客"))
        assert (await cost(slack, ask, everyone, team.aoki))[1] == {}

        await slack.make_guest(crowd[-2])
        post, calls = await cost(slack, ask, everyone, team.aoki)
        assert not post.links and calls == {"users.info": 1}


async def test_a_guest_whose_event_was_missed_is_found_and_then_asked_about_first(slack, team, crowd, folder):
    large = slack.add_channel("large", crowd[:500])
    async with running(slack, folder) as server:
        assert (await ask(slack, large, team.aoki, QUESTION)).links
        with slack.withholding():
            await slack.make_guest(crowd[400])
        for expected in ({"users.list": 6}, {}):
            server.context.access.forget()  # as a minute does
            post, calls = await cost(slack, ask, large, team.aoki)
            assert not post.links and calls == {"conversations.members": 1, "users.info": 1, **expected}


@pytest.mark.parametrize("most", [0, 25])
async def test_a_held_channel_without_naze_is_used_while_slack_calls_it_public(slack, team, server, monkeypatch, most):
    monkeypatch.setitem(access._MOST_LOOKUPS, "is public", most)
    old = slack.add_channel("old", [], with_bot=False)
    slack.channels[old].archived = True
    server.context.store.messages.name_channel(old, "old")

    async def readers():
        server.context.access.forget()
        found = await server.context.access.of_channel(team.general)
        return found.audience.reads(old), found.is_confirmed

    assert await readers() == (True, True)
    assert any(method == "conversations.list" for method, _ in slack.calls) == (not most)
    slack.channels[old].private = True
    assert await readers() == (False, True)
