import numpy as np
import pytest

from matclust.io._cells import is_missing
from matclust.io._regular_lines import read_fields


def read(text, is_text=(False,), separator=",", decimal="."):
    codes = np.frombuffer(text.encode(), np.uint8)
    return read_fields(codes, separator, decimal, np.array(is_text))


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:+.15g}", "{:.3E}", "{:.17g}"])
def test_numbers_have_the_bits_of_float(form):
    random = np.random.default_rng(0)
    powers = np.append(random.integers(-220, 220, 10_000), random.integers(-6, 6, 10_000))
    values = random.normal(size=len(powers)) * 10.0**powers
    # Where doubles are a few units apart, a short decimal may lie halfway between two.
    values = values[(np.abs(values) < 1e15) | (np.abs(values) > 1e25)]
    cells = [form.format(value) for value in [*values.tolist(), 0.0, -0.0]]
    numbers = read("\n".join(cells) + "\n").numbers
    assert numbers.tobytes() == np.array([float(cell) for cell in cells]).tobytes()


def test_any_field_is_read_as_float_reads_it_or_not_at_all():
    random = np.random.default_rng(0)
    signs = np.array(list("0000123456789" * 4 + "..eE+-/: x"))
    cells = ["".join(random.choice(signs, size)) for size in random.integers(1, 26, 5000)]
    cells += ["9007199254740993", "1e23", "9999999999999999999", "18446744073709551617", "1e400"]
    cells += ["4.9e-324", "0e99", "1e", "-", ".", "0.12345é78", "0.000000000000000000000001"]
    results = {cell: read(cell + "\n") for cell in cells if not is_missing(cell.strip())}
    taken = {cell: read.numbers.item() for cell, read in results.items() if not read.is_text[0]}
    assert len(taken) > 1000
    assert taken == {cell: float(cell) for cell in taken}


def test_text_empty_fields_and_windows_line_ends():
    _, numbers, text = read("北 a;1,5;;x\r\n;-,5;2;y\n", (True, False, False, True), ";", ",")
    np.testing.assert_array_equal(numbers, [[1.5, -0.5], [np.nan, 2]])
    assert text.tobytes().decode() == "北 a\nx\n\ny\n"


def test_quotes_spaces_missing_values_and_short_lines():
    _, numbers, text = read('"a,""b""", "1.5" , NA\nc, 2 \n', (True, False, False))
    np.testing.assert_array_equal(numbers, [[1.5, 2], [np.nan, np.nan]])
    assert text.tobytes() == b'a,"b"\nc\n'
    assert read("  1\t 2 \r\n3 4\n", (False, False), " ").numbers.tolist() == [[1, 3], [2, 4]]


def test_a_column_with_a_word_is_given_as_text():
    is_text, numbers, text = read("1,2\n3,4%\n", (False, False))
    assert (is_text.tolist(), numbers.tolist()) == ([False, True], [[1, 3]])
    assert text.tobytes() == b"2\n4%\n"


@pytest.mark.parametrize("text", ["a,1,2\n", '"a,1\n', 'a"b,1\n', '"a"b,1\n', "a,1\rb,2\n"])
def test_other_lines_are_left_to_the_general_reader(text):
    assert read(text, (True, False)) is None


@pytest.mark.parametrize("text", ["1\n", "1 \n", "1 2 3\n", "\n"])
def test_between_spaces_every_field_is_needed(text):
    assert read(text, (False, False), " ") is None
