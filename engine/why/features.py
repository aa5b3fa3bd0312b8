"""The features by which candidate sentences are ranked. None names a subject."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Flags, Floats, Ints
from engine.impressions.sentence_kinds import kind_chances
from engine.saliency.history import REACH, MentionHistory
from engine.saliency.mentions import Mentions, role_of
from engine.saliency.model import shipped_model
from engine.search.relevance import Relevance, Scopes, best_matching
from engine.search.search import SearchedTalk
from engine.search.table import Columns, SentenceTable, at, distances
from engine.text.analysis import words_of
from engine.text.background import background, unit
from engine.text.sentiment import tones
from engine.text.words import ADJECTIVES
from engine.why.causal_patterns import syntax
from engine.why.paper.association import association, dep, support

_SHARPNESS = 3


class CandidateSentences(NamedTuple):
    sentences: Ints  # on the table
    names: list[str]  # group.feature
    features: Floats
    keys: csr_array  # unit vectors of the words that the question does not hold
    utterance: Ints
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
    table = talk.table
    groups = {group.__name__: group(talk) for group in GROUPS}
    columns = {f"{group}.{name}": values for group, named in groups.items() for name, values in named}
    sentences = best_matching(table, np.asarray(columns["relevance.score"]))
    features = np.empty((len(columns), len(sentences)), np.float32)
    for row, values in zip(features, columns.values(), strict=True):
        row[:] = values[sentences] if isinstance(values, np.ndarray) else values
    return CandidateSentences(
        sentences,
        list(columns),
        features.T,
        _keys(talk)[sentences],
        table.utterance[sentences],
        table.voice[sentences],
        np.array([table.utterance_at(at).is_bot for at in sentences.tolist()], bool),
        table.rows[np.unique(table.key_number, return_index=True)[1]],
    )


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


def asked(talk: SearchedTalk) -> Columns:
    words, idf, impression = words_of(talk.question.impression or talk.question.object), talk.idf, talk.impression
    yield "terms", len(idf)
    yield "idf", float(idf.sum())
    yield "object_share", float(idf @ [term.is_object for term in talk.terms] / idf.sum())
    yield "unwritten_share", float(idf @ (talk.counts[:, 0] == 0) / idf.sum())
    yield "is_past", any(word.conjugation == "助動詞-タ" for word in words)
    yield "has_adjective", any(word.pos in ADJECTIVES for word in words)
    yield "is_negated", impression.whole.negated
    yield "is_listed", impression.is_listed
    yield "is_general", impression.is_general
    yield "polarity", impression.polarity


def setting(talk: SearchedTalk) -> Columns:
    table = talk.table
    first = table.discussion_start[table.discussion]
    yield "sentences_read", min(len(table), 400)
    yield "is_chat", table.in_chat
    yield "is_entry", table.in_entry
    yield "is_reply", table.is_reply
    yield "is_quotation", table.is_quotation
    yield "place_in_discussion", table.utterance - table.utterance[first]
    yield "discussion_sentences", np.bincount(table.discussion)[table.discussion]
    yield "by_opener", table.voice == table.voice[first]
    yield "reactions", np.array([utterance.reactions for utterance in table.utterances])[table.utterance]
    yield "follows_bot", table.shifted(np.array([u.is_bot for u in table.utterances])[table.utterance], -1)
    yield "ends_message", table.shifted(table.utterance + 1.0, 1) != table.utterance + 1
    yield "is_bullet", table.of_kind("bullet")[table.start]
    yield "is_aside", np.array([word.surface == "(" for word in table.words])[table.word[table.start]]
    marks = {
        "asks": table.of_kind("asking", "inquiry"),
        "cause": table.of_kind("because", "cause"),
        "agrees": table.of_kind("thanks", "interjection"),
        "opens": table.of_kind("conjunction"),
        "reason": table.of_kind("reason"),
        "but": table.of_kind("but"),
    }
    for name, flags in marks.items():
        own = table.highest(flags)
        yield f"before_{name}", table.shifted(own, -1)
        yield f"after_{name}", table.shifted(own, 1)
    yield "same_speaker_after", table.shifted(table.voice + 1.0, 1) == table.voice + 1
    opens = table.utterance_start[table.utterance]
    yield "pause", np.where(opens > table.first, table.time - table.time[opens - 1], np.nan)


_COMPARED = ("near", "window", "context", "discussion", "subject")  # levels at which the best sentence sets a bar


def relevance(talk: SearchedTalk) -> Columns:
    table, idf = talk.table, talk.idf
    match, is_object = Relevance(talk), np.array([term.is_object for term in talk.terms])
    exact, loose, by_channel = match.exact_terms, match.loose_terms, match.by_channel
    whole = {"exact": match.exact, "loose": match.loose, "bigrams": match.bigrams}
    x, y = loose.weighted(idf * is_object), loose.weighted(idf * ~is_object)
    for name, covered in (whole | {"x": x, "y": y}).items():
        yield from ((f"{name}_{level}", values) for level, values in covered._asdict().items())
    for (name, covered), level in product(whole.items(), _COMPARED):
        yield f"{name}_{level}_behind", getattr(covered, level).max() - getattr(covered, level)
    yield from _against_the_best(table, match.score, match.merit(match.loose) + match.loose.near)
    together = x.window * y.near if 0 < is_object.sum() < len(idf) else whole["loose"].window  # is Y said near X?
    yield "together", together
    yield "together_discussion", table.by_discussion(together)[table.discussion]
    yield "together_best", float(together.max())
    yield "channel", idf @ by_channel / idf.sum()
    yield from _term_by_term(talk, exact, loose)
    yield from _in_meaning(talk)


def _term_by_term(talk: SearchedTalk, exact: Scopes, loose: Scopes) -> Columns:
    table, idf = talk.table, talk.idf
    pairs = (idf[1:] + idf[:-1]) / (2 * idf.sum()) @ (exact.sentence[1:] * exact.sentence[:-1])
    yield "pairs", pairs
    yield "pairs_discussion", table.by_discussion(pairs)[table.discussion]
    rarest = int(np.argmax(idf * (talk.counts.sum(axis=1) > 0)))
    yield "rarest_context", loose.context[rarest]
    yield "rarest_near", loose.near[rarest]
    yield "weakest_context", loose.context.min(axis=0)
    yield "weakest_discussion", loose.discussion.min(axis=0)
    yield "idf_near", idf @ exact.near
    yield "idf_context", idf @ exact.context
    yield "idf_missing", idf @ (1 - loose.discussion)


def _in_meaning(talk: SearchedTalk) -> Columns:
    table, known = talk.table, background()
    asked = unit(talk.idf @ known.vectors[[known.row(term.key) for term in talk.terms]])
    weighted = table.meaning * np.sqrt(table.size)[:, None]
    messages, discussions = (
        unit(np.add.reduceat(weighted, starts)) for starts in (table.utterance_start, table.discussion_start)
    )
    yield "meaning_sentence", table.meaning @ asked
    yield "meaning_message", (messages @ asked)[table.utterance]
    yield "meaning_discussion", (discussions @ asked)[table.discussion]
    yield "meaning_central", (table.meaning * discussions[table.discussion]).sum(axis=1)


def _against_the_best(table: SentenceTable, score: Floats, claims: Floats) -> Columns:
    """A discussion's claim is its sentence that is most like the question. The ground is often that, or the next."""
    yield "score", score
    yield "score_share", score / score.max(initial=1e-9)
    yield "score_rank", np.searchsorted(np.sort(-score[table.utterance_start]), -score)
    best = table.by_discussion(score)
    yield "discussion_score", best[table.discussion]
    yield "discussion_share", best[table.discussion] / score.max(initial=1e-9)
    yield "discussion_rank", np.searchsorted(np.sort(-best), -best)[table.discussion]
    yield "behind_discussion", best[table.discussion] - score
    yield (
        "discussion_mean",
        (np.bincount(table.discussion, score) / (2 + np.bincount(table.discussion)))[table.discussion],
    )
    order = np.lexsort((-claims, table.discussion))
    claim = order[table.discussion_start][table.discussion]
    yield "sentences_from_claim", table.index - claim
    yield "messages_from_claim", table.utterance - table.utterance[claim]
    yield "by_claimant", table.voice == table.voice[claim]
    yield "claim_asks", at(table.highest(table.of_kind("asking", "inquiry")), claim)
    yield "claim_strength", claims[claim]
    yield "claim_by_message", np.maximum.reduceat(claims, table.utterance_start)[table.utterance] - claims
    yield "like_claim", (table.meaning * table.meaning[claim]).sum(axis=1)
    for name, by in (("before", -1), ("after", 1), ("two_before", -2)):
        yield f"sentence_{name}", table.shifted(claims, by)


