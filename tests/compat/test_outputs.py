import pytest

from matclust import InputError, pdist
from tests.compat.call_shapes import misses


def test_every_shape_of_call_is_counted():
    assert misses() == []


def test_too_many_outputs_are_refused_and_do_not_unpack_elements():
    with pytest.raises(InputError, match="1 output at most"):
        _, _, _ = pdist([0, 1, 5])
