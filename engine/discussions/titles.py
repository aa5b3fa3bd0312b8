"""Which phrase of a discussion tells a member what its subject was. Topics and stories are both titled here."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.discussions.key_terms import HONORIFICS, Rarity, is_member
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION
from engine.text.background import background, unit
from engine.text.conversation import Utterance
from engine.text.terms import Term, terms_of
from engine.text.words import LATIN, MARKS, NOUNS, Pos, Words, spell

LONGEST_TITLE = 24
_NO_THINGS = (Pos.PERSON, Pos.VERB, Pos.NA_ADJECTIVE, Pos.CODE)
_JOINTS = frozenset({"の", "への", "での", "との", "・", "/", ""})
_HONOURED = re.compile(f"[ぁ-ん]{{0,2}}(?:{HONORIFICS})")
_MODIFIERS = (Pos.ADJECTIVE, Pos.ADNOMINAL, Pos.VERB, Pos.LIGHT_VERB, Pos.AUXILIARY)
_VAGUE = 7.5  # an idf; the バージョン of 新しいバージョン means nothing without what modifies it
_NOT_OF_A_NAME = frozenset(
    {"取り急ぎ", "先ほど", "先程", "今", "一度", "程度", "該当", "以下", "上記", "下記", "そもそも"}
)
_LIST_NUMBER = re.compile(r"^\d\d?\.(?!\d)")
_MOST_TERMS = 3
_QUOTES = {"「": "」", "『": "』", "【": "】"}

WEIGHTS = WeightsFile("titles.npz", ANALYSER_VERSION, features=1)
_MOST_READ = 100  # messages
_MOST_WEIGHED = 90  # phrases
_RAREST = 11.0  # an idf
_EVERYDAY = 0.14  # of a channel's discussions
_FEWEST_KNOWN = 8  # discussions, before a channel's habits tell anything
_FOLLOWERS = {
    "announced": ("について", "の件", "の話", "に関し", "ですが", "なんですが", "ですけど", "という", "って"),
    "topic": ("は", "、", ","),
    "subject": ("が",),
    "object": ("を",),
    "goes_on": ("の",),
    "oblique": ("に", "で", "と", "から", "も", "や"),
}


class Phrase(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    start: int  # word offsets in the sentence
    end: int


def phrases_of(words: Words, members: frozenset[str]) -> Iterator[Phrase]:
    """Each term, each few that の joins, and each name in brackets.

    >>> from engine.text.analysis import words_of
    >>> [phrase.text for phrase in phrases_of(words_of("第2回勉強会の会場を決めます"), frozenset())]
    ['第2回勉強会', '第2回勉強会の会場', '会場']
    """
    things = (term for term in terms_of(words) if term.pos not in _NO_THINGS)
    terms = [term for term in things if not (_names_someone(words, term, members) or _is_courtesy(words, term))]
    for first, term in enumerate(terms):
        start = _opening(words, term)
        is_cut_off = start > 0 and words[start - 1].pos in _MODIFIERS and background().idf(term.key) < _VAGUE
        for last in range(first, min(first + (1 if is_cut_off else _MOST_TERMS), len(terms))):
            if last > first and not _joins(words, terms[last - 1], terms[last]):
                break
            end = _ending(words, terms[last])
            if len(text := _LIST_NUMBER.sub("", spell(words[start:end]))) <= LONGEST_TITLE:
                yield Phrase(text, tuple(terms[first : last + 1]), start, end)
    yield from _bracketed(words, terms)


def _names_someone(words: Words, term: Term, members: frozenset[str]) -> bool:
    """山田さん案 and 山田側 do too, and so does a nickname that MeCab cuts short of its さん."""
    own, after = words[term.start : term.end], words[term.end : term.end + 3]
    is_honoured = any(re.fullmatch(HONORIFICS, word.surface) for word in own[1:]) or term.text.endswith("さん")
    is_nickname = (
        bool(after) and after[0].surface not in ("の", "は", "が", "を", "と", "も") and _HONOURED.match(spell(after))
    )
    return bool(is_honoured or is_nickname) or is_member(term.text, members) or own[0].pos is Pos.PERSON


def _is_courtesy(words: Words, term: Term) -> bool:
    """ご確認, ご参加."""
    return term.end - term.start == 2 and words[term.start].key == "御" and words[term.end - 1].pos is Pos.VERBAL_NOUN


def _opening(words: Words, term: Term) -> int:
    """With the number that belongs to it, as in 第2回総会, and without a mention or an adverb that ran into it."""
    start = at = term.start
    if start + 1 < term.end and len(spell(words[start : start + 1])) < len(term.text):
        first = words[start]
        if first.surface in _NOT_OF_A_NAME or first.surface.startswith("@") or first.pos is Pos.ADVERBIAL_NOUN:
            return start + 1 if words[start + 1].pos in NOUNS | {Pos.PREFIX} else start
    while at and words[at - 1].pos in (Pos.NUMBER, Pos.PREFIX, Pos.COUNTER):
        at -= 1
    is_cut_off = at > 1 and words[at - 1].surface in ("/", ":", "-", "~", "〜", ".")  # the 12 of 4/12
    is_list_number = at == 0 and start == 1 and words[0].surface.rstrip(".").isdigit() and len(words[0].surface) < 3
    return start if is_cut_off or is_list_number or words[at].pos is Pos.COUNTER else at


def _ending(words: Words, term: Term) -> int:
    """Without a loose ending such as たち, but with a version's number."""
    end = next(
        end for end in range(term.start + 1, term.end + 1) if len(spell(words[term.start : end])) >= len(term.text)
    )
    following = words[end : end + 2]
    is_version = bool(following) and following[0].pos is Pos.NUMBER and following[0].surface[0].isdigit()
    return end + (is_version and all(word.pos in MARKS or word.pos is Pos.PARTICLE for word in following[1:]))


