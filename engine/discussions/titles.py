"""Which phrase of a discussion tells a member what its subject was. Topics and stories are both titled here."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats
from engine.discussions.acts import Act, sentence_acts
from engine.discussions.features import BUCKETS, Columns
from engine.discussions.key_terms import Rarity
from engine.discussions.phrases import Phrase, phrases_of
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION
from engine.text.background import background, unit
from engine.text.conversation import Utterance
from engine.text.terms import Term
from engine.text.words import LATIN, NOUNS, Pos, Words

WEIGHTS = WeightsFile("titles.npz", ANALYSER_VERSION, features=2)
_MOST_READ = 100  # messages
_MOST_WEIGHED = 100  # phrases
_RAREST = 11.0  # an idf
_EVERYDAY = 0.14  # of a channel's discussions
_FEWEST_KNOWN = 8  # discussions, before a channel's habits tell anything


class TitleContext(NamedTuple):
    """The talk around a discussion."""

    members: frozenset[str]
    channel: Rarity  # its usual talk, where that is known
    siblings: Rarity  # the other topics of the conversation, or the other discussions of the period


class TitleModel(NamedTuple):
    naming: Floats  # weights on a word's vector: how much it is the kind of word that names a subject
    wording: Floats  # by bucket: a phrase's own words, and those beside it
    fits: Forest  # the chance that a phrase would do as the title
    names: Forest  # and that it is the very name that a member would give


class Title(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    chance: float


class TitleCandidates(NamedTuple):
    phrases: list[Phrase]
    columns: dict[str, Floats]
    heads: Floats  # the vector of each one's last noun
    vectors: Floats  # and of all its nouns
    wording: csr_array

    def with_scores(self, naming: Floats, wording: Floats) -> dict[str, Floats]:
        scores = {"head_names": self.heads @ naming, "words_name": self.vectors @ naming}
        return self.columns | scores | {"wording": self.wording @ wording}


class _Use(NamedTuple):
    sentence: int  # its number in the discussion
    words: Words
    phrase: Phrase


@loaded_once
def shipped_model() -> TitleModel:
    arrays = WEIGHTS.read()
    wording = arrays["wording"].astype(np.float32)
    return TitleModel(arrays["naming"], wording, forest_in(arrays, "fits"), forest_in(arrays, "names"))


def titles_of(messages: Sequence[Utterance], setting: TitleContext) -> list[Title]:
    """The best first. None for talk that names nothing, as greetings do."""
    if not (found := candidates_of(messages, setting)):
        return []
    chances = chances_of(found, shipped_model())
    ranked = np.argsort(-chances, kind="stable").tolist()
    return [Title(found.phrases[at].text, found.phrases[at].terms, float(chances[at])) for at in ranked]


def chances_of(found: TitleCandidates, model: TitleModel) -> Floats:
    """A phrase also gains from each likely name that it mostly is, so 経費精算の期限 gains from 経費精算."""
    columns = found.with_scores(model.naming, model.wording)
    texts = [phrase.text.casefold() for phrase in found.phrases]
    inside, sizes = _containment(texts), np.array(list(map(len, texts)))
    part = sizes[:, None] / sizes
    stands_for = (inside.T & (part <= 2.5)) | (inside & (part >= 2 / 3))
    by_names = 1 - np.exp(stands_for @ np.log1p(-model.names.chances(columns)))
    is_everyday = (columns["channel_share"] > _EVERYDAY) & (columns["nouns"] == 1)  # 意見 alone tells a member nothing
    return np.asarray((model.fits.chances(columns) + by_names) / 2 * np.where(is_everyday, 0.1, 1))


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
    talk = _Talk(read, setting)
    if not (uses := talk.promising()):
        return None
    known = background()
    phrases = [_commonest(own) for own in uses]
    nouns = [[talk.numbers[word.key] for word in _nouns(own[0])] for own in uses]
    holds = np.zeros((len(uses), len(talk.numbers)), np.float32)
    for row, own in enumerate(nouns):
        holds[row, own] = 1
    by_key = known.vectors[[known.row(key) for key in talk.numbers]]
    vectors = unit(holds @ by_key)
    columns = dict([*_forms(uses), *talk.places(uses), *talk.words(holds, nouns, by_key)])
    columns["central"] = np.where(vectors.any(axis=1), vectors @ unit(talk.weights**2 @ by_key), np.nan)
    for name in (
        "uses",
        "messages_using",
        "weight_best",
        "weight_sum",
        "together",
        "central",
        "lead_best",
        "lead_mean",
    ):
        columns[f"{name}_against_best"] = columns[name] / np.nanmax(columns[name], initial=1e-6)
    columns |= {"promise_rank": np.arange(len(uses)), "rivals": np.full(len(uses), len(talk.uses))}
    columns = {name: np.asarray(values, np.float32) for name, values in columns.items()}
    return TitleCandidates(phrases, columns, by_key[[own[-1] for own in nouns]], vectors, _wording(uses))


class _Talk:
    """A discussion's phrases, and what it does with each of their nouns."""

    def __init__(self, messages: list[Utterance], setting: TitleContext) -> None:
        self._messages, self._setting = messages, setting
        self._sentences = [sentence for message in messages for sentence in message.sentences]
        sizes = np.array([len(message.sentences) for message in messages], int)
        self._owner = np.repeat(np.arange(len(messages)), sizes)
        self._starts = (np.cumsum(sizes) - sizes)[self._owner]  # by sentence: its message's first
        self._within = np.arange(len(self._owner)) - self._starts
        self.uses: dict[str, list[_Use]] = defaultdict(list)
        channels = {message.origin.name.casefold() for message in messages if message.origin.channel}
        for number, (_, _, words) in enumerate(self._sentences):
            for phrase in phrases_of(words, setting.members):
                self.uses[phrase.text.casefold()].append(_Use(number, words, phrase))
        self.uses = {text: own for text, own in self.uses.items() if not _names_a_channel(text, channels)}
        keys = dict.fromkeys(word.key for own in self.uses.values() for word in _nouns(own[0]))
        self.numbers = {key: number for number, key in enumerate(keys)}
        said = [
            (at, self.numbers[word.key])
            for at, sentence in enumerate(self._sentences)
            for word in sentence.words
            if word.key in keys
        ]
        sentence, key = np.array(said, int).reshape(-1, 2).T
        self._times = np.zeros((len(messages), len(keys)), np.float32)  # messages × keys
        np.add.at(self._times, (self._owner[sentence], key), 1)
        self._said = csr_array((np.ones(len(key)), (sentence, key)), (len(self._owner), len(keys))).sign()
        self._holding = self._times > 0
        self._idfs = np.minimum(list(map(background().idf, keys)), _RAREST)
        self._shares = np.array(list(map(setting.channel.share, keys)))
        spread = self._holding.sum(axis=0) * self._times.sum(axis=0)
        self.weights = spread**0.3 * self._idfs * (1 - self._shares) ** 4
        self._told = self._said @ self.weights
        # People name the subject first: early in a message, and early in the discussion.
        self._before = np.cumsum(self._told > 0) - (self._told > 0)
        self._leads = 1 / (1 + self._before - self._before[self._starts]) / np.sqrt(1 + self._owner)

    def promising(self) -> list[list[_Use]]:
        def promise(uses: list[_Use]) -> float:
            first = uses[0]
            early = 1 + 1.5 / (1 + self._owner[first.sentence] + 0.3 * self._within[first.sentence])
            weight = max(self.weights[self.numbers[word.key]] for word in _nouns(first))
            return float(weight * len(uses) ** 0.3 * early * (0.8 if first.phrase.has_clause else 1))

        return sorted(self.uses.values(), key=promise, reverse=True)[:_MOST_WEIGHED]

    def places(self, uses: list[list[_Use]]) -> Columns:
        """Where each phrase is used, and what those sentences do."""
        messages, owner, count = self._messages, self._owner, len(self._messages)
        rows = np.array([use.sentence for own in uses for use in own])
        starts = np.cumsum([0, *map(len, uses)])[:-1]
        first, last = rows[starts], np.maximum.reduceat(rows, starts)
        using = np.array([len({owner[use.sentence] for use in own}) for own in uses])
        yield "messages_using", using
        yield "use_share", using / (count + 1)
        yield "messages", np.full(len(uses), count)
        yield "first_message", owner[first]
        yield "first_share", owner[first] / count
        yield "first_sentence", self._within[first]
        yield "span", (owner[last] - owner[first]) / count
        yield "lead_sum", np.add.reduceat(self._leads[rows], starts)
        folded = [message.text.casefold() for message in messages]
        texts = (own[0].phrase.text.casefold() for own in uses)
        yield "said_in", np.array([sum(text in said for said in folded) for text in texts])
        acts, told = sentence_acts(self._sentences), self._told / self._told.max()
        lengths = np.array([len(message.text) for message in messages])
        by_sentence = {act.name.lower(): acts[:, act] for act in Act} | {
            "told": told,
            "told_density": told / np.sqrt([len(sentence.words) + 4 for sentence in self._sentences]),
            "reactions": np.array([message.reactions for message in messages])[owner],
            "is_reply": np.array([bool(message.thread) for message in messages])[owner],
            "message_size": (lengths / lengths.max())[owner],
            "leads": self._before[self._starts] - self._before,
            "early": -self._before,
        }
        for name, values in by_sentence.items():
            yield f"first_{name}", values[first]
            yield f"best_{name}", np.maximum.reduceat(values[rows], starts)

    def words(self, holds: Floats, nouns: list[list[int]], vectors: Floats) -> Columns:
        """What each phrase's nouns tell wherever they occur: 回転寿司 gains from each 寿司."""
        weights, holding, setting = self.weights, self._holding, self._setting
        sizes, heads, openers = holds.sum(axis=1), [own[-1] for own in nouns], [own[0] for own in nouns]

        def most(values: Floats) -> Floats:
            return np.asarray(np.where(holds, values, -np.inf).max(axis=1))

        lead = self._said.T @ self._leads
        best, leading = (holds * weights).argmax(axis=1), (holds * lead * np.sqrt(weights)).argmax(axis=1)
        spread, unknown = holding.sum(axis=0), np.full(len(holds), np.nan)
        yield "nouns", sizes
        yield "weight_best", weights[best]
        yield "weight_sum", holds @ weights
        yield "weight_least", -most(-weights) / weights[best]
        yield "best_spread", spread[best] / (len(holding) + 1)
        yield "best_first", holding.argmax(axis=0)[best]
        yield "least_spread", -most(-spread)
        yield "together", (holds @ holding.T == sizes[:, None]).sum(axis=1)
        yield "idf", most(self._idfs)
        yield "idf_sum", holds @ self._idfs
        yield "head_idf", self._idfs[heads]
        is_known = setting.channel.total >= _FEWEST_KNOWN
        yield "channel_share", -most(-self._shares) if is_known else unknown
        yield "channel_share_most", most(self._shares) if is_known else unknown
        elsewhere = np.array(list(map(setting.siblings.share, self.numbers)))
        yield "elsewhere", -most(-elsewhere) if setting.siblings.total > 1 else unknown
        mass = lead * weights / (lead * weights).max()
        share = holds @ mass**2 / (mass**2).sum()
        yield "mass", share
        yield "mass_rank", np.argsort(np.argsort(-share, kind="stable")).astype(float)
        yield "head_mass", mass[heads]
        yield "opener_mass", mass[openers]
        used = holds.any(axis=0)
        related = np.zeros(len(weights))
        related[used] = (vectors[used] @ vectors.T).clip(0) ** 3 @ weights - (weights * vectors.any(axis=1))[used]
        by_key = {
            "lead": lead * np.sqrt(weights),
            "people": self._share_of([message.voice for message in self._messages]),
            "threads": self._share_of([message.thread or message.ts for message in self._messages]),
            "opening": self._times[0],
            "echo": holding[0] * np.sqrt(holding[1:].sum(axis=0)) * self._idfs,
            "related": related / weights.sum(),
        }
        for name, values in by_key.items():
            yield f"{name}_best", values[leading]
            yield f"{name}_mean", holds @ values / sizes

    def _share_of(self, groups: list[str]) -> Floats:
        """By key: the share of the messages' groups that use it."""
        belongs = np.array(groups) == np.unique(groups)[:, None]
        return np.asarray((belongs @ self._times > 0).mean(axis=0))


