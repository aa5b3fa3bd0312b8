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
        self, compounds: Iterable[str] = (), synonyms: Iterable[Sequence[str]] = (), stop_words: Iterable[str] = ()
    ) -> None:
        self._rules: dict[str, dict[Keys, str | None]] = defaultdict(dict)  # by first key; None is a stop word
        self._spellings: dict[str, set[Keys]] = defaultdict(set)
        for group in (*([compound] for compound in compounds), *synonyms):
            for entry in group:
                self._add(entry, "".join(word.key for word in words_of(group[0]) if word.pos is not Pos.SPACE))
        for entry in stop_words:
            self._add(entry, None)

    def _add(self, entry: str, key: str | None) -> None:
        for words in parses(entry):
            keys = tuple(word.key for word in words)
            self._rules[keys[0]][keys] = key
            if key:
                self._spellings[key].add(tuple(word.key for word in words if word.pos not in GRAMMAR))

    def stored_as(self, key: str) -> list[Keys]:
        """The groups of keys in stored text that are rewritten to this one."""
        return sorted(self._spellings.get(key) or [(key,)])

    def rewrite(self, words: Words) -> Words:
        if not self._rules or not any(word.key in self._rules for word in words):
            return words
        rewritten = []
        at = 0
        while at < len(words):
            rules = self._rules.get(words[at].key, {})
            fitting = [keys for keys in rules if keys == tuple(word.key for word in words[at : at + len(keys)])]
            keys = max(fitting, key=len, default=())
            rewritten.append(_merge(words[at : at + len(keys)], rules[keys]) if keys else words[at])
            at += len(keys) or 1
        return tuple(rewritten)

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
    alone, as_topic = words_of(phrase), words_of(phrase + "は")
    found = [as_topic[:-1]] if spell(as_topic[-1:]) == "は" else []
    return [words for words in dict.fromkeys([*found, alone]) if words]


def _merge(words: Words, key: str | None) -> Word:
    surface, last = spell(words), words[-1]
    if key is None:
        return Word(surface, surface, surface, Pos.STOP)
    if last.pos in VERBS | ADJECTIVES - {Pos.ADJECTIVAL_NOUN} or (len(words) == 1 and last.pos is Pos.ADJECTIVAL_NOUN):
        return Word(surface, key, spell(words[:-1]) + last.base, Pos.ADJECTIVE if last.pos is Pos.ADJECTIVE_SUFFIX else last.pos)
    return Word(surface, key, surface, Pos.PROPER)


NO_VOCABULARY = Vocabulary()
