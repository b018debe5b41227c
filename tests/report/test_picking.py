import pytest
from hypothesis import given
from hypothesis import strategies as st

from matclust.errors import InputError
from matclust.report.dataset.picking import pick_columns

TITLES = ["地区", "GDP", "gdp", "2", "x-1", "a, b", "a"]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("GDP,gdp", [1, 2]),
        ("2", [3]),
        ("3，地区、A,", [2, 0, 6]),
        ("x-1", [4]),
        ("5-7", [4, 5, 6]),
        ("gdp:x-1", [2, 3, 4]),
        ("a, b,a,a", [5, 6]),
    ],
)
def test_spellings(text, places):
    assert pick_columns(text, TITLES) == places


@pytest.mark.parametrize("text", ["", ",", "0", "8", "1-9", "b", "-"])
def test_an_unknown_column_lists_the_titles(text):
    with pytest.raises(InputError, match="The columns are 1 '地区', 2 'GDP'"):
        pick_columns(text, TITLES)


@given(
    st.lists(st.text("ab1,-: ", min_size=1).map(str.strip).filter(bool), min_size=1, unique=True)
)
def test_any_title_picks_its_own_column(titles):
    assert [pick_columns(title, titles) for title in titles] == [[n] for n in range(len(titles))]
