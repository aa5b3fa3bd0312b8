"""The phrases of a storyline that could be its title, and what tells a good one."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engine.digest.storylines import Rarity, Storyline
from engine.discussions.runs import telling_words
from engine.text.background import background
from engine.text.conversation import Utterance
from engine.text.terms import Term, terms_of
from engine.text.words import LATIN, NOUNS, Pos, Words, spell
from engine.topics.naming import is_member

LONGEST_TITLE = 24
_NO_THINGS = (Pos.PERSON, Pos.VERB, Pos.NA_ADJECTIVE)
_MOST_READ = 60  # messages


class Phrase(NamedTuple):
    text: str
    terms: tuple[Term, ...]


class _Use(NamedTuple):
    message: Utterance
    sentence: int
    words: Words
    phrase: Phrase


def title_features(
    storyline: Storyline, rarity: Rarity, members: frozenset[str]
) -> tuple[list[Phrase], dict[str, list[float]]]:
    messages = list(dict.fromkeys([storyline.opening, *storyline.messages]))[:_MOST_READ]
    uses: dict[str, list[_Use]] = defaultdict(list)
    for message in messages:
        for number, sentence in enumerate(message.sentences):
            for phrase in _phrases(sentence.words, members):
                uses[phrase.text].append(_Use(message, number, sentence.words, phrase))
    counts = Counter(key for message in messages for key in telling_words(message))
    weights = {key: (1 + math.log(times)) ** 2 * rarity.idf(key) for key, times in counts.items()}
    best, place = max(weights.values(), default=1), {id(message): at for at, message in enumerate(messages)}

    def features(own: list[_Use]) -> dict[str, float]:
        message, sentence, words, (text, terms) = own[0]
        start, end = terms[0].start, terms[-1].end
        nouns = [word for word in words[start:end] if word.pos in NOUNS] or [words[start]]
        told, after = [weights.get(word.key, 0) / best for word in nouns], spell(words[end : end + 3])
        return {
            "characters": len(text),
            "terms": len(terms),
            "nouns": len(nouns),
            "uses": len(own),
            "use_share": len({id(use.message) for use in own}) / (len(messages) + 1),
            "people": len({use.message.voice for use in own}),
            "first_message": place[id(message)],
            "first_sentence": sentence,
            "first_word": start,
            "weight_sum": sum(told),
            "weight_best": max(told),
            "weight_least": min(told),
            "channel_share": min(rarity.share(word.key) for word in nouns),
            "idf": max(background().idf(word.key) for word in nouns),
            "latin_share": sum(word.pos in LATIN for word in nouns) / len(nouns),
            "is_polite": words[start].pos is Pos.PREFIX,
            "is_bracketed": start > 0 and words[start - 1].surface in ("「", "【", "『"),
            "is_announced": after.startswith(("について", "の件", "の話", "に関し", "ですが", "なんですが")),
            "is_topic": after.startswith(("は", "って", "が", "を", "、")),
            "goes_on": after.startswith("の"),
            "messages": len(messages),
        }

    rows = list(map(features, uses.values()))
    columns = {name: [row[name] for row in rows] for name in rows[0]} if rows else {}
    return [own[0].phrase for own in uses.values()], columns


def _phrases(words: Words, members: frozenset[str]) -> Iterator[Phrase]:
    """Each term, and each two or three that の joins: 請求書の締め日."""
    terms = [term for term in terms_of(words) if term.pos not in _NO_THINGS and not is_member(term.text, members)]
    for first, term in enumerate(terms):
        start = term.start
        while start and words[start - 1].pos in (Pos.NUMBER, Pos.PREFIX):  # the 第二 of 第二回総会
            start -= 1
        if len(text := spell(words[start : term.start]) + term.text) <= LONGEST_TITLE:
            yield Phrase(text, (term,))
        for last in range(first + 1, min(first + 3, len(terms))):
            text = spell(words[start : terms[last].start]) + terms[last].text
            if spell(words[terms[last - 1].end : terms[last].start]) != "の" or len(text) > LONGEST_TITLE:
                break
            yield Phrase(text, tuple(terms[first : last + 1]))
