from functools import partial
from time import process_time
from timeit import repeat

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
        ("ID/PW: {0} / {0}", "himawari"),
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
        ("IDとパスワードは {0} と {0} です", "tsuki4649"),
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
        ("PW→{} 以上", "himawari"),
        ("ID: taro パス: {}", "himawari"),
        ("ログインパスは {} です", "himawari"),
        ("パスワード：{} 日曜まで有効", "4649"),
        ("パスワードを変えました。{} です", "@Tokyo2026"),
        ("パスワードリセット後は {} です", "abc12345"),
        ("合言葉が変わりました。新しいのは {} です", "ひまわり"),
        ("バックアップコード\n{0}\n{0}", "1234 5678"),
        ("mysql -uroot -p{} shop", "opensesame"),
        ("パスワードは {} でお願いします", "sakurasaku"),
        ("パスワードは{}でお願いします", "sakurasaku"),
        ("【パスワード】{}", "himawari"),
        ("[パスワード] {}", "himawari"),
        ("PW：{}", "Welcome@Tokyo"),
        ("PW {}", "himawari"),
        ("パスワード　{}", "himawari"),
        ("パスは {} です", "abc123"),
        ("Zoomのパス：{}", "482913"),
        ("pass: {}", "abc123"),
        ("ID: taro PASS: {}", "himawari"),
        ("パスワード（検証環境）は {} です", "himawari"),
        ("初期パスワードは {} となります", "himawari"),
        ("パスワードは {} になっています", "himawari"),
        ("パスワードは {} を使ってください", "himawari"),
        ("パスワードは {} だったはず", "himawari"),
        ("パスワードは {} で入れます", "himawari"),
        ("パスワードは {} なので気をつけて", "himawari"),
        ("パスワードは {} かな", "himawari"),
        ("パスワードを {} に変えました", "himawari"),
        ("パスワードを変えました。新しいのは {} です", "himawari"),
        ("パスワードを変えました。{} です", "Welcome@Tokyo"),
        ("パスワードは全員共通で {} です", "himawari"),
        ("パスワードは次のとおりです。\n{}", "himawari"),
        ("パスワード\n{}", "himawari"),
        ("パスワードはこれです\n```\n{}\n```", "himawari"),
        ("{} がパスワードです", "himawari"),
        ("{} が玄関の暗証番号です", "4649"),
        ("The password is {}", "himawari"),
        ("The wifi password is {} ;)", "himawari"),
        ("export DB_PASSWORD={}", "supersecret"),
        ("export DB_PASSWORD={} && make run", "supersecret"),
        ("DB_PASS={}\nDB_HOST=localhost", "himawari"),
        ("MYSQL_PWD='{}'", "himawari"),
        ("PGPASSWORD={} psql -h db", "himawari"),
        ("API_KEY={}", "himawari"),
        ('SLACK_TOKEN="{}"', "himawari"),
        ("client_secret: {}", "himawari"),
        ("db:\n  password: {}\n  pool: 5", "himawari"),
        ("spring.datasource.password={}", "himawari"),
        ("Server=db;Password={};", "himawari"),
        ('password = "{}"', "uma denchi hari"),
        ("<password>{}</password>", "himawari"),
        ("暗証番号が変わりました。新しい番号は {} です", "4649"),
        ("暗証番号は{}です", "123"),
        ("暗証番号は {} です", "12-34-56"),
        ("金庫の番号は {} です", "7253"),
        ("認証コードは {} です", "482913"),
        ("認証コード: {}", "482 913"),
        ("認証コードが届きました。{} です", "482913"),
        ("確認コード【{}】を入力してください", "482913"),
        ("{} があなたの認証コードです", "482913"),
        ("Your verification code is {}", "482913"),
        ("ワンタイムパスワード {}", "482913"),
        ("PINは{}です", "0420"),
        ("PINコード：{}", "２５８０"),
        ("セキュリティコードは {} です", "737"),
        ("Wi-Fiの暗号化キーは {} です", "himawari"),
        ("ライセンスキーは {} です", "ABCD-1234-EFGH"),
        ("合言葉は {} です", "ひまわり"),
        ("合言葉は{}です", "ひまわり"),
        ("合言葉は「{}」です", "開けゴマ"),
        ("合言葉は {} でお願いします", "山川"),
        ("パスワード：{}", "サクラサク"),
        ("パスワードは {} です", "さくら2026"),
        ("【合言葉】{}", "ひらけごま"),
        ("| パスワード | {} |", "himawari"),
        ("パスワードは 2026/05/01 に {} に変更します", "tsuki4649"),
        ("Pass: {}", "himawari"),
        ("暗証番号は{}日曜まで有効", "1225"),
        ("パスワードは{}でよろしく", "himawari"),
        ("パスワードは {} とのことです", "himawari"),
        ("パスワードは {} で統一します", "himawari"),
        ("パスワードは {} で共有します", "himawari"),
        ("パス：{}", "himawari"),
        ("zipのパスは {} です", "himawari"),
        ("DBPASS={}", "supersecret"),
        ("暗証番号は{}です", "四六四九"),
        ("パスワードは {} です", "Tr0ub4dor<3x"),
        ("パスワードを変えました。新しいのは {} でよろしく", "himawari"),
        ("パスワードは{}にて設定済みです", "tanpopo"),
        ("Wi-Fiのパスワードは {} って聞きました", "momiji"),
        ("パスワードは{}らしいです", "kaminari"),
        ("パスワードは {} でいけるはず", "yamabuki"),
        ("PWは{}で試してみて", "asagao"),
        ("パスワードを{}へ変更済み", "kosumosu"),
        ("パスワードは{}に戻しました", "suzuran"),
        ("パスワードは {} と入力してください", "nadeshiko"),
        ("パスワードは{}じゃなかったっけ", "fujisan"),
        ("パスワードは{}やで", "takoyaki"),
        ("パスワードは {} しか通りません", "kirin"),
        ("暗証番号は{}日付が変わるまで使えます", "8810"),
        ("暗証番号：{}人事のロッカーです", "3391"),
        ("暗証番号は{}で開きます", "〇七二一"),
        ("合言葉は{}でよろしく", "やまびこ"),
        ("パスワードは{}とのこと", "ヒマワリ"),
        ("添付のパス→{}", "kaede"),
        ("PDFのパスは{}でお願いします", "wakaba"),
        ("解凍パス {}", "ajisai"),
        ("SMTPPASS={}", "mailsecret"),
        ("pass={}", "opensesame"),
        ("Passcode: {} for the call", "sunflower"),
        ("パスワードは {} です", "a>b'c\"9z"),
        ("パスワードは {} で全台そろえました", "tsubaki"),
        ("パスワードが {} に変わりました", "satsuki"),
        ("パスワードって {} で合ってますか", "hinoki"),
        ("認証コードは{}分かったら消して", "552901"),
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
        "* 画面（パスワード再発行）\n* 画面（一覧）",
        "パスワードは 2026/05/01 に変更します",
        "パスワードは2026-05-01に失効します",
        "パスワードの期限は 2026/05/01 です",
        "パスワードは 5/1 に変更します",
        "パスワードは 10:30 にリセットされます",
        "パスワードは2026年から必須です",
        "パスワードは 12 文字以上です",
        "パスワードは 90日 ごとに変えます",
        "パスワードは必須です",
        "パスワード：なし",
        "パスワード：別途 お送りします",
        "パスワードはこちらです",
        "パスワードはいらないです",
        "パスワードはむずかしいです",
        "パスワードはメールで送ります",
        "パスワードは Slack で送らないでください",
        "パスワードは Bitwarden です",
        "パスワードを忘れたので Google でログインしました",
        "パスワードが「短すぎます」と言われます",
        "パスワードの件は PAY-1203 を見てください",
        "パスワードの件は admin@example.com まで",
        "認証コードが届きません",
        "認証コードは SMS で届きます",
        "暗証番号は4桁です",
        "パスは src/main.py です",
        "パスは C:\\Users\\taro2 です",
        "パスは ~/.config/nvim です",
        "パスは build です",
        "今回はパスです。次は 2026/05/01 です",
        "テストが 1200 件パスしました",
        "パスポートは TK1234567 の形式です",
        "キーは Ctrl+Shift+P です",
        "主キーは user_id です",
        "キーボードは HHKB2020 です",
        "トークンは Identifier です",
        "トークン数は 128000 です",
        "key: value",
        "token = lexer.next()",
        'password = os.environ["DB_PASSWORD"]',
        "POSTGRES_PASSWORD: ${DB_PASSWORD}",
        "password manager を使いましょう",
        "password-2.0 をリリースしました",
        "User\n    password Text\n    deriving Show",
        "エラーコードは 5003 です",
        "パスワードはTeamsで共有しないこと",
        "パスワードはNotionにまとめてあります",
        "パスワードはVaultから取得します",
        "パスワードはChromeに保存しないで",
        "パスワードはREADMEを見てください",
        "パスワードは HogeHub に書かないで",
        "パスワードは30日で失効します",
        "暗証番号は四桁です",
        "設定ファイルのパスは config です",
        "パス：/var/log/app",
        "BYPASS=true",
        "パスワードはbcryptでハッシュ化します",
    ],
)
def test_talk_about_passwords_and_ordinary_long_names_stay(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("| サービス | パスワード | 備考 |\n|---|---|---|", "| 会計 ソフト | {} | |"),
        ("名前\tID\tPW\t備考", "佐藤\tsato\t{}\t退職"),
        ("user, password, role", "sato, {}, admin"),
        ("ID / パスワード / 備考", "sato / {} / 本社"),
        ("名前  暗証番号  場所", "佐藤  {}  本社"),
        ("パスワード一覧", "・本番: {}"),
        ("各環境のパスワードです。", "- {}"),
    ],
)
def test_every_row_of_a_table_or_list_of_passwords_is_masked(heading, row):
    secrets = ["himawari", "tsuki4649", "Welcome@Tokyo", "4649"] * 20
    text, expected = ("\n".join([heading, *map(row.format, values)]) for values in (secrets, [MASK] * len(secrets)))
    assert masked(text + "\n\n以上、よろしくお願いします") == expected + "\n\n以上、よろしくお願いします"


