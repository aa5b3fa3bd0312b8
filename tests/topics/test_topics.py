import io
from itertools import combinations

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from PIL import Image

from bot.cli.demo import LONG_THREAD
from engine.charts.graph import graph_of, term_lines
from engine.charts.image import draw
from engine.store.privacy.audience import OPERATOR
from engine.text.conversation import Conversation, conversation_of
from engine.text.vocabulary import Vocabulary
from engine.topics.flow import MOST_TOPICS, flow_of
from tests.conftest import TOKYO


@pytest.fixture
def thread(demo_store):
    return demo_store.read.thread(OPERATOR, "C0DEMO001", LONG_THREAD)


def talk(texts):
    return conversation_of([(("山田", "鈴木")[at % 2], text, None) for at, text in enumerate(texts)])


def test_a_returning_topic_keeps_one_name_and_entry(thread):
    topics = flow_of(thread).topics
    assert [topic.names[0] for topic in topics][1:] == ["予算", "ノベルティ", "納期", "シフト"]
    assert [len(topic.spans) for topic in topics] == [1, 2, 1, 1, 1]
    assert "会場" in topics[0].names


def test_a_chairperson_s_next_item_is_a_shift():
    budget = ["予算を確認します", "予算は足ります", "広告の予算は?", "予算内です", "わかりました"]
    hiring = ["次に採用の話です", "採用は二人です", "面接はいつ?", "採用の面接は来週です", "はい"]
    office = ["最後に移転です", "移転は春です", "移転先はどこ?", "駅前に移転します", "以上です"]
    assert [stretch.start for stretch in flow_of(talk(budget + hiring + office)).stretches] == [0, 5, 10]


def test_greetings_names_links_emoji_and_code_are_never_topics():
    noise = [
        "おはようございます",
        "了解です :bow:",
        "山田さん、鈴木です",
        "https://example.com/a",
        "`make build` しました",
        "```\nfoo()\n```",
    ]
    assert flow_of(talk(noise * 4)).topics == []


def test_the_vocabulary_joins_and_silences_terms():
    texts = ["弊社の在宅勤務はどうですか", "弊社ではテレワが増えました", "弊社もテレワがいいです"] * 4
    flow = flow_of(Vocabulary(synonyms=[["在宅勤務", "テレワ"]], stop_words=["弊社"]).apply(talk(texts)))
    assert flow.saliency.mentions.names == ["在宅勤務"]


@pytest.mark.parametrize("length", [0, 1, 9, 10, 10_000])
def test_any_length_works_and_shows_seven_topics_at_most(demo_store, length):
    said = [
        u
        for o in demo_store.read.channels(OPERATOR)
        for u in demo_store.read.timeline(OPERATOR, o.channel, replies=True).utterances
    ]
    flow = flow_of(Conversation(tuple((said * 30)[:length])))
    assert len(flow.topics) <= MOST_TOPICS and sum(stretch.end - stretch.start for stretch in flow.stretches) == length


def test_labels_never_overlap_and_odd_names_break_nothing(thread, monkeypatch):
    flow = flow_of(thread)
    [line] = term_lines(flow.saliency, ["予算"])
    names = ["$x^$ と $", "🎉", "とても長い名前" * 9, "a\nb", "<b>", "予算", "C#"]
    lines = [line._replace(name=name, colour=at) for at, name in enumerate(names)]  # all peak at one point
    boxes, save = [], Figure.savefig

    def measure(figure, *arguments, **options):
        save(figure, *arguments, **options)
        boxes.extend(label.get_bbox_patch().get_window_extent() for label in figure.findobj(Annotation))

    monkeypatch.setattr(Figure, "savefig", measure)
    png = draw(graph_of(flow, "$題$ 😀", TOKYO, lines))

    assert Image.open(io.BytesIO(png)).size == (1200, 720)
    assert len(boxes) == 7 and not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= 1200 and box.y1 <= 720 for box in boxes)
