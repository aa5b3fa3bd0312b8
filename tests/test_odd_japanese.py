"""All three jobs run on whatever people type."""

import json
import random

import pytest

from engine.sources.slack.message import read_message

PIECES = (
    "御 ゴッ お ご 御御 ぉ っ ー ヶ 〆 々 ゝ ゔ ㍿ ﾞ 〇 一 的 さん 達 中 様 な ない ません ぬ ず じゃ です だ "
    "た て は が を の と や 、 。 ? 「 」 ( ) > ` * ~ _ @ # :sob: 😀 \n 　 w 1 1.5 % vim C++ 経費精算 "
    "経費精算 面倒 便利 遅い 信じ 使え する から ので けど すぎる にくい なぜ 理由 https://example.com/a/b "
    "<@U1> \u200d \u0301 \0"
).split(" ")
START = 1775437200  # Monday 2026-04-06


@pytest.mark.parametrize("seed", range(6))
def test_why_flow_and_digest_survive_odd_japanese(store, naze, seed):
    draw = random.Random(seed)

    def odd(most):
        return "".join(draw.choices(PIECES, k=draw.randint(1, most)))

    texts = [odd(8) for _ in range(300)] + [draw.choice(["御", "ゴッ", "御の話", "ゴッ!"]) for _ in range(20)]
    records = [
        {"ts": f"{START + 2000 * at}.000100", "user": f"U{at % 4}", "text": text} for at, text in enumerate(texts)
    ]
    store.messages.put("C1", filter(None, (read_message(record, "") for record in records)))
    period = ("--channel", "C1", "--since", "2026-04-12", "--until", "2026-04-14", "--json")

    flow = json.loads(naze("flow", *period, "-o", "flow.html").stdout)
    assert flow["saliency"] and all(term for entry in flow["saliency"] for term in entry)
    assert {"new", "rising", "fading"} <= json.loads(naze("digest", *period).stdout).keys()
    questions = [f"「{x}」「{y}」" for x in ("経費精算", "御", "ゴッ", "vim") for y in ("面倒", "信じません", "便利")]
    answers = [json.loads(line) for line in naze("why", "--json", "-", stdin="\n".join(questions)).stdout.splitlines()]
    assert len(answers) == len(questions) and answers[0]["came_up"]
