import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from matclust import MatclustWarning, rand, randi, randn, rng


@pytest.mark.parametrize(
    ("draw", "name", "seed", "first"),
    [
        (rand, "seed", 0, [0.2190, 0.0470, 0.6789]),
        (rand, "seed", 1, [0.5129]),
        (rand, "state", 0, [0.9501, 0.2311, 0.6068, 0.4860, 0.8913, 0.7621]),
        (rand, "twister", 1337, [0.2620]),
        (rand, "twister", 5489, [0.8147]),
        (randn, "seed", 0, [1.1650, 0.6268, 0.0751]),
    ],
)
def test_the_well_known_first_values(draw, name, seed, first):
    draw(name, seed)
    assert_allclose(draw(1, len(first))[0] if first[1:] else draw(), first, atol=5e-5)


@pytest.mark.parametrize(
    ("draw", "name"), [(rand, "seed"), (rand, "state"), (rand, "twister"), (randn, "seed")]
)
def test_arrays_scalars_and_saved_states_agree(draw, name):
    draw(name, 123456.7)
    whole = draw(40_000, 1).ravel()
    draw(name, 123456)
    assert_allclose([draw() for _ in range(50)], whole[:50], rtol=1e-15)
    state, settings = draw(name), rng()
    for restore in (lambda: None, lambda: draw(name, state), lambda: rng(settings)):
        restore()
        assert_array_equal(draw(39_950, 1).ravel(), whole[50:])


def test_rand_and_randn_are_separate_until_rng_is_seeded():
    rand("seed", 0)
    randn("seed", 0)
    assert (round(randn(), 4), randi(1000), round(randn(), 4)) == (1.165, 219, 0.6268)
    assert rng().Type == "Legacy"
    rng("default")
    assert (round(rand(), 4), rng().Type) == (0.8147, "twister")


def test_normals_that_are_not_matlabs_warn_once_and_repeat():
    runs = []
    for _ in range(2):
        randn("state", 3)
        with pytest.warns(MatclustWarning, match="not MATLAB's"):
            runs.append(randn(4))
        assert not np.array_equal(randn(4), runs[-1])
    assert_array_equal(*runs)
