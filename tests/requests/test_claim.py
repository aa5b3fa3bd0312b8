import pytest

from bot.requests.anaphora import last_claim
from engine.text.conversation import conversation_of


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("やはり朝会はやめた方がいいかも", ("朝会", "やめた方がいい")),
        ("まだ請求書が届いていないですね", ("請求書", "届いていない")),
        ("あれ・・自分も急に共有フォルダにアクセスできなくなりました", ("共有フォルダ", "アクセスできなくなった")),
        ("完全に出遅れましたが、実は新しい勤怠アプリ使ってないです", ("勤怠アプリ", "使ってない")),
        ("会場が取れなかったので、説明会は延期します。よろしくお願いします", ("説明会", "延期する")),
        ("資料を更新しました。見積書の承認は今週だと厳しい気がします", ("見積書の承認", "今週だと厳しい")),
        ("すみません、これは見送ります", ("展示会", "見送る")),
        ("ありがとうございます！いつ頃になりそうでしょうか？", ("展示会", "")),
    ],
)
def test_a_bare_why_asks_about_a_noun_phrase_and_what_was_last_said_of_it(said, asked):
    assert last_claim(conversation_of([("U1", said, None)]), ["展示会"]) == asked
