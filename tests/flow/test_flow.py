import io
from dataclasses import replace
from itertools import combinations

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from PIL import Image

from bot.demo import LONG_THREAD
from engine.charts.graph import graph_of, term_lines
from engine.charts.image import draw
from engine.discussions.key_terms import Rarity
from engine.discussions.outcomes import ending_of
from engine.discussions.phrases import phrases_of
from engine.discussions.quoting import passage
from engine.discussions.skimming import skimmed
from engine.flow.bag_of_words import bags_of
from engine.flow.flow import MOST_TOPICS, flow_of
from engine.flow.shifts import is_meeting, section_starts
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from engine.text.analysis import analyse, words_of
from engine.text.conversation import Conversation, Utterance, conversation_of
from engine.text.vocabulary import Vocabulary
from tests.conftest import TOKYO


@pytest.fixture
def thread(demo_store):
    return demo_store.read.thread(OPERATOR, "C0DEMO001", LONG_THREAD)


def talk(texts):
    return conversation_of([(("山田", "鈴木")[at % 2], text, None) for at, text in enumerate(texts)])


def test_a_returning_topic_keeps_one_name_and_entry(thread):
    topics = flow_of(thread).topics
    assert [topic.title for topic in topics][2:] == ["ノベルティ", "納期", "当日のシフト"]
    assert topics[1].title in ("予算", "見積もり") and "予算" in topics[1].names
    assert [len(topic.spans) for topic in topics] == [1, 2, 1, 1, 1]
    assert "会場" in topics[0].names


def test_a_chairperson_s_next_item_is_a_shift():
    budget = ["予算を確認します", "予算は足ります", "広告の予算は?", "予算内です", "わかりました"]
    hiring = ["次に採用の話です", "採用は二人です", "面接はいつ?", "採用の面接は来週です", "はい"]
    office = ["最後に移転です", "移転は春です", "移転先はどこ?", "駅前に移転します", "以上です"]
    assert [segment.start for segment in flow_of(talk(budget + hiring + office)).segments] == [0, 5, 10]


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
    assert len(flow.topics) <= MOST_TOPICS and sum(segment.end - segment.start for segment in flow.segments) == length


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
    png = draw(graph_of(replace(flow, moments=[]), "$題$ 😀", TOKYO, lines))

    assert Image.open(io.BytesIO(png)).size == (1200, 720)
    assert len(boxes) == 7 and not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= 1200 and box.y1 <= 720 for box in boxes)


def timeline(store, rows):
    """Each row is a minute, the minute of the message that it replies to, and a text."""
    store.messages.name_channel("C1", "general")
    ts = "{:.6f}".format
    store.messages.put(
        "C1",
        [
            Message(ts(1.7e9 + 60 * minute), text, f"U{at % 3}", "" if parent is None else ts(1.7e9 + 60 * parent))
            for at, (minute, parent, text) in enumerate(rows)
        ],
    )
    return store.read.timeline(OPERATOR, "C1", replies=True)


PRINTER = [
    "複合機の入れ替えについて相談です",
    "複合機は両面印刷が遅いですね",
    "複合機のリースは来月で終わります",
    "トナーも高いので複合機ごと替えましょう",
    "見積もりは二社から取りました",
    "複合機の入れ替えは来月にすることにしました。",
]
PARTY = [
    "忘年会の会場を決めたいです",
    "忘年会は駅前がいいです",
    "忘年会の予算は五千円でしょうか",
    "会場は個室だと助かります",
    "忘年会の幹事は私がやります",
    "会場の候補はどこがいいですか？",
]


def test_threads_that_interleave_by_the_clock_are_each_one_band(store):
    rows = [
        (2 * at + first, first if at else None, text)
        for first, texts in enumerate((PRINTER, PARTY))
        for at, text in enumerate(texts)
    ]
    flow = flow_of(timeline(store, rows))

    assert [utterance.text for utterance in flow.conversation.utterances] == PRINTER + PARTY
    assert [topic.spans for topic in flow.topics] == [[(0, 6)], [(6, 12)]]
    assert "複合機" in flow.topics[0].title and "忘年会" in flow.topics[1].title and not flow.moments


def test_a_thread_on_one_subject_plots_its_main_terms_and_says_how_it_ended(store):
    flow = flow_of(timeline(store, [(at, 0 if at else None, text) for at, text in enumerate(PRINTER)]))
    graph = graph_of(flow, "", TOKYO)

    assert len(graph.bands) == 1 and len(graph.lines) > 1 and graph.lines[0].name == "複合機"
    assert (flow.moments[-1].status, flow.moments[-1].said.text) == ("decided", PRINTER[-1])


def test_a_word_that_the_channel_always_uses_is_no_title(store):
    talk = timeline(store, [(at, None, text) for at, text in enumerate(PARTY)])
    usual = Rarity([utterance] for utterance in conversation_of([("", "忘年会です", None)] * 20).utterances)
    assert "忘年会" in flow_of(talk).topics[0].title
    assert flow_of(talk, channel=usual).topics[0].title != "忘年会"


