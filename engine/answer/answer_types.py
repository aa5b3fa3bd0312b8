"""The kind of answer that a question wants, and what such an answer looks like."""

import re
from enum import StrEnum, auto


class Sought(StrEnum):
    ANYTHING = auto()
    TIME = auto()
    PLACE = auto()
    PRICE = auto()  # or any other amount
    PERSON = auto()
    METHOD = auto()
    OUTCOME = auto()
    HISTORY = auto()


_HISTORY = "経緯|時系列|いきさつ|変遷|(?i:timeline|history of)"
_ASKS = (  # the first that fits decides
    (Sought.HISTORY, f"(?:{_HISTORY})(?![ァ-ヶ一-龠])"),
    (Sought.OUTCOME, "どう(?:なっ|なり|決ま)|結局|結論|その後|進捗|状況|現状|最終的|(?i:status|latest|happened)"),
    (Sought.TIME, "いつ(?!も)|何[時日曜月]|期限|締め?[切日]|納期|日程|日時|時期|[催始定]日|(?i:when)"),
    (Sought.PERSON, "(?:誰|だれ|どなた)(?!か)|担当|[たる](?:人|方)(?:は|って|$)|(?i:who)"),
    (
        Sought.PRICE,
        "いくら|いくつ|何[人件個円名回本枚分秒行倍割年%]|ど[のれ][くぐ]らい|値段|価格|費用|金額|予算|料金|[人件]数"
        "|(?i:how m(?:uch|any))",
    ),
    (Sought.PLACE, "どこ|場所|会場|資料|手順|リンク|マニュアル|(?i:url|where)"),
    (Sought.METHOD, "どう(?:や|す|し[たて]|書)|方法|[りいきし]方|には[?？]?$|対処|(?i:how)"),
    (
        Sought.OUTCOME,
        "結果|最新|決ま|[直治][っり]|解決|終わ|もう|まだ|今[はも]|現在|済|(?<!っ)た(?:の|んだ)?(?:か|っけ)?[?？]?$",
    ),
)
SIGNS = {
    Sought.OUTCOME: re.compile(
        "(?:決ま|決め|決定|確定|[にと]し|にな|解決|[直治]|完了|終わ|対応|反映|動き|なくな|ゼロ|修正|マージ|公開|リリース|変更|でき)"
        ".{0,5}(?:ました|[っし]た|ます|です)|で(?:いき|行き|進め)ま"
    ),
    Sought.TIME: re.compile(r"\d+ ?[/月日時:]|[月火水木金土日]曜|[来今][週月]|[明本今]日|月末|[上中下]旬"),
    Sought.PRICE: re.compile(r"[\d万千] ?(?:円|ドル|[人件個名回本枚分秒行倍割%％万]|時間|[kKMG]B?|ms)|[$¥]\d|無料"),
    Sought.PLACE: re.compile("https?://|#[^\\s\\d]|こちら|ここ|会場|場所"),
    Sought.PERSON: re.compile("さん|氏|担当|(?:私|僕|自分)が|(?:やり|[てで](?:み|おき))ます"),
    Sought.METHOD: re.compile(
        "`|(?:れば|たら|ると|[うすく]と).{0,12}(?:いい|良|よ[いさ]|でき|いけ)|使[うえっ]|でき(?:ます|る)"
    ),
}


def sought_in(question: str) -> Sought:
    """
    >>> [sought_in(text).name for text in ("あのバグって直った？", "締め日はいつに決まった?", "移行の経緯", "在庫連携")]
    ['OUTCOME', 'TIME', 'HISTORY', 'ANYTHING']
    """
    return next((kind for kind, asks in _ASKS if re.search(asks, question)), Sought.ANYTHING)


def subject_in(words: str, sought: Sought) -> str:
    """Without the word that asks for a history, which the history's own messages do not hold.

    >>> subject_in("ロゴの時系列", Sought.HISTORY), sought_in("時系列データの置き場所").name
    ('ロゴ', 'PLACE')
    """
    return (re.sub(f"の?(?:{_HISTORY})で?", " ", words).strip() or words) if sought is Sought.HISTORY else words