_PRESENT = (
    "cause because and besides but when negation ability need excess regret favour wish past polite guess self "
    "pointer request thanks comparison only inquiry topic subject instance doubting asking quoting link de"
).split()
_COUNTED = ("noun", "name", "verb", "adjective", "number")


def form(talk: SearchedTalk) -> Columns:
    table = talk.table
    fresh = talk.fresh
    news = table.total(fresh)
    yield "words", table.size
    yield "new_words", news
    yield "information", table.total(fresh * table.idf[table.word])
    yield "grammar_share", 1 - table.total(table.of_kind("meaningful", "symbol")) / table.size
    for kind in _COUNTED:
        yield f"{kind}s", table.total(table.of_kind(kind) & ~talk.x.token & ~talk.y.token)
    for kind in _PRESENT:
        yield kind, table.highest(table.of_kind(kind))
    yield "node", table.highest(table.of_kind("nominalizer") & table.next_token(table.of_kind("de")))
    yield "opens_with_conjunction", table.of_kind("conjunction")[table.start]
    opens_message = table.utterance != np.roll(table.utterance, 1)
    yield "place_in_message", table.index - np.maximum.accumulate(table.index * opens_message)
    yield "message_words", table.in_utterance(table.size.astype(float))
    yield "in_heading", table.in_heading
    asks = table.highest(table.of_kind("asking", "inquiry"))
    yield "after_question", table.around(asks, 2, 0) - asks
    yield "message_asks", table.in_utterance(asks)
    yield (
        "same_speaker_before",
        np.where(np.isnan(table.time), np.nan, table.shifted(table.voice + 1.0, -1) == table.voice + 1),
    )
    yield "new_words_before", table.shifted(news, -1)


