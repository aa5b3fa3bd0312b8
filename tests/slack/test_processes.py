"""Real `naze serve` processes."""

import pytest

from benchmarks import faults
from benchmarks.rig import Naze
from bot.demo import WORKSPACE
from tests.slack.harness import COMPLAINTS, QUESTION, until

pytestmark = pytest.mark.slow


async def test_a_short_fault_run_loses_nothing_and_repeats_nothing(tmp_path):
    result = await faults.run(WORKSPACE, tmp_path, kills=3)

    assert not any(result[name] for name in faults.MUST_BE_ZERO), result
    assert all(
        result[name] for name in ("stored", "questions", "digests_posted", "digests_silent", "kills_during_a_post")
    ), result


async def test_sigterm_finishes_the_answer_in_hand(slack, team, tmp_path):
    with Naze(slack, tmp_path) as naze:
        await naze.start()
        await naze.settled()
        slack.fail("conversations.members", retry_after=2)
        await slack.say(team.general, team.aoki, f"<@{slack.bot_user}> {QUESTION}")
        await until(lambda: slack.refusals)
        assert await naze.terminate() == 0

    [post] = slack.posts
    log = naze.log.read_text()
    assert post.links and "Finishing the work in hand" in log and "slack_bolt" not in log
    assert not any(secret in log for secret in (QUESTION, *COMPLAINTS, slack.bot_token, slack.app_token))
