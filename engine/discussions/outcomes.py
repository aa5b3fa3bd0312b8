"""What came of a discussion: the message that says so, and whether it was decided, solved or left unanswered.

A model picks the message. naze claims a status only with the words that show it.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.discussions.features import cue_words, shifted
from engine.discussions.quoting import TOO_SHORT, passage, said, sentence_merit
from engine.discussions.segmentation import telling_words
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION, words_of
from engine.text.conversation import Said, Utterance
from engine.text.words import MARKS

WEIGHTS = WeightsFile("outcomes.npz", ANALYSER_VERSION, features=1)
_MOST_READ = 200  # the last messages
_AS_LIKELY = 0.35  # against the likeliest message; an outright decision in one below that was only a step
_CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "done": "(?:まし|でき|直っ|なっ|し)た(?:[。!！ :\n]|$)|完了|解決|済み",
        "decides": "(?:に|と)(?:します|しましょう|しました|なりました)|決(?:め|まり|定)|結論|方針|確定|でいき|で行き",
        "promises": "(?:て|で)(?:み|おき|いき)ます|[しりきめえげ]ます(?:ね|[。!！]|$)|予定|ようと思",
        "sums_up": "まとめ|というわけで|ということで|では、|じゃあ|一旦|とりあえず|ひとまず",
        "asks": "[?？]|でしょうか|ですか",
        "thanks": "ありがと|助かり|なるほど|了解|承知",
        "guesses": "かも|気がし|と思|そう(?:です|だ|$)",
        "requests": "ください|お願い|いただけ",
        "proposes": "たい(?:です|な|と)|方が(?:いい|良|よ)|ほうが(?:いい|良|よ)|どうでしょう|いかが|検討|提案|募集",
    }.items()
}

Status = Literal["decided", "solved", "open"]

_END = r"(?:ね|よ|ー|〜|～)*(?::[\w+-]+:|[^\w、,?？「『（(])*$"
_DECIDED = re.compile(
    r"(?:(?<!試す)(?<!みる)(?:こと|方針|方向|形)に(?:し(?:ます|ました|ましょう)|なりました)"
    r"|(?<![未不非仮])(?:決定|確定|採用|合意)(?:です|でお願いします|[とに]なりました|(?:と|いた)?し(?:ました|ましょう)|とします)"
    r"|に(?:決定|確定)(?:します)?|で(?:決定|確定|決まり)(?:です)?|決(?:まり|め)ました"
    rf"|(?<![んい])で(?:いき|行き|進め|すすめ)(?:ます|ましょう)|(?<!よう)(?<!参考)(?<!保留)(?<!未定)にしましょう){_END}"
)
_SOLVED = re.compile(
    rf"(?:(?:解決|解消|復旧)(?:し|でき|いたし)|[直治]り|なおり|(?:うま|上手)く(?:いき|行き)|(?:動く|通る)ようになり)ました"
    rf"(?:{_END}|[。!！]|、(?!が|けど|でも))"
)
_TAKEN_BACK = re.compile(
    r"撤回|白紙|再発|再燃|取り消し(?:ます|で)|やっぱり.{0,20}(?:やめ|なし|変え|戻し|ダメ|だめ)|(?:直|治|なお)って(?:い?な|い?ません)"
    r"|解決して(?:い?な|い?ません)|また.{0,20}(?:落ち|止ま|起き)(?:まし|て|って|った|た|りまし)"
)
_ASKS = re.compile(r"(?:でしょう|です|ます|ません)か[?？](?::[\w+-]+:|\W)*$")
_CONDITIONAL = re.compile("もし|たら[、, ]|れば|なら[、, ]|場合|次回")


class Outcome(NamedTuple):
    said: Said
    status: Status | None = None
    context: Said | None = None  # what it answers, if it says little alone


class OutcomeModel(NamedTuple):
    wording: Floats  # by bucket of `cue_words`
    forest: Forest


@loaded_once
def shipped_model() -> OutcomeModel:
    arrays = WEIGHTS.read()
    return OutcomeModel(arrays["wording"].astype(np.float32), forest_in(arrays, "forest"))


def outcome_of(messages: Sequence[Utterance], opening: Utterance, weights: dict[str, float]) -> Outcome:
    """`weights` are for the keys of the terms that name the subject. Every message must hold a sentence."""
    model, messages = shipped_model(), messages[-_MOST_READ:]
    rows, buckets, values = cue_words(messages)
    columns = with_wording(
        outcome_features(messages, opening), np.bincount(rows, model.wording[buckets] * values).astype(float)
    )
    chances = model.forest.chances(columns) * np.maximum(columns["is_later"], 1e-3)
    latest = messages[int(chances.argmax())]
    likely = [messages[at] for at in np.flatnonzero(chances >= _AS_LIKELY * chances.max()).tolist()]
    waiting = _unanswered(latest, opening) if latest is messages[-1] else None
    outcome = waiting or _decided_or_solved(likely) or Outcome(_stating(latest, weights))
    outcome = _taken_back(messages, outcome) or outcome
    return outcome._replace(context=_answered(messages, outcome.said, weights))


def _answered(messages: Sequence[Utterance], outcome: Said, weights: dict[str, float]) -> Said | None:
    """For 「直りました」 alone, the last message before it that says something."""
    if len(words_of(outcome.text)) >= 2 * TOO_SHORT or telling_words(outcome.utterance):
        return None
    own = outcome.utterance
    earlier = [
        m for m in messages if (m.time or 0) < (own.time or 0) and own.thread in (m.thread, m.ts) and telling_words(m)
    ]
    if not earlier:
        return None
    return passage(earlier[-1], max(earlier[-1].sentences, key=lambda one: sentence_merit(earlier[-1], one, weights)))


def is_only_thanks(message: Utterance) -> bool:
    return all(len(s.words) < TOO_SHORT - 2 or _CUES["thanks"].search(said(message, s).text) for s in message.sentences)


def with_wording(columns: dict[str, Floats], scores: Floats) -> dict[str, Floats]:
    best_later = np.append(np.maximum.accumulate(scores[:0:-1])[::-1], np.nan)
    return columns | {"wording": scores, "wording_behind": scores.max() - scores, "wording_later": best_later}


def outcome_features(messages: Sequence[Utterance], opening: Utterance) -> dict[str, Floats]:
    count, index = len(messages), np.arange(len(messages))
    named, own_words = telling_words(opening), list(map(telling_words, messages))
    sizes = np.array([sum(w.pos not in MARKS for s in m.sentences for w in s.words) for m in messages], float)
    times = np.array([message.time for message in messages], float)
    thread_last = {message.thread or message.ts: at for at, message in enumerate(messages)}
    own_last = {message.voice: at for at, message in enumerate(messages)}
    cues = {name: np.array([bool(cue.search(m.text)) for m in messages], float) for name, cue in _CUES.items()}

    def after(values: Floats) -> Floats:
        return np.asarray(values.sum() - np.cumsum(values))

    columns = {
        "place": (index + 1) / count,
        "from_end": count - 1 - index,
        "messages": np.full(count, count),
        "people": np.full(count, len(own_last)),
        "words": sizes,
        "words_share": sizes / (1 + sizes.max()),
        "words_after": after(sizes),
        "share_after": after(sizes) / (1 + sizes.sum()),
        "long_after": after(1.0 * (sizes >= 15)),
        "next_words": shifted(sizes, 1),
        "pause_before": np.log1p(np.abs(times - shifted(times, -1))),
        "pause_after": np.log1p(np.abs(times - shifted(times, 1))),
        "by_opener": [message.voice == opening.voice for message in messages],
        "is_later": [message is not opening and (message.time or 0) >= (opening.time or 0) for message in messages],
        "ends_thread": [bool(m.thread) and thread_last[m.thread] == at for at, m in enumerate(messages)],
        "is_speakers_last": [own_last[message.voice] == at for at, message in enumerate(messages)],
        "reactions": [message.reactions for message in messages],
        "has_link": ["://" in message.text for message in messages],
        "echoes_opening": [len(named & own) for own in own_words],
        "telling_words": list(map(len, own_words)),
        "is_thanked": shifted(cues["thanks"], 1),
        "answers": shifted(cues["asks"], -1),
        "opening_asks": np.full(count, bool(_CUES["asks"].search(opening.text))),
    }
    later = {f"{name}_after": after(cues[name]) for name in ("done", "decides", "promises", "asks")}
    whole = {f"{name}_share": np.full(count, cues[name].mean()) for name in ("done", "asks", "proposes", "thanks")}
    return {name: np.asarray(values, float) for name, values in (columns | cues | later | whole).items()}


def _stating(message: Utterance, weights: dict[str, float]) -> Said:
    signs = {"done": 1.0, "decides": 1.0, "promises": 0.7, "asks": -1.0, "thanks": -0.8}

    def merit(at: int) -> float:
        sentence = message.sentences[at]
        text = message.text[sentence.start : sentence.end]
        cues = sum(sign for name, sign in signs.items() if _CUES[name].search(text))
        return sentence_merit(message, sentence, weights) + cues - 0.1 * min(at, 5)

    return passage(message, message.sentences[max(range(len(message.sentences)), key=merit)])


def _decided_or_solved(likely: Sequence[Utterance]) -> Outcome | None:
    """`likely` are the messages that may state the outcome, in order."""
    for message in reversed(likely):
        for sentence in reversed(message.sentences):
            text = said(message, sentence).text
            if _DECIDED.search(text) and not _CONDITIONAL.search(text):
                return Outcome(passage(message, sentence), "decided")
            if _SOLVED.search(text):
                return Outcome(passage(message, sentence), "solved")
    return None


def _taken_back(messages: Sequence[Utterance], outcome: Outcome) -> Outcome | None:
    """What was said afterwards, if it undoes the decision or the fix."""
    for message in reversed([one for one in messages if (one.time or 0) > (outcome.said.utterance.time or 0)]):
        for sentence in message.sentences:
            if _TAKEN_BACK.search(said(message, sentence).text):
                return Outcome(passage(message, sentence))
    return None


def _unanswered(last: Utterance, opening: Utterance) -> Outcome | None:
    """From anyone but the opener, a closing question is more often a suggestion."""
    asked = [sentence for sentence in last.sentences if _ASKS.search(said(last, sentence).text)]
    is_waiting = asked and last.voice == opening.voice and not last.reactions
    return Outcome(passage(last, asked[-1]), "open") if is_waiting else None
