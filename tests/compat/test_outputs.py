import pytest

from matclust import InputError, pdist, pdist2
from tests.compat.call_shapes import misses


def test_every_shape_of_call_is_counted():
    assert misses() == []


def test_too_many_outputs_are_refused_and_do_not_unpack_elements():
    with pytest.raises(InputError, match="1 output at most"):
        _, _, _ = pdist([0, 1, 5])


def test_a_returned_call_takes_its_callers_count():
    def nearest():
        return pdist2([[0], [3]], [[0], [3]], "euclidean", "Smallest", 2)

    D, I = nearest()
    assert D.tolist() == [[0, 0], [3, 3]]
    assert I.tolist() == [[1, 2], [2, 1]]


def test_the_only_output_of_a_returned_call_still_unpacks():
    a, b, c = (lambda: pdist([0, 1, 5]))()
    assert (a, b, c) == (1, 5, 4)