_OBJECT, _OTHER = 0, 1


def aboutness(talk: SearchedTalk) -> Columns:
    table, x = talk.table, talk.x
    yield "said", x.said
    yield "cover", x.cover
    yield "mentions", np.log1p(x.mention.sum() + talk.unread)
    yield "in_message", np.minimum(table.in_utterance(x.said), 2)
    yield "in_heading", x.under_heading
    yield from distances(table, x.mention, "x")
    yield "density", table.around(x.said * x.cover, 6, 6)
    yield "words_before", np.where(x.said > 0, 100 - table.highest(x.token * (100 - _places(talk))), np.nan)
    other, last = table.noun_ends & ~x.token, table.previous(x.mention)
    yield "other_topic", table.highest(other & table.next_token(table.of_kind("topic")))
    terms = table.around(table.total(table.noun_ends), 3, 3)
    yield "share_of_terms", table.around(table.total(x.token & ~table.next_token(x.token)), 3, 3) / (1 + terms)
    for name, tokens in (("nouns", table.noun_ends), ("names", other & table.of_kind("name"))):
        seen = np.cumsum(table.total(tokens))
        yield f"{name}_since", seen - at(seen, last)
    yield "speaker_mentions", np.where(table.in_chat, np.bincount(table.voice, x.mention)[table.voice], np.nan)


def _places(talk: SearchedTalk) -> Floats:
    table = talk.table
    return np.asarray(np.minimum(np.arange(len(table.word)) - table.start[table.sentence_of], 99.0))


def saliency(talk: SearchedTalk) -> Columns:
    """The object's reference probability, with each sentence taken as an utterance."""
    table, x = talk.table, talk.x
    is_object = x.token & ~table.next_token(x.token) & x.mention[table.sentence_of]
    tokens = np.flatnonzero(is_object | (table.noun_ends & ~x.token))
    slot = table.index + table.stretch * REACH  # a gap keeps one stretch from reaching into the next
    sizes = np.zeros(slot[-1] + 1, int)
    sizes[slot] = table.size
    roles = [""] * len(tokens)
    for number in np.flatnonzero(is_object[tokens]).tolist():
        sentence = table.sentence_of[tokens[number]]
        roles[number] = role_of(table.sentences[sentence].words, tokens[number] - table.start[sentence] + 1)
    mentions = Mentions(
        keys=["object", "other"],
        names=[],
        word_keys=[],
        in_title=np.zeros(2, bool),
        utterance=slot[table.sentence_of[tokens]],
        term=np.where(is_object[tokens], _OBJECT, _OTHER),
        role=roles,
        pos=["noun"] * len(tokens),
        sizes=sizes,
        acts=np.zeros(len(sizes), int),
    )
    history = MentionHistory(mentions, 0, len(sizes), only=_OBJECT)
    by_slot = np.zeros(len(sizes))
    by_slot[history.utterance] = shipped_model().probability(history)
    yield "now", by_slot[slot]
    yield "before", table.shifted(by_slot[slot], -1)
    yield "around", table.around(by_slot[slot], 4, 4)


