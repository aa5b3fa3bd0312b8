"""The mean of each model's features on the fictional sample.

A fit records them beside its weights, and a test works them out again. So features cannot change unnoticed.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

import numpy as np

from bot.cli.demo import QUESTIONS, WORKSPACE
from engine.arrays import Floats
from engine.digest.digest import said_by_people, storylines_in
from engine.digest.outcomes import outcome_features
from engine.digest.storylines import importance_features
from engine.digest.titles import title_features
from engine.evidence.question.parse import read_question
from engine.evidence.ranking.candidates import candidates_of
from engine.evidence.ranking.kinds import KINDS, kind_inputs
from engine.evidence.ranking.wording import BUCKETS
from engine.evidence.retrieval.library import Library
from engine.evidence.retrieval.marked import search
from engine.period import ALWAYS
from engine.saliency.cues import CUES
from engine.saliency.history import MentionHistory
from engine.saliency.mentions import mentions_in
from engine.saliency.model import saliency_of
from engine.sources.importing import Importer
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Conversation
from engine.topics.bags import bags_of
from engine.topics.naming import name_candidates, nameable
from engine.topics.shift_features import cue_words, shift_features


@contextmanager
def _sample() -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        Importer(store, store.documents, UTC).bring_in(WORKSPACE)
        yield store


def _talk() -> Conversation:
    with _sample() as store:
        general = next(origin for origin in store.read.channels(OPERATOR) if origin.name == "general")
        return store.read.timeline(OPERATOR, general.channel, replies=True)


def _means(*columns: Floats) -> Floats:
    return np.array([np.nan_to_num(np.asarray(column, float)).mean() for column in columns])


def saliency_probe() -> Floats:
    mentions = mentions_in(_talk().utterances)
    history = MentionHistory(mentions, 0, mentions.length)
    return _means(history.dist, *(cue(history) for cue in CUES.values()))


def topics_probe() -> Floats:
    talk = _talk()
    utterances, saliency, bags = talk.utterances, saliency_of(talk), bags_of(talk.utterances, frozenset())
    names = name_candidates(utterances, bags, saliency, [0, 40], nameable(saliency.mentions, frozenset()))
    _, buckets, values = cue_words(utterances)
    return _means(buckets * values, *shift_features(utterances, bags, saliency).values(), *names.columns.values())


def digest_probe() -> Floats:
    storylines, rarity = storylines_in([said_by_people(_talk().utterances)], ALWAYS)
    tables = (
        importance_features(storylines),
        title_features(storylines[0], rarity, frozenset())[1],
        outcome_features(storylines[0]),
    )
    return _means(*(np.array(column) for table in tables for column in table.values()))


def why_probe() -> Floats:
    with _sample() as store:
        talks = [
            talk
            for question in QUESTIONS
            if (talk := search(Library([store.search], OPERATOR), read_question(question)))
        ]
    inputs = np.vstack([kind_inputs(talk.table)[1] for talk in talks])
    kinds = np.full((BUCKETS + inputs.shape[1], len(KINDS)), 0.01)
    return _means(*np.vstack([candidates_of(talk, kinds).features for talk in talks]).T, *inputs.T)
