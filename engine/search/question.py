"""Read the object X and the impression Y from a question, as people type it."""

import re
from typing import NamedTuple

from engine.errors import NazeError
from engine.text.analysis import words_of
from engine.text.normalisation import WHY, normalised, sentences_of
from engine.text.predicates import predicate_at, predicates_of, tensed
from engine.text.secrets import masked
from engine.text.sentiment import carries_meaning
from engine.text.sounds import KANA_NAME, KATAKANA_RUN
from engine.text.terms import STOP_WORDS, terms_of
from engine.text.words import ADJECTIVES, CONTENT, GRAMMAR, LATIN, NOUNS, PARTICLES, VERBS, Pos, Words, spell

LONGEST_QUESTION = 200

_REASON = "理由|原因|根拠|要因|きっかけ|経緯|決め手|(?:(?<=[たる])|(?<=何か)|(?<=なにか))(?:背景|目的|狙い|事情|意図)"
_TRAILING = "?!。.…〜~ 、,"
_BRACKETED = re.compile(r"[「『“\"]([^「」『』“”\"]+)[」』”\"]")
_WHY_WORD = re.compile(rf"[、, ]*{WHY}(?:に(?=[^ぁ-ん]))?[、, ]*")
_TOPIC_BEFORE_WHY = re.compile(rf"(?<=[一-龠])って(?=[、, ]*{WHY})")  # MeCab would find a verb in 出張って
_COMPARISON = re.compile(
    r"(?P<than>[^は]+よりも?)?(?P<object>[^は]+?)(?(than)(?:の(?:ほう|方))?|の(?:ほう|方))が(?P<impression>.+)"
)
# The days of these periods differ from one company, or one person, to the next.
UNDATED = (
    r"[上下]半?期|[今前来昨]期|(?:第?[1-4一二三四]|[今前])?四半期"
    r"|(?<![A-Za-z\d])(?:Q[1-4]|[1-4]Q|FY ?\d{2,4}|GW)(?![A-Za-z\d])"
    r"|年末年始|年度?[末始初]|[期月][末初]|年明け|週明け|お?正月|お盆(?:休み)?|(?:大型|[3三])?連休|(?:ゴールデン|シルバー)ウィーク"
    r"|[春夏冬]休み|[夏冬][季期]休暇"
)
_WHEN = (
    r"(?>(?:今回|前回|現在|以前|当時|一?昨[日年]|今[日朝夜]|(?:今|先々?)[週月]|[今前]期|[今去]年|[前本]年(?=度)"
    r"|(?:\d{4}|(?:令和|平成)[\d元]+)年(?=度)|今|いま|昔)"
    r"(?:[度末]|の?(?:[上下]半?期|[上中下]旬|[前後]半|初め|[月火水木金土日]曜日?))*"
    r"(?:中(?=[にはも、, ])|から|まで|以降)?)"
)
# 今は and うちは set the scene; the object comes after them.
_SCENE = re.compile(
    rf"^{_WHEN}(?:に?[はも、, ]+|(?<=[日週月年期度末旬半らで降中])"
    r"(?:に(?=[^ぁ-ん])|(?![のとにやよがをっ分比中的版]|対比|同期)))(?=.+[はがを])"
    r"|^うちの(?=.{2,}[はが])|^(?:うち|私たち|わたしたち|私達|我々|弊社|私|僕)(?:では|は|が|って)[、, ]*"
)
_CONTRAST = re.compile("(?P<both>[^はが]+(?:じゃ|では)なくて?[、, ]*[^はがを]+)(?:を(?P<done>.+))?$")
_COST = re.compile(r"(?P<object>[^は]+?)[にで](?P<impression>(?:時間|手間|お金|費用|コスト)が?(?:かか|掛か).+)")
_FEELING = re.compile(
    r"(?P<object>[^はが]+?)(?:に対して|に対する|への|に)(?P<impression>[^はがに]{2,4}が(?:ある|ない|多い|出る)|[^はがに]{2,4}を(?:感じ|持|抱).{1,4})"
)
_ENGLISH = re.compile(r"why,? (?:(?:is|are|was|were|do|does|did) )?(?:the )?(.+)", re.IGNORECASE)
_LINKING = frozenset({"に", "で", "と", "へ", "から", "、", ",", " "})