def impression(talk: SearchedTalk) -> Columns:
    table, x, y = talk.table, talk.x, talk.y
    yield "whole", y.whole
    yield "core", y.core
    yield "synonym", y.synonym
    yield "against", y.against
    yield "against_around", table.around(y.against, 3, 3)
    yield "aspect", y.aspect
    yield "aspect_around", table.around(np.nan_to_num(y.aspect), 4, 4) + y.aspect * 0
    yield "in_message", table.in_utterance(y.voiced)
    yield from distances(table, y.voiced, "y")
    before, after = (
        np.abs(at(table.index, places) - table.index) for places in (table.previous(y.core), table.following(y.core))
    )
    yield "core_distance", np.fmin(before, after)
    yield "around", table.around(y.voiced, 5, 5)
    claims = y.voiced & (table.around(x.mention, 1, 0) > 0)
    for name, places in (("since", table.previous(claims)), ("until", table.following(claims))):
        yield f"claim_{name}", np.abs(at(table.index, places) - table.index)
    counted = talk.counted
    yield "claims", (claims & counted).sum()
    yield (
        "against_claims",
        (y.against & counted & (table.around(x.mention, 1, 0) > 0)).sum() / (1 + (claims & counted).sum()),
    )
    yield "passage_share", talk.passage_has_y.sum() / max(1, talk.passage_weights.sum())
    expected = min(map(background().share, talk.impression.core.keys or ("",)))
    seen = (y.core & counted).sum() / (
        counted.sum() * talk.passage_weights.sum() / max(1, len(talk.passage_weights)) + 5
    )
    yield "surprise", np.log((seen + 1e-4) / (expected + 1e-4))
    # A specific impression that nobody voices is seldom what the complaints are about.
    is_specific = talk.impression.is_listed and not talk.impression.is_general
    yield "against_unvoiced", is_specific and not (y.voiced & counted).any()
    yield "against_far", is_specific & (table.around(y.voiced, 10, 10) == 0)


def tone(talk: SearchedTalk) -> Columns:
    """Praise and complaint, signed so that positive means on the impression's side."""
    table, side = talk.table, float(np.sign(talk.impression.polarity))
    sign = np.where(table.denied, -1, 1) * side * ~talk.x.token
    listed = table.polarity[table.word] * sign
    expected = tones()[table.rows][table.word] * sign
    fresh = ~talk.y.token
    yield "for", table.total(np.maximum(listed, 0) * fresh)
    yield "against", table.total(np.maximum(-listed, 0))
    yield "expected_for", table.highest(expected * fresh)
    yield "expected_against", table.highest(-expected)
    net = table.total(listed)
    yield "message", table.in_utterance(net)
    yield "of_mentions", (np.sign(net) * talk.x.mention).sum() / (2 + talk.x.mention.sum())
    yield "denial", table.highest(table.of_kind("negation", "regret", "excess", "need")) * side


_GRAPH_NODES = 100


def vectors(talk: SearchedTalk) -> Columns:
    table, fresh = talk.table, talk.fresh
    by_word, meanings = background().vectors[table.rows], talk.meanings
    x_meaning = unit(by_word[table.word[talk.x.token]].sum(axis=0))
    for name, meaning in (("x", x_meaning), ("y", talk.impression.meaning)):
        unknown = 0 if meaning.any() else np.nan
        yield f"like_{name}", meanings @ meaning + unknown
        yield f"word_like_{name}", table.highest((by_word @ meaning)[table.word] * fresh) + unknown
    yield "x_like_y", float(x_meaning @ talk.impression.meaning)
    near_y = talk.counted & (table.around(talk.y.voiced, 1, 1) > 0)
    overall = meanings.mean(axis=0)
    for name, among in (("claims", near_y), ("mentions", talk.counted & talk.x.mention)):
        others = meanings[among].sum(axis=0) - meanings * among[:, None]
        yield f"like_{name}", (unit(others - overall * (among.sum() - among)[:, None]) * meanings).sum(axis=1)
    last = table.previous(talk.x.mention)
    yield (
        "like_last_mention",
        np.where((last >= 0) & (last != table.index), (meanings * meanings[last]).sum(axis=1), np.nan),
    )


