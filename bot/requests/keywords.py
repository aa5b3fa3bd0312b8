"""What there is to search for in a request, without the words that only ask."""

import re

from engine.text.analysis import words_of
from engine.text.sounds import KANA_NAME, KATAKANA_RUN
from engine.text.terms import STOP_WORDS
from engine.text.words import CONTENT, NOUNS, Pos, Word, spell

_OPEN = ("連用形", "未然形", "仮定形")  # forms that cannot end a phrase
_QUESTION_WORDS = re.compile(
    "(?<=[^ぁ-ん])(?:って|は)[、 ]?(?:いつ(?!も)|どこ|誰|だれ|ど[のれ][くぐ]らい|どう(?:やって)?)"
    "|(?<=[^ぁ-ん])(?:の|って|は)(?:何|どこ)が|(?:どっち|どちら)が(?:不評|好評|人気|いい|良い).*"
)
_ASKING = frozenset(
    """教える おしえる 知る 分かる わかる 探す 調べる 検索 見せる 見付ける 見つける 聞く 言う 思う 話す 詳しい 関する
    就く つく 付く 頂く 願う 下さる 覚える 存知 ご存知 存じ 教示 幸い 助かる 欲しい 件 やつ 奴
    what what's whats who whom when where which how why about any anyone anything there tell me us show find search
    look know up please could get give say said talk talked discuss discussed""".split()
)
# These help to find an answer, but name no subject.
_NO_SUBJECT = _ASKING | frozenset(
    """話し合う 有る 無い 成る 出る 良い 遣る 貰う 呉れる 纏める まとめる まとめ 決まる 決める 起きる 質問 情報 議論
    発言 スレ スレッド 投稿 メッセージ 会話 やり取り やりとり 話題 要約 詳細 進捗 最新 現状 結論 過去 書く 頃
    いくら 幾ら 経緯 いきさつ discussion discussions thread threads latest status happened""".split()
)


def without_asking(text: str) -> str:
    """
    >>> without_asking("デプロイの手順を教えて")
    'デプロイの手順を て'
    """
    return "".join(word.surface if _spellings(word).isdisjoint(_ASKING) else " " for word in words_of(text))


def keywords(text: str) -> str:
    """From its first telling word to its last; empty if it has none.

    >>> keywords("誰か経費精算の締め日っていつか知ってる"), keywords("where is the VPN manual")
    ('経費精算の締め日', 'VPN manual')
    """
    parts = _QUESTION_WORDS.split(re.sub(r"@[UW][0-9A-Z]+|[「」『』“”\"]", " ", text))
    return " ".join(filter(None, map(_phrase, parts)))


def _phrase(text: str) -> str:
    words = words_of(text)
    telling = [at for at, word in enumerate(words) if _tells(word)]
    if not telling:
        return ""
    if text.isascii() and " " in text:
        return " ".join(word.surface for word in words if _tells(word) or word.pos is Pos.NUMBER)
    if KANA_NAME.fullmatch(text) and len(text) > 2 and words[-1].pos in NOUNS:
        return text
    start, end = telling[0], telling[-1] + 1
    while start and words[start - 1].pos in (Pos.PREFIX, Pos.NUMBER):
        start -= 1
    if number := re.match(r" ?#\d+", spell(words[end:])):  # a ticket's number is part of its name
        return f"{spell(words[start:end]).strip()} {number[0].strip()}"
    while end < len(words) and _continues(words[end - 1], words[end]):
        end += 1
    while end < len(words) and words[end - 1].conjugation and words[end].key in ("た", "ない", "てる"):
        end += 1
    last = words[end - 1]
    is_open = last.form.startswith(_OPEN) and not KATAKANA_RUN.fullmatch(last.surface)
    return " ".join((spell(words[start : end - 1]) + (last.base if is_open else last.surface)).split())


def _spellings(word: Word) -> set[str]:
    return {word.key, word.base, word.surface.casefold()}


def _tells(word: Word) -> bool:
    spellings = _spellings(word)
    is_content = word.pos in CONTENT | {Pos.ADVERBIAL_NOUN}
    return is_content and spellings.isdisjoint(STOP_WORDS) and spellings.isdisjoint(_NO_SUBJECT)


def _continues(last: Word, word: Word) -> bool:
    """The 日 of 締め日, and the 方 of 使い方."""
    is_part = word.pos in NOUNS | {Pos.ADVERBIAL_NOUN} and len(word.surface) == 1 and last.pos in NOUNS
    is_part = is_part or bool(KATAKANA_RUN.fullmatch(last.surface + word.surface))  # MeCab may cut a new word anywhere
    return is_part or word.pos in (Pos.SUFFIX, Pos.NUMBER, Pos.COUNTER, Pos.ADJECTIVE_SUFFIX)
