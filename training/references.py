"""J-CRe3's reference labels, lined up with naze's terms: the paper's isRef and evalSal (section 3)."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.saliency.history import MentionHistory
from engine.saliency.mentions import mentions_in
from training.data import Record, conversation_in

_PRIOR = 200  # about ten mentions' worth, so that a rare value stays near the overall share


@dataclass(frozen=True)
class Dialogue:
    history: MentionHistory
    is_ref: Floats  # by pair: whether the next utterance refers to the term, even by それ or by omission


def dialogue_of(record: Record) -> Dialogue:
    conversation = conversation_in(record)
    # The dialogues have no titles. As in a Slack thread, the opening utterance stands in.
    mentions = mentions_in(conversation.utterances, conversation.utterances[0])
    references = [said["refs"] for said in record["utterances"]]
    entities: dict[int, set[str]] = defaultdict(set)
    for utterance, term in zip(mentions.utterance.tolist(), mentions.term.tolist(), strict=True):
        entities[term] |= {
            ref["entity"]
            for ref in references[utterance]
            if ref["kind"] == "overt" and ref["surface"] in mentions.names[term]
        }
    referred = [{ref["entity"] for ref in refs if ref["kind"] != "bridging"} for refs in references]
    history = MentionHistory(mentions, 0, mentions.length - 1)
    pairs = zip(history.utterance.tolist(), history.term.tolist(), strict=True)
    return Dialogue(history, np.array([float(bool(entities[term] & referred[at + 1])) for at, term in pairs]))


def eval_sal(saliency: Floats, is_ref: Floats) -> float:
    """The correlation between saliency and a reference in the next utterance."""
    return float(np.corrcoef(saliency, is_ref)[0, 1]) if saliency.std() else 0.0


def avg_pr(dialogues: list[Dialogue], feature: str, prior: float = _PRIOR) -> dict[str, float]:
    """For each value of gram or pos, the share of earlier mentions whose term is referred to next (section 4)."""
    outcomes: dict[str, list[float]] = defaultdict(list)
    for dialogue in dialogues:
        history = dialogue.history
        values = history.mentions.role if feature == "gram" else history.mentions.pos
        for mention, is_ref in zip(history.mention.tolist(), dialogue.is_ref[history.pair].tolist(), strict=True):
            outcomes[values[mention]].append(is_ref)
    overall = sum(map(sum, outcomes.values())) / sum(map(len, outcomes.values()))
    shares = {value: (sum(seen) + prior * overall) / (len(seen) + prior) for value, seen in sorted(outcomes.items())}
    return {value: round(share, 5) for value, share in (shares | {"": overall}).items()}