def quality(talk: SearchedTalk) -> Columns:
    """Whether a sentence is about the very quality asked of: not any praise explains 景色がいい."""
    table, impression = talk.table, talk.impression
    verdict = impression.core.senses if impression.is_general or impression.aspects else ()
    asked = [at for at, term in enumerate(talk.terms) if not term.is_object and term.key not in verdict]
    if impression.is_general or not asked:
        yield from (
            (name, np.nan) for name in ("named", "word_like", "like", "named_by", "best_like", "like_above_rest")
        )
        return
    known, weights = background(), talk.idf[asked] / talk.idf[asked].sum()
    wanted = known.vectors[[known.row(talk.terms[at].key) for at in asked]]
    is_said = table.of_kind("content") & ~talk.x.token
    closest = np.array([table.highest(row[table.word] * is_said) for row in wanted @ known.vectors[table.rows].T])
    named, like = weights @ talk.matches.loose[asked], table.meanings(is_said) @ unit(weights @ wanted)
    about_x = talk.x.cover > 0.5 * talk.x.best
    yield "named", named
    yield "word_like", weights @ closest
    yield "like", like
    yield "named_by", float((named**3) @ (about_x & table.is_original))
    yield "best_like", float(np.sort(like * about_x)[-3:].mean())
    yield "like_above_rest", like - like.mean()


def _holds(table: SentenceTable, tokens: Flags, rows: Ints) -> csr_array:
    """Which keys each group of sentences holds. `rows` numbers the groups, by sentence."""
    keys = table.key_number[table.word[tokens]]
    shape = (max(0, rows.max()) + 1, table.key_number.max() + 1)
    holds = csr_array((np.ones(len(keys)), (rows[table.sentence_of[tokens]], keys)), shape)
    holds.data[:] = 1
    return holds


def _summaries(table: SentenceTable, name: str, by_token: Floats, fresh: Flags) -> Columns:
    yield f"{name}_highest", table.highest(by_token * fresh)
    yield f"{name}_mean", table.total(by_token * fresh) / np.maximum(table.total(fresh), 1)


def paper(talk: SearchedTalk) -> Columns:
    """Dep and support, with each word as a reason: whole triples are too rare to count in a workspace."""
    table, fresh = talk.table, talk.fresh
    holds = _holds(table, fresh & talk.counted[table.sentence_of], talk.x.passage)
    has_y, weights = talk.passage_has_y, talk.passage_weights
    keys = table.key_number[table.word]
    ratios, supports = np.zeros((2, holds.shape[1]))
    if has_y.any() and holds.nnz:
        deps = dep(holds, has_y, weights)
        ratios = np.log(deps * weights.sum() / has_y.sum())
        nodes = np.argsort(-(has_y @ holds) * np.maximum(ratios, 0), kind="stable")[:_GRAPH_NODES]
        supports[nodes] = support(association(holds[:, nodes], has_y), deps[nodes]) * len(nodes)
    yield from _summaries(table, "dep", ratios[keys], fresh)
    yield from _summaries(table, "support", supports[keys], fresh)


def kinds(talk: SearchedTalk) -> Columns:
    table, side = talk.table, talk.impression.polarity
    complaint, praise, dislike, like, explanation = kind_chances(table).T
    good = np.clip(0.5 + side, 0, 1)
    concrete_for, concrete_against = (
        good * praise + (1 - good) * complaint,
        good * complaint + (1 - good) * praise,
    )
    bare_for, bare_against = good * like + (1 - good) * dislike, good * dislike + (1 - good) * like
    net = concrete_for + bare_for - concrete_against - bare_against
    yield "concrete_for", concrete_for
    yield "concrete_against", concrete_against
    yield "bare_for", bare_for
    yield "bare_against", bare_against
    yield "explanation", explanation
    yield "concrete_share", concrete_for / (concrete_for + bare_for)
    yield "in_message", table.in_utterance(net) - net
    yield "before", table.around(net, 2, 0) - net
    yield "after", table.around(net, 0, 2) - net
    yield "around", table.around(net, 8, 8) / table.around(np.ones(len(table)), 8, 8)
    yield "at_last_mention", at(net, table.previous(talk.x.mention))
    yield "near_mentions", table.around(net * talk.x.mention, 8, 8)
    yield "of_mentions", (net * talk.x.mention).sum() / (2 + talk.x.mention.sum())
    yield "best_mention", (concrete_for * talk.x.mention * talk.x.cover).max()
    yield "near_x", concrete_for * np.minimum(table.around(talk.x.said * talk.x.cover, 3, 1), 1)


GROUPS = (
    asked,
    setting,
    relevance,
    syntax,
    form,
    aboutness,
    saliency,
    impression,
    tone,
    quality,
    vectors,
    paper,
    kinds,
)
