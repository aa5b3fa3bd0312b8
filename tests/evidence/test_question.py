import pytest

from engine.evidence.question.parse import UnreadableQuestion, is_why_question, read_question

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
障害の原因は何ですか | 障害 | 起きた
「経費 精算」「手間がかかる」 | 経費 精算 | 手間がかかる
なぜ「きのこの山」は人気なの | きのこの山 | 人気
お疲れ様です。なぜ経費精算は面倒なのでしょうか？よろしくお願いします | 経費精算 | 面倒
最近なんでデプロイ遅いの :thinking_face: | デプロイ | 遅い
なぜ今月は売上が落ちたのか知ってる？ | 売上 | 落ちた
申請ってなんでめんどくさいん(笑) | 申請 | めんどくさい
デプロイが遅い。なんで？🤔 | デプロイ | 遅い
決済エラーの原因は？ | 決済エラー | 起きた
値上げの理由を3つ教えて | 値上げ | 起きた
なぜデプロイに時間がかかるのか | デプロイ | 時間がかかる
なぜPythonよりGoが速いのか | Go | Pythonより速い
朝会が長い理由をまとめて | 朝会 | 長い
ナゼＣ＃は便利なん | C# | 便利
"""


@pytest.mark.parametrize(("text", "x", "y"), [line.split(" | ") for line in QUESTIONS.strip().splitlines()])
def test_questions_as_people_type_them(text, x, y):
    assert is_why_question(text) and read_question(text) == (x, y)


@pytest.mark.parametrize("text", ["", "なぜ?", "なぜ猫", "「」「」", "なぜ" + "猫" * 200 + "はかわいいのか"])
def test_an_unreadable_question_is_refused(text):
    with pytest.raises(UnreadableQuestion):
        read_question(text)
