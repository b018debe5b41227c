import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from matclust import InputError, compare
from matclust.check.arrays.pasted import read_pasted
from tests.oracles.check import displayed

SIZES = st.floats(1e-200, 1e200) | st.floats(0.001, 1000) | st.integers(0, 30).map(float)
VALUES = SIZES | SIZES.map(lambda size: -size) | st.sampled_from([np.nan, np.inf, -np.inf])
MATRICES = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=VALUES)
PIECES = st.sampled_from(
    [
        *("1", "0", "2.5000", "-0.0000", "1e308", "9e999", "1e-400", "NaN", "-Inf", ".", "e", "٣"),
        *(" ", " ", "\n", "\n", "Z =", "1.0e+03 *", "1.0e+308 *", "10³ ×", "2×2", "0×0", ">>"),
        *(
            "Columns 1 through 2",
            "Columns 3 through 2",
            "Column 1",
            "Column 3",
            "列",
            "[",
            "]",
            ";",
        ),
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        ">> Y = pdist(X)\r\n\r\nY =\r\n\r\n   1.0e+003 *\r\n\r\n 1.5000  -0.0020  0\r\n\r\n>> ",
        "Y =\n 1.0e+03 *\n Columns 1 through 2\n 1.5000 -0.0020\n Column 3\n 0",
        "Y =\n 1.0e+03 *\n 1 至 2 列\n 1.5000 -0.0020\n 3 列\n 0",
        "Y =\n 1.0e+03 *\n 列 1 至 2\n 1.5000 -0.0020\n 列 3\n 0",
        "Y =\n 1.0e+03 *\n 第 1 至 2 列\n 1.5000 -0.0020\n 第 3 列\n 0",
        "Y =\n 1.0e+03 *\n 1 列から 2 列\n 1.5000 -0.0020\n 3 列\n 0",
        "Y = 1×3\n10³ ×\n\n 1.5000\xa0\xa0−0.0020\u30000",
        "Y =\n\n  1×3 single row vector\n\n 1500 -2 0",
        "Y =\n  1×3 int16 行向量\n 1500\t-2\t0",
        "\ufeff1.5000e+03  -2.0000e+00  0",
        "s.Y = [1500, -2, 0];",
    ],
)
def test_layouts(text):
    assert read_pasted(text).values.tolist() == [[1500, -2, 0]]


@pytest.mark.parametrize(
    ("text", "slack"),
    [
        ("1 20 0", [0, 0, 0]),
        ("1.1180 0 0.0000 NaN", [5e-5, 0, 5e-5, 0]),
        ("1.0e-03 *\n0.1000 2.0000", [5e-8, 5e-8]),
        ("1.5 1234.6 2 0.012346", [5e-5, 0.05, 5e-5, 5e-7]),
        ("1.5 2.5", [5e-5, 5e-5]),
        ("1.2346e+05 1.0000e-02 0.0000e+00", [5, 5e-7, 0]),
        ("3.141592653589793 0.500000000000000", [5e-16, 5e-16]),
        ("3.14 10.50", [0.005, 0.005]),
    ],
)
def test_precision(text, slack):
    assert read_pasted(text).slack.tolist() == [slack]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Z =\n", "no numbers"),
        ("[]", "no numbers"),
        ("a = 1\nb = 2", "second variable on line 2"),
        ("1 2\n3", "1 values in row 2"),
        ("Columns 8 through 9\n1 2", "column 8, where 1"),
        ("Columns 1 through 3\n1 2", "where 3 should be"),
        ("Columns 1 through 2\n1 2\n3 4\nColumn 3\n5", "different numbers of rows"),
        ("Z = 3×2\n1 2\n3 4", "headed 3-by-2"),
        ("1 2\n⋮", "cut short"),
        ("1 2\n1.0e+03 *\n3 4", "line 2"),
        ("1.0000 + 2.0000i", "real number"),
        ("1,5 2,5", "'1,5'"),
        ("1/3", "'1/3'"),
        ("A(:,:,1) =\n1", "line 1"),
        ("9e999", "too large"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_pasted(text)


@given(MATRICES, st.integers(1, 9), st.sampled_from([4, 15]), st.integers(0, 80))
def test_a_display_matches_its_matrix_and_no_other(matrix, per_block, decimals, place):
    text = displayed(matrix, per_block, decimals)
    assert compare(text, matrix).cause in ("equal", "rounding")
    finite, changed = np.abs(matrix[np.isfinite(matrix)]), matrix.copy()
    old = np.nan_to_num(matrix.flat[place % matrix.size], posinf=0, neginf=0)
    changed.flat[place % matrix.size] = old + max(finite.max(initial=0) * 0.0321, 0.0123)
    assert not compare(text, changed).same


@given(st.text() | st.lists(PIECES, max_size=14).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        values, slack = read_pasted(text)
    except InputError as error:
        assert str(error).startswith("The pasted text") and str(error).isprintable()
    else:
        assert values.ndim == 2 and values.shape == slack.shape and np.isfinite(slack).all()
        assert compare(text, values).cause == "equal"


@given(MATRICES, st.integers(1, 4), st.integers(0, 200))
def test_a_lost_line_never_leaves_a_match(matrix, per_block, line):
    lines = [line for line in displayed(matrix, per_block).splitlines()[1:] if line]
    lost = lines.pop(line % len(lines))
    try:
        found = compare("\n".join(lines), matrix)
    except InputError:
        return
    assert not found.same or "Column" in lost
