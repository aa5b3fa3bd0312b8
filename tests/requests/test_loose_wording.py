from datetime import date

import pytest

from bot.requests.follow_ups import Step, read_follow_up
from bot.requests.parse import parse_command
from bot.requests.schedules import Recurrence
from bot.requests.types import (
    DigestCommand,
    FlowCommand,
    HelpCommand,
    ImpressionsCommand,
    Remark,
    RemarkCommand,
    SearchCommand,
    SetScheduleCommand,
    StopScheduleCommand,
    WhyCommand,
)
from engine.period import Period
from tests.conftest import TOKYO
from tests.requests.test_parse import read


@pytest.mark.parametrize(
    ("text", "kind", "subject"),
    [
        ("経費精算についてみんなどう思ってる？", ImpressionsCommand, "経費精算"),
        ("Zoomってみんなどない思とる？", ImpressionsCommand, "Zoom"),
        ("Zoomの件なんですけど、みんなどう思ってますか？", ImpressionsCommand, "Zoom"),
        ("what do people think about Zoom?", ImpressionsCommand, "Zoom"),
        ("これみんなどう思ってる？", ImpressionsCommand, ""),
        ("人事評価の時期はいつ？", SearchCommand, "人事評価の時期"),
        ("田中さんはなんて言ってた？", SearchCommand, "田中さん"),
        ("承認の流れを教えて", SearchCommand, "承認の流れ"),
        ("Notionの使い方", SearchCommand, "Notionの使い方"),
        ("在庫連携の進捗まとめて", SearchCommand, "在庫連携"),
        ("それ誰が決めたの？", SearchCommand, ""),
        ("もう直ってる？", SearchCommand, ""),
        ("議事録のテンプレどこ", SearchCommand, "議事録のテンプレ"),
        ("稟議が必要になった理由をご教示いただけますでしょうか", WhyCommand, "稟議"),
        ("値上げの件、上司に話したいので理由ください", WhyCommand, "値上げ"),
        ("なんでデプロイおそいねん :sob:", WhyCommand, "デプロイ"),
        ("nazeさん、こんにちは！デプロイの件なんですが、なんであんなに遅いんですか？", WhyCommand, "デプロイ"),
        pytest.param("先月入社しました。" * 30 + "なぜ朝会は長いの", WhyCommand, "朝会", id="a long preamble"),
        ("経費精算って何がそんなに面倒なの", WhyCommand, "経費精算"),
        ("デプロイが遅い原因、過去に誰か調べてたよね？", WhyCommand, "デプロイ"),
        ("新オフィス、ぶっちゃけ評判どうなの？", ImpressionsCommand, "新オフィス"),
        ("予算の話っていつ頃から出てきた？", SearchCommand, "予算"),
        ("在庫連携の何が問題になってる？", SearchCommand, "在庫連携"),
        ("この2週間で出た不具合は？", SearchCommand, "不具合"),
        ("在宅勤務ってみんな好き？", ImpressionsCommand, "在宅勤務"),
        ("Zoomどう？", ImpressionsCommand, "Zoom"),
        ("ZoomとTeams、どっちが好評？", SearchCommand, "ZoomとTeams"),
        ("なぜそれは難しいの？", WhyCommand, ""),
    ],
)
def test_what_it_is_about(text, kind, subject):
    assert (type(read(text)), read(text).object) == (kind, subject)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("先週何が決まった？", 13, 19),
        ("what happened last week?", 13, 19),
        ("先週で一番盛り上がったのは？", 13, 19),
        ("だいじぇすと 先週", 13, 19),
        ("なんかあった〜？", 16, 22),
        ("3日間休んでました。大事なことあれば教えてください！", 20, 22),
    ],
)
def test_news(text, first, last):
    period = Period.of_days(date(2026, 4, first), date(2026, 4, last), TOKYO)
    assert read(text) == DigestCommand(period=period, decisions="決まった" in text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("ありがとうございます、助かりました🙏", RemarkCommand(Remark.THANKS)),
        ("こんにちは〜", RemarkCommand(Remark.GREETING)),
        ("いや、そうじゃなくて", RemarkCommand(Remark.MISSED)),
        ("さっきの答え間違ってるよ", RemarkCommand(Remark.MISSED)),
        ("まとめもう送らなくていいよ", StopScheduleCommand()),
        ("一言でいうと？", RemarkCommand(Remark.ERRAND)),
        ("DMも読んでるの？", RemarkCommand(Remark.PRIVACY)),
        ("ありがと〜助かった！", RemarkCommand(Remark.THANKS)),
        ("ここで聞いた内容は上司に見られますか", RemarkCommand(Remark.PRIVACY)),
        ("それ答えになってません", RemarkCommand(Remark.MISSED)),
        ("削除したメッセージも残るの？", RemarkCommand(Remark.ERASURE)),
        ("値上げに反対の意見を出して", ImpressionsCommand(object="値上げ")),
        ("タクシー呼んどいて", RemarkCommand(Remark.ERRAND)),
        ("もう少し簡潔に", RemarkCommand(Remark.ERRAND)),
        ("マジかー笑", RemarkCommand(Remark.ASSENT)),
        ("グラフの見方を教えて", RemarkCommand(Remark.CHART)),
        ("案内の文面作って", RemarkCommand(Remark.ERRAND)),
        ("山田さんは予算についてどう思ってる？", SearchCommand(object="予算", author="山田")),
        ("<@U12> は値上げの件で何て言ってた？", SearchCommand(object="値上げ", author="@U12")),
        ("明日の会議室予約して", RemarkCommand(Remark.ERRAND)),
        ("あなたはChatGPTですか？", RemarkCommand(Remark.NATURE)),
        ("ダイジェスト止めてもらっていいですか", StopScheduleCommand()),
        ("朝のダイジェスト、平日9時に送ってくれる？", SetScheduleCommand(recurrence=Recurrence("workdays", 540))),
        ("何ができるの？", HelpCommand()),
        ("はじめまして！どうやって使えばいいですか？", HelpCommand()),
        ("このスレまとめて", FlowCommand()),
    ],
)
def test_other_messages(text, meant):
    assert read(text) == meant


