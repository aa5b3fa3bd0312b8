"""The sentence that best shows what a topic was about."""

import math
from itertools import pairwise

import numpy as np

from engine.flow.bags import Bags
from engine.saliency.mentions import Mentions
from engine.text.analysis import Sentence
from engine.text.background import background, unit
from engine.text.conversation import Conversation, Said, Utterance
from engine.text.terms import terms_of
from engine.text.words import MARKS, PARTICLES, Pos

_IDEAL_WORDS = 22
_CONSIDERED = 30
TOO_SHORT = 7  # words, for a quote to say much alone
_LONGEST_PASSAGE = 200  # characters


def representative(
    conversation: Conversation, mentions: Mentions, bags: Bags, spans: list[tuple[int, int]], terms: list[int]
) -> Said:
    """A readable sentence that names the topic, is typical of it, and comes early."""
    inside = np.concatenate([np.arange(*span) for span in spans])
    centre = unit(bags.meanings[inside].sum(axis=0))
    # A topic may share its title with others, and hold the title's first term only inside a longer one.
    naming = np.intersect1d(mentions.utterance[mentions.term == terms[0]], inside)
    naming = (naming if len(naming) else np.intersect1d(mentions.utterance, inside))[:_CONSIDERED]
    weights = {mentions.keys[term]: 0.4 if rank else 1.0 for rank, term in enumerate(terms)}

    def merit(place: tuple[int, int, Sentence]) -> float:
        rank, at, sentence = place
        typical = float(background().meaning(sentence.words) @ centre)
        return sentence_merit(conversation.utterances[at], sentence, weights) + typical - 0.2 * math.log1p(rank)

    places = [(rank, at, s) for rank, at in enumerate(naming.tolist()) for s in conversation.utterances[at].sentences]
    _, at, sentence = max(places, key=merit)
    return passage(conversation.utterances[at], sentence)


def sentence_merit(utterance: Utterance, sentence: Sentence, weights: dict[str, float]) -> float:
    """How well it reads alone, how many of the weighted terms it names, and how people reacted."""
    words = [word for word in sentence.words if word.pos not in MARKS]
    named = sum(weights.get(key, 0) for key in {term.key for term in terms_of(sentence.words)})
    is_prose = sum(word.pos in PARTICLES for word in words) >= 2
    is_cluttered = utterance.is_quoting(sentence) or any(word.pos is Pos.LINK for word in sentence.words)
    misfit = abs(math.log((len(words) + 1) / _IDEAL_WORDS))
    return named + 0.6 * is_prose - 0.6 * is_cluttered - 0.6 * misfit + 0.4 * math.log1p(utterance.reactions)


def said(utterance: Utterance, sentence: Sentence) -> Said:
    return Said(utterance.credited(sentence), utterance.text[sentence.start : sentence.end])


def passage(utterance: Utterance, sentence: Sentence) -> Said:
    """The sentence, with the neighbours that it needs: people break a line in mid-sentence."""
    sentences = utterance.sentences
    first = last = sentences.index(sentence)

    def may_span(start: int, end: int) -> bool:
        if start < 0 or end >= len(sentences) or sentences[end].end - sentences[start].start > _LONGEST_PASSAGE:
            return False
        own = sentences[start : end + 1]
        is_unbroken = all(not utterance.text[one.end : other.start].strip() for one, other in pairwise(own))
        return is_unbroken and len({(utterance.credited(one).speaker, utterance.is_quoting(one)) for one in own}) == 1

    while may_span(first, last + 1) and _runs_on(sentences[last], sentences[last + 1]):
        last += 1
    while may_span(first - 1, last) and _runs_on(sentences[first - 1], sentences[first]):
        first -= 1
    if first == last and len(sentence.words) < TOO_SHORT:
        first, last = (first - 1, last) if may_span(first - 1, last) else (first, last + may_span(first, last + 1))
    return said(utterance, sentence._replace(start=sentences[first].start, end=sentences[last].end))


def _runs_on(one: Sentence, following: Sentence) -> bool:
    end = one.words[-1]
    return (
        end.surface in ("、", ",")
        or end.pos in (Pos.PARTICLE, Pos.CONJUNCTIVE)
        or following.words[0].pos is Pos.PARTICLE
    )
