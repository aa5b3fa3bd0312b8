"""The evidence paper's equations, on cases small enough to work out on paper."""

import math

import networkx as nx
import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array

from engine.search.question import Question
from engine.search.search import mentions_of
from engine.text.analysis import words_of
from engine.text.background import background
from engine.why.answer import answer
from engine.why.paper.association import association, dep, evid, support
from engine.why.paper.names import Method
from engine.why.paper.similar import similar_objects
from engine.why.paper.targets import aggregate_targets, freq, individual_targets
from engine.why.paper.triples import statements_in
from tests.why.libraries import library_with

OWN = {"事故": 4, "放射線": 3, "電気": 1}
SIMILAR = [{"事故": 5, "電気": 2, "煙": 1}, {"事故": 3, "電気": 3}]
# Four passages × two reasons. The first three passages hold the impression.
HOLDS = csr_array(np.array([[1, 1], [1, 0], [1, 0], [0, 1]], float))
HAS_IMPRESSION = np.array([True, True, True, False])


def test_freq_is_tf_idf_over_compounds_without_stop_words():
    found = freq([words_of("事故のことは事故として"), words_of("放射性物質")])
    assert found["事故"] == approx(2 / 3 * -math.log(background().share("事故")))
    assert list(found) == ["事故", "放射性物質"]


def test_equation_1_takes_the_highest_mean():
    # Means: 事故 12/3, 電気 6/3, 放射線 3/3, 煙 1/3.
    assert aggregate_targets(OWN, SIMILAR, most=3) == ["事故", "電気", "放射線"]


def test_equation_2_must_hold_against_every_similar_object():
    # 事故 beats the second (4 − 3) but not the first (4 − 5).
    assert individual_targets(OWN, SIMILAR) == ["放射線"]


def test_equations_3_and_4_give_the_share_with_the_impression():
    assert dep(HOLDS, HAS_IMPRESSION, np.ones(4), prior=0) == approx([3 / 3, 1 / 2])


def test_dep_is_smoothed_towards_the_overall_share():
    assert dep(HOLDS, HAS_IMPRESSION, np.ones(4), prior=2) == approx([(3 + 2 * 3 / 4) / 5, (1 + 2 * 3 / 4) / 4])


def test_association_counts_only_passages_with_the_impression():
    assert association(HOLDS, HAS_IMPRESSION).toarray() == approx(np.array([[0, 1 / 3], [1, 0]]))


def test_equation_5_sends_support_back_to_the_reason_that_evokes_another():
    # Only 0 evokes 1. With α = ½ and equal Dep: s0 = ½·s1 + r and s1 = r, so s0 : s1 = 3 : 2.
    assert support(csr_array(np.array([[0, 0.4], [0, 0]])), np.ones(2), alpha=0.5) == approx([3 / 5, 2 / 5])


def test_equation_5_restarts_in_proportion_to_dep():
    # Each evokes the other. s0 = .85·s1 + .15·¾ and s0 + s1 = 1.
    first = (0.85 + 0.15 * 3 / 4) / 1.85
    assert support(csr_array(np.array([[0, 1.0], [1.0, 0]])), np.array([3.0, 1.0])) == approx(
        [first, 1 - first], abs=1e-6
    )


def test_equation_5_is_the_pagerank_of_the_reversed_graph():
    random = np.random.default_rng(0)
    associations, deps = csr_array(random.random((12, 12)) * (random.random((12, 12)) < 0.15)), random.random(12)
    graph = nx.from_scipy_sparse_array(associations.T, create_using=nx.DiGraph)
    ranks = nx.pagerank(graph, 0.85, personalization=dict(enumerate(deps)), max_iter=500, tol=1e-12)
    assert support(associations, deps) == approx([ranks[node] for node in range(12)])


@pytest.mark.parametrize(("beta", "expected"), [(1, 2 / 3), (2, 5 / 6), (0.5, 5 / 9)])
def test_equation_6_leans_on_dep_as_beta_grows(beta, expected):
    # Scaled, the first reason has dep 1 and sup ½.
    assert evid(np.array([0.8, 0.4]), np.array([0.1, 0.2]), beta)[0] == approx(expected)


@pytest.mark.parametrize(
    ("text", "triple", "label"),
    [
        ("大きな事故がまた起こりました", ("事故", "起こる", False), "事故が起こる"),
        ("家賃は高くないです", ("家賃", "高い", True), "家賃は高くない"),
        ("放射性物質を拡散します", ("放射性物質", "拡散", False), "放射性物質を拡散する"),
        ("きれいなビル", ("ビル", "奇麗", False), "きれいなビル"),
        ("時間がありません", ("時間", "有る", True), "時間がない"),
    ],
)
def test_triples(text, triple, label):
    assert [(statement.triple, statement.label) for statement in statements_in(words_of(text))] == [(triple, label)]


PLANTS = [
    "原発は危険だ。事故が起こる。放射線が漏れる。",
    "原発は危険らしい。事故が起こります。",
    "原発は危険で、事故が起こった。電気を作る。",
    "原発や火力発電所を見た。電気を作る。",
    "火力発電所や原発の話。電気を作ります。",
    "原発と私。電気を作った。",
    "火力発電所は危険だ。煙が出る。",
]


def test_similar_objects_stand_in_parallel(store):
    assert similar_objects(mentions_of(library_with(store, PLANTS), Question("原発", "危険"))) == ["火力発電所"]


@pytest.mark.parametrize("method", Method)
def test_each_method_ranks_the_accident_above_making_electricity(store, method):
    reasons = answer(library_with(store, PLANTS), Question("原発", "危険"), method).reasons
    assert (reasons[0].label, reasons[0].voices) == ("事故が起こる", 3)
    assert "電気を作る" in [reason.label for reason in reasons[1:]]
    assert all(quote.said.text in PLANTS[int(quote.said.utterance.document)] for r in reasons for quote in r.quotes)
