from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Annotation

from bot.requests.parse import parse_command
from engine.charts.graph import graph_of
from engine.charts.image import draw
from engine.flow.flow import Talk, flow_of
from engine.flow.gathering import talk_to_chart
from engine.flow.llm_chooser import FlowChooser
from engine.flow.moments import Part
from engine.llm.client import LLM
from engine.period import ALWAYS
from engine.store.channels.messages import Message
from engine.store.privacy.audience import OPERATOR
from tests.conftest import TOKYO
from tests.fake_judge import numbers_of
from tests.flow.test_flow import PARTY, PRINTER, timeline

BACKUP = [
    "お疲れさまです。\n夜間バックアップが朝までに終わらないのですが、どうすればいいでしょうか？",
    "先週から夜間バックアップは六時間かかっています",
    "差分バックアップに切り替えるのはどうでしょうか",
    "ログの容量は全体の半分です",
    "古いログを対象から外すのがいいと思います",
    "なるほど",
    "復元の時間はほぼ同じです",
    "では、差分バックアップに切り替えることにしました。",
    "バックアップの設定は私が明日やっておきます！",
    "ありがとうございます！助かりました",
]


def thread_of(store, texts):
    return timeline(store, [(at, 0 if at else None, text) for at, text in enumerate(texts)])


def summary(case, *, topics=(("夜間バックアップが", "夜間バックアップ"),), **parts):
    chosen = {"question": None, "proposals": [], "conclusions": [], "todo": []} | parts
    return chosen | {"topics": [{"start": numbers_of(case, words)[0], "title": title} for words, title in topics]}


def chosen(judge, talk, withheld=()):
    return FlowChooser(Talk(talk)).choose(LLM(judge.url, "model", "", 10), withheld)


def test_a_thread_s_question_proposals_conclusion_and_task_are_found(store):
    moments = flow_of(thread_of(store, BACKUP)).moments
    assert [(moment.part, moment.at) for moment in moments] == [
        ("question", 0),
        ("proposal", 2),
        ("proposal", 4),
        ("conclusion", 7),
        ("todo", 8),
    ]
    assert moments[0].said.text.startswith("夜間バックアップが") and moments[3].status == "decided"


def test_a_question_is_quoted_with_the_trouble_that_led_up_to_it(store):
    opening = "おはようございます。\n複合機が止まりました。保守の窓口にはどうやって連絡すればいいでしょうか？"
    assert flow_of(thread_of(store, [opening, *PRINTER])).moments[0].said.text == opening.split()[1]


def test_parts_that_a_thread_lacks_are_left_out(store):
    talk = thread_of(store, ["新しい複合機が三階に届きました", "ありがとうございます！", "お疲れさまでした！"])
    assert [moment.part for moment in flow_of(talk).moments] == ["question"]


def test_a_task_that_only_points_back_is_quoted_with_what_it_answers(store):
    todo = flow_of(thread_of(store, [*BACKUP[:5], "それで調整しておきます！"])).moments[-1]
    assert (todo.said.text, todo.context.text) == ("それで調整しておきます！", BACKUP[4])


def test_taking_on_a_task_is_no_decision(store):
    moments = flow_of(thread_of(store, [*BACKUP[:5], "助かります、見積書はあとで回します"])).moments
    assert moments[-1].part is Part.TODO and not any(moment.status for moment in moments)


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("結論だけ教えて", [Part.CONCLUSION]),
        ("TODOと担当は？", [Part.TODO]),
        ("出た案と結論を並べて", [Part.PROPOSAL, Part.CONCLUSION]),
        ("まとめて", list(Part)),
        ("流れ", []),
        ("この議論を図にして", []),
    ],
)
def test_a_request_names_the_parts_that_lead(typed, parts):
    assert list(parse_command(typed, date(2026, 4, 22), TOKYO, in_thread=True).parts) == parts


def test_a_bot_is_in_a_thread_only_if_it_opened_it_or_was_spoken_to(store):
    store.messages.name_channel("C1", "general")
    posts = [("BALERT", "障害です"), ("U1", "@UAGENT 調べて"), ("UAGENT", "直しました"), ("BCI", "ビルド成功")]
    store.messages.put(
        "C1",
        [
            Message(f"170000000{at}.000000", text, who, "1700000000.000000" if at else "", is_bot=who != "U1")
            for at, (who, text) in enumerate(posts)
        ],
    )
    talk = talk_to_chart(store.read, OPERATOR, "C1", "1700000000.000000", ALWAYS, TOKYO)
    assert [said.speaker for said in talk.utterances] == ["BALERT", "U1", "UAGENT"]