def _names_a_channel(text: str, channels: set[str]) -> bool:
    """All of a channel's talk is about its name, or about a part of it, such as the 広報 of 2_広報_pr."""
    return any(text == channel or text in re.split("[-_]", channel) for channel in channels)


def _nouns(use: _Use) -> Words:
    inside = use.words[use.phrase.start : use.phrase.end]
    return tuple(word for word in inside if word.pos in NOUNS) or inside[-1:]


def _commonest(uses: list[_Use]) -> Phrase:
    spellings = Counter(use.phrase.text for use in uses)
    return max((use.phrase for use in uses), key=lambda phrase: spellings[phrase.text])


def _containment(texts: list[str]) -> Floats:
    """Whether each is a part of each."""
    return np.array([[text in other for other in texts] for text in texts])


def _forms(uses: list[list[_Use]]) -> Columns:
    def form(use: _Use) -> dict[str, float]:
        phrase, nouns = use.phrase, _nouns(use)
        return {
            "characters": len(phrase.text),
            "terms": len(phrase.terms),
            "has_clause": phrase.has_clause,
            "latin_share": sum(word.pos in LATIN for word in nouns) / len(nouns),
            "is_lower_case": phrase.text.isascii() and phrase.text.islower(),
            "sentence_words": len(use.words),
            "first_word": phrase.start,
            "words_after": len(use.words) - phrase.end,
            "phrases_around": min(around[term.key] for term in phrase.terms),
        }

    around = Counter(term.key for own in uses for term in own[0].phrase.terms)
    rows = [form(own[0]) for own in uses]
    yield from ((name, np.array([row[name] for row in rows])) for name in rows[0])
    times = np.array(list(map(len, uses)))
    inside = _containment([own[0].phrase.text.casefold() for own in uses]) & ~np.eye(len(uses), dtype=bool)
    yield "uses", times
    yield "longer_share", (inside * times).max(axis=1) / times
    yield "shorter_uses", (inside.T * times).max(axis=1)


def _wording(uses: list[list[_Use]]) -> csr_array:
    """Each phrase's words and shape, and the words beside its first few uses, hashed."""

    def grams(own: list[_Use]) -> set[str]:
        _, words, phrase = own[0]
        inside = words[phrase.start : phrase.end]
        shape = " ".join(word.surface if word.pos is Pos.PARTICLE else word.pos for word in inside)
        found = {f"head {inside[-1].key}", f"opener {inside[0].key}", f"text {phrase.text.casefold()}", shape}
        found.update(f"in {word.key}" for word in inside)
        for _, words, phrase in own[:3]:
            one, two, three, *_ = (*(word.key for word in words[phrase.end : phrase.end + 3]), "", "", "")
            before = [word.pos if word.pos in NOUNS else word.key for word in words[: phrase.start][-1:]]
            found |= {f"1 {one}", f"12 {one} {two}", f"2 {two}", f"3 {three}", f"before {''.join(before)}"}
        return found

    rows = [sorted({crc32(gram.encode()) % BUCKETS for gram in grams(own)}) for own in uses]
    ends = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(ends[-1], np.float32), np.concatenate(rows), ends), (len(rows), BUCKETS))
