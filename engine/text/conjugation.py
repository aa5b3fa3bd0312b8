"""A verb's plain forms, from the conjugation class that UniDic gives it."""

from engine.text.words import Word

# For each row of the 五段 verbs: what comes before ない, and the past ending.
_GODAN = {
    "五段-カ行": ("か", "いた"),
    "五段-ガ行": ("が", "いだ"),
    "五段-サ行": ("さ", "した"),
    "五段-タ行": ("た", "った"),
    "五段-ナ行": ("な", "んだ"),
    "五段-バ行": ("ば", "んだ"),
    "五段-マ行": ("ま", "んだ"),
    "五段-ラ行": ("ら", "った"),
    "五段-ワア行": ("わ", "った"),
}
_IRREGULAR_PAST = {"行く": "った", "逝く": "った", "問う": "うた", "請う": "うた"}
_TO_BE = frozenset({"有る", "御座る"})


def dictionary_form(word: Word) -> str:
    """UniDic files 信じる under 信ずる, which nobody writes in chat."""
    is_zuru = word.conjugation == "サ行変格" and word.base.endswith("ずる")
    return word.base[:-2] + "じる" if is_zuru else word.base


def negative(verb: Word) -> str:
    """
    >>> from engine.text.analysis import words_of
    >>> [negative(words_of(text)[0]) for text in ("信じます", "買います", "あります", "します")]
    ['信じない', '買わない', 'ない', 'しない']
    """
    if verb.key in _TO_BE:
        return "ない"
    if verb.conjugation in _GODAN:
        return verb.base[:-1] + _GODAN[verb.conjugation][0] + "ない"
    return _stem(verb, kuru="こ") + "ない"


def past(verb: Word) -> str:
    if verb.conjugation in _GODAN:
        return verb.base[:-1] + _IRREGULAR_PAST.get(verb.key, _GODAN[verb.conjugation][1])
    return _stem(verb, kuru="き") + "た"


def _stem(verb: Word, kuru: str) -> str:
    """Of any verb but a 五段 one. The auxiliaries れる, せる and てる conjugate like 一段 verbs."""
    base = dictionary_form(verb)
    if verb.conjugation == "サ行変格" and base.endswith("する"):
        return base[:-2] + "し"
    if verb.conjugation == "カ行変格" and base.endswith("くる"):
        return base[:-2] + kuru
    return base[:-1]
