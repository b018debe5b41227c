"""Polynomials of matrices, and functions written as text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from matclust.mscript.library._args import flat, matrix
from matclust.mscript.values import Value, to_text

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_CONSTANTS = {"i", "j", "pi", "eps", "Inf", "inf", "NaN", "nan"}


def polyvalm(p: Value, x: Value) -> Value:
    result = np.zeros(matrix(x).shape)
    for coefficient in flat(p):
        result = result @ matrix(x) + coefficient * np.eye(len(result))
    return result


def inline(formula: Value, *names: Value, session: Session) -> Value:
    """An anonymous function. Its inputs are by default the formula's variables, in order."""
    text = to_text(formula)
    found = set(re.findall(r"\b[A-Za-z]\w*\b(?!\s*\()", text)) - _CONSTANTS
    inputs = list(map(to_text, names)) or sorted(found) or ["x"]
    return session.call("str2func", f"@({','.join(inputs)}){text}")[0]
