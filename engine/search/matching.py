"""Where in the talk the question occurs: its object, its impression, and each of its terms."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.search.table import SentenceTable
from engine.search.terms import Impression, Part, SearchTerm, Subject, names_channel
from engine.search.word_features import By
from engine.store.index.tokens import AnyOf, token
from engine.text.analysis import run_together
from engine.text.background import background
from engine.text.sentiment import Expression
from engine.text.words import GRAMMAR, Pos

_INSIDE_A_NAME = 0.7  # billing in billing.Invoice
_ONLY_PIECES = 0.8
_IMPLIED = 0.8  # by the channel, the heading, or the sentence next door
_HALF_DISTANCE = 12  # sentences over which a part's presence halves
_WEAKEST_MENTION = 0.25
_PASSAGE = (2, 3)  # sentences before and after a mention
_LONGEST_PASSAGE = 8
_SOUND, PARAPHRASE = 0.85, 0.75
_UNRELATED = 0.35  # the likeness of two word vectors that have nothing to do with each other
_WIDE_MARKS = re.compile("[！？（）：，…～\u3000]")  # no pair holds one, and without them most text is normal already


class ObjectMatches:
    def __init__(self, table: SentenceTable, subject: Subject) -> None:
        self._table = table
        spoken = [word.pos not in GRAMMAR or word.pos is Pos.LINK for word in table.words]
        self._spoken = np.flatnonzero(np.array(spoken)[table.word])
        self.token = np.zeros(len(table.word), bool)
        said = np.array([self._strength(part) for part in subject.parts])
        known = np.array([self._context(part, row) for part, row in zip(subject.parts, said, strict=True)])
        # Of two parts, the one that this talk names less often tells more about the subject.
        weights = np.array([part.weight for part in subject.parts]) / np.log(20 + said.sum(axis=1))
        weights /= weights.sum()
        self.said: Floats = weights @ said  # how much of X the sentence itself holds
        self.cover: Floats = weights @ known  # and with its context
        is_said = self.said > 0
        self.best = float(self.cover[is_said].max(initial=0))
        self.mention: Flags = is_said & (self.cover >= max(_WEAKEST_MENTION, 0.6 * self.best))
        self.under_heading: Flags = table.previous(self.mention & table.in_heading) >= 0
        self.passage = self._passages()
        self.in_entry = table.in_entry & (np.bincount(table.stretch, self.said > 0.95) > 0)[table.stretch]  # about X

    def _strength(self, part: Part) -> Floats:
        table = self._table
        strength = np.zeros(len(table))
        for key, share in part.pieces.items():
            tokens = np.isin(table.word, table.finder.find(By.SPELLING, key))
            self.token |= tokens
            strength += _ONLY_PIECES * share * table.highest(tokens)
        for keys in part.spellings:
            exact = [self._spelled(key) for key in keys]
            loose = [slot + table.finder.find(By.NAME_PART, key) for slot, key in zip(exact, keys, strict=True)]
            for slots, value in ((loose, _INSIDE_A_NAME), (exact, 1.0)):
                runs = table.runs(slots, self._spoken)
                self.token[runs] = True
                np.maximum.at(strength, table.sentence_of[runs[:, 0]], value)
        return strength

    def _spelled(self, key: str) -> list[int]:
        """The words that are this one, as Node.js is nodejs."""
        find, words = self._table.finder.find, self._table.words
        return find(By.SPELLING, key) + [at for at in find(By.TOKEN, key) if run_together(words[at].key) == key]

    def _context(self, part: Part, said: Floats) -> Floats:
        table = self._table
        known = said.copy()
        for flags in (said > 0, said >= _INSIDE_A_NAME):
            for nearest in (table.previous(flags), table.following(flags)):
                fading = _IMPLIED * 0.5 ** (np.abs(table.index - nearest) / _HALF_DISTANCE)
                known = np.maximum(known, np.where(nearest >= 0, said[nearest] * fading, 0))
        in_heading = np.zeros(table.stretch[-1] + 1)
        np.maximum.at(in_heading, table.stretch[table.in_heading], said[table.in_heading])
        channels = {u.origin.name for u in table.utterances if u.origin.channel}
        implying = {name for name in channels if names_channel(part.text, name)}
        implied = np.array([u.origin.name in implying for u in table.utterances])[table.utterance]
        return np.asarray(np.maximum(known, _IMPLIED * np.maximum(in_heading[table.stretch], implied)))

    def _passages(self) -> Ints:
        """By sentence: the number of its passage about X, or −1. A passage stands for the paper's Web page."""
        table = self._table
        inside = (table.around(self.mention, _PASSAGE[1], _PASSAGE[0]) > 0) | self.under_heading
        opens = inside & (table.shifted(inside, -1) == 0)
        opens |= inside & ((table.index - table.previous(opens)) % _LONGEST_PASSAGE == 0)
        return np.where(inside, np.cumsum(opens) - 1, -1)


