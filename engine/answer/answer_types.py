"""The kind of answer that a question wants, and what such an answer looks like."""

import re
from enum import StrEnum, auto


class Sought(StrEnum):
    ANYTHING = auto()
    TIME = auto()
    PLACE = auto()
    PRICE = auto()
    PERSON = auto()
    OUTCOME = auto()


_SIGNS = {  # in a question, and in an answer to it
    Sought.OUTCOME: (
        "どう(?:なっ|決ま)|結局|結論|結果|その後|進捗|状況|現状|最新|決まっ|[直治]っ|解決|終わ|(?i:status|latest|happened)",
        "(?:決ま|決め|決定|確定|[にと]し|にな|解決|[直治]|完了|終わ|対応|反映|動き|なくな|ゼロ).{0,5}(?:ました|[っし]た|ます|です)|で(?:いき|行き|進め)ま",
    ),
    Sought.TIME: (
        "いつ(?!も)|何[時日曜]|期限|締め?[切日]|納期|日程|日時|時期|(?i:when)",
        r"\d+ ?[/月日時:]|[月火水木金土日]曜|来[週月]|明日|月末|[上中下]旬",
    ),
    Sought.PRICE: ("いくら|値段|価格|費用|金額|予算|料金|(?i:how much)", r"[\d万千] ?(?:円|ドル)|\d万|[$¥]\d|無料"),
    Sought.PLACE: ("どこ|場所|資料|手順|リンク|マニュアル|(?i:url|where)", "https?://"),
    Sought.PERSON: ("誰(?!か)|だれ(?!か)|担当|(?i:who)", "さん[がにで]|担当|(?:私|僕|自分)が|やります"),
}


def sought_in(question: str) -> Sought:
    return next((kind for kind, (asks, _) in _SIGNS.items() if re.search(asks, question)), Sought.ANYTHING)


def may_answer(sought: Sought, sentence: str) -> bool:
    return sought in _SIGNS and bool(re.search(_SIGNS[sought][1], sentence))
