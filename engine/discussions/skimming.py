"""The part of a long message that can tell its topic. Charts and digests read no more, while search reads it all."""

import re
from dataclasses import replace

import numpy as np

from engine.text.analysis import Sentence
from engine.text.conversation import Utterance
from engine.text.words import Pos

_FIRST_WORDS, _LAST_WORDS = 400, 100  # people say their subject first, and their request last
_FEWEST_PASTED = 5  # lines
_SHORTEST_OUTPUT = 30  # characters; a schedule or a checklist has shorter lines
_STAMPED = re.compile(r"\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d")
_MACHINE_MADE = frozenset({Pos.NUMBER, Pos.SYMBOL, Pos.CODE})


def skimmed(message: Utterance) -> Utterance:
    """Without a log that was pasted outside a code block, and without the middle of what is still very long."""
    if len(message.sentences) < _FEWEST_PASTED or not message.ts:
        return message
    prose = [sentence for sentence in message.sentences if not _is_output(message, sentence)]
    if len(message.sentences) - len(prose) < _FEWEST_PASTED:
        if len(message.text) <= _FIRST_WORDS:
            return message
        prose = list(message.sentences)
    before = np.cumsum([0, *(len(sentence.words) for sentence in prose)])
    is_kept = (before[:-1] < _FIRST_WORDS) | (before[-1] - before[1:] < _LAST_WORDS)
    kept = tuple(sentence for sentence, keeps in zip(prose, is_kept.tolist(), strict=True) if keeps)
    return replace(message, sentences=kept or message.sentences[:1])


def _is_output(message: Utterance, sentence: Sentence) -> bool:
    """A line that is stamped to the second; or a long one with too many numbers and signs to be English."""
    line = message.text[sentence.start : sentence.end]
    if _STAMPED.match(line):
        return True
    if len(line) < _SHORTEST_OUTPUT or not line.isascii():
        return False
    return 4 * sum(word.pos in _MACHINE_MADE for word in sentence.words) > len(sentence.words)
