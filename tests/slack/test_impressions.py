"""Praise and complaints, as a member asks for them."""

import pytest

from tests.fake_judge import numbers_of
from tests.slack.harness import ask, ask_privately, running, settled

REQUEST = "予約画面のデザインってどう思われてる？"
SECRET = "予約画面のデザインは買収先のものより見にくいです"


@pytest.fixture
def replies(slack, team):
    """Two cheers and a worry in a public thread, and a complaint in a private channel."""
    aoki, iguchi, third = team.people
    thread = slack.add_history(team.general, {"user": aoki, "text": "新しい予約画面のデザイン案を作りました。"})
    said = [(iguchi, "すごい！！"), (third, "見やすくていいですね！"), (iguchi, "ボタンが小さくて押しにくいです")]
    slack.add_history(slack.add_channel("board", [aoki], private=True), {"user": aoki, "text": SECRET})
    return [slack.add_history(team.general, {"user": who, "text": text, "thread_ts": thread}) for who, text in said]


async def test_replies_are_quoted_under_what_they_answer_and_people_are_counted(slack, team, replies, server):
    praise, complaints = (await ask(slack, team.general, team.aoki, REQUEST)).shown.split("不満や懸念の声")

    assert "よいという声（2人）" in praise and "すごい！！" in praise and "見やすくて" in praise
    assert praise.count("デザイン案を作りました") == 1
    assert complaints.startswith("（1人）") and "押しにくい" in complaints


async def test_a_private_complaint_is_quoted_and_counted_for_its_readers_alone(slack, team, replies, server):
    member, other = [await ask_privately(slack, team.general, person, REQUEST) for person in team.people[:2]]

    assert "買収" in member.shown and "不満や懸念の声（2人）" in member.shown
    assert "買収" not in str(other) and "不満や懸念の声（1人）" in other.shown


async def test_the_llm_is_asked_once_with_what_the_readers_can_still_read(slack, team, replies, folder, judge):
    async with running(slack, folder) as server:
        await settled(server)
    await slack.delete(team.general, replies[2])
    judge.decide = lambda case: {"praise": [{"sentences": numbers_of(case, "すごい"), "label": ""}], "complaints": []}
    async with running(slack, folder, NAZE_LLM_URL=judge.url, NAZE_LLM_FOR="impressions"):
        post = await ask(slack, team.general, team.aoki, REQUEST)

    [sent] = judge.cases
    assert "見やすくて" in sent and "買収" not in sent and "押しにくい" not in sent
    assert "すごい！！" in post.shown and "見やすくて" not in post.shown and "LLM を使って" in post.shown
