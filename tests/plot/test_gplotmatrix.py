import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from matclust import InputError, TooLargeError, gplotmatrix

X = np.random.default_rng(0).normal(size=(10, 3))
GROUP = list("ba") * 5


def test_each_panel_holds_its_columns_by_group():
    h, ax, bigax = gplotmatrix(pd.DataFrame(X, columns=list("uvw")), [], GROUP)
    assert h.shape == (3, 3, 2) and ax.shape == (4, 3)
    assert_array_equal(h[2, 0, 1].get_xydata(), X[1::2, [0, 2]])
    assert h[1, 1, 0].get_data().values.sum() == 5
    assert (ax[2, 1].get_xlabel(), ax[0, 0].get_ylabel()) == ("v", "u")
    assert [text.get_text() for text in bigax.get_legend().get_texts()] == ["b", "a"]


def test_y_against_x_has_no_histograms():
    h, ax, _ = gplotmatrix(X, X[:, 0], GROUP, "rk", "ox", [], "off")
    assert ax.shape == (1, 3) and h[0, 0, 1].get_marker() == "x"


def test_bad_input_is_named():
    with pytest.raises(InputError, match="x has 10 and y has 3"):
        gplotmatrix(X, X.T)
    with pytest.raises(TooLargeError, match="40-by-40"):
        gplotmatrix(np.eye(40))
