from datetime import UTC, date

import pytest

from bot.requests.anaphora import lacks_subject, without_context
from bot.requests.parse import parse_command
from engine.search.question import UnreadableQuestion, is_why_question, read_question

QUESTIONS = """
なぜ猫はマイペースなのか? | 猫 | マイペース
なんでVim重いの | Vim | 重い
Vim、なんで重いの？ | Vim | 重い
Vimってなんでこんなに重いんですか | Vim | 重い
どうして猫は人気がないのでしょうか | 猫 | 人気がない
何故あの記事は炎上したのか | あの記事 | 炎上した
朝会が長い理由を教えてください | 朝会 | 長い
新製品が人気なのはなぜ？ | 新製品 | 人気
新製品の人気の理由は? | 新製品 | 人気
なぜ経費精算が面倒だと言われているのでしょうか。 | 経費精算 | 面倒
なぜevalを使わないほうがいいの | eval | 使わないほうがいい
なぜevalは使わないほうがいいのか | eval | 使わないほうがいい
なぜ本社は駅が遠いのか | 本社 | 駅が遠い
なぜ営業部には新人が多いのか | 営業部 | 新人が多い
なぜ本番で直接SQLを流すのはよくないのか | 本番で直接SQLを流す | よくない
なぜ電話よりチャットのほうが楽なのか | チャット | 電話より楽
なぜ渋谷は「若者の街」と呼ばれているのか | 渋谷 | 若者の街
なぜデプロイが速くはないのですか | デプロイ | 速くはない
なぜビルドが通りませんか | ビルド | 通らない
デプロイが遅いのってなんでだっけ | デプロイ | 遅い
なんでみんなVimを使うの | Vim | 使う
障害の原因は何ですか | 障害 | -
勉強会って何のためにやってるんですかね | 勉強会 | やってる
出張ってなんで多いの | 出張 | 多い
なんでスケールアウトしたの | スケールアウトした | -
なぜうちの朝礼は長いのか | 朝礼 | 長い
社員旅行がなくなるって聞いた理由 | 社員旅行 | なくなる
Why is 稟議 slow? | 稟議 slow | -
始業が9時なのって、何か背景あります？ | 始業 | 9時
倉庫が遠いのには何か理由があるんですか | 倉庫 | 遠い
交通費精算 差し戻し 理由 | 交通費精算 | 差し戻し
「経費 精算」「手間がかかる」 | 経費 精算 | 手間がかかる
なぜ「きのこの山」は人気なの | きのこの山 | 人気
お疲れ様です。なぜ経費精算は面倒なのでしょうか？よろしくお願いします | 経費精算 | 面倒
最近なんでデプロイ遅いの :thinking_face: | デプロイ | 遅い
なぜ今月は売上が落ちたのか知ってる？ | 売上 | 落ちた
申請ってなんでめんどくさいん(笑) | 申請 | 面倒
デプロイが遅い。なんで？🤔 | デプロイ | 遅い
決済エラーの原因は？ | 決済エラー | -
値上げの理由を3つ教えて | 値上げ | -
なぜデプロイに時間がかかるのか | デプロイ | 時間がかかる
なぜPythonよりGoが速いのか | Go | Pythonより速い
朝会が長い理由をまとめて | 朝会 | 長い
なぜむずわぐは使いにくいのか | むずわぐ | 使いにくい
なぜ「むずわぐ」は使いにくいのか | むずわぐ | 使いにくい
なぜぷろっとは遅いの | ぷろっと | 遅い
なぜ今はデプロイが遅いのか | デプロイ | 遅い
どうしてうちはリモートをやめたんだっけ | リモート | やめた
なんでDiscordじゃなくてSlackなの | DiscordじゃなくてSlack | -
みんながXを使う理由 | X | 使う
なぜ給与に不満があるのか | 給与 | 不満がある
なぜAzureにしたの | Azureにした | -
なぜやめたの | やめた | -
なぜ猫 | 猫 | -
なぜ今は使えないの | 今は使えない | -
なぜ「Slack」は「重い」のに使うの | Slack | 重いのに使う
なぜ「ぷろった」なの | ぷろった | -
なぜリリースが延期になったんでしたっけ | リリース | 延期になった
なぜ朝会をやめましたか | 朝会 | やめた
なぜデプロイできませんでしたか | デプロイ | できなかった
なぜわたしたちはSlackを使うの | Slack | 使う
なぜいまだにFAXは使われるの | FAX | 使われる
規約を作ったきっかけが知りたいです | 規約 | 作った
日報を書くのって何のため？ | 日報 | 書く
値下げのメリットって何ですか？なぜ在庫は減らないんでしょう | 在庫 | 減らない
申請が遅いのはなんでですか | 申請 | 遅い
なぜなぜ分析はなぜ難しいの | なぜなぜ分析 | 難しい
どうしてなぜなぜ分析は続かないの | なぜなぜ分析 | 続かない
なぜSlackではなくDiscordを使うのか | SlackではなくDiscord | 使う
なぜ給与に不満を感じるのか | 給与 | 不満を感じる
なぜ「Slack」は「Discord」より良いの | Slack | Discordより良い
なぜみんなの銀行は使いにくいのか | みんなの銀行 | 使いにくい
なぜ今期は売上が落ちたのか | 売上 | 落ちた
なぜ昔はJenkinsを使っていたの | Jenkins | 使っていた
なぜ私はSlackが苦手なのか | Slack | 苦手
なぜYahoo!は人気なの | Yahoo | 人気
リリースが延期された背景は？ | リリース | 延期された
朝会を始めた目的は？ | 朝会 | 始めた
Azureを選んだ決め手は？ | Azure | 選んだ
ナゼＣ＃は便利なん | C# | 便利
なして稟議は遅いんやろ | 稟議 | 遅い
横からすみません、そもそも朝会ってなぜやめたんでしたっけ | 朝会 | やめた
経費精算なんですけど、なんで面倒なの | 経費精算 | 面倒
なぜ朝会は、人が多いので、長いの | 朝会 | 人が多いので、長い
なぜビルドは…遅いの | ビルド | 遅い
なぜ朝会は長いのか知りたいです | 朝会 | 長い
朝会がなくなったって聞いたんですけど、どういう理由だったんでしょう | 朝会 | なくなった
ビルドが遅い気がするんだけど、あれなんで | ビルド | 遅い
なぜtoday-botは遅いの | today-bot | 遅い
なぜこれ以上会議を増やさないの | これ以上会議 | 増やさない
"""
ROWS = [line.split(" | ") for line in QUESTIONS.strip().splitlines()]


# In Slack, the request model cuts the first elsewhere, and takes the second for a history.
AT_THE_TERMINAL = [
    ("なぜ移行すべきなの", "移行すべき", "-"),
    ("窓口ができたのはどういう経緯ですか？", "窓口", "できた"),
]


@pytest.mark.parametrize(("text", "x", "y"), ROWS + AT_THE_TERMINAL)
def test_questions_as_people_type_them(text, x, y):
    assert is_why_question(text) and read_question(text) == (x, y.strip("-"))


@pytest.mark.parametrize(("text", "x", "y"), ROWS)
def test_slack_reads_them_alike(text, x, y):
    command = parse_command(text, date(2026, 4, 22), UTC)
    command = without_context(command) if lacks_subject(command) else command
    assert (command.object, command.impression) == (x, y.strip("-"))


def test_an_english_why_is_not_the_object():
    assert read_question("Why Azure?") == ("Azure", "")
    assert read_question("why is the deploy slow?") == ("deploy slow", "")


@pytest.mark.parametrize("text", ["", "なぜ?", "猫", "「」「」", "なぜ" + "猫" * 200 + "はかわいいのか"])
def test_an_unreadable_question_is_refused(text):
    with pytest.raises(UnreadableQuestion):
        read_question(text)
