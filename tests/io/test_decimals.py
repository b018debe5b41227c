import numpy as np
import pytest

from matclust.io._decimals import read_columns


def read(text, is_text=(False,), separator=",", decimal="."):
    codes = np.frombuffer(text.encode(), np.uint8)
    return read_columns(codes, separator, decimal, np.array(is_text))


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:+.15g}", "{:.3E}", "{:.17g}"])
def test_numbers_have_the_bits_of_float(form):
    random = np.random.default_rng(0)
    powers = np.append(random.integers(-220, 220, 10_000), random.integers(-6, 6, 10_000))
    values = random.normal(size=len(powers)) * 10.0**powers
    # Where doubles are a few units apart, a short decimal may lie halfway between two.
    values = values[(np.abs(values) < 1e15) | (np.abs(values) > 1e25)]
    cells = [form.format(value) for value in [*values.tolist(), 0.0, -0.0]]
    numbers, _ = read("\n".join(cells) + "\n")
    assert numbers.tobytes() == np.array([float(cell) for cell in cells]).tobytes()


def test_any_field_is_read_as_float_reads_it_or_not_at_all():
    random = np.random.default_rng(0)
    signs = np.array(list("0000123456789" * 4 + "..eE+-/: x"))
    cells = ["".join(random.choice(signs, size)) for size in random.integers(1, 26, 5000)]
    cells += ["9007199254740993", "1e23", "9999999999999999999", "18446744073709551617", "1e400"]
    cells += ["4.9e-324", "0e99", "1e", "-", ".", "0.12345é78", "0.000000000000000000000001"]
    results = {cell: read(cell + "\n") for cell in cells}
    taken = {cell: result[0].item() for cell, result in results.items() if result}
    assert len(taken) > 1000
    assert taken == {cell: float(cell) for cell in taken}


def test_text_empty_fields_and_windows_line_ends():
    numbers, text = read("北 a;1,5;;x\r\n;-,5;2;y\n", (True, False, False, True), ";", ",")
    np.testing.assert_array_equal(numbers, [[1.5, -0.5], [np.nan, 2]])
    assert text.tobytes().decode() == "北 a\nx\n\ny\n"


@pytest.mark.parametrize("text", ["a\n", "a,1,2\n", '"a",1\n', "a,1\rb,2\n", "a,1\n\n", "a,1%\n"])
def test_other_lines_are_left_to_other_readers(text):
    assert read(text, (True, False)) is None
