"""readtable: the table in a file, as a DataFrame."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import switch
from matclust.io._arguments import READING, TABLE_SUFFIXES, file_name, reading_settings

OPTIONS = Options(
    "readtable",
    *READING,
    *("ReadVariableNames", "ReadRowNames", "VariableNamingRule", "TextType"),
    extra=["HeaderLines", "PreserveVariableNames"],
)

_RULES = Choices.of("VariableNamingRule", "matclust:UnknownNamingRule", "preserve", "modify")


def readtable(filename: Any, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Read a table from a text file, a workbook, a MAT-file or an SPSS file.

    ::

        T = readtable(filename)
        T = readtable(filename, Name, Value)

    Parameters
    ----------
    filename : str or path
        Its first bytes tell what it is.
    *args, **options
        Options, as name-value pairs or keywords.
    Sheet, Range, Delimiter, DecimalSeparator, ThousandsSeparator, Encoding, TreatAsMissing
        As for `readmatrix`.
    NumHeaderLines, HeaderLines : int
        The lines above the table, not counting its titles.
    ReadVariableNames : bool
        Whether the table's first row holds titles. By default this is found.
    ReadRowNames : bool, default False
        Whether the first column is the index.
    VariableNamingRule : {'preserve', 'modify'}
        'modify' makes identifiers of the titles, as MATLAB does by default.
    PreserveVariableNames : bool
        The older spelling of VariableNamingRule.
    TextType, FileType : str
        Accepted, with no effect.

    Returns
    -------
    T : pandas.DataFrame
        Numbers are doubles, missing text is '', and SPSS's labelled values are categorical. Dates
        are datetimes, unless written so that day and month could be swapped.

    See Also
    --------
    readmatrix, writetable

    Examples
    --------
    >>> import pathlib
    >>> _ = pathlib.Path('a.csv').write_text('city,people\\nOslo,"709,037"\\nBergen,n/a\\n')
    >>> readtable('a.csv')
         city    people
    0    Oslo  709037.0
    1  Bergen       NaN
    """
    import pandas as pd

    wanted = outputs("readtable", 1, nargout)
    variables, row_names = read_variables(filename, *args, **options)
    index = None if row_names is None else pd.Index(row_names)
    return wanted.give(pd.DataFrame(variables, index, copy=False))


def read_variables(filename: Any, *args: Any, **options: Any) -> tuple[dict[str, Any], Any]:
    """`readtable`'s columns by title, and its row names or None. Most files need no pandas."""
    from matclust.io._read import read_table
    from matclust.io._table import distinct_titles

    given = OPTIONS.parse(args, options)
    preserve = switch(given.get("PreserveVariableNames", True), "PreserveVariableNames")
    rule = _RULES.match(given.get("VariableNamingRule", "preserve" if preserve else "modify"))
    named_rows = switch(given.get("ReadRowNames", False), "ReadRowNames")
    path = file_name(filename, TABLE_SUFFIXES)
    settings = reading_settings(given)
    keep = ("totals", "blanks", "empty")
    table = read_table(path, keep=keep, verbatim=True, strings=True, **settings)
    table.report_problems()
    columns = table.columns[named_rows:]
    titles = [column.title for column in columns]
    if rule == "modify":
        titles = distinct_titles(list(map(_identifier, titles)))
    row_names = table.columns[0].texts() if named_rows and table.columns else None
    return dict(zip(titles, map(_values, columns), strict=True)), row_names


def _identifier(title: str) -> str:
    """A title as MATLAB's `makeValidName` spells it.

    >>> _identifier("unit cost ($)"), _identifier("2020")
    ('unitCost___', 'x2020')
    """
    joined = re.sub(r"\s+([a-z]?)", lambda gap: gap[1].upper(), title)
    joined = joined if re.match("[A-Za-z]", joined) else "x" + joined
    return re.sub(r"[^A-Za-z0-9_]", "_", joined)


def _values(column: Any) -> Any:
    if column.kind == "category":
        import pandas as pd

        codes, inverse = np.unique(column.values, return_inverse=True)
        labels = [column.labels.get(code, f"{code:g}") for code in codes if code == code]
        return pd.Categorical(np.array([*labels, None], object)[inverse], [*dict.fromkeys(labels)])
    return _dates(column.values) if column.kind == "date" else column.values


def _dates(values: Any) -> Any:
    """Dates as datetimes, if there is just one way to read them all."""
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    if "NaN" in (values[0], values[-1]):
        values = np.array(["" if cell == "NaN" else cell for cell in values], object)
    first = next(cell for cell in values if cell != "")
    if all(cell == "" or isinstance(cell, date) for cell in values):
        return np.array([cell or None for cell in values], "M8[us]")
    texts = values
    if isinstance(first, date) or re.match(r"\d{4}[-/.年]", str(first)):
        if "年" in str(first):
            texts = [re.sub(r"[年月](?=\d)", "-", re.sub(r"日|月$", "", str(c))) for c in values]
        forms = {"mixed" if re.search("[AP]M$", str(first)) else "ISO8601"}
    else:
        with warnings.catch_warnings(action="ignore"):
            forms = {guess_datetime_format(str(first), dayfirst=way) for way in (True, False)}
    readings = []
    for form in forms:
        if form and re.search("%Y|ISO|mixed", form):
            with suppress(ValueError, TypeError):
                readings.append(pd.to_datetime(texts, format=form))
    return readings[0] if len(readings) == 1 else values