_PLEASE = (
    r"(?:を|について|が|は|って|とは)?[、 ]?(?:[0-9一二三四五いく]+[つ個])?"
    r"(?:何|なに|なん|教え|おしえ|知り|しり|知って|ある|あり|わか|分か|まとめ|調べ|探し|挙げ|ご存"
    r"|ご教|お教え|お聞かせ|聞かせ|伺|説明|ください|下さい|お願い).{0,14}"
)
_WHY_LAST = re.compile(
    rf"(?:の|ん)?(?:は|って)?[、, ]*{WHY}(?:な?[のん]|で?す|でした|でしょう|だろう|だった|だ|かな|かしら|っけ|[かねよ])"
    rf"*(?:{_PLEASE})?$"
    rf"|(?:(?:の|ん)?(?:には|は|って)?[、, ]*(?:何|なに|なん)か)?"
    rf"(?P<of>の?)(?P<reason>{_REASON}|わけ)(?:{_PLEASE}|は|って|とは)?$"
)
_PURPOSE = re.compile(rf"(?:の件)?、[^、]{{1,20}}たい(?:ので|から)、?(?={_REASON})")  # what the asker wants it for
_ASKS = re.compile(rf"{WHY}|{_REASON}")
_OPENER = re.compile(
    r"^(?:(?:教えて|ところで|そもそも|ちなみに|"
    r"みんな(?!の)[がは]?|そういえば|結局|いまだに|未だに|最近(?!の)は?|このごろ)[、,:! ]*)+"
)
_DEGREE = re.compile(r"[こそあ]んなにも?|[こそあ]れほど|[こそあ]こまで|いつも|一体(?!感)|いったい")
_CLOSER = re.compile(rf"(?<=[のうす]か){_PLEASE}$")
_HEARSAY = re.compile(
    r"(?:と|って)(?:よく)?(?:(?:言わ|いわ|思わ|呼ば|さ|評さ)れ(?:る|て(?:い?る|い?ます|いた)|ます|た|がち)|感じる|思う|言う|言ってる|聞いた|聞く)$"
    "|(?:ような)?気が(?:する|します)$"
)
_ENDING = re.compile("(?<=[いるた])ん$|(?:(?:な?[んの])?でした|な?[んの]だった)っけ$")
_AFTER_NAME = re.compile("(?<=[」』])な[のん](?:です|でしょう|だろう)?か?$")  # MeCab would join な to a hiragana name
_KEPT_ENDINGS = frozenset(
    {"ない", "ず", "べし", "た", "れる", "られる", "てる", "たい", "せる", "させる", "ちゃう", "ます", "そう"}
)


class Question(NamedTuple):
    object: str
    impression: str  # empty where the question does not split; `object` then holds all of its words


class UnreadableQuestion(NazeError):
    pass


def is_why_question(text: str) -> bool:
    text = _asking_part(text)
    is_english = re.match(r"(?i)why\b", text)
    return bool(is_english or _WHY_WORD.search(text) or _split_why_last(text)[0] != text or _explicit(text))


def read_question(text: str) -> Question:
    """
    >>> read_question("なんでRustってコンパイルが遅いと言われるんですか？")
    Question(object='Rust', impression='コンパイルが遅い')
    """
    if len(text) > LONGEST_QUESTION:
        raise UnreadableQuestion(f"The question is longer than {LONGEST_QUESTION} characters. Shorten it.")
    plain = _asking_part(text := masked(text))  # it is repeated in the reply, and may go to the Web
    if question := _explicit(plain):
        return question
    if (english := _ENGLISH.fullmatch(plain)) and _has_words(english[1]):
        return Question(english[1], "")
    before, after, of_noun = _without_why(plain)
    if after and re.fullmatch(f"(?:{_WHEN}の?)?(?:{UNDATED})", before):
        raise UnreadableQuestion(f"Cannot tell which days “{before}” means. Leave it out, and use --since and --until.")
    question = _split(before, after, of_noun)
    if question and _is_subject(question.object) and any(map(carries_meaning, words_of(question.impression))):
        return question
    if is_why_question(text) and _has_words(whole := spell(without_ending(before + after))):
        return Question(_object(words_of(whole)), "")
    raise UnreadableQuestion(f"Cannot find what “{text.strip()}” asks about. Ask なぜXはYなのか?, or write 「X」「Y」.")


