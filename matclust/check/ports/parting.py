"""Picks the first line at which a port parts from its script, and names the likely cause."""

from __future__ import annotations

import re

from matclust.check.findings import DIFFERS, Finding, Parting
from matclust.check.ports.flow import numbers_of
from matclust.check.ports.loops import wrong_loops, wrong_seeds
from matclust.check.ports.pairing import Pairing
from matclust.check.ports.suspects import Search
from matclust.check.tracing.plain import Plain, is_numbers
from matclust.mscript.errors import Place

# What is known to go wrong in a line of Python that matches the pattern.
_HINTS = {
    r"\b(np|numpy)\.random\b|default_rng|random_state|\brandom\.": (
        "NumPy and scikit-learn draw other random numbers than MATLAB. "
        "matclust's rng, rand, randn, randperm and kmeans draw MATLAB's."
    ),
    r"silhouette_(score|samples)\((?!.*metric)": (
        "scikit-learn's silhouette is Euclidean, and MATLAB's default is metric='sqeuclidean'."
    ),
    r"\b(np|numpy)\.(percentile|quantile)\((?!.*method)": "MATLAB's prctile is method='hazen'.",
    r"\bfcluster\((?!.*(maxclust|distance))": "By default, fcluster cuts by inconsistency.",
}
_MATRIX_HINTS = {
    r"\b(np|numpy)\.(cov|corrcoef)\((?!.*(rowvar=False|\.T\b))": (
        "NumPy takes each row for a variable, and MATLAB each column, which is rowvar=False."
    ),
    r"\b(reshape|ravel|flatten)\((?!.*order)": (
        "NumPy takes elements row by row, and MATLAB column by column, which is order='F'."
    ),
}
_COLUMN_HINTS = {
    r"^(?!.*axis=).*\.(sum|mean|std|var|min|max|median)\(([a-zA-Z]\w*|ddof=1)?\)": (
        "With no axis, NumPy works on all the elements, and MATLAB on each column."
    ),
}
_HALF_HINTS = {r"\bround\(": "NumPy rounds a half to the even number, and MATLAB away from zero."}
_OF_ALL_ELEMENTS = re.compile(r"\(:\)|['\"]all['\"]|\b(\w+)\(\1\(")


def first_parting(pairing: Pairing, findings: dict[str, Finding]) -> Parting | None:
    """The earliest step that is wrong, among those on which a differing result depends."""
    wrong = {name: each for name, each in findings.items() if each.status == DIFFERS}
    if not wrong:
        return None
    search = Search(pairing, list(wrong.values()))
    faults = [
        *wrong_loops(pairing.script, pairing.port, search.names),
        *wrong_seeds(pairing.script, pairing.port),
        *search.first_wrong_step(),
        *([item for item in wrong.items() if not search.is_harmless(item[0])] or wrong.items()),
    ]
    parting = search.traced_back(*min(faults, key=lambda fault: fault[1].time))
    if parting.python is None or parting.cause != "different":
        return parting
    for pattern, hint in _possible_hints(pairing, parting.script, parting.python).items():
        if re.search(pattern, parting.python.text):
            return parting._replace(message=f"{parting.message} A likely cause: {hint}")
    return parting


def _possible_hints(pairing: Pairing, theirs: Place | None, ours: Place) -> dict[str, str]:
    """The hints that the values on a line do not rule out."""
    inputs = list(pairing.port_flow.inputs(ours, pairing.port.time + 1))
    parts = [part for part in pairing.script.parts if part.place == theirs]
    hints = dict(_HINTS)
    if any(_has_half(step.value) for step in (*inputs, *parts)):
        hints |= _HALF_HINTS
    if any(getattr(numbers_of(step.value), "ndim", 0) > 1 for step in inputs):
        hints |= _MATRIX_HINTS
        if not (theirs and _OF_ALL_ELEMENTS.search(theirs.text)):
            hints |= _COLUMN_HINTS
    return hints


def _has_half(value: Plain) -> bool:
    return is_numbers(value) and bool((abs(value) % 1 == 0.5).any())
