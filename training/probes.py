"""The mean of each model's features on the fictional sample.

A fit records them beside its weights, and a test works them out again. So features cannot change unnoticed.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path

import numpy as np

from bot.demo import QUESTIONS, WORKSPACE
from engine.answer.answer_types import Sought
from engine.answer.features import Messages, message_features, sentence_features
from engine.arrays import Floats
from engine.digest.candidates import period_parts
from engine.digest.gathering import ChannelTalk
from engine.digest.news import news_inputs
from engine.digest.storylines import pair_inputs
from engine.discussions.acts import act_inputs
from engine.discussions.features import cue_words
from engine.discussions.outcomes import ending_features
from engine.discussions.segmentation import Discussion, said_by_people
from engine.discussions.titles import TitleContext
from engine.discussions.titles import candidates_of as candidates_of_title
from engine.flow.bag_of_words import bags_of
from engine.flow.shifts import shift_features
from engine.impressions.polarity import side_features
from engine.impressions.sentence_kinds import BUCKETS, kind_inputs
from engine.impressions.stances import stance_inputs
from engine.impressions.talk_features import Surroundings
from engine.saliency.cues import CUES
from engine.saliency.history import MentionHistory
from engine.saliency.mentions import mentions_in
from engine.saliency.model import saliency_of
from engine.search.library import Library
from engine.search.question import read_question
from engine.search.search import SearchedTalk, search
from engine.sources.importing import Importer
from engine.store.privacy.audience import OPERATOR
from engine.store.store import Store
from engine.text.conversation import Conversation
from engine.why.features import candidates_of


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


def acts_probe() -> Floats:
    wording, rest = act_inputs([sentence for message in _talk().utterances for sentence in message.sentences])
    return _means(wording @ np.arange(wording.shape[1]), *rest.T)


def topics_probe() -> Floats:
    talk = _talk()
    utterances, saliency, bags = talk.utterances, saliency_of(talk), bags_of(talk.utterances, frozenset())
    _, buckets, values = cue_words(utterances)
    return _means(buckets * values, *shift_features(utterances, bags, saliency).values())


def _parts() -> tuple[list[Discussion], TitleContext]:
    said = said_by_people(_talk().utterances)
    return period_parts([ChannelTalk(said, said)], frozenset())


def titles_probe() -> Floats:
    parts, setting = _parts()
    found = candidates_of_title(parts[0].utterances, setting)
    return _means(*(found.columns.values() if found else ()))


def outcomes_probe() -> Floats:
    messages = _parts()[0][0].utterances
    return _means(*ending_features(messages, messages[0]).values())


def digest_probe() -> Floats:
    parts, setting = _parts()
    return _means(*pair_inputs(parts, setting.channel).T)


def news_probe() -> Floats:
    said = said_by_people(_talk().utterances)
    return _means(*news_inputs(said, [said]).T)


def _searched() -> list[SearchedTalk]:
    with _sample() as store:
        library = Library([store.search], OPERATOR)
        return [talk for question in QUESTIONS if (talk := search(library, read_question(question)))]


def kinds_probe() -> Floats:
    grams, rest = zip(*(kind_inputs(talk.table) for talk in _searched()), strict=True)
    return _means(np.concatenate([own @ np.arange(BUCKETS) for own in grams]), *np.vstack(rest).T)


def why_probe() -> Floats:
    return _means(*np.vstack([candidates_of(talk).features for talk in _searched()]).T)


def sides_probe() -> Floats:
    talk = _searched()[0]
    columns = Surroundings(talk).features(side_features(talk.table, talk.x), talk.table.index)[1]
    wording = stance_inputs(talk.table.sentences)
    return _means(*columns.values(), wording @ np.arange(wording.shape[1]))


def answer_probe() -> Floats:
    messages = Messages(_searched()[0], Sought.OUTCOME)
    return _means(*message_features(messages).values(), *sentence_features(messages).values())
