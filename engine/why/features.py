"""The features by which candidate sentences are ranked, in groups. None names a subject.

A feature stays only if the ranking of unseen workspaces needs it: `python -m training DATA ablation` measures that.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.impressions.sentence_kinds import kind_chances
from engine.search.relevance import Relevance, best_matching
from engine.search.search import SearchedTalk
from engine.search.table import Columns, SentenceTable
from engine.text.analysis import words_of
from engine.text.background import background, unit
from engine.text.sentiment import tones
from engine.why.causal_patterns import syntax

_SHARPNESS = 3
_PRESENT = "cause because besides excess regret wish past polite request topic subject instance doubting asking link de"
_COUNTED = ("noun", "name", "verb", "adjective", "number")


class CandidateSentences(NamedTuple):
    sentences: Ints  # on the table
    names: list[str]  # group.feature
    features: Floats
    keys: csr_array  # unit vectors of the words that the question does not hold
    utterance: Ints
    discussion: Ints
    voice: Ints
    is_bot: Flags
    key_rows: Ints  # by column of `keys`: its word vector

    def column(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]

    @property
    def shares(self) -> Floats:
        """They sum to 1, mostly over the best matches, which show what a candidate is up against."""
        scores = self.column("relevance.score")
        weights = np.exp(_SHARPNESS * (scores - scores.max()))
        return np.asarray(weights / weights.sum())


def candidates_of(talk: SearchedTalk) -> CandidateSentences:
    table, match = talk.table, Relevance(talk)
    groups = {"relevance": relevance(talk, match)} | {
        group.__name__: group(talk)
        for group in (asked, setting, aboutness, impression, quality, tone, kinds, vectors, form, syntax)
    }
    columns = {f"{group}.{name}": values for group, named in groups.items() for name, values in named}
    sentences = best_matching(table, match.score)
    features = np.empty((len(columns), len(sentences)), np.float32)
    for row, values in zip(features, columns.values(), strict=True):
        row[:] = values[sentences] if isinstance(values, np.ndarray) else values
    return CandidateSentences(
        sentences,
        list(columns),
        features.T,
        _keys(talk)[sentences],
        table.utterance[sentences],
        table.discussion[sentences],
        table.voice[sentences],
        np.array([table.utterance_at(at).is_bot for at in sentences.tolist()], bool),
        table.rows[np.unique(table.key_number, return_index=True)[1]],
    )


def relevance(talk: SearchedTalk, match: Relevance) -> Columns:
    """How much of the question a sentence and the talk around it hold, and how far they are behind the best."""
    table, idf, loose, score = talk.table, talk.idf, match.loose_terms, match.score
    wanted = {"loose": "sentence window context subject", "bigrams": "sentence near window message subject"}
    for name, held in (("loose", match.loose), ("bigrams", match.bigrams)):
        yield from ((f"{name}_{scope}", getattr(held, scope)) for scope in wanted[name].split())
        for scope in ("near", "window", "context", "subject"):
            yield f"{name}_{scope}_behind", getattr(held, scope).max() - getattr(held, scope)
    is_object = np.array([term.is_object for term in talk.terms])
    x, y = loose.weighted(idf * is_object), loose.weighted(idf * ~is_object)
    yield from ((f"x_{scope}", getattr(x, scope)) for scope in ("heading", "context", "discussion", "subject"))
    yield "y_near", y.near
    yield "y_window", y.window

    rarest = int(np.argmax(idf * (talk.counts.sum(axis=1) > 0)))
    yield "rarest_context", loose.context[rarest]
    yield "rarest_near", loose.near[rarest]
    yield "weakest_context", loose.context.min(axis=0)
    yield "weakest_discussion", loose.discussion.min(axis=0)
    yield "idf_context", idf @ match.exact_terms.context
    pairs = (idf[1:] + idf[:-1]) / (2 * idf.sum()) @ (talk.matches.exact[1:] * talk.matches.exact[:-1])
    yield "pairs_discussion", table.by_discussion(pairs)[table.discussion]

    best = table.by_discussion(score)
    yield "score", score
    yield "score_rank", np.searchsorted(np.sort(-score[table.utterance_start]), -score)
    yield "discussion_score", best[table.discussion]
    yield "discussion_rank", np.searchsorted(np.sort(-best), -best)[table.discussion]
    # A discussion's claim is its sentence that is most like the question. The same person often gives the ground.
    likeness = match.merit(match.loose) + match.loose.near
    claim = np.lexsort((-likeness, table.discussion))[table.discussion_start][table.discussion]
    yield "by_claimant", table.voice == table.voice[claim]
    yield "claim_strength", likeness[claim]
    # A cause may follow its claim as a sentence of its own: 値上げします。材料が高いからです。
    yield "sentence_before", table.shifted(likeness, -1)
    yield "explains_sentence_before", table.shifted(likeness, -1) * table.highest(table.of_kind("because"))


def asked(talk: SearchedTalk) -> Columns:
    """What kind of question it is."""
    words = words_of(talk.question.impression or talk.question.object)
    yield "unwritten_share", float(talk.idf @ (talk.counts[:, 0] == 0) / talk.idf.sum())
    yield "is_past", any(word.conjugation == "助動詞-タ" for word in words)
    yield "is_listed", talk.impression.is_listed
    yield "is_general", talk.impression.is_general
    yield "polarity", talk.impression.polarity


def setting(talk: SearchedTalk) -> Columns:
    """What kind of talk a sentence stands in."""
    table = talk.table
    yield "sentences_read", min(len(table), 400)
    yield "is_chat", table.in_chat
    yield "is_entry", table.in_entry
    yield "place_in_discussion", table.utterance - table.utterance[table.discussion_start[table.discussion]]
    yield "discussion_sentences", np.bincount(table.discussion)[table.discussion]


def aboutness(talk: SearchedTalk) -> Columns:
    """Whether the talk is about the object at a sentence."""
    table, x = talk.table, talk.x
    yield "cover", x.cover
    yield "mentions", np.log1p(x.mention.sum() + talk.unread)
    yield "in_heading", x.under_heading
    yield "x_sentences_since", _distance(table, table.previous(x.mention))
    yield "x_sentences_until", _distance(table, table.following(x.mention))
    yield "density", table.around(x.said * x.cover, 6, 6)
    place = np.minimum(np.arange(len(table.word)) - table.start[table.sentence_of], 99.0)
    yield "words_before", np.where(x.said > 0, 100 - table.highest(x.token * (100 - place)), np.nan)
    yield "other_topic", table.highest(table.noun_ends & ~x.token & table.next_token(table.of_kind("topic")))
    terms = table.around(table.total(table.noun_ends), 3, 3)
    yield "share_of_terms", table.around(table.total(x.token & ~table.next_token(x.token)), 3, 3) / (1 + terms)
    yield "speaker_mentions", np.where(table.in_chat, np.bincount(table.voice, x.mention)[table.voice], np.nan)


def impression(talk: SearchedTalk) -> Columns:
    """Whether a sentence, or the talk around it, voices the impression. A claim voices it of the object."""
    table, y, counted = talk.table, talk.y, talk.counted
    yield "whole", y.whole
    yield "core", y.core
    yield "synonym", y.synonym
    yield "against", y.against
    yield "aspect_around", table.around(np.nan_to_num(y.aspect), 4, 4) + y.aspect * 0
    yield "in_message", table.in_utterance(y.voiced)
    yield "around", table.around(y.voiced, 5, 5)
    yield "core_distance", np.fmin(_distance(table, table.previous(y.core)), _distance(table, table.following(y.core)))
    of_x = table.around(talk.x.mention, 1, 0) > 0
    for name, flags in (("y_sentences", y.voiced), ("claim", y.voiced & of_x)):
        yield f"{name}_since", _distance(table, table.previous(flags))
        yield f"{name}_until", _distance(table, table.following(flags))
    claims = (y.voiced & of_x & counted).sum()
    yield "claims", claims
    yield "against_claims", (y.against & of_x & counted).sum() / (1 + claims)
    # A specific impression that nobody voices is seldom what the complaints are about.
    is_specific = talk.impression.is_listed and not talk.impression.is_general
    yield "against_unvoiced", is_specific and not (y.voiced & counted).any()
    yield "against_far", is_specific & (table.around(y.voiced, 10, 10) == 0)


def quality(talk: SearchedTalk) -> Columns:
    """Whether a sentence is about the very quality asked of: not any praise explains 景色がいい."""
    table, impression = talk.table, talk.impression
    verdict = impression.core.senses if impression.aspects else ()
    rows = [at for at, term in enumerate(talk.terms) if not term.is_object and term.key not in verdict]
    if impression.is_general or not rows:
        yield from ((name, np.nan) for name in ("named", "word_like", "named_by", "like_above_rest"))
        return
    known, weights = background(), talk.idf[rows] / talk.idf[rows].sum()
    wanted = known.vectors[[known.row(talk.terms[at].key) for at in rows]]
    is_said = table.of_kind("content") & ~talk.x.token
    closest = np.array([table.highest(row[table.word] * is_said) for row in wanted @ known.vectors[table.rows].T])
    named, like = weights @ talk.matches.loose[rows], table.meanings(is_said) @ unit(weights @ wanted)
    yield "named", named
    yield "word_like", weights @ closest
    yield "named_by", float((named**3) @ ((talk.x.cover > 0.5 * talk.x.best) & table.is_original))
    yield "like_above_rest", like - like.mean()


def tone(talk: SearchedTalk) -> Columns:
    """Good and bad words on the impression's side: listed ones, and those that their vectors show to be."""
    table, side = talk.table, float(np.sign(talk.impression.polarity))
    sign = np.where(table.denied, -1, 1) * side * ~talk.x.token * ~talk.y.token
    yield "for", table.total(np.maximum(table.polarity[table.word] * sign, 0))
    yield "expected_for", table.highest(tones()[table.rows][table.word] * sign)


