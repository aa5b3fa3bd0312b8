"""What came of a discussion: the message that says so, and whether it was decided, solved or left unanswered.

A model picks the message. naze claims a status only with the words that show it.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.discussions.acts import Act, message_acts, sentence_acts
from engine.discussions.features import shifted
from engine.discussions.quoting import answered, passage, said, sentence_merit
from engine.discussions.segmentation import telling_words
from engine.models import WeightsFile, loaded_once
from engine.models.trees import Forest, forest_in
from engine.text.analysis import ANALYSER_VERSION, analyse
from engine.text.conversation import Said, Utterance
from engine.text.words import MARKS

WEIGHTS = WeightsFile("outcomes.npz", ANALYSER_VERSION, features=2)
_MOST_READ = 200  # the last messages
_AS_LIKELY = 0.35  # against the likeliest message; an outright decision in one below that was only a step
_STATED = 0.2  # the chance from which the likeliest message is shown as the outcome
_SURE = 0.5  # and from which it is so even though the opener's last question has no answer
_DECIDES, _DECIDES_AT_THE_END = 0.35, 0.25  # the chance of the act: anywhere, and in a likely outcome
_COURTEOUS = 0.25  # the chance of a pleasantry or of praise
_PLAINLY_COURTEOUS = 0.9
_SETTLING = [Act.DECISION, Act.TODO, Act.DONE]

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
    r"撤回|白紙|再発(?![明見行]|防止)|再燃|取り消し(?:ます|で)|やっぱり.{0,20}(?:やめ|なし|変え|戻し|ダメ|だめ)|(?:直|治|なお)って(?:い?な|い?ません)"
    r"|解決して(?:い?な|い?ません)|また.{0,20}(?:落ち|止ま|起き)(?:まし|て|って|った|た|りまし)"
)
_ASKS = re.compile(r"(?:でしょう|です|ます|ません)か[?？](?::[\w+-]+:|\W)*$")
_UNSETTLED = re.compile(
    r"もし|たら[、, ]|れば|なら[、, ]|場合|次回|保留|撤回|未[確決]?定|[?？]|(?:か|たい(?:です)?)ね?\W*$|[、,]$"
)


class Outcome(NamedTuple):
    said: Said
    status: Status | None = None
    context: Said | None = None  # what it answers, if it says little alone


class Ending(NamedTuple):
    outcome: Outcome
    is_stated: bool  # or nothing says what came of it, and the outcome is only the nearest thing


@loaded_once
def shipped_model() -> Forest:
    """It reads `ending_features`."""
    return forest_in(WEIGHTS.read(), "forest")


def ending_of(
    messages: Sequence[Utterance],
    opening: Utterance,
    weights: dict[str, float],
    *,
    seeks_decision: bool = False,
    bar: float = _STATED,
) -> Ending:
    """`weights` are for the keys of the terms that name the subject. Every message must hold a sentence.

    With `seeks_decision`, a decision counts wherever in the talk it was made.
    """
    messages = messages[-_MOST_READ:]
    chances = outcome_chances(messages, opening)
    latest = messages[int(chances.argmax())]
    likely = [messages[at] for at in np.flatnonzero(chances >= _AS_LIKELY * chances.max()).tolist()]
    likely = [message for message in likely if message is latest or message is not opening]
    outcome = (
        (decision_in(messages) if seeks_decision else None)
        or _decided_or_solved(likely)
        or (_unanswered(messages[-1], opening) if latest is messages[-1] or chances.max() < _SURE else None)
        or Outcome(stating(latest, weights))
    )
    undoing = _taken_back(messages, outcome)
    is_stated = bool(undoing or outcome.status or (latest is not opening and chances.max() >= bar))
    outcome = undoing or outcome
    return Ending(outcome._replace(context=answered(messages, outcome.said, weights)), is_stated)


def outcome_chances(messages: Sequence[Utterance], opening: Utterance) -> Floats:
    """By message: the chance that it states the outcome. It is next to none for a pleasantry.

    The opening may be the likeliest, as when an announcement draws only remarks.
    """
    is_earlier = [(message.time or 0) < (opening.time or 0) for message in messages]
    doubts = np.where(only_courtesies(messages), 1e-6, np.where(is_earlier, 1e-3, 1))
    return np.asarray(shipped_model().chances(ending_features(messages, opening)) * doubts)


def only_courtesies(messages: Sequence[Utterance]) -> Flags:
    """By message: it only thanks, greets or applauds."""
    flags = _courtesies(sentence_acts([sentence for message in messages for sentence in message.sentences]))
    return np.logical_and.reduceat(flags, np.cumsum([0, *(len(message.sentences) for message in messages[:-1])]))


def is_pleasantry(quote: Said) -> bool:
    """Surely enough to overrule an LLM."""
    acts = sentence_acts(sentences := analyse(quote.text))
    is_plain = acts[:, Act.PLEASANTRY].min() >= _PLAINLY_COURTEOUS or not telling_words(
        Utterance(quote.text, sentences)
    )
    return bool(is_plain and _courtesies(acts).all())


def _courtesies(acts: Floats) -> Flags:
    warmth = acts[:, Act.PLEASANTRY] + acts[:, Act.PRAISE]
    return np.asarray((warmth >= _COURTEOUS) & (warmth > acts[:, _SETTLING].sum(axis=1)))


def ending_features(messages: Sequence[Utterance], opening: Utterance) -> dict[str, Floats]:
    return _of_place(messages, opening) | _of_acts(message_acts(messages))


def _of_place(messages: Sequence[Utterance], opening: Utterance) -> dict[str, Floats]:
    count, index = len(messages), np.arange(len(messages))
    named, own_words = telling_words(opening), list(map(telling_words, messages))
    sizes = np.array([sum(w.pos not in MARKS for s in m.sentences for w in s.words) for m in messages], float)
    times = np.array([message.time for message in messages], float)
    thread_last = {message.thread or message.ts: at for at, message in enumerate(messages)}
    own_last = {message.voice: at for at, message in enumerate(messages)}
    columns = {
        "place": (index + 1) / count,
        "from_end": count - 1 - index,
        "messages": np.full(count, count),
        "people": np.full(count, len(own_last)),
        "words": sizes,
        "words_share": sizes / (1 + sizes.max()),
        "words_after": _after(sizes),
        "share_after": _after(sizes) / (1 + sizes.sum()),
        "long_after": _after(1.0 * (sizes >= 15)),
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
    }
    return {name: np.asarray(values, float) for name, values in columns.items()}


def _of_acts(acts: Floats) -> dict[str, Floats]:
    """What each message does, against what those around it do."""
    own = {act.name.lower(): acts[:, act] for act in Act} | {"settles": acts[:, _SETTLING].sum(axis=1)}
    columns = own | {"settles_after": _after(own["settles"]), "substance_after": _after(1 - own["pleasantry"])}
    for name in ("question", "proposal", "decision", "todo", "done", "settles"):
        columns[f"{name}_share"] = own[name] / own[name].max()
        columns[f"{name}_later"] = np.append(np.maximum.accumulate(own[name][:0:-1])[::-1], np.nan)
    for name in ("question", "proposal"):
        columns[f"{name}_before"] = shifted(own[name], -1)
        columns[f"{name}_first"] = np.full(len(acts), own[name][0])
    return columns | {
        f"{name}_next": shifted(own[name], 1) for name in ("question", "proposal", "pleasantry", "praise")
    }


def _after(values: Floats) -> Floats:
    return np.asarray(values.sum() - np.cumsum(values))


def stating(message: Utterance, weights: dict[str, float]) -> Said:
    """The part of a message that best says what came of the talk."""
    acts = sentence_acts(message.sentences)
    merits = np.array([sentence_merit(message, sentence, weights) for sentence in message.sentences])
    merits += 2 * np.sqrt(acts[:, _SETTLING].sum(axis=1)) - acts[:, Act.QUESTION] - 9 * _courtesies(acts)
    return passage(message, message.sentences[int((merits - 0.1 * np.arange(len(acts)).clip(max=5)).argmax())])


def decision_in(messages: Sequence[Utterance], bar: float = _DECIDES) -> Outcome | None:
    """The last one."""
    sentences = [(message, sentence) for message in messages for sentence in message.sentences]
    chances = sentence_acts([sentence for _, sentence in sentences])[:, Act.DECISION]
    for (message, sentence), chance in zip(reversed(sentences), chances[::-1], strict=True):
        text = said(message, sentence).text
        if (chance >= bar or _DECIDED.search(text)) and not _UNSETTLED.search(text):
            return Outcome(passage(message, sentence), "decided")
    return None


def _decided_or_solved(likely: Sequence[Utterance]) -> Outcome | None:
    """`likely` are the messages that may state the outcome, in order."""
    for message in reversed(likely):
        if decision := decision_in([message], _DECIDES_AT_THE_END):
            return decision
        if solved := [sentence for sentence in message.sentences if _SOLVED.search(said(message, sentence).text)]:
            return Outcome(passage(message, solved[-1]), "solved")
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
