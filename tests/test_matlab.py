import numpy as np
import pytest

from matclust import matlab


def test_a_1d_array_is_a_column_and_a_list_a_row():
    assert matlab.size(np.arange(3)).tolist() == [3, 1]
    assert matlab.size([0, 1, 2]).tolist() == [1, 3]
    assert matlab.transpose([0, 1, 2], keepdims=True).shape == (3, 1)


def test_the_calling_line_decides_the_outputs():
    ordered, places = matlab.sort([3, 1, 2], "descend")
    assert (ordered.tolist(), places.tolist()) == ([3, 2, 1], [1, 3, 2])


def test_a_result_never_shares_memory_with_an_argument():
    x = np.ones((2, 2))
    assert not np.shares_memory(matlab.double(x), x)


def test_growing_never_changes_an_earlier_array():
    x = matlab.grow(matlab.grow(np.array([1.0, 2.0]), 3), 3)
    longer, other = matlab.grow(x, 4), matlab.grow(x, 4)
    longer[3], other[3] = 7, 8
    assert (x.tolist(), longer.tolist(), other.tolist()) == ([1, 2, 0], [1, 2, 0, 7], [1, 2, 0, 8])


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no_such_function"):
        matlab.no_such_function  # noqa: B018
