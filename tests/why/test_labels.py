import numpy as np
import pytest

from engine.search.question import read_question
from engine.search.search import search
from engine.why.labels import label_in
from tests.why.libraries import chat_with

CHORE = "なぜ申請は面倒なのか"
PHONES = "なぜスマホ対応していないのか"
STOPPED = "なぜやめたの"

ROWS = [
    # The cause comes before the thing asked.
    (CHORE, "申請は、スマホから出せないので面倒なんですよね。", "スマホから出せない"),
    (CHORE, "項目が多すぎるせいで申請が面倒", "項目が多すぎる"),
    (CHORE, "まあでも、承認者が三人なので、面倒です", "承認者が三人"),
    (CHORE, "窓口が混んだから申請が面倒だった", "窓口が混んだ"),
    (CHORE, "受付が月末からなので面倒です", "受付が月末から"),
    (CHORE, "画面はきれいだけど、添付ができないため申請は面倒", "添付ができない"),
    (CHORE, "同感ですね、項目が多いし、保存もできないので面倒", "項目が多いし、保存もできない"),
    (CHORE, "申請、台紙に貼らないといけないから面倒なんだよなあ", "台紙に貼らないといけない"),
    (CHORE, ".envを手で書くので申請が面倒", ".envを手で書く"),
    (PHONES, "表を直したので見やすくなりましたが、人手が足りないのでスマホ対応していないです", "人手が足りない"),
    (STOPPED, "参加者が減ったのでやめました", "参加者が減った"),
    (CHORE, "様式を減らしたので申請が面倒なのは解消しました", ""),
    (CHORE, "電子化したので申請の面倒が減りました", ""),
    # It comes after.
    (CHORE, "申請が面倒なのは、下書きを保存できないからですね", "下書きを保存できない"),
    (CHORE, "申請が面倒なのは、結局紙の書類を出すからだと思う", "紙の書類を出す"),
    (CHORE, "申請が面倒なのは押印のせいです", "押印"),
    (CHORE, "申請が面倒な理由は、項目が多いことです。", "項目が多い"),
    (CHORE, "原因は承認者が多いことです", "承認者が多い"),
    # It is the cause of something else.
    (CHORE, "申請は面倒なので後回しにしています", ""),
    (CHORE, "雨が降ったので通勤が面倒", ""),
    (CHORE, "代行があるので、申請が面倒な人も安心です", ""),
    (CHORE, "会議が長いのは議題が多いからです", ""),
    (CHORE, "遅刻の原因は電車が止まったことです", ""),
    (CHORE, "項目が少ないので申請は面倒ではない", ""),
    (PHONES, "表を直したので見やすくなりましたが、スマホ対応していないです", ""),
    (PHONES, "要望が多かったのでスマホ対応しています", ""),
    (STOPPED, "参加者が多いのでやめません", ""),
    # No one cause is stated.
    (CHORE, "承認に三日かかりました", ""),
    (CHORE, "申請が面倒なのは先月からです", ""),
    (CHORE, "申請が面倒なのは分かるけど、監査のためです", ""),
    (CHORE, "申請が面倒な原因は不明です", ""),
    (CHORE, "紙で出すので面倒だし、承認が多いので面倒", ""),
    # Its writer does not stand by it.
    (CHORE, "申請が面倒なのは項目が多いせいではない", ""),
    (CHORE, "申請が面倒なのは項目が多いからですか?", ""),
    (CHORE, "項目が多いから面倒なのかな", ""),
    (CHORE, "項目が多いから面倒なわけではない", ""),
    (CHORE, "項目が多いから面倒だと思っていたけど、違った", ""),
    (CHORE, "項目が多いから面倒だ、というのは誤解です", ""),
    (CHORE, "項目が多いので面倒なら代わります", ""),
    # It cannot be read alone.
    (CHORE, "紙しか使えない、という状況なので申請は面倒", ""),
    (CHORE, "それが多すぎるので申請は面倒", ""),
    (CHORE, "<@U2> さんが休みなので申請が面倒", ""),
    (
        CHORE,
        "各部署の担当者による毎週の利用者の声の取りまとめと会議での優先順位の付け直しの運用が全体を遅らせるので面倒",
        "",
    ),
]


@pytest.mark.parametrize(("question", "sentence", "label"), ROWS)
def test_a_label_is_the_cause_asked_about_or_nothing(store, question, sentence, label):
    library = chat_with(store, ["U1 申請とスマホ対応をやめた話です", f"U2 {sentence}"])
    talk = search(library, read_question(question))
    assert len(talk.table) == 2
    assert label_in(talk, np.array([1])) == label