def _joins(words: Words, before: Term, after: Term) -> bool:
    between = words[_ending(words, before) : _opening(words, after)]
    if spell(between) == " ":
        return words[before.end - 1].pos in LATIN and words[after.start].pos in LATIN
    return spell(between) in _JOINTS and all(word.surface for word in between)


def _bracketed(words: Words, terms: list[Term]) -> Iterator[Phrase]:
    for start, word in enumerate(words, 1):
        if closing := _QUOTES.get(word.surface):
            end = next((at for at in range(start, len(words)) if words[at].surface == closing), start)
            inside = tuple(term for term in terms if start <= term.start < end)
            is_name = len(inside) > 1 and inside[-1].end == end and all(word.surface for word in words[start:end])
            if is_name and len(text := spell(words[start:end])) <= LONGEST_TITLE and not _QUOTES.keys() & set(text):
                yield Phrase(text, inside, start, end)


class TitleContext(NamedTuple):
    """The talk around a discussion."""

    members: frozenset[str]
    channel: Rarity  # its usual talk, where that is known
    siblings: Rarity  # the other topics of the conversation, or the other discussions of the period


class TitleModel(NamedTuple):
    naming: Floats  # weights on a word's vector: how much it is the kind of word that names a subject
    forest: Forest


class Title(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    chance: float


class TitleCandidates(NamedTuple):
    phrases: list[Phrase]
    columns: dict[str, Floats]
    heads: Floats  # the vector of each one's last noun
    vectors: Floats  # and of all its nouns

    def with_naming(self, naming: Floats) -> dict[str, Floats]:
        return self.columns | {"head_names": self.heads @ naming, "words_name": self.vectors @ naming}


class _Use(NamedTuple):
    message: int
    sentence: int
    words: Words
    phrase: Phrase

    @property
    def nouns(self) -> Words:
        inside = self.words[self.phrase.start : self.phrase.end]
        return tuple(word for word in inside if word.pos in NOUNS) or inside[-1:]

    @property
    def after(self) -> str:
        return spell(self.words[self.phrase.end : self.phrase.end + 3])


@loaded_once
def shipped_model() -> TitleModel:
    arrays = WEIGHTS.read()
    return TitleModel(arrays["naming"], forest_in(arrays, "forest"))


def titles_of(messages: Sequence[Utterance], setting: TitleContext) -> list[Title]:
    """The best first. None for talk that names nothing, as greetings do."""
    if not (found := candidates_of(messages, setting)):
        return []
    model = shipped_model()
    chances = model.forest.chances(found.with_naming(model.naming))
    is_everyday = found.columns["channel_share"] > _EVERYDAY
    chances *= np.where(is_everyday & (found.columns["nouns"] == 1), 0.1, 1)  # 意見 alone tells a member nothing
    ranked = np.argsort(-chances, kind="stable").tolist()
    return [Title(found.phrases[at].text, found.phrases[at].terms, float(chances[at])) for at in ranked]


def main_terms(titles: Sequence[Title], most: int, leading: dict[str, str] | None = None) -> dict[str, str]:
    """Key → spelling, the most telling first, without one that only repeats another (寿司 after 回転寿司)."""
    merits: dict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    for title in titles:
        for term in title.terms:
            merits[term.key] += title.chance**2 / len(title.terms) ** 2
            spellings.setdefault(term.key, term.text)
    first = sorted((term.key for title in titles[:1] for term in title.terms), key=lambda key: -merits[key])[:1]
    chosen = dict(leading or {})
    for key in (*first, *sorted(merits, key=lambda key: -merits[key])):
        name = spellings[key].casefold()
        is_repeat = any(name in other.casefold() or other.casefold() in name for other in chosen.values())
        if len(chosen) < most and not is_repeat and (key in first or merits[key] > 0.002 * max(merits.values())):
            chosen.setdefault(key, spellings[key])
    return chosen


def candidates_of(messages: Sequence[Utterance], setting: TitleContext) -> TitleCandidates | None:
    read = [messages[at] for at in sorted({*np.linspace(0, len(messages) - 1, _MOST_READ).astype(int).tolist()})]
    uses: dict[str, list[_Use]] = defaultdict(list)
    holding: dict[str, set[int]] = defaultdict(set)
    times: Counter[str] = Counter()
    for at, message in enumerate(read):
        for number, (_, _, words) in enumerate(message.sentences):
            for phrase in phrases_of(words, setting.members):
                uses[phrase.text.casefold()].append(_Use(at, number, words, phrase))
            for word in words:
                holding[word.key].add(at)
                times[word.key] += 1
    if not uses:
        return None
    known = background()
    nouns = {text: [word.key for word in own[0].nouns] for text, own in uses.items()}
    weights = {
        key: (len(holding[key]) * times[key]) ** 0.3
        * min(known.idf(key), _RAREST)
        * (1 - setting.channel.share(key)) ** 4
        for key in {key for keys in nouns.values() for key in keys}
    }

    def promise(text: str) -> float:
        own = uses[text]
        return float(max(weights[key] for key in nouns[text]) * len(own) ** 0.3 * (1.5 if own[0].message == 0 else 1))

    kept = sorted(uses, key=promise, reverse=True)[:_MOST_WEIGHED]
    inside = Counter(term.key for own in uses.values() for term in own[0].phrase.terms)
    rows = [
        _form(uses[text][0])
        | _use(uses[text], read)
        | _words(nouns[text], holding, weights, setting, len(read))
        | {"phrases_around": min(inside[term.key] for term in uses[text][0].phrase.terms)}
        for text in kept
    ]
    columns = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    word_vectors = [known.vectors[[known.row(key) for key in nouns[text]]] for text in kept]
    vectors = unit(np.array([own.sum(axis=0) for own in word_vectors]))
    centre = unit(
        np.array(list(weights.values()), np.float32) ** 2 @ known.vectors[[known.row(key) for key in weights]]
    )
    columns["central"] = np.where(vectors.any(axis=1), vectors @ centre, np.nan)
    for name in ("uses", "messages_using", "weight_best", "weight_sum", "together", "central"):
        columns[f"{name}_against_best"] = columns[name] / np.nanmax(columns[name], initial=1e-6)
    columns["promise_rank"] = np.arange(len(kept), dtype=np.float32)
    columns["rivals"] = np.full(len(kept), len(uses), np.float32)
    phrases = [_commonest(uses[text]) for text in kept]
    return TitleCandidates(phrases, columns, np.array([own[-1] for own in word_vectors]), vectors)


def _commonest(uses: list[_Use]) -> Phrase:
    spellings = Counter(use.phrase.text for use in uses)
    return max((use.phrase for use in uses), key=lambda phrase: spellings[phrase.text])


def _form(use: _Use) -> dict[str, float]:
    phrase, nouns = use.phrase, use.nouns
    return {
        "characters": len(phrase.text),
        "terms": len(phrase.terms),
        "nouns": len(nouns),
        "latin_share": sum(word.pos in LATIN for word in nouns) / len(nouns),
        "proper_share": sum(word.pos is Pos.PROPER for word in nouns) / len(nouns),
        "is_lower_case": phrase.text.isascii() and phrase.text.islower(),
        "has_number": any(map(str.isdigit, phrase.text)),
        "head_is_verbal": nouns[-1].pos is Pos.VERBAL_NOUN,
        "head_is_adjectival": nouns[-1].pos in (Pos.ADJECTIVAL_NOUN, Pos.ADVERBIAL_NOUN),
        "sentence_is_japanese": not spell(use.words).isascii(),
        "sentence_words": len(use.words),
    }


def _use(uses: list[_Use], messages: list[Utterance]) -> dict[str, float]:
    first, using = uses[0], {use.message for use in uses}
    before = [use.words[use.phrase.start - 1].surface if use.phrase.start else "" for use in uses]
    afters = [use.after for use in uses]
    return {
        "uses": len(uses),
        "messages_using": len(using),
        "use_share": len(using) / (len(messages) + 1),
        "people": len({messages[at].voice for at in using}),
        "messages": len(messages),
        "first_message": first.message,
        "first_share": first.message / len(messages),
        "first_sentence": first.sentence,
        "first_word": first.phrase.start,
        "span": (uses[-1].message - first.message) / len(messages),
        "message_sentences": len(messages[first.message].sentences),
        "is_asked": any(word.key in ("?", "か") for word in first.words),
        "bracketed": sum(mark in ("「", "【", "『", '"', "“") for mark in before),
        "follows_no": before.count("の") / len(uses),
        "stands_alone": sum(not mark and not after for mark, after in zip(before, afters, strict=True)),
    } | {name: sum(after.startswith(own) for after in afters) / (len(uses) + 0.5) for name, own in _FOLLOWERS.items()}


def _words(
    keys: list[str], holding: dict[str, set[int]], weights: dict[str, float], setting: TitleContext, messages: int
) -> dict[str, float]:
    """What its nouns tell wherever they occur: 回転寿司 gains from each 寿司."""
    told, idfs = [weights[key] for key in keys], [min(background().idf(key), _RAREST) for key in keys]
    best = keys[told.index(max(told))]
    shares = [setting.channel.share(key) for key in keys] if setting.channel.total >= _FEWEST_KNOWN else [math.nan]
    together = set.intersection(*(holding[key] for key in keys))
    return {
        "weight_best": max(told),
        "weight_sum": sum(told),
        "weight_least": min(told) / max(told),
        "best_spread": len(holding[best]) / (messages + 1),
        "best_first": min(holding[best]),
        "least_spread": min(len(holding[key]) for key in keys),
        "together": len(together),
        "idf": max(idfs),
        "idf_sum": sum(idfs),
        "head_idf": idfs[-1],
        "channel_share": min(shares),
        "channel_share_most": max(shares),
        "elsewhere": min(map(setting.siblings.share, keys)) if setting.siblings.total > 1 else math.nan,
    }