def test_no_password_is_left_in_comma_separated_rows():
    assert masked("id,password,role\nsato,himawari,admin\nito,tsuki4649,staff").splitlines()[1:] == [
        f"sato,{MASK},admin",
        MASK,
    ]


@pytest.mark.parametrize(
    "piece", ["パスワード", "パスワードは ", "pw=", "pw:a1 ", "a", " ", "あ", "|", "PW,ID\n", "(", "_pw"]
)
def test_time_grows_in_step_with_length(piece):
    short, long = (
        min(repeat(partial(masked, "ID,パスワード\n" + piece * times), timer=process_time, number=1, repeat=2))
        for times in (1_000, 8_000)
    )
    assert long < 24 * short + 0.01


def test_a_forward_keeps_its_author_when_a_secret_before_it_is_masked():
    text = f"パスワードは {RANDOM} です\n転送された話です"
    forward = Forward(text.index("転送"), len(text), "U2")
    safe = Utterance(text, analyse(text), "U1", forwards=(forward,)).without_secrets()
    assert [safe.credited(sentence).speaker for sentence in safe.sentences] == ["U1", "U2"]


@pytest.mark.parametrize(
    "text", ["https://x.test/?q=経費&sig={}", "https://山田:{}@example.com/", "postgres://app:あ{}@db/x"]
)
def test_a_secret_in_an_address_with_japanese_is_masked(text):
    assert "abcdef" not in masked(text.format("abcdef"))