def names_a_thing(text: str) -> bool:
    return any(term.pos not in (Pos.VERB, Pos.NA_ADJECTIVE) for term in terms_of(words_of(text)))


def _asking_part(text: str) -> str:
    """The sentence that asks. 「なんで?」 and 「なんで遅いの?」 ask about the sentence before."""
    sentences = [sentence.strip(_TRAILING) for sentence in sentences_of(normalised(text))]
    at = next((at for at, sentence in enumerate(sentences) if _ASKS.search(sentence)), None)
    if at is None:
        return "。".join(sentences)
    if at and _asks_only_why(sentences[at]):
        return f"{spell(without_ending(sentences[at - 1]))}のはなぜ"
    if not at or names_a_thing(_WHY_WORD.sub("", said := _split_why_last(sentences[at])[0])):
        return sentences[at]
    if not said:
        return f"{sentences[at - 1]}の{sentences[at]}"
    return f"{spell(without_ending(sentences[at - 1]))}、{sentences[at]}"


def _asks_only_why(clause: str) -> bool:
    rest = words_of(re.sub(f"{_ASKS.pattern}|[こそあ]れ|どういう", " ", clause))
    return all(word.key in STOP_WORDS or word.pos not in CONTENT for word in rest)


def _is_subject(text: str) -> bool:
    return _has_words(text) and not re.fullmatch(_WHEN, text)


def _has_words(text: str) -> bool:
    return any(word.pos not in GRAMMAR or KANA_NAME.fullmatch(text) for word in words_of(text))


def _explicit(text: str) -> Question | None:
    quoted = _BRACKETED.findall(text)
    between = _BRACKETED.split(text)[2] if len(quoted) == 2 else "-"
    is_pair = re.fullmatch(rf"[、, ]*(?:は|が|って)?[、, ]*{WHY}?[、, ]*", between)
    if not is_pair or re.match(
        "な?のに|だ?けど|より", _BRACKETED.split(text)[-1]
    ):  # 「X」は「重い」のに使うの asks about 使う
        return None
    return Question(quoted[0].strip(), quoted[1].strip()) if all(map(_has_words, quoted)) else None


def _without_why(text: str) -> tuple[str, str, bool]:
    """What stands before the why and after it, and whether it asks for a noun's reason, as in 障害の原因."""
    text, reason_of = _split_why_last(_without_opener(_TOPIC_BEFORE_WHY.sub("、", text)))
    before, *after = (_without_opener(part) for part in _WHY_WORD.split(text, maxsplit=1))
    return before, "".join(after), bool(reason_of)


def _split(before: str, after: str, of_noun: bool) -> Question | None:
    named = _BRACKETED.match(text := _SCENE.sub("", before + after))
    if named and (rest := re.sub(r"^(?:には|では|は|が|って)[、, ]*", "", text[named.end() :])) != text[named.end() :]:
        return Question(named[1], spell(without_ending(rest)))
    if after and before and text.startswith(before) and not re.search("は|が|って", before):
        return Question(_object(words_of(before)), spell(without_ending(after)))  # 「Vim、なんで重いの」
    words = without_ending(text)
    if (
        len(words) > 2
        and words[0].pos is not Pos.PROPER
        and (name := re.match("([ぁ-ゖー]{3,8}?)は(?=[^ぁ-ゖ])", text))
    ):
        return Question(name[1], spell(without_ending(text[name.end() :])))  # MeCab may not see a hiragana name's は
    if compared := _COMPARISON.fullmatch(spell(words)):
        return Question(compared["object"], (compared["than"] or "") + compared["impression"])
    if cost := _COST.fullmatch(spell(words)):
        return Question(cost["object"], cost["impression"])
    if of_noun and words and not (words[-1].key == "人気" or words[-1].pos in ADJECTIVES):
        return None
    if contrast := _CONTRAST.match(spell(words)):  # AじゃなくてB is about both
        return Question(contrast["both"], contrast["done"]) if contrast["done"] else None
    if felt := _FEELING.fullmatch(spell(words)):
        return Question(felt["object"], felt["impression"])
    at = _divide(words)
    return Question(_object(words[:at]), spell(words[at:]).strip(_TRAILING)) if at else None


