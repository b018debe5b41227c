import numpy as np
import pytest
from numpy.testing import assert_array_equal

from matclust._runtime import simd
from matclust._runtime.jit import inlined, kernel


@inlined
def mixed(a, b):
    return simd.where((a < b) & ~(a == 0.5) | (a != a), (a + b) * 2 - 1.0 / b, simd.absolute(a))


@kernel
def every_operation(values, narrow, whole, out):
    a, b = simd.load(values, 1), simd.load(narrow, 0)
    simd.store(out, 0, mixed(a, b))
    simd.store(out, 8, simd.sqrt(simd.maximum(a, b)) + simd.minimum(a, 0.25))
    simd.store(out, 16, simd.load_masked(values, -2, 2, 5, -1.0) + simd.load(whole, 0))
    simd.store_masked(out, 22, 2, 6, simd.lane_numbers() * simd.splat(3))
    out[28], out[29], out[30] = simd.reduce_min(b), simd.reduce_max(b), simd.reduce_sum(b / 3)
    out[31] = simd.lane(b, simd.first_lane(b >= simd.reduce_max(b)))
    out[32] = 1.0 if simd.any_lane(b > 5) else 2.0
    simd.store(out, 33, a * b + a)
    simd.store_masked(narrow, 0, 0, 3, b / 3)
    simd.store(whole, 0, simd.lane_numbers())


@pytest.mark.parametrize("seed", range(5))
def test_vectors_give_numpys_bits(seed):
    draw = np.random.default_rng(seed)
    values, narrow, whole = draw.normal(size=9), draw.random(8, np.float32), draw.integers(-9, 9, 8)
    values[3] = np.nan
    a, b = values[1:], narrow.astype(float)
    halves = (b / 3)[:4] + (b / 3)[4:]
    expected = [
        np.where((a < b) | np.isnan(a), (a + b) * 2 - 1 / b, abs(a)),
        np.sqrt(np.fmax(a, b)) + np.fmin(a, 0.25),
        np.r_[-1, -1, values[:3], -1, -1, -1] + whole,
        [6, 9, 12, 15],
        [b.min(), b.max(), (halves[0] + halves[2]) + (halves[1] + halves[3]), b.max(), 2],
        a * b + a,
    ]
    out = np.zeros(41)
    every_operation(values, narrow, whole, out)
    assert_array_equal(out, np.concatenate(expected))
    assert_array_equal(narrow, np.r_[b[:3] / 3, b[3:]].astype(np.float32))
    assert_array_equal(whole, range(8))


def test_vectors_are_only_for_kernels():
    with pytest.raises(TypeError, match=r"simd\.load can only be called in a kernel"):
        simd.load(np.zeros(8), 0)
