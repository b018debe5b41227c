"""What a kernel takes, gives and raises."""

import math
import os
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from matclust._runtime.jit import allocating_kernel, helper, kernel


class Sign(IntEnum):
    PLUS = 1
    MINUS = 2


class Line(NamedTuple):
    values: np.ndarray
    terms: tuple[float, int]
    sign: Sign


@helper
def signed(value, sign):
    return -value if sign == Sign.MINUS else value


@kernel
def total(values):
    result = 0.0
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            result += values[row, column] * (column + 1)
    return result


@kernel
def evaluate(line, at, flag):
    slope, offset = line.terms
    return signed(line.values[at] * slope + offset, line.sign), at + 1, not flag


@allocating_kernel
def with_scratch(size):
    scratch = np.zeros(size)
    scratch[size - 1] = math.exp(size % 7)
    result = 0.0
    for value in scratch[1:]:
        result += value
    return np.nextafter(result, np.inf)


def test_arrays_of_any_layout_are_read_where_they_lie():
    X = np.arange(12.0).reshape(3, 4)
    frozen = X.copy()
    frozen.flags.writeable = False
    forms = X, X.T, X[::-1, ::2], X[:1], X[:, :1], X[:0], frozen, X.astype(np.int32), X > 4
    for values in forms * 2:
        assert total(values) == (values * np.arange(1, values.shape[1] + 1)).sum()


def test_tuples_enums_and_numpys_scalars_go_in_and_tuples_come_out():
    values = np.array([1.0, 2.0])
    assert evaluate(Line(values, (0.5, 3), Sign.MINUS), 1, True) == (-4.0, 2, False)
    line = Line(values, (np.float32(0.5), np.int8(3)), Sign.PLUS)
    assert evaluate(line, np.int32(0), np.False_) == (3.5, 1, True)
    with pytest.raises(OverflowError):
        evaluate(Line(values, (0.5, 2**70), Sign.PLUS), 1, True)


@pytest.mark.parametrize("bad", [None, [[1.0]], np.ones((2, 2), ">f8"), np.ones((2, 2), object)])
def test_other_arguments_are_refused_even_once_the_kernel_is_loaded(bad):
    total(np.ones((2, 2)))
    with pytest.raises(TypeError, match="A kernel"):
        total(bad)


def test_nothing_leaks():
    values = np.ones((2, 2))
    total(values)
    assert with_scratch(8) == pytest.approx(math.e)
    references = sys.getrefcount(values)
    tracemalloc.start()
    for _ in range(1000):
        total(values)
        with_scratch(1000)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 4000 and peak > 8000
    assert sys.getrefcount(values) == references


@helper
def tail(values: np.ndarray) -> np.ndarray:
    return values[1:]


def test_a_helper_may_hand_back_the_kernels_scratch():
    @allocating_kernel
    def last_of_ones(size):
        view = tail(np.ones(size))
        other = np.zeros(size)  # It would take the place of the ones, had they been freed.
        return view[-1] + tail(tail(other))[0]

    assert [last_of_ones(50) for _ in range(3)] == [1, 1, 1]


def test_what_needs_numba_at_run_time_is_refused():
    with pytest.raises(TypeError, match="needs numba's runtime"):
        kernel(lambda values, rows: values.reshape(rows, -1)[0, 0])(np.ones(4), 2)


def test_a_failed_allocation_is_an_exception():
    with pytest.raises(MemoryError):
        with_scratch(2**58)
    with pytest.raises(ValueError, match="negative"):
        with_scratch(-1)


def test_threads_may_all_make_the_first_call():
    fresh = kernel(total.source)
    with ThreadPoolExecutor(8) as pool:
        totals = pool.map(fresh, [np.ones((n, 1)) for n in range(32)])
    assert list(totals) == list(range(32))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_loads_kernels_of_its_own():
    total(np.ones((2, 2)))
    if (child := os.fork()) == 0:
        os._exit(int(total(np.ones((2, 2), np.uint16))))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 6