def kinds(talk: SearchedTalk) -> Columns:
    """Whether a sentence is concrete praise or a concrete complaint on the impression's side, and those near it."""
    table, x = talk.table, talk.x
    complaint, praise, dislike, like, explanation = kind_chances(table).T
    good = np.clip(0.5 + talk.impression.polarity, 0, 1)
    concrete_for, concrete_against = good * praise + (1 - good) * complaint, good * complaint + (1 - good) * praise
    bare_for, bare_against = good * like + (1 - good) * dislike, good * dislike + (1 - good) * like
    net, last = concrete_for + bare_for - concrete_against - bare_against, table.previous(x.mention)
    yield "concrete_for", concrete_for
    yield "concrete_against", concrete_against
    yield "bare_for", bare_for
    yield "explanation", explanation
    yield "concrete_share", concrete_for / (concrete_for + bare_for)
    yield "in_message", table.in_utterance(net) - net
    yield "before", table.around(net, 2, 0) - net
    yield "after", table.around(net, 0, 2) - net
    yield "around", table.around(net, 8, 8) / table.around(np.ones(len(table)), 8, 8)
    yield "at_last_mention", np.where(last >= 0, net[last], np.nan)
    yield "of_mentions", (net * x.mention).sum() / (2 + x.mention.sum())
    yield "near_x", concrete_for * np.minimum(table.around(x.said * x.cover, 3, 1), 1)


