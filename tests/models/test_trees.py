import numpy as np

from engine.models.trees import Forest


def test_a_forest_sums_its_leaves_and_sends_missing_values_where_it_was_told():
    # Two stumps: a > 1, with a missing a going left; and b > 0, with a missing b going right.
    forest = Forest(["a", "b"], np.array([[0], [3]]), np.array([[1.0], [0.0]]), np.array([[1.0, 2.0], [10.0, 20.0]]))
    table = np.array([[0, 1], [5, 2], [np.nan, np.nan]])  # b first
    assert forest.logits(["b", "a"], table).tolist() == [11, 22, 21]
