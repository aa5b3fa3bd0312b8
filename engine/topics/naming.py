"""Which of a stretch's terms a participant would call it by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.saliency.mentions import Mentions
from engine.saliency.model import Saliency, salient_now
from engine.text.analysis import words_of
from engine.text.background import background, unit
from engine.text.conversation import Conversation, Utterance
from engine.text.terms import word_keys
from engine.text.vocabulary import Vocabulary
from engine.text.words import Pos
from engine.topics.bags import Bags

_TITLE = re.compile("(?:さん|くん|君|ちゃん|さま|様|氏|部長|課長|社長)$")
NOW = 4  # utterances; the very last alone would favour whatever it happened to end on
_ROLES = {
    "topic": ("は", "って"),
    "subject": ("が",),
    "object": ("を",),
    "genitive": ("の",),
    "bare": ("none", "copula"),
}
_PARTS = (Pos.NAME, Pos.PROPER, Pos.PERSON, Pos.VERBAL_NOUN, Pos.ADJECTIVAL_NOUN, Pos.ADVERBIAL_NOUN)


def member_names(names: Iterable[str]) -> frozenset[str]:
    """The ways in which members get named: 山田 太郎 is also 山田 and 太郎."""
    folded = {name.casefold() for name in names if name}
    return frozenset(folded | {part for name in folded for part in re.split(r"[\s/(（)）]+", name) if len(part) > 1})


def is_member(term: str, members: frozenset[str]) -> bool:
    return _TITLE.sub("", term).casefold() in members


def nameable(mentions: Mentions, members: frozenset[str]) -> Flags:
    """By term: it can name a topic. Stop words, code, members, and words used only as predicates cannot."""
    as_thing = (
        np.bincount(mentions.term, mentions.is_thing & ~np.isin(mentions.pos, [Pos.CODE]), len(mentions.keys)) > 0
    )
    titled = {term for term, pos in zip(mentions.term.tolist(), mentions.pos, strict=True) if pos == Pos.PERSON}
    is_person = [
        is_member(name, members) or (term in titled and bool(_TITLE.search(name)))
        for term, name in enumerate(mentions.names)
    ]
    return np.asarray(as_thing & ~np.array(is_person, bool))


@dataclass(frozen=True)
class NameCandidates:
    stretch: Ints
    term: Ints
    columns: dict[str, Floats]


def name_candidates(
    utterances: Sequence[Utterance], bags: Bags, saliency: Saliency, starts: list[int], allowed: Flags
) -> NameCandidates:
    """A row for each term of each stretch."""
    mentions, terms = saliency.mentions, max(1, len(saliency.mentions.keys))
    stretch_of = np.searchsorted(starts, np.arange(len(utterances)), side="right") - 1
    kept = np.flatnonzero(allowed[mentions.term])
    at = mentions.utterance[kept]
    pairs, first, row = np.unique(stretch_of[at] * terms + mentions.term[kept], return_index=True, return_inverse=True)
    stretch, term = np.divmod(pairs, terms)
    length = np.bincount(stretch_of)[stretch].astype(float)

    def distinct(values: Ints) -> Floats:
        return np.bincount(np.unique(row * 10**7 + values) // 10**7, minlength=len(pairs)).astype(float)

    def against_best(values: Floats) -> Floats:
        best = np.zeros(len(starts))
        np.maximum.at(best, stretch, values)
        return values / np.maximum(best[stretch], 1e-9)

    last = np.zeros(len(pairs))
    np.maximum.at(last, row, at)
    count, times = distinct(at), np.bincount(row, minlength=len(pairs))
    speakers = np.unique([utterance.speaker for utterance in utterances], return_inverse=True)[1]
    salient = stretch_of[saliency.utterance] * terms + saliency.term
    is_listed = np.isin(salient, pairs)
    mass = np.bincount(np.searchsorted(pairs, salient[is_listed]), saliency.probability[is_listed], len(pairs))
    columns = {
        "count": count,
        "count_against_best": against_best(count),
        "count_share": count / length,
        "speakers": distinct(speakers[at]),
        "first": (at[first] - np.array(starts)[stretch]).astype(float),
        "first_share": (at[first] - np.array(starts)[stretch]) / length,
        "span": (last - at[first]) / length,
        "only_here": times / np.bincount(mentions.term, minlength=terms)[term],
        "stretches": np.bincount(term, minlength=terms)[term] / len(starts),
        "saliency": mass / length,
        "saliency_against_best": against_best(mass.astype(float)),
        "rivals": np.bincount(stretch, minlength=len(starts))[stretch].astype(float),
    }
    roles, parts = np.array(mentions.role)[kept], np.array(mentions.pos)[kept]
    columns |= {name: np.bincount(row, np.isin(roles, values), len(pairs)) / times for name, values in _ROLES.items()}
    columns |= {str(pos): np.bincount(row, parts == pos, len(pairs)) / times for pos in _PARTS}
    columns |= _word_columns(bags, mentions, stretch_of, stretch, term)
    columns["weighted_against_best"] = against_best(columns["word_count"] * columns["idf"])
    columns["central_against_best"] = against_best(np.maximum(np.nan_to_num(columns["central"]), 0))
    return NameCandidates(stretch, term, columns)


def _word_columns(bags: Bags, mentions: Mentions, stretch_of: Ints, stretch: Ints, term: Ints) -> dict[str, Floats]:
    """What the words inside each term tell: 回転寿司 gains from each 寿司."""
    words, numbers = background(), {key: number for number, key in enumerate(bags.keys)}
    rarest = [max(keys, key=words.idf) for keys in mentions.word_keys]
    vectors = unit(
        np.array([words.vectors[[words.row(key) for key in keys]].sum(axis=0) for keys in mentions.word_keys])
    )
    said = np.sort(stretch_of[bags.utterance] * 10**7 + bags.key)
    wanted = stretch * 10**7 + np.array([numbers.get(key, 10**7 - 1) for key in rarest], int)[term]
    centres = np.zeros((stretch_of[-1] + 1, bags.meanings.shape[1]), np.float32)
    np.add.at(centres, stretch_of, bags.meanings)
    central = (vectors[term] * unit(centres)[stretch]).sum(axis=1) if len(term) else np.empty(0)
    return {
        "idf": np.array([min(words.idf(key), 11.0) for key in rarest])[term],
        "word_count": (np.searchsorted(said, wanted, side="right") - np.searchsorted(said, wanted)).astype(float),
        "words": np.array([len(keys) for keys in mentions.word_keys], float)[term],
        "characters": np.array([len(name) for name in mentions.names], float)[term],
        "central": np.where(central == 0, np.nan, central),
    }


def terms_like(mentions: Mentions, text: str, vocabulary: Vocabulary) -> list[int]:
    """The terms that are, or hold, the word that a person typed."""
    wanted = list(word_keys(vocabulary.rewrite(words_of(text))))
    return [
        term
        for term, keys in enumerate(mentions.word_keys)
        if mentions.names[term].casefold() == text.casefold()
        or any(wanted and list(keys[at : at + len(wanted)]) == wanted for at in range(len(keys)))
    ]


def leading_terms(saliency: Saliency, members: Iterable[str], most: int) -> list[str]:
    """The names of the things that held the most attention, by their summed saliency. A rare word counts for more."""
    mentions = saliency.mentions
    totals = np.bincount(saliency.term, saliency.probability, len(mentions.keys)) * nameable(
        mentions, member_names(members)
    )
    totals = totals * [max(map(background().weight, keys), default=0) ** 0.5 for keys in mentions.word_keys]
    return [
        mentions.names[term] for term in np.argsort(-totals, kind="stable")[:most] if totals[term] > 0.1 * totals.max()
    ]


def salient_terms(conversation: Conversation, members: Iterable[str], most: int) -> list[str]:
    """What the talk is about after its latest utterance."""
    return leading_terms(salient_now(conversation, NOW), members, most)
