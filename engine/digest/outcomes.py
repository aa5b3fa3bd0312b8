"""What tells the message that states a storyline's outcome, or where it stands."""

import re

from engine.digest.storylines import Storyline
from engine.discussions.runs import telling_words
from engine.text.conversation import Utterance
from engine.text.words import MARKS

_CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "done": "(?:まし|でき|直っ|なっ|し)た(?:[。!！ \n]|$)|完了|解決|済み",
        "decides": "(?:に|と)(?:します|しましょう|しました|なりました)|決(?:め|まり|定)|結論|方針|確定|でいき|で行き",
        "promises": "(?:て|で)(?:み|おき|いき)ます|[しりきめえげ]ます(?:ね|[。!！]|$)|予定|ようと思",
        "sums_up": "まとめ|というわけで|ということで|では、|じゃあ|一旦|とりあえず|ひとまず",
        "asks": "[?？]|でしょうか|ですか",
        "thanks": "ありがと|助かり|なるほど|了解|承知",
        "guesses": "かも|気がし|と思|そう(?:です|だ|$)",
        "requests": "ください|お願い|いただけ",
    }.items()
}


def cue_count(text: str) -> int:
    """How much a sentence sounds like an outcome."""
    return sum(bool(_CUES[name].search(text)) for name in ("done", "decides", "promises")) - bool(
        _CUES["asks"].search(text)
    )


def outcome_features(storyline: Storyline) -> dict[str, list[float]]:
    """A row for each of its messages."""
    messages, opening = storyline.messages, storyline.opening
    named, sizes = telling_words(opening), list(map(_size, messages))
    lasts = {id(discussion.utterances[-1]) for discussion in storyline.discussions}
    own_last = {message.voice: at for at, message in enumerate(messages)}
    rows = [
        {
            "place": (at + 1) / len(messages),
            "from_end": len(messages) - 1 - at,
            "messages": len(messages),
            "words": sizes[at],
            "words_share": sizes[at] / (1 + max(sizes)),
            "words_after": sum(sizes[at + 1 :]),
            "by_opener": message.voice == opening.voice,
            "is_opening": message is opening,
            "ends_discussion": id(message) in lasts,
            "is_speakers_last": own_last[message.voice] == at,
            "reactions": message.reactions,
            "has_link": "://" in message.text,
            "echoes_opening": len(named & telling_words(message)),
            "is_thanked": at + 1 < len(messages) and bool(_CUES["thanks"].search(messages[at + 1].text)),
            "answers": at > 0 and bool(_CUES["asks"].search(messages[at - 1].text)),
        }
        | {name: bool(cue.search(message.text)) for name, cue in _CUES.items()}
        for at, message in enumerate(messages)
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


def _size(message: Utterance) -> int:
    return sum(word.pos not in MARKS for sentence in message.sentences for word in sentence.words)
