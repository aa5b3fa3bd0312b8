import json

import pytest

from bot.requests.types import ImpressionsCommand
from bot.views.slack.blocks import ASK_ACTION, Reply, bullets, buttons, line, note, rich, text_reply
from tests.fake_slack.blocks import check_blocks

LINE = line("長い引用です。" * 40)


@pytest.mark.parametrize(
    "body",
    [
        [rich(LINE)] * 80,
        [rich(line("見出し")), rich(bullets(*[LINE] * 80))],
        text_reply("長い引用です。" * 4000).blocks,
    ],
    ids=["many blocks", "one long list", "one long line"],
)
def test_a_reply_too_long_for_slack_is_shortened(body):
    blocks = Reply("", [*body, note("注")]).fitted_blocks()
    sent = json.dumps(blocks, ensure_ascii=False)

    check_blocks(blocks)
    assert 5000 < len(sent) <= 12_000 and "省略しました" in sent and blocks[-1] == note("注")


def test_a_button_that_naze_would_ignore_is_left_out():
    assert buttons(("印象", ASK_ACTION, ImpressionsCommand(object="あ" * 300)))
    assert not buttons(("印象", ASK_ACTION, ImpressionsCommand(object="あ" * 301)))
