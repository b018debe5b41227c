import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import InputError, TooLargeError, rand, randi, randn, randperm, rng


def walked_sample(n, k):
    """randperm(n, k), one candidate at a time."""
    chosen, t = [], 0
    for m in range(k):
        u, c = rand(), (k - m) / (n - t)
        while u > c:
            t += 1
            c += (1 - c) * (k - m) / (n - t)
        t += 1
        chosen.append(t)
        other = math.floor(rand() * (m + 1))
        chosen[m], chosen[other] = chosen[other], chosen[m]
    return chosen


def test_stored_matlab_draws():
    assert_array_equal(randperm(8, 4), [6, 4, 7, 3])
    assert_array_equal(randperm(8, 4), [8, 7, 5, 4])
    rng(123456789)
    assert_array_equal(randi([1, 100], 1, 5), [[54, 54, 51, 72, 26]])
    rng(123456789)
    assert_allclose(randn(1, 5), [[0.2265, 0.0256107, 0.0376636, 0.364848, -1.05838]], atol=5e-6)
    randn(111111, 1)
    million = randn(1_000_000, 1)
    assert_allclose([million.mean(), million.var(ddof=1)], [-0.000553, 1.000134], rtol=0, atol=5e-7)


@pytest.mark.parametrize("draw", [rand, randn, lambda *size: randi([-3, 9], *size)])
def test_arrays_and_scalars_take_the_same_stretch_of_the_stream(draw):
    counts = [1, 17, 18, 40_000, *range(20, 200)]
    rng(5)
    at_once = np.concatenate([draw(count, 1)[:, 0] for count in counts]), rand()
    rng(5)
    assert_array_equal(at_once[0], [draw() for _ in range(sum(counts))])
    assert rand() == at_once[1]


@pytest.mark.parametrize(
    ("size", "shape"),
    [
        ((3,), (3, 3)),
        ((4, 1), (4, 1)),
        ((1, 4.0), (1, 4)),
        (([2, 3],), (2, 3)),
        ((np.array([[2, 3, 4]]),), (2, 3, 4)),
        ((2, 3, 1, 1), (2, 3)),
        ((np.int32(2), -1), (2, 0)),
        (([],), (0, 0)),
        ((1,), ()),
        ((), ()),
    ],
)
def test_sizes(size, shape):
    assert np.shape(rand(*size)) == np.shape(randn(*size)) == np.shape(randi(5, *size)) == shape


def test_arrays_fill_column_by_column():
    assert_array_equal(rand(20, 30, 2).ravel("F"), np.random.RandomState(5489).random_sample(1200))


def test_classes():
    assert type(rand()) is type(randn(1)) is float
    assert type(randi(3)) is type(randi([2, 3], 1)) is int
    assert rand(2, "single").dtype == randn(2, "like", np.float32(1)).dtype == np.float32
    assert rand("single").dtype == randi(9, 2, like=np.zeros(1, "f4")).dtype == np.float32
    assert randi(255, 2, "uint8").dtype == np.uint8
    assert set(randi([0, 1], 9, "logical").flat) == {False, True}


@pytest.mark.parametrize(
    ("n", "k"), [(1, 1), (9, 9), (50, 0), (300, 2), (3000, 20), (100_000, 300)]
)
def test_a_sample_is_the_plain_walk(n, k):
    for seed in range(1, 6):
        rng(seed)
        expected = walked_sample(n, k)
        rng(seed)
        assert randperm(n, k).tolist() == expected


def test_a_sample_of_a_huge_range_is_immediate_and_even():
    chosen = randperm(10**15, 2000)
    assert len(set(chosen)) == 2000
    assert np.histogram(chosen, 4, (1, 10**15))[0].min() > 420


def test_settings_are_returned_and_restored():
    rng(7, "twister")
    randn(3)
    saved = rng()
    assert (saved.Type, saved.Seed, saved.State.shape) == ("twister", 7, (625,))
    expected = rand(3)
    old = rng("shuffle")
    assert old.Seed == 7
    assert not np.array_equal(rand(3), expected)
    for settings in (saved, saved._asdict()):
        rng(settings)
        assert_array_equal(rand(3), expected)


def test_numpys_stream_is_left_alone():
    np.random.seed(3)
    rng(4)
    randn(9)
    assert np.random.random() == np.random.RandomState(3).random_sample()


def test_threads_share_out_the_stream():
    expected = {tuple(randn(500, 1).flat) for _ in range(60)}
    rng("default")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: tuple(randn(500, 1).flat), range(60))) == expected


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rng(-1), "0 or more"),
        (lambda: rng(2**32), "below 2"),
        (lambda: rng(1, "philox"), "only 'twister'"),
        (lambda: rng("defualt"), "Did you mean 'default'"),
        (lambda: rng(rng()._replace(State=np.zeros(625))), "as rng returned"),
        (lambda: rng(rng()._replace(State=np.full(625, 700))), "as rng returned"),
        (lambda: rand("seed", -1), "0 or more"),
        (lambda: rand("state", [1, 2]), "one number, or what"),
        (lambda: randn("twister", 0), "To seed randn"),
        (lambda: rand(2.5), "whole number"),
        (lambda: rand(2, [3, 4]), "one number"),
        (lambda: rand(2, "int8"), "'double', 'single'"),
        (lambda: rand(2, dtype=float), "'like'"),
        (lambda: randi(0), "must rise"),
        (lambda: randi([1, 2, 3]), "imin, imax"),
        (lambda: randi(300, 2, "uint8"), "0 to 255"),
        (lambda: randperm(3, 4), "k is 4"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_an_impossible_size_is_refused_at_once():
    with pytest.raises(TooLargeError):
        rand(10**7)


def test_a_long_permutation_sorts_its_draws_to_the_last_bit(monkeypatch):
    draws = np.random.default_rng(0).integers(1, 9, 5000) / 9
    draws += np.random.default_rng(1).integers(0, 9, 5000) * 2.0**-53
    monkeypatch.setattr("matclust.sampling._stream.uniforms", lambda _: draws)
    assert_array_equal(randperm(5000), np.argsort(draws, kind="stable") + 1)
