import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from matclust import InputError, TooLargeError, gscatter

x, y, g = [1, 2, 3, 4, 5], [5, 3, 4, 1, 2], ["b", "a", "", "b", "c"]


def legend():
    return [text.get_text() for text in pyplot.gca().get_legend().get_texts()]


def test_a_line_for_each_group_in_order():
    h = gscatter(x, y, g)
    assert [line.get_xydata().tolist() for line in h] == [[[1, 5], [4, 1]], [[2, 3]], [[5, 2]]]
    assert legend() == ["b", "a", "c"]
    assert {(line.get_marker(), line.get_linestyle()) for line in h} == {(".", "None")}
    assert len({line.get_color() for line in h}) == 3


def test_looks_start_again_when_they_run_out():
    h = gscatter(x, y, g, "rg", "od", [4, 9], "off", "across", "up")
    assert [line.get_color() for line in h] == [(1, 0, 0), (0, 1, 0), (1, 0, 0)]
    assert [(m.get_marker(), m.get_markersize()) for m in h] == [("o", 4), ("D", 9), ("o", 4)]
    axes = pyplot.gca()
    assert (axes.get_legend(), axes.get_xlabel(), axes.get_ylabel()) == (None, "across", "up")
    assert h[0].get_fillstyle() == "none"


@pytest.mark.parametrize("clr", ["red", ["red", "k"], "#ff0000", [1, 0, 0], np.eye(3)])
def test_other_ways_to_give_colours(clr):
    assert gscatter(x, y, g, clr)[0].get_color() == (1, 0, 0)


def test_defaults_keywords_and_filled():
    h = gscatter(x, y, g, [], "square", [], "filled")
    assert (h[0].get_marker(), h[0].get_fillstyle()) == ("s", "full")
    h = gscatter(x, y, g=g, clr="", sym="^", filled=True)
    assert (h[0].get_marker(), h[0].get_fillstyle()) == ("^", "full")
    assert len(gscatter(x, y, [])) == 1


@pytest.mark.parametrize("form", [list, lambda pair: pd.DataFrame(dict(enumerate(pair)))])
def test_several_grouping_variables(form):
    gscatter(x, y, form([g, [2, 1, 1, 1, np.nan]]))
    assert legend() == ["b,1", "b,2", "a,1"]


def test_columns_of_labels_and_categories():
    gscatter(x, y, np.array([[2], [1], [2], [2], [1]]))
    assert legend() == ["1", "2"]
    gscatter(pd.Series(x, name="width"), y, pd.Categorical(g, ["c", "z", "a", "b", ""]))
    assert (legend()[:3], pyplot.gca().get_xlabel()) == (["c", "a", "b"], "width")


def test_given_axes_are_added_to_and_the_current_ones_replaced():
    gscatter(x, y, g)
    gscatter(x, y, g)
    assert len(pyplot.gca().lines) == 3
    gscatter(pyplot.gca(), x, y, g)
    assert len(pyplot.gca().lines) == 6


def test_text_stays_text():
    gscatter([1, 2], [1, 2], ["$a^$", "_b"], xnam="$^$")
    pyplot.gcf().canvas.draw()
    assert legend() == ["$a^$", "_b"]


def test_measurements_are_no_groups():
    values = np.arange(2000) / 7
    with pytest.raises(TooLargeError, match="2,000 groups"):
        gscatter(values, values, values)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((x,), "needs x and y"),
        ((x, y[:4], g), "same length"),
        ((x, y, g[:4]), "each of the 5"),
        ((x, y, g, "rq"), "clr"),
        ((x, y, g, [255, 0, 0]), "0 to 1"),
        ((x, y, g, "r", "o?"), "sym"),
        ((x, y, g, "r", "o", -1), "siz"),
        ((x, y, g, "r", "o", 1, "maybe"), "doleg"),
    ],
)
def test_bad_input_is_named_before_anything_is_drawn(args, message):
    with pytest.raises(InputError, match=message):
        gscatter(*args)
    assert not pyplot.get_fignums()