def vectors(talk: SearchedTalk) -> Columns:
    """What a sentence's own words mean, and whether others say the same near the impression."""
    table, y_meaning = talk.table, talk.impression.meaning
    by_word, meanings = background().vectors[table.rows], table.meanings(talk.fresh)
    unknown = 0 if y_meaning.any() else np.nan
    yield "like_y", meanings @ y_meaning + unknown
    yield "word_like_y", table.highest((by_word @ y_meaning)[table.word] * talk.fresh) + unknown
    yield "x_like_y", float(unit(by_word[table.word[talk.x.token]].sum(axis=0)) @ y_meaning)
    near_y = talk.counted & (table.around(talk.y.voiced, 1, 1) > 0)
    others = meanings[near_y].sum(axis=0) - meanings * near_y[:, None]
    yield (
        "like_claims",
        (unit(others - meanings.mean(axis=0) * (near_y.sum() - near_y)[:, None]) * meanings).sum(axis=1),
    )
    last = table.previous(talk.x.mention)
    has_last = (last >= 0) & (last != table.index)
    yield "like_last_mention", np.where(has_last, (meanings * meanings[last]).sum(axis=1), np.nan)


def form(talk: SearchedTalk) -> Columns:
    """How much a sentence says, and with what kinds of words."""
    table, new_words = talk.table, talk.table.total(talk.fresh)
    yield "words", table.size
    yield "new_words", new_words
    yield "new_words_before", table.shifted(new_words, -1)
    yield "information", table.total(talk.fresh * table.idf[table.word])
    for kind in _COUNTED:
        yield f"{kind}s", table.total(table.of_kind(kind) & ~talk.x.token & ~talk.y.token)
    for kind in _PRESENT.split():
        yield kind, table.highest(table.of_kind(kind))
    yield "node", table.highest(table.of_kind("nominalizer") & table.next_token(table.of_kind("de")))  # ので


def _distance(table: SentenceTable, places: Ints) -> Floats:
    """From each sentence to another; NaN where the place is −1."""
    return np.where(places >= 0, np.abs(places - table.index), np.nan)


def _keys(talk: SearchedTalk) -> csr_array:
    """A sentence in everyday words alone, such as 代わりの人がいない, is known by those."""
    table = talk.table
    is_plain = (table.total(talk.fresh) == 0)[table.sentence_of]
    tokens = talk.fresh | (is_plain & table.of_kind("meaningful") & ~talk.x.token & ~talk.y.token)
    words, rows = table.word[tokens], table.sentence_of[tokens]
    keys = csr_array(
        (np.maximum(table.weight[words], 1e-3), (rows, table.key_number[words])), (len(table), len(table.words))
    )
    lengths = np.sqrt(keys.power(2).sum(axis=1))
    keys.data /= np.repeat(lengths, np.diff(keys.indptr))
    return keys
