"""`summary`."""

from __future__ import annotations

import numpy as np

from matclust.mscript import printf
from matclust.mscript.library._args import flat
from matclust.mscript.library.cleaning import ismissing
from matclust.mscript.library.tables import as_table
from matclust.mscript.session import Session
from matclust.mscript.values import Categorical, Cell, Value, class_of, is_numeric, size_text


def _described(items: Value) -> list[tuple[str, str]]:
    if type(items) is Categorical:
        counts = np.bincount(items.data.ravel(), minlength=len(items.categories) + 1)
        pairs = list(zip(items.categories, counts[1:], strict=True))
        if counts[0]:
            pairs.append(("<undefined>", counts[0]))
    elif class_of(items) == "logical":
        pairs = [("True", flat(items).sum()), ("False", (1 - flat(items)).sum())]
    elif is_numeric(items) and not ismissing(items).all():
        values = flat(items)
        pairs = [
            ("Min", np.nanmin(values)),
            ("Median", np.nanmedian(values)),
            ("Max", np.nanmax(values)),
        ]
        if np.isnan(values).any():
            pairs.append(("NumMissing", np.isnan(values).sum()))
    else:
        pairs = []
    return [(name, printf.number_text(float(value))) for name, value in pairs]


def summary(x: Value, *, session: Session) -> None:
    def listing(items: Value, indent: int) -> str:
        pairs = _described(items)
        width = max((len(name) for name, _ in pairs), default=0)
        return "".join(f"{' ' * indent}{name:<{width}} {text:>10}\n" for name, text in pairs)

    if type(x) is Categorical:
        session.write(listing(x, 5))
        return
    session.write("\nVariables:\n\n")
    for name, items in as_table(x).columns.items():
        kind = "cell array of character vectors" if type(items) is Cell else class_of(items)
        session.write(f"    {name}: {size_text(items)} {kind}\n\n")
        if values := listing(items, 12):
            session.write(f"        Values:\n\n{values}\n")