def test_the_flags_of_crowded_moments_stay_apart_and_inside_the_picture(store, monkeypatch):
    flow = flow_of(thread_of(store, BACKUP + BACKUP[5:7] * 40))
    crowded = [flow.moments[0]._replace(at=at, part=list(Part)[at % 4]) for at in range(11)]
    boxes, save = [], Figure.savefig

    def measure(figure, *arguments, **options):
        save(figure, *arguments, **options)
        flags = (label for label in figure.findobj(Annotation) if label.arrow_patch)
        boxes.extend(flag.get_bbox_patch().get_window_extent() for flag in flags)

    monkeypatch.setattr(Figure, "savefig", measure)
    draw(graph_of(replace(flow, moments=crowded), "", TOKYO))
    assert len(boxes) == 11 and 0 < boxes[0].x0 < boxes[-1].x1 < 1200
    assert all(one.x1 < following.x0 for one, following in pairwise(boxes))


def test_a_long_discussion_is_not_pushed_out_by_scraps(store):
    subjects = ["請求書", "勉強会", "健康診断", "駐車場", "名刺", "防災訓練", "社員旅行", "給与明細"]
    texts = [[f"{subject}の件です", f"{subject}を確認します", f"{subject}は来週です"] for subject in subjects] * 5
    rows = [
        (20 * number + at, 20 * number if at else None, text)
        for number, own in enumerate([*texts, PRINTER * 2])
        for at, text in enumerate(own)
    ]
    flow = flow_of(timeline(store, rows))
    assert "複合機" in flow.topics[-1].title and flow.covered == 6 * 15 + 12 and len(flow.others) == 2


def test_the_llm_chooses_shifts_titles_and_moments_and_the_lines_stay_saliency(store, judge):
    judge.decide = lambda case: summary(
        case,
        topics=(("お疲れ", "夜間バックアップ"), ("ログの容量", "古いログ")),
        question=numbers_of(case, "六時間")[0],
        conclusions=[{"sentence": numbers_of(case, "復元の時間")[0], "status": "solved"}],
    )
    flow = chosen(judge, thread_of(store, BACKUP))

    assert flow.is_judged and len(judge.requests) == 1
    assert [(segment.start, segment.title) for segment in flow.segments] == [(0, "夜間バックアップ"), (3, "古いログ")]
    assert [(one.part, one.at, one.status) for one in flow.moments] == [
        ("question", 1, None),
        ("conclusion", 6, "solved"),
    ]
    line = graph_of(flow, "", TOKYO).lines[1]
    assert line.words[0] == "ログ" and line.curve[4] > line.curve[0]


def test_a_title_that_nobody_wrote_gives_way_to_naze_s_own(store, judge):
    judge.decide = lambda case: summary(case, topics=(("お疲れ", "保存方式の刷新"),))
    [topic] = chosen(judge, thread_of(store, BACKUP)).topics
    assert "バックアップ" in topic.title


@pytest.mark.parametrize("reply", [(500, ""), "none", summary("", topics=())])
def test_without_a_usable_reply_the_flow_is_the_built_in_one(store, judge, reply):
    judge.decide, talk = lambda _: reply, thread_of(store, BACKUP)
    flow = chosen(judge, talk)
    assert flow.judge_fault and not flow.is_judged
    assert (flow.segments, flow.moments) == (flow_of(talk).segments, flow_of(talk).moments)


def test_a_withheld_message_is_not_sent(store, judge):
    judge.decide, talk = summary, thread_of(store, BACKUP)
    chosen(judge, talk, {talk.utterances[3].document})
    assert "ログの容量" not in judge.cases[0] and "古いログ" in judge.cases[0]


def test_a_busy_channel_takes_one_request_of_bounded_size(store, judge):
    rows = [
        (20 * number + at, 20 * number if at else None, text)
        for number, own in enumerate([PARTY] * 150 + [PRINTER * 3])
        for at, text in enumerate(own)
    ]
    judge.decide = lambda case: {"topics": [{"start": numbers_of(case, "複合機")[0], "title": "複合機のリース"}]}
    talk = timeline(store, rows)
    flow = chosen(judge, talk)

    assert [len(case) < 14_000 for case in judge.cases] == [True]
    assert (flow.topics[-1].title, flow.topics[-1].spans) == ("複合機のリース", [(900, 918)])
    assert "忘年会" in flow.topics[0].title and len(FlowChooser(Talk(talk)).messages_for_llm()) <= 19 * 6 + 18


def test_a_title_from_another_topic_is_not_used(store, judge):
    judge.decide = lambda case: summary(case, topics=(("お疲れ", "古いログ"), ("ログの容量", "古いログ")))
    assert chosen(judge, thread_of(store, BACKUP)).segments[0].title != "古いログ"