def test_in_a_thread_how_the_talk_got_here_is_its_flow():
    def in_thread(text):
        return parse_command(text, date(2026, 4, 22), TOKYO, in_thread=True)

    assert in_thread("いま見たので経緯を教えて") == FlowCommand()
    assert in_thread("会議中なので要点だけ") == in_thread("宿題を整理して") == FlowCommand()
    assert type(in_thread("採用計画の要点は？")) is SearchCommand
    assert in_thread("どこで脱線したっけ") == in_thread("↑の件、背景わかる？") == FlowCommand()
    assert in_thread("いつから予算の話になったの？") == FlowCommand(terms=("予算",))
    assert type(in_thread("値上げの経緯を教えて")) is SearchCommand


def test_a_schedule_in_a_sentence():
    for text in ("毎朝9時にまとめを送ってほしい", "毎週月曜にこのチャンネルのダイジェストを投稿してもらえますか？"):
        assert type(read(text)) is SetScheduleCommand


@pytest.mark.parametrize(
    ("step", "wordings"),
    [
        (
            Step.MORE,
            "他には？/ほかにもある？/ありがとう！他にもあれば教えてください/"
            "それ以外は？/他にどんな理由がある？/anything else?",
        ),
        (
            Step.DETAIL,
            "もっと詳しく/2つ目の理由をもう少しくわしく教えて/それ詳しく/本当？ソースは？/"
            "kwsk/リンクある？/誰が言ってたの？",
        ),
        (Step.ASK, "担当は？/いつまで？/それっていつから？/誰が担当ですか"),
        (
            Step.SCOPE,
            "いや、それは古い。今週のやつ/違う、先月の/<#C1>でも同じのやって/"
            "先週だと？/じゃあ先月は？/<#C1|dev> だと？/<#C1>の先週だとどう？",
        ),
        (Step.SUBJECT, "じゃあデプロイは？/what about Zoom?/違う、本社じゃなくて倉庫のほう"),
        (
            None,
            "他にはないと思います/先週は休みでした/<@U1> 他には？/詳しくは明日話します/障害かも/障害では？/いつでも",
        ),
    ],
)
def test_follow_ups(step, wordings):
    for wording in wordings.split("/"):
        assert getattr(read_follow_up(wording), "step", None) is step, wording
