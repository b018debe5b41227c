import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import (
    InputError,
    datasample,
    mvnrnd,
    normrnd,
    rand,
    randi,
    randn,
    randperm,
    randsample,
    rng,
    unifrnd,
)


def seeded(draw):
    rng(7)
    return draw(), rand()


@pytest.mark.parametrize(
    ("draw", "naive"),
    [
        (lambda: normrnd(3, 2), lambda: 3 + 2 * randn()),
        (lambda: normrnd(3, 2, 4), lambda: 3 + 2 * randn(4)),
        (lambda: normrnd(np.eye(2, 3), 2), lambda: np.eye(2, 3) + 2 * randn(2, 3)),
        (lambda: normrnd([1, 2], [1, -1], 2, 1), lambda: randn(2, 1) + np.c_[[1, np.nan]]),
        (lambda: unifrnd(2, 5, [2, 3]), lambda: 2 + 3 * rand(2, 3)),
        (lambda: unifrnd([0, 9], 5), lambda: [5, np.nan] * rand(1, 2)[0]),
        (lambda: mvnrnd([1, 2], [4, 9], 5), lambda: randn(5, 2) * [2, 3] + [1, 2]),
        (lambda: mvnrnd([[1], [2]], [[1, 1], [1, 2]]), lambda: randn(1, 2).cumsum(1) + np.r_[1, 2]),
        (lambda: mvnrnd(np.eye(3, 2), np.eye(2)), lambda: randn(3, 2) + np.eye(3, 2)),
        (lambda: mvnrnd([0, 0], np.ones((2, 2)), 4), lambda: randn(4, 1) * [1, 1]),
        (lambda: mvnrnd([0, 0], [[[1, 4], [1, 4]]]), lambda: randn(2, 2).T * [[1], [2]]),
        (lambda: randsample(9, 5, True), lambda: randi(9, 1, 5)[0]),
        (lambda: randsample(9, 5), lambda: randperm(9)[:5]),
        (lambda: randsample([5, 6, 7], 9, True, [1, 0, 3]), lambda: 5 + 2 * (rand(1, 9)[0] > 0.25)),
        (lambda: datasample(np.eye(4), 6), lambda: np.eye(4)[randi(4, 1, 6)[0] - 1]),
        (lambda: datasample([[1, 2, 3]], 2, "Replace", False), lambda: randperm(3, 2)[None]),
        (lambda: datasample(np.eye(3), 2, 2), lambda: np.eye(3)[:, randi(3, 1, 2)[0] - 1]),
    ],
)
def test_values_and_use_of_the_stream(draw, naive):
    (ours, after), (expected, expected_after) = seeded(draw), seeded(naive)
    assert np.shape(ours) == np.shape(expected) and after == expected_after
    assert_allclose(ours, expected, rtol=1e-13)


def test_a_sparse_sample_redraws_repeats():
    def naive():
        seen = set()
        while len(seen) < 50:
            seen |= set(np.ravel(randi(200, 1, 50 - len(seen))))
        return np.array(sorted(seen))[randperm(50) - 1]

    assert_array_equal(seeded(lambda: randsample(200, 50))[0], seeded(naive)[0])


def test_weights_without_replacement_draw_one_after_another():
    weights = np.arange(23.0) % 5

    def naive():
        left = weights.copy()
        for _ in range(18):
            left[index := np.argmax(left.cumsum() > rand() * left.sum())] = 0
            yield index

    ours, _ = seeded(lambda: datasample(range(23), 18, Replace=False, Weights=weights))
    assert ours.tolist() == seeded(lambda: list(naive()))[0]


def test_tables_and_text_keep_their_kind():
    table = pd.DataFrame({"name": list("abc"), "x": [1, 2, 3]})
    rows, idx = datasample(table, 5)
    assert rows.equals(table.iloc[idx - 1])
    assert sorted(randsample("ACGT", 4)) == list("ACGT")
    assert set(randsample([1, "a"], 2)) == {1, "a"}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: normrnd([1, 2], 1, 3, 3), "mu must be one number or"),
        (lambda: mvnrnd([0, 0], [[1, 2], [2, 1]]), "eigenvalue -1"),
        (lambda: mvnrnd([0, 0], [[1, 0], [0.5, 1]]), "symmetric"),
        (lambda: mvnrnd([0, 0], [[1, 0], [0, np.nan]]), "NaN"),
        (lambda: mvnrnd([0, 0, 0], np.eye(2)), "3 columns"),
        (lambda: mvnrnd(np.eye(3, 2), np.eye(2), 4), "must agree"),
        (lambda: randsample(3, 4), "only 3 items"),
        (lambda: randsample(3, 2, False, [1, 1, 1]), "only with replacement"),
        (lambda: randsample(3, 2, True, [1, -1, 1]), "not negative"),
        (lambda: randsample(np.eye(2), 1), "datasample"),
        (lambda: datasample([1, 2, 3], 2, Replace=False, Weights=[0, 0, 1]), "only 1 weights"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


@pytest.mark.parametrize("draw", [normrnd, unifrnd])
def test_one_number_is_the_first_of_an_array(draw):
    number = draw(0.3, 7)
    rng("default")
    assert number == draw(0.3, 7, 1, 2)[0, 0]


def test_lists_of_unequal_lengths_are_drawn_whole():
    lists = [[1], [2, 3], [4, 5, 6]]
    [drawn, rows] = datasample(lists, 5)
    assert drawn.tolist() == [lists[row - 1] for row in rows]
