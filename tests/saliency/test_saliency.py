"""The saliency paper's equations on small cases, and that saliency rolls."""

import math

import numpy as np
import pytest
from pytest import approx

from bot.demo import LONG_THREAD
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import mentions_in
from engine.saliency.model import SaliencyModel, saliency_of, salient_now
from engine.saliency.windows import Window
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Conversation, conversation_of
from training.references import Dialogue, avg_pr, eval_sal

INVERSE = Window("inverse", 1)
AVG_PR = {"gram": {"は": 0.4, "を": 0.2, "": 0.1}, "pos": {"noun": 0.5, "": 0.1}}


def talk(*texts, title=""):
    return conversation_of([("a", text, None) for text in texts], title=title)


def history_at(conversation, at):
    return MentionHistory(mentions_in(conversation.utterances, conversation.heading), at, at + 1)


@pytest.mark.parametrize(
    ("window", "weights"),
    [
        (Window("rectangular", 2), [1, 1, 0]),
        (Window("gaussian", 2), [math.exp(-1 / 4), math.exp(-1), math.exp(-4)]),
        (Window("exponential", 2), [math.exp(-1 / 2), math.exp(-1), math.exp(-2)]),
        (Window("inverse", 2), [1, 1 / 4, 1 / 16]),
    ],
)
def test_the_four_windows(window, weights):
    assert window.weigh(np.array([1.0, 2.0, 4.0])) == approx(weights)


def test_the_three_sums_and_the_title():
    # At the third utterance, 猫 is at distance 3 with は and 2 with を; 犬 is at distance 1 with が.
    history = history_at(talk("猫はどこ", "猫を見た", "犬がいる", title="犬の写真"), 2)
    model = SaliencyModel(dict.fromkeys(("freq", "gram", "pos"), INVERSE), AVG_PR, {}, 0)

    assert model.window_sum(history, "freq") == approx([1 / 3 + 1 / 2, 1])
    assert model.window_sum(history, "gram") == approx([0.4 / 3 + 0.2 / 2, 0.1])
    assert model.window_sum(history, "pos") == approx([0.5 / 3 + 0.5 / 2, 0.5])
    assert model.feature(history, "title") == approx([0, 1])


def test_the_regression_gives_a_reference_probability():
    # With weight 1 on log(s) and no bias, the probability is s / (1 + s). Here s = 1/2.
    model = SaliencyModel({"freq": INVERSE}, {}, {"freq": 1}, 0)
    assert model.probability(history_at(talk("猫はどこ", "うん"), 1)) == approx([1 / 3], abs=1e-5)


def test_avg_pr_is_the_share_of_mentions_referred_to_next():
    history = MentionHistory(mentions_in(talk("猫は犬を見た", "うん").utterances), 0, 2)
    dialogue = Dialogue(history, np.array([1.0, 0.0, 1.0, 1.0]))  # 猫 both times, 犬 the second time
    assert avg_pr([dialogue], "gram", prior=0) == {"は": 1, "を": 1 / 2, "": 3 / 4}


def test_eval_sal_is_a_correlation():
    # Deviations (1, 0, −1) and (⅔, −⅓, −⅓) give 1 / √(2 · ⅔).
    assert eval_sal(np.array([3.0, 2.0, 1.0]), np.array([1.0, 0.0, 0.0])) == approx(math.sqrt(3) / 2)


def test_a_term_is_carried_through_short_replies_and_displaced_by_other_terms():
    carried, displaced = (
        list(saliency_of(talk("予算は足りますか", *replies)).by_utterance(9))[-1]["予算"]
        for replies in (("はい", "それで大丈夫"), ("会場と駐車場を見ます", "電源と机も確認します"))
    )
    assert carried > 1.5 * displaced


def test_rolling_through_the_store_equals_a_replay_from_the_start(demo_store, tmp_path):
    thread = demo_store.read.thread(OPERATOR, "C0DEMO001", LONG_THREAD)
    replay = saliency_of(thread)
    assert len(thread.utterances) > REACH
    with Store(tmp_path / "live") as live:
        for at, said in enumerate(thread.utterances):
            live.messages.put("C1", [Message(said.ts, said.text, said.speaker, said.thread)])
            now = salient_now(live.read.thread(OPERATOR, "C1", LONG_THREAD, last=REACH))
            rolled = {now.mentions.keys[term]: chance for term, chance in zip(now.term, now.probability, strict=True)}
            here = replay.utterance == at
            assert rolled == approx(
                {replay.mentions.keys[t]: p for t, p in zip(replay.term[here], replay.probability[here], strict=True)}
            )


def test_saliency_never_looks_ahead(demo_store):
    whole = demo_store.read.timeline(OPERATOR, "C0DEMO002", replies=True).utterances * 3  # longer than one block
    full = list(saliency_of(Conversation(whole)).by_utterance(99))
    assert list(saliency_of(Conversation(whole[:300])).by_utterance(99)) == full[:300]