def _divide(words: Words) -> int:
    """Where Y starts: after the topic, else after the subject, else at the last predicate."""
    for marks in (("は", "って", "とは"), ("が",), ("、", ",")):
        for at, word in enumerate(words[1:-1], 1):
            is_denial = (
                word.key == "は" and words[at + 1].key in ("無い", "有る", "行く", "成る") and at + 3 >= len(words)
            )
            is_denial = is_denial and words[at - 1].pos not in NOUNS
            is_advice = word.key == "が" and words[at - 1].key == "方" and words[at + 1].key == "良い"
            if word.surface in marks and word.pos is not Pos.CONJUNCTIVE and not is_denial and not is_advice:
                return at + 1
    for at, word in enumerate(words[1:-1], 1):
        if word.key == "を":
            return at + 1
    starts = [at for at in range(1, len(words)) if predicate_at(words, at) and words[at - 1].pos not in VERBS]
    starts = [at for at in starts if not KATAKANA_RUN.fullmatch(words[at - 1].surface[-1] + words[at].surface[0])]
    spaces = [at + 1 for at, word in enumerate(words) if word.pos is Pos.SPACE]
    if spaces and not any(word.pos in GRAMMAR - {Pos.SPACE} or word.pos in LATIN for word in words):
        return spaces[-1]  # keywords
    after_latin = [at for at in range(1, len(words)) if words[at - 1].surface.isascii() > words[at].surface.isascii()]
    last_noun = (
        [len(words) - 1] if len(words) > 1 and (words[-2].key == "の" or words[-1].key == "人気") else []
    )  # Xの人気の理由
    return next(iter(starts or spaces[-1:] or last_noun or after_latin[-1:]), 0)


def _object(words: Words) -> str:
    while words and (words[-1].pos in PARTICLES or words[-1].surface in _LINKING):
        words = words[:-1]
    if len(words) > 2 and words[-1].key == "言う" and words[-2].key in ("と", "って"):  # Xというのは
        words = words[:-2]
    return spell(words).strip(_TRAILING)


def _split_why_last(text: str) -> tuple[str, str]:
    """Without a closing のはなぜ or 理由は; and の理由 or the like, if a noun stood before that."""
    found = _WHY_LAST.search(text := _PURPOSE.sub("の", text))
    return (text[: found.start()], found["reason"] if found["of"] else "") if found else (text, "")


def _without_opener(text: str) -> str:
    return _OPENER.sub("", _CLOSER.sub("", _DEGREE.sub("", text))).strip(_TRAILING)


def without_ending(text: str) -> Words:
    """Drop のでしょうか, と言われる and the like, and leave the predicate in its plain form."""
    text = _ENDING.sub("", re.sub('[「」『』“”"]', "", _AFTER_NAME.sub("", text)).strip(_TRAILING))
    words = words_of(text)
    while words and words[-1].pos in GRAMMAR and words[-1].key not in _KEPT_ENDINGS:
        words = words[:-1]
    if (shorter := _HEARSAY.sub("", spell(words))) != spell(words):
        return without_ending(shorter)
    last = predicates_of(words)[-1:]
    if last and last[0].end == len(words) and any(word.key == "ます" for word in words[last[0].start :]):
        return words_of(spell(words[: last[0].start]) + tensed(words, last[0]))
    return words