def test_the_channel_s_own_name_is_no_title(store):
    timeline(store, [(at, None, text) for at, text in enumerate(PARTY)])
    store.messages.name_channel("C1", "2_忘年会")
    [topic] = flow_of(store.read.timeline(OPERATOR, "C1")).topics
    assert topic.title != "忘年会"


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        ("請求書の締め日をご確認ください", ["請求書", "請求書の締め日", "締め日"]),
        ("山田さんの案と佐藤さんAPIキー", ["案"]),
        ("第3回の勉強会", ["勉強会"]),
        ("佐藤部長の送別会", ["送別会"]),
        ("取り急ぎ議事録です", ["議事録"]),
        ("2.reviewerを見て", ["reviewer"]),
        ("画面が固まる問題です", ["画面", "画面が固まる問題", "問題"]),
        ("予算と納期は未定", ["予算", "予算と納期", "納期"]),
        ("前述の見積書です", ["見積書"]),
        ("別紙2 就業規則です", ["別紙", "就業規則"]),
        ("cd server", []),
        ("python側で直します", []),
        ("Notionの活用はやめます", ["Notion"]),
        ("新卒の採用です", ["新卒", "新卒の採用", "採用"]),
        ("@channel 棚卸しです", ["棚卸し"]),
    ],
)
def test_titles_are_whole_phrases_and_name_nobody(sentence, phrases):
    assert [phrase.text for phrase in phrases_of(words_of(sentence), frozenset())] == phrases


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ("会場は本社にすることにしました。", "decided"),
        ("B案でいきます！", "decided"),
        ("設定を変えたら直りました！", "solved"),
        ("会場の候補はどこがいいですか？", "open"),
        ("雨なら、中止にしましょう", None),
        ("できるところから取り組んでいきます！", None),
        ("会場は決まりましたかね", None),
        ("会場はまだ未確定です。", None),
        ("会場は保留にしましょう。", None),
        ("会場を決めたいです", None),
        ("一度は直りました、が今も落ちています。", None),
    ],
)
def test_a_status_is_claimed_only_with_the_words_that_show_it(last, status):
    said = conversation_of([("青木", PARTY[0], 1.0), ("井上", PARTY[1], 2.0), ("青木", last, 3.0)]).utterances
    assert ending_of(said, said[0], {}).outcome.status == status


@pytest.mark.parametrize(
    ("claim", "correction"),
    [
        ("移行日は5月1日に決定しました。", "5月1日は撤回します。"),
        ("再起動したら直りました。", "また障害が再発しました。"),
    ],
)
def test_what_was_taken_back_is_not_the_outcome(claim, correction):
    said = conversation_of([("青木", "移行の件です", 1.0), ("井上", claim, 2.0), ("井上", correction, 3.0)]).utterances
    outcome = ending_of(said, said[0], {}).outcome
    assert (outcome.said.text, outcome.status) == (correction, None)


def test_a_quote_takes_in_the_rest_of_a_broken_sentence():
    [message] = talk(["別件です。\n来月の請求書について、\n締め日を二十五日に変えます。\n以上です。"]).utterances
    assert passage(message, message.sentences[1]).text == "来月の請求書について、\n締め日を二十五日に変えます。"


def test_a_meeting_keeps_only_the_shifts_that_change_its_words():
    first = ["えー、予算と経費と売上の報告です", "はい、売上は伸びて経費は予算どおりです"]
    second = ["あー、採用の面接と求人の件です", "ええ、求人を出して面接で採用します"]
    utterances = talk(first * 25 + second * 25).utterances
    assert is_meeting(utterances) and not is_meeting(talk(PARTY * 20).utterances)
    assert section_starts(bags_of(utterances, frozenset()), [20, 50, 76]) == [50]


def test_a_pasted_log_and_the_middle_of_a_long_message_are_skimmed():
    def read(*lines):
        text = "\n".join(lines)
        return [text[start:end] for start, end, _ in skimmed(Utterance(text, analyse(text), ts="1.0")).sentences]

    log = [f"2026-04-14 10:0{at}:00 ERROR [worker-{at}] status=500" for at in range(9)]
    english = [
        f"We should move the {thing} before the end of the month" for thing in "desk box van app bed cat".split()
    ]
    long = read(*(f"{floor}階の会議室は来週から予約の方法が変わります。" for floor in range(200)))

    assert read("本番で落ちました", *log, "見てください") == ["本番で落ちました", "見てください"]
    assert read("落ちました", *(f"{line[:19]} 接続に失敗" for line in log)) == ["落ちました"]
    assert len(read(*(f"4/2{day}: code freeze" for day in range(6)))) == 6
    assert read(*log[:2], *english) == [*log[:2], *english]
    assert long[0].startswith("0階") and long[-1].startswith("199階") and len(long) < 50
