"""What people put around a question that is no part of it: greetings, emoji, pleas and endings."""

import re
import unicodedata

from engine.text.analysis import without_emoji, words_of
from engine.text.predicates import predicates_of, tensed
from engine.text.words import GRAMMAR, Words, spell

WHY = (
    r"(?:(?<!なぜ)なぜ(?!なぜ)|ナゼ|何故|(?:なん|何)で(?!も|す[かよね]|しょう|したっけ)|どうして(?!も)|"
    r"なにゆえ|(?:何|なん)のため[に]?|どういう(?:経緯|理由|わけ|意図)で?)"
)
_REASON = "理由|原因|根拠|要因|きっかけ|経緯|決め手|(?:(?<=[たる])|(?<=何か)|(?<=なにか))(?:背景|目的|狙い|事情|意図)"
TRAILING = "?!。.…〜~ 、,"
_PLEASE = (
    r"(?:を|について|が|は|って|とは)?[、 ]?(?:[0-9一二三四五いく]+[つ個])?"
    r"(?:何|なに|なん|教え|おしえ|知り|しり|知って|ある|あり|わか|分か|まとめ|調べ|探し|挙げ|ご存"
    r"|ご教|お教え|お聞かせ|聞かせ|伺|説明|ください|下さい|お願い).{0,14}"
)
_WHY_LAST = re.compile(
    rf"(?:の|ん)?(?:は|って)?[、, ]*{WHY}(?:な?[のん]|で?す|でした|でしょう|だろう|だ|かな|かしら|っけ|[かねよ])"
    rf"*(?:{_PLEASE})?$"
    rf"|(?:(?:の|ん)?(?:には|は|って)?[、, ]*(?:何|なに|なん)か)?"
    rf"(?P<of>の?)(?P<reason>{_REASON}|わけ)(?:{_PLEASE}|は|って|とは)?$"
)
_PURPOSE = re.compile(rf"(?:の件)?、[^、]{{1,20}}たい(?:ので|から)、?(?={_REASON})")  # what the asker wants it for
_ASKS = re.compile(rf"{WHY}|{_REASON}")
_SENTENCE_END = re.compile(r"[。?!]+(?![^「]*」)(?![0-9A-Za-z]|(?<=[A-Za-z]!)[はがのを])")
_LAUGH = re.compile(r"\((?:笑|汗|泣)\)|(?<=[ぁ-ん])w+$|(?<=[のんか])[笑草]$")
_OPENER = re.compile(
    r"^(?:(?:ねえ|ねぇ|すみません|お疲れ(?:様|さま)です|こんにちは|質問(?:です|なんですが|ですが)|教えて|ところで|そもそも|"
    r"ちなみに|みんな(?!の)[がは]?|そういえば|結局|いまだに|未だに|最近(?!の)は?|このごろ)[、,:! ]*)+"
)
_DEGREE = re.compile(r"[こそあ]んなにも?|[こそあ]れほど|[こそあ]こまで|いつも|一体(?!感)|いったい")
_CLOSER = re.compile(rf"(?<=[のうす]か){_PLEASE}$")
_HEARSAY = re.compile(
    r"(?:と|って)(?:よく)?(?:(?:言わ|いわ|思わ|呼ば|さ|評さ)れ(?:る|て(?:い?る|い?ます|いた)|ます|た|がち)|感じる|思う|言う|言ってる|聞いた|聞く)$"
)
_ENDING = re.compile("(?<=[いるた])ん$|(?:(?:な?[んの])?でした|な?[んの]だった)っけ$")
_AFTER_NAME = re.compile("(?<=[」』])な[のん](?:です|でしょう|だろう)?か?$")  # MeCab would join な to a hiragana name
_KEPT_ENDINGS = frozenset(
    {"ない", "ず", "べし", "た", "れる", "られる", "てる", "たい", "せる", "させる", "ちゃう", "ます", "そう"}
)


def asking_part(text: str) -> str:
    """The sentence that asks. One that is only 「なんで?」 asks about the sentence before."""
    plain = " ".join(without_emoji(unicodedata.normalize("NFKC", text)).split())
    plain = "".join(character for character in plain if character.isascii() or unicodedata.category(character) != "So")
    sentences = [_LAUGH.sub("", sentence).strip(TRAILING) for sentence in _SENTENCE_END.split(plain)]
    at = next((at for at, sentence in enumerate(sentences) if _ASKS.search(sentence)), None)
    if at is None:
        return plain.strip(TRAILING)
    is_bare = at and not split_why_last(sentences[at])[0]
    return sentences[at - 1] + "の" + sentences[at] if is_bare else sentences[at]


def split_why_last(text: str) -> tuple[str, str]:
    """Without a closing のはなぜ or 理由は; and の理由 or the like, if a noun stood before that."""
    found = _WHY_LAST.search(text := _PURPOSE.sub("の", text))
    return (text[: found.start()], found["reason"] if found["of"] else "") if found else (text, "")


def without_opener(text: str) -> str:
    return _OPENER.sub("", _CLOSER.sub("", _DEGREE.sub("", text))).strip(TRAILING)


def without_ending(text: str) -> Words:
    """Drop のでしょうか, と言われる and the like, and leave the predicate in its plain form."""
    text = _ENDING.sub("", re.sub('[「」『』“”"]', "", _AFTER_NAME.sub("", text)).strip(TRAILING))
    words = words_of(text)
    while words and words[-1].pos in GRAMMAR and words[-1].key not in _KEPT_ENDINGS:
        words = words[:-1]
    if (shorter := _HEARSAY.sub("", spell(words))) != spell(words):
        return without_ending(shorter)
    last = predicates_of(words)[-1:]
    if last and last[0].end == len(words) and any(word.key == "ます" for word in words[last[0].start :]):
        return words_of(spell(words[: last[0].start]) + tensed(words, last[0]))
    return words
