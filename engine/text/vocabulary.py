"""A team's own compounds, synonyms and stop words.

They rewrite words as those are read, so a change applies to everything already stored.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.text.analysis import Sentence, words_of
from engine.text.conversation import Conversation, Utterance
from engine.text.words import ADJECTIVES, GRAMMAR, VERBS, Pos, Word, Words, spell

Keys = tuple[str, ...]


class Vocabulary:
    def __init__(
        self,
        compounds: Iterable[str] = (),
        synonyms: Iterable[Sequence[str]] = (),
        stop_words: Iterable[str] = (),
    ) -> None:
        self._rules: dict[str, str | None] = {}  # an entry as it is written, or as keys → its key; None for a stop word
        self._beginnings: set[str] = set()
        self._spellings: dict[str, set[Keys]] = defaultdict(set)
        for group in (*([compound] for compound in compounds), *synonyms):
            for entry in group:
                self._add(entry, "".join(word.key for word in words_of(group[0]) if word.pos is not Pos.SPACE))
        for entry in stop_words:
            self._add(entry, None)

    def _add(self, entry: str, key: str | None) -> None:
        for words in parses(entry):
            for form in (spell(words).casefold(), "".join(word.key for word in words)):
                self._rules[form] = key
                self._beginnings.update(form[:end] for end in range(1, len(form) + 1))
            if key:
                self._spellings[key].add(tuple(word.key for word in words if word.pos not in GRAMMAR))

    def stored_as(self, key: str) -> list[Keys]:
        """The groups of keys in stored text that are rewritten to this one."""
        return sorted(self._spellings.get(key) or [(key,)])

    def rewrite(self, words: Words) -> Words:
        if not self._rules:
            return words
        rewritten = []
        at = 0
        while at < len(words):
            end, key = self._longest_entry(words, at)
            rewritten.append(_merge(words[at:end], key) if end else words[at])
            at = end or at + 1
        return tuple(rewritten)

    def _longest_entry(self, words: Words, start: int) -> tuple[int, str | None]:
        """By spelling as well as by keys, since MeCab splits a word that it does not know in many ways."""
        found: tuple[int, str | None] = 0, None
        written = keys = ""
        for end in range(start, len(words)):
            written, keys = written + (words[end].surface.casefold() or "\0"), keys + words[end].key
            if written not in self._beginnings and keys not in self._beginnings:
                break
            found = next(((end + 1, self._rules[form]) for form in (written, keys) if form in self._rules), found)
        return found

    def rewrite_sentences(self, sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
        if not self._rules:
            return sentences
        return tuple(sentence._replace(words=self.rewrite(sentence.words)) for sentence in sentences)

    def apply(self, conversation: Conversation) -> Conversation:
        def rewritten(utterance: Utterance) -> Utterance:
            return replace(utterance, sentences=self.rewrite_sentences(utterance.sentences))

        heading = conversation.heading and rewritten(conversation.heading)
        return Conversation(tuple(map(rewritten, conversation.utterances)), conversation.id, heading)


def parses(phrase: str) -> list[Words]:
    """The ways in which MeCab may split a phrase, which depend on what follows it."""
    in_use = ((particle, words_of(phrase + particle)) for particle in "はがのを")
    found = [words[:-1] for particle, words in in_use if spell(words[-1:]) == particle]
    return [words for words in dict.fromkeys([*found, words_of(phrase)]) if words]


def _merge(words: Words, key: str | None) -> Word:
    surface, last = spell(words), words[-1]
    if key is None:
        return Word(surface, surface, surface, Pos.STOP)
    if last.pos in VERBS | ADJECTIVES - {Pos.ADJECTIVAL_NOUN} or (len(words) == 1 and last.pos is Pos.ADJECTIVAL_NOUN):
        pos = Pos.ADJECTIVE if last.pos is Pos.ADJECTIVE_SUFFIX else last.pos
        return Word(surface, key, spell(words[:-1]) + last.base, pos, last.conjugation, last.form)
    return Word(surface, key, surface, Pos.PROPER)


NO_VOCABULARY = Vocabulary()
