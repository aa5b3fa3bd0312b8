"""The fitted reading of a message: what it asks for, and which of its words name the subject, the period and so on.

Two linear models over hashed features do this: one labels the message, and one tags each word.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum, auto
from itertools import groupby
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.requests.periods import SPAN
from engine.arrays import Floats
from engine.models import WeightsFile, loaded_once
from engine.text.analysis import ANALYSER_VERSION, words_of
from engine.text.background import background
from engine.text.words import CONTENT, GRAMMAR, NOUNS, PARTICLES, Pos, Word

WEIGHTS = WeightsFile("requests.npz", ANALYSER_VERSION, features=1)
LINKED = "§"  # stands for a linked channel, whose name says nothing of the request
_SHARPNESS = 5.0  # turns margins into chances
_MEANING = 0.4  # the length of each word vector, beside the hashed features' 1
_SUBJECT_BIAS = 0.5  # a subject that is missed costs more than one that is a word too long


class Label(StrEnum):
    WHY = auto()
    QUESTION = auto()
    KEYWORD = auto()
    IMPRESSIONS = auto()
    FLOW = auto()
    NOW = auto()
    DIGEST = auto()
    SCHEDULE = auto()
    RESCHEDULE = auto()
    SCHEDULES = auto()
    STOP = auto()
    HELP = auto()
    THANKS = auto()
    GREETING = auto()
    ASSENT = auto()
    MISSED = auto()
    PRIVACY = auto()
    ERASURE = auto()
    NATURE = auto()
    CHART = auto()
    DECLINED = auto()
    MORE = auto()
    DETAIL = auto()
    RESCOPE = auto()
    RESUBJECT = auto()
    REMARK = auto()  # said to a colleague


class Place(StrEnum):
    ALONE = auto()  # a DM, or a channel's timeline
    THREAD = auto()
    AFTER = auto()  # straight after naze's answer


class Tag(StrEnum):
    OTHER = "o"
    SUBJECT = "s"
    PERIOD = "p"
    CHANNEL = "c"
    TIME = "t"
    AUTHOR = "a"


ONLY_AFTER = frozenset({Label.MORE, Label.DETAIL, Label.RESCOPE, Label.RESUBJECT, Label.REMARK})
WITH_SUBJECT = frozenset({Label.WHY, Label.QUESTION, Label.KEYWORD, Label.IMPRESSIONS, Label.RESUBJECT})
# A wrong guess of these changes something or turns a question away, so each needs this chance.
_NEEDED = {Label.STOP: 0.7, Label.ERASURE: 0.7, Label.SCHEDULE: 0.6, Label.RESCHEDULE: 0.6, Label.DECLINED: 0.6}
_KANA_TOPIC = re.compile("(?!なぜ|なんで|どうして)[ぁ-ゖー]{3,6}?(?=って)")
Extent = tuple[int, int]
Weights = Mapping[str, Any]


class Token(NamedTuple):
    word: Word
    start: int
    end: int


class Reading(NamedTuple):
    text: str
    label: Label
    chances: Mapping[Label, float]  # highest first
    spans: Mapping[Tag, list[Extent]]

    @property
    def chance(self) -> float:
        return self.chances[self.label]

    @property
    def likeliest(self) -> Label:
        """It differs from `label` if it fell short of the chance that it needs."""
        return next(iter(self.chances))

    def words(self, tag: Tag) -> list[str]:
        return [self.text[start:end] for start, end in self.spans.get(tag, ())]


Reader = Callable[[str, Place], Reading]
_weights = loaded_once(WEIGHTS.read)


def classify(text: str, place: Place, weights: Weights | None = None) -> Reading:
    weights, tokens = weights or _weights(), tokens_of(text)
    rows = rows_of(message_features(text, tokens, place), weights["message_keys"])
    values = weights["rarity"][rows].astype(np.float32)
    margins = values / (np.linalg.norm(values) or 1) @ weights["message"][rows] * weights["message_scale"]
    margins += meaning_of(tokens) @ weights["meaning"]
    odds = dict.fromkeys(Label, 0.0)
    for name, margin in zip(weights["labels"], margins + weights["message_bias"], strict=True):
        if place is Place.AFTER or name not in ONLY_AFTER:
            odds[Label(name)] += float(np.exp(_SHARPNESS * margin))
    total, ranked = sum(odds.values()), sorted(odds, key=lambda label: -odds[label])
    label = next(label for label in ranked if odds[label] / total >= _NEEDED.get(label, 0))
    return Reading(text, label, {one: odds[one] / total for one in ranked}, _spans(text, tokens, label, weights))


def read_as(label: Label, text: str) -> Reading:
    """For a label that was chosen elsewhere."""
    return Reading(text, label, {label: 1.0}, _spans(text, tokens_of(text), label, _weights()))


def _spans(text: str, tokens: list[Token], label: Label, weights: Weights) -> dict[Tag, list[Extent]]:
    if not tokens:
        return {}
    tags, keys = [Tag(name) for name in weights["tags"]], weights["word_keys"]
    sums = [weights["word"][rows_of(features, keys)].sum(axis=0) for features in word_features(text, tokens, label)]
    margins = np.array(sums) * weights["word_scale"]
    column = tags.index(Tag.SUBJECT)
    subject, margins[:, column] = margins[:, column].copy(), -np.inf
    chosen = [tags[at] for at in margins.argmax(axis=1)]
    if label in WITH_SUBJECT or label is Label.FLOW:
        first, last = _whole(_best_run(subject - margins.max(axis=1) + _SUBJECT_BIAS), tokens, chosen)
        if first < last and (name := _KANA_TOPIC.match(text)) and tokens[first].start < name.end():
            first = 0  # MeCab cuts a name in hiragana anywhere
        chosen[first:last] = [Tag.SUBJECT] * (last - first)
    spans: dict[Tag, list[Extent]] = {}
    for tag, pairs in groupby(zip(chosen, tokens, strict=True), lambda pair: pair[0]):
        run = [token for _, token in pairs]
        spans.setdefault(tag, []).append((run[0].start, run[-1].end))
    return spans


def _best_run(gains: Iterable[float]) -> Extent:
    """The run with the highest sum, which is empty if every gain is negative."""
    best, most, start, total = (0, 0), 0.0, 0, 0.0
    for at, gain in enumerate(gains):
        start, total = (start, total + gain) if total > 0 else (at, gain)
        if total > most:
            best, most = (start, at + 1), total
    return best


def _whole(run: Extent, tokens: list[Token], tags: list[Tag]) -> Extent:
    """A subject neither cuts a compound, nor ends in a particle."""

    def is_joined(at: int, added: int) -> bool:
        if not 0 < at < len(tokens) or tags[added] is Tag.PERIOD or tokens[at - 1].end != tokens[at].start:
            return False
        return _kind(tokens[at - 1].word) == _kind(tokens[at].word) == "N"

    first, last = run
    while first < last and tokens[last - 1].word.pos in PARTICLES:
        last -= 1
    while first < last and tokens[first].word.pos in PARTICLES:
        first += 1
    while first < last and is_joined(first, first - 1):
        first -= 1
    while first < last and is_joined(last, last):
        last += 1
    if first < last < len(tokens) and re.fullmatch("[一-龠]っ", tokens[last].word.surface):  # MeCab's 展示/会っ/て
        last += tokens[last - 1].word.surface[-1] >= "一"
    return first, last


def rows_of(features: Iterable[str], keys: NDArray[np.uint32]) -> NDArray[np.intp]:
    hashes = hashed(features)
    rows = np.searchsorted(keys, hashes) % len(keys)
    return np.asarray(rows[keys[rows] == hashes])


def hashed(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.array(sorted({crc32(feature.encode(errors="replace")) for feature in features}), np.uint32)


def tokens_of(text: str) -> list[Token]:
    tokens, at = [], 0
    for word in words_of(text):
        if word.surface.strip() and (start := text.find(word.surface, at)) >= 0:
            tokens.append(Token(word, start, at := start + len(word.surface)))
    return tokens


def message_features(text: str, tokens: list[Token], place: Place) -> list[str]:
    plain = f"^{re.sub('[0-9]+', '0', text.lower()).rstrip('。!')}$"
    features = [f"c {plain[at : at + size]}" for size in (1, 2, 3, 4) for at in range(len(plain) - size + 1)]
    keys = [token.word.key.lower() for token in tokens]
    features += [f"w {key}" for key in keys]
    features += [f"last {key}" for key in keys[-4:]]
    # The shape is the sentence with its nouns left out, so it carries over to subjects that were never seen.
    timed = _in_periods(text, tokens)
    kinds = ("P" if is_timed else _kind(token.word) for token, is_timed in zip(tokens, timed, strict=True))
    shape = ["^", *(kind for kind, _ in groupby(kinds)), "$"]
    features += [f"s {' '.join(shape[at : at + size])}" for size in (1, 2, 3) for at in range(len(shape) - size + 1)]
    nouns = min(sum(token.word.pos in NOUNS for token in tokens), 4)
    features += [f"whole {' '.join(shape)}", f"length {len(tokens).bit_length()}", f"nouns {nouns}"]
    features += [f"pos {token.word.pos}" for token in tokens]
    return features + [f"place {place} {part}" for part in ("", nouns, "P" in shape, len(tokens).bit_length())]


def meaning_of(tokens: list[Token]) -> Floats:
    """Of the whole message, and of its last words, where Japanese says what is wanted."""
    words = [token.word for token in tokens if token.word.pos not in GRAMMAR]
    return _MEANING * np.concatenate([background().meaning(words), background().meaning(words[-2:])])


def word_features(text: str, tokens: list[Token], label: Label) -> list[list[str]]:
    def padded(values: Iterable[object]) -> list[str]:
        return ["^"] * 3 + [str(value) for value in values] + ["$"] * 3

    words = [token.word for token in tokens]
    keys, parts = padded(re.sub("[0-9]+", "0", word.surface.lower()) for word in words), padded(w.pos for w in words)
    kinds, timed = padded(map(_kind, words)), padded(_in_periods(text, tokens))
    job = label if label in WITH_SUBJECT or label in (Label.DIGEST, Label.FLOW, Label.SCHEDULE) else ""
    result = []
    for n, token in enumerate(tokens):
        at = n + 3
        # What stands on each side of the word's whole compound says more than its neighbours do.
        left = next(k for k in range(at - 1, -1, -1) if kinds[k] != "N")
        right = next(k for k in range(at + 1, len(kinds)) if kinds[k] != "N")
        before, after = words[:n], words[n + 1 :]
        earlier = min(sum(word.pos in NOUNS for word in before), 3)
        marks = {word.surface for word in before if word.pos in GRAMMAR}
        own = [
            "",
            f"w {keys[at]}",
            f"p {parts[at]} {timed[at]}",
            f"t {timed[at - 1 : at + 2]}",
            f"t> {timed[at]} {kinds[at + 1]} {kinds[at + 2]}",
            f"n {kinds[at]} {earlier} {any(word.pos in CONTENT for word in after)}",
            f"< {kinds[at]} {keys[left]}",
            f"> {kinds[at]} {keys[right]}",
            f">> {kinds[at]} {keys[right]} {keys[right + 1]}",
            f"<> {kinds[at]} {kinds[left]} {kinds[right]}",
        ]
        features = own + [f"{job} {feature}" for feature in own]
        features += [
            f"{name}{step} {row[at + step]}" for name, row in (("w", keys), ("p", parts)) for step in (-2, -1, 1, 2)
        ]
        features += [
            f"k{a}{b} {kinds[at + a : at + b]}" for a, b in ((-2, 1), (-1, 1), (-1, 2), (0, 2), (0, 3), (0, 4))
        ]
        features += [f"ww< {keys[at - 1 : at + 1]}", f"ww> {keys[at : at + 2]}", f"w>> {keys[at + 1 : at + 3]}"]
        features += [f"end {keys[at][-1]}", f"script {ord(keys[at][0]) // 96} {min(len(keys[at]), 4)}"]
        features += [f"gap {text[token.start - 1 : token.start] == ' '} {text[token.end : token.end + 1] == ' '}"]
        ahead = min(len(re.findall("[。?!、]+.", text[token.end :])), 2)
        features += [f"clauses {ahead} {kinds[at] == 'N'} {bool(re.search('[。?!、]', text[: token.start]))}"]
        features += [
            f"closes {kinds[at] == 'N'} {re.split('[。?!、]', text[token.start :])[0][-size:]}" for size in (2, 4)
        ]
        features += [f"seen {kinds[at]} {mark}" for mark in marks]
        features += [f"ahead {kinds[at] == 'N'} {word.surface}" for word in after if word.pos in GRAMMAR]
        result.append(features)
    return result


def _kind(word: Word) -> str:
    is_nominal = word.pos in NOUNS or word.pos in (Pos.NUMBER, Pos.PREFIX, Pos.SUFFIX, Pos.COUNTER)
    return "N" if is_nominal else "V" if word.pos is Pos.VERB else word.surface.lower()


def _in_periods(text: str, tokens: list[Token]) -> list[bool]:
    periods = [found.span() for found in SPAN.finditer(text)]
    return [any(start < token.end and token.start < end for start, end in periods) for token in tokens]
