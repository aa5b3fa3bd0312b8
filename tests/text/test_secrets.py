import pytest

from engine.text.analysis import analyse
from engine.text.conversation import Forward, Utterance
from engine.text.secrets import MASK, masked

# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = "aB3xK9mQ2zR7tY5uW1pL8vN4cD6eF0gH"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("共有アカウントのパスワードは {} なので危ない", "Komorebi2026!"),
        ("パスワードは{}です", "sakura"),
        ("パスワードを「{}」に変更しました", "haru-no-umi"),
        ("管理画面のパスワードが{}のままなので不安", "admin123"),
        ("ID/PW: admin / {}", "s3cretpw"),
        ("ＰＷ：{}", "ａｂｃ１２３"),
        ("パスワード:\n{}", "tsuki4649"),
        ("玄関の暗証番号は{}", "4649"),
        ("{} がWi-Fiのパスワードです", "komo2026wifi"),
        ("DB_PASSWORD={}", "pa55word"),
        ('{{"password": "{}"}}', "opensesame"),
        ("mysql --password {} -h db", "r00tpass"),
        ("APIキーは `{}` です", "9f8e7d6c5b4a3f2e"),
        ("これ使って {} 。", "xoxb-" + "1234567890-abcdefghij"),
        ("トークン{}を貼ります", "ghp_" + RANDOM),
        ("{}", "sk-" + "proj-" + RANDOM),
        ("鍵は{}", "AKIA" + "ABCDEFGHIJKLMNOP"),
        ("postgres://app:{}@db.example.com/shop", "p@ss"),
        ("https://example.com/j/123?pwd={}", "Zm9vYmFy"),
        ("https://hooks.slack.com/services/{}", "T000/B000/" + RANDOM),
        ("Authorization: Bearer {}", "abcdef0123456789abcdef"),
        ("```{}```", "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nAAAA\n-----END RSA PRIVATE KEY-----"),
        ("値は {} にしておいて", RANDOM),
        ("パスワードは下記の通りです。\n{}", "Komorebi2026!"),
        ("パスワードが全員 {} なのが危ない", "admin123"),
        ("パスワード（本番）：{}", "Komorebi2026"),
        ("IDとパスワードは admin と {} です", "tsuki4649"),
        ("■パスワード\n・{}", "tsuki4649"),
        ("Ｐａｓｓｗｏｒｄ⇒{}", "tsuki4649"),
        ("the password for staging is {}", "tsuki4649"),
        ("<password>{}</password>", "tsuki4649"),
        ("PW: {}", "Ko(mo),re|bi7"),
        ("パスワード: {}", "$ecret2026!"),
        ("パスワードは`{}`です", "uma denchi hari"),
        ("{} ←パスワード", "tsuki4649"),
        ("APIキーを発行しました。{}", "9f8e7d6c5b4a3f2e9f8e7d6c"),
        ("AWS_SECRET_ACCESS_KEY={}", "wordsLike/K7this/oneInCapitalsEXAMPLE"),
        ("SECRET_KEY_BASE={}", "9f8e7d6c5b4a3f2e9f8e7d6c"),
        ("curl -s -u admin:{} https://example.com", "opensesame"),
        ("mysql -uroot -p{} shop", "opensesame"),
    ],
)
def test_a_secret_is_masked_and_nothing_else(template, secret):
    assert masked(template.format(secret)) == template.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "パスワードは1Passwordで管理しています",
        "パスワードをSlackに貼らないでください",
        "パスワードは1024文字まで",
        "パスワードの再設定は https://example.com/reset から",
        "password :: String",
        "パスワードの入力がWindows11だと毎回必要で面倒",
        "パスワードのハッシュは SHA256 です",
        "パスワードは @U012ABCDEF に聞いてください",
        "パスワードの手順は manual2026.pdf です",
        "PASSWORD=$DB_PASSWORD",
        "mysql -u root -p shop",
        "パスは /usr/local/ghc-9.2/bin です",
        "トークンは4096個まで",
        "コミット 3f2a9c1d4e5b6a7c8d9e0f1a2b3c4d5e6f7a8b9c を見て",
        "https://docs.example.com/d/" + RANDOM + "/edit",
        "AbstractSingletonProxyFactoryBean2Configuration が長い",
    ],
)
def test_talk_about_passwords_and_ordinary_long_names_stay(text):
    assert masked(text) == text


def test_a_forward_keeps_its_author_when_a_secret_before_it_is_masked():
    text = f"パスワードは {RANDOM} です\n転送された話です"
    forward = Forward(text.index("転送"), len(text), "U2")
    safe = Utterance(text, analyse(text), "U1", forwards=(forward,)).without_secrets()
    assert [safe.credited(sentence).speaker for sentence in safe.sentences] == ["U1", "U2"]