class ImpressionMatches:
    """Each is by sentence, but `token` and `first_token`."""

    def __init__(self, table: SentenceTable, impression: Impression) -> None:
        self._table = table
        self._meaningful = np.flatnonzero(table.of_kind("meaningful"))
        self.token = np.zeros(len(table.word), bool)
        self.first_token = np.zeros(len(table.word), bool)
        self.whole, _ = self._find([impression.whole])
        self.core, denied = self._find([impression.core])
        self.synonym, denied_synonym = self._find(impression.synonyms)
        opposite, denied_opposite = self._find(impression.opposites, mark=False)
        self.synonym |= denied_opposite
        self.against: Flags = denied | denied_synonym | opposite
        holding = [table.highest(np.isin(table.word, table.finder.find(By.SENSE, key))) for key in impression.aspects]
        self.aspect: Floats = np.mean(holding, axis=0) if holding else np.full(len(table), np.nan)
        self.voiced: Flags = self.core | self.synonym

    def _find(self, expressions: Iterable[Expression], *, mark: bool = True) -> tuple[Flags, Flags]:
        """The sentences that say one of the expressions, and those that deny one."""
        table = self._table
        says, denies = np.zeros((2, len(table)), bool)
        for senses, negated in expressions:
            runs = table.runs([table.finder.find(By.SENSE, name) for name in senses], self._meaningful)
            if not len(runs):
                continue
            agrees = table.denied[runs[:, -1]] == negated
            says[table.sentence_of[runs[agrees, 0]]] = True
            # 進む does not speak against 進まない as surely as 便利ではない does against 便利.
            denies[table.sentence_of[runs[~agrees, 0]]] = not negated
            if mark:
                self.token[runs[agrees]] = True
                self.first_token[runs[agrees, 0]] = True
        return says, denies


class TermMatches:
    """`exact` and `loose` are terms × sentences."""

    def __init__(self, table: SentenceTable, terms: Sequence[SearchTerm]) -> None:
        self._table = table
        known = background()
        likeness = known.vectors[[known.row(term.key) for term in terms]] @ known.vectors[table.rows].T
        self.exact, self.loose = np.zeros((2, len(terms), len(table)), np.float32)
        self.token = np.zeros((2, len(table.word)), bool)  # of Y, and of X
        for at, term in enumerate(terms):
            spelled, sounded, paraphrased = (
                self.holding(one) for one in (term.spellings, term.sounds, term.paraphrases)
            )
            by_token = np.maximum(spelled, _SOUND * sounded)
            self.exact[at] = table.highest(by_token)
            self.token[int(term.is_object)] |= (by_token > 0) | (paraphrased & (not term.is_object))
            alike = (PARAPHRASE * (likeness[at] - _UNRELATED) / (1 - _UNRELATED)).clip(0)[table.word]
            self.loose[at] = np.maximum(self.exact[at], table.highest(np.maximum(PARAPHRASE * paraphrased, alike)))

    def holding(self, wanted: AnyOf) -> Flags:
        """By token: one of a group's keys, in a sentence that holds them all."""
        table = self._table
        is_single = np.zeros(len(table.words), bool)
        found = np.zeros(len(table.word), bool)
        for group in wanted:
            slots = [table.finder.find(By.TOKEN, token(key)) for key in group]
            if len(slots) == 1:
                is_single[slots[0]] = True
            elif slots and all(slots):
                each = np.array([np.isin(table.word, slot) for slot in slots])
                found |= each.any(axis=0) & np.all([table.highest(one) for one in each], axis=0)[table.sentence_of]
        return np.asarray(found | is_single[table.word])


def bigram_matches(table: SentenceTable, phrases: Sequence[str]) -> Floats:
    """The phrases' character pairs × sentences. They match compounds and names, however MeCab cut them."""
    pairs = sorted({pair for phrase in phrases for pair in _pairs(phrase)})
    texts = [
        table.utterances[at].text[start:end]
        for at, (start, end, _) in zip(table.utterance.tolist(), table.sentences, strict=True)
    ]
    whole = "\n".join(map(_folded, texts))
    points = np.frombuffer(whole.encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
    sentence, codes = np.cumsum(points == ord("\n")), points[:-1] << 21 | points[1:]
    marks = np.zeros((len(pairs), len(table)), np.float32)
    for at, pair in enumerate(pairs):
        marks[at, sentence[:-1][codes == ord(pair[0]) << 21 | ord(pair[1])]] = 1
    return marks


def _pairs(phrase: str) -> list[str]:
    text = _folded(phrase)
    return [text[at : at + 2] for at in range(len(text) - 1) if text[at : at + 2].isalnum()]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", _WIDE_MARKS.sub(" ", text)).casefold()
