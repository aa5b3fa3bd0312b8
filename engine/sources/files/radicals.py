"""PDFs often spell a kanji as the radical that looks the same, and no search for the kanji would find it."""

import re
import unicodedata

_LOOKALIKE = re.compile("[\u2e80-\u2fd5\ufb00-\ufb06]")  # and ligatures such as fi
_JAPANESE_FORMS = dict(
    zip("⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⼾⿊", "母民虎西長青食骨鬼麦黄斉歯竜亀戸黒", strict=True)
)  # NFKC lacks these


def without_radicals(text: str) -> str:
    """
    >>> without_radicals("\\u2f47\\u672c\\u306e\\u793e\\u2ed1")
    '日本の社長'
    """
    return _LOOKALIKE.sub(lambda found: _JAPANESE_FORMS.get(found[0]) or unicodedata.normalize("NFKC", found[0]), text)
