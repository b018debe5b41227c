import numpy as np
import pytest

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
    simd.store_masked(narrow, 0, 0, 3, b / 3)
    simd.store(whole, 0, simd.lane_numbers())


@pytest.mark.parametrize("seed", range(5))
def test_machine_vectors_give_the_bits_of_the_interpreted_ones(seed):
    results = []
    for function in every_operation.source, every_operation:
        draw = np.random.default_rng(seed)
        values = draw.normal(size=9)
        values[3] = np.nan
        arrays = values, draw.random(8, np.float32), draw.integers(-9, 9, 8), np.zeros(33)
        function(*arrays)
        results.append(np.concatenate(arrays))
    np.testing.assert_array_equal(*results)
