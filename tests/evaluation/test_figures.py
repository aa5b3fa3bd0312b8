import pytest

from evaluation.figures import Figure, correlation, estimate, total


def test_marks_are_pooled_and_a_case_without_any_is_not_counted():
    figure = estimate([[True, True, True], [], [False]])
    assert (figure.value, figure.cases) == (0.75, 2)


def test_the_interval_of_a_share_is_the_binomial_one():
    assert estimate([[True]] * 50 + [[False]] * 50).interval == pytest.approx((0.40, 0.60), abs=0.011)


def test_whole_cases_are_resampled():
    assert estimate([[True] * 50, [False] * 50]) == Figure(0.5, (0.0, 1.0), 2)


def test_the_interval_is_the_same_every_time():
    marks = [[n**0.5] for n in range(20)]
    assert estimate(marks) == estimate(marks)


def test_a_figure_with_no_marks_has_no_interval():
    assert estimate([[], []]) == Figure(0.0, None, 0)


def test_counts_and_correlations():
    assert estimate([[2], [1]], total) == Figure(3, (2, 4), 2)
    assert estimate([[(1, 1), (2, 3)], [(3, 2)]], correlation).value == pytest.approx(0.5)
    assert estimate([[(0, 1), (0, 0)]], correlation).value == 0
