"""How well a sentence reads as a quote, and the neighbours that it needs."""

import math
from collections.abc import Sequence
from itertools import pairwise

from engine.discussions.segmentation import telling_words
from engine.text.analysis import Sentence, words_of
from engine.text.conversation import Said, Utterance
from engine.text.terms import terms_of
from engine.text.words import MARKS, NOUNS, PARTICLES, Pos

_IDEAL_WORDS = 22
TOO_SHORT = 7  # words, for a quote to say much alone
_LONGEST_PASSAGE = 200  # characters
_LONGEST_LEAD_UP = 90  # characters, which no reply clips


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
        return start >= 0 and end < len(sentences) and _is_one_quote(utterance, sentences[start : end + 1])

    while may_span(first, last + 1) and _runs_on(sentences[last], sentences[last + 1]):
        last += 1
    while may_span(first - 1, last) and _runs_on(sentences[first - 1], sentences[first]):
        first -= 1
    if first == last and len(sentence.words) < TOO_SHORT:
        is_heading = sentence.words[-1].pos in NOUNS and may_span(first, last + 1)
        goes_back = may_span(first - 1, last) and not is_heading
        first, last = (first - 1, last) if goes_back else (first, last + may_span(first, last + 1))
    return said(utterance, sentence._replace(start=sentences[first].start, end=sentences[last].end))


def led_up_to(utterance: Utterance, first: Sentence, sentence: Sentence) -> Said:
    """Its passage, from `first` on if that is brief: 「どうすればいいですか」 needs the trouble before it."""
    own = passage(utterance, sentence)
    end = utterance.text.index(own.text, max(0, sentence.end - len(own.text))) + len(own.text)
    run = [one for one in utterance.sentences if first.start <= one.start < end]
    is_brief = len(own.text) < end - first.start <= _LONGEST_LEAD_UP
    return said(utterance, first._replace(end=end)) if is_brief and _is_one_quote(utterance, run) else own


def answered(messages: Sequence[Utterance], reply: Said, weights: dict[str, float]) -> Said | None:
    """For 「直りました」 or 「それで進めます」 alone, the last message before it that says something."""
    own, words = reply.utterance, words_of(reply.text)
    points_back = any(word.pos is Pos.PRONOUN and word.surface.startswith("そ") for word in words[:2])
    if len(words) >= 2 * TOO_SHORT or (telling_words(own) and not points_back):
        return None
    earlier = (m for m in reversed(messages) if (m.time or 0) < (own.time or 0) and own.thread in (m.thread, m.ts))
    if not (last := next(filter(telling_words, earlier), None)):
        return None
    return passage(last, max(last.sentences, key=lambda sentence: sentence_merit(last, sentence, weights)))


def _is_one_quote(utterance: Utterance, run: Sequence[Sentence]) -> bool:
    """The sentences are short enough, in one voice, and have nothing between them."""
    is_unbroken = all(not utterance.text[one.end : other.start].strip() for one, other in pairwise(run))
    voices = {(utterance.credited(one).speaker, utterance.is_quoting(one)) for one in run}
    return run[-1].end - run[0].start <= _LONGEST_PASSAGE and is_unbroken and len(voices) == 1


def _runs_on(one: Sentence, following: Sentence) -> bool:
    end = one.words[-1]
    return (
        end.surface in ("、", ",")
        or end.pos in (Pos.PARTICLE, Pos.CONJUNCTIVE)
        or following.words[0].pos is Pos.PARTICLE
    )
