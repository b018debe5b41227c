"""The methods of normalize: each is a centre to subtract and a scale to divide by."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.arrays import vector
from matclust._compat.options import Choices
from matclust._compat.scalars import is_default, positive_number, shown
from matclust.errors import InputError
from matclust.stats._summaries import Summaries

_BAD_METHOD, _BAD_TYPE = "MATLAB:normalize:InvalidMethod", "MATLAB:normalize:InvalidMethodType"

MEAN = attrgetter("mean")
DEVIATION = methodcaller("deviation")
_MEDIAN, _MAD = methodcaller("quantile", 0.5), methodcaller("median_deviation")


def _interquartile(summaries: Summaries) -> np.ndarray:
    return summaries.quantile(0.75) - summaries.quantile(0.25)


def _span(summaries: Summaries) -> np.ndarray:
    low, high = summaries.extremes
    return np.where(low == high, 1.0, high - low)


class Method(NamedTuple):
    """The centre and the scale are each a function of `Summaries`, given numbers, or None."""

    centre: Any = None
    scale: Any = None
    bounds: tuple[float, float] = (0.0, 1.0)  # Where 0 and 1 are moved to afterwards.


ZSCORE = Method(MEAN, DEVIATION)

_SCORES = Choices(
    "The type of 'zscore'", _BAD_TYPE, {"std": ZSCORE, "robust": Method(_MEDIAN, _MAD)}
)
_CENTRES: Choices[Any] = Choices(
    "The type of 'center'", _BAD_TYPE, {"mean": MEAN, "median": _MEDIAN}
)
_SCALES: Choices[Any] = Choices(
    "The type of 'scale'",
    _BAD_TYPE,
    {"std": DEVIATION, "mad": _MAD, "first": methodcaller("first"), "iqr": _interquartile},
)


def _norm(kind: Any) -> Method:
    power = np.inf if isinstance(kind, str) and kind.lower() == "inf" else kind
    power = positive_number(power, "The type of 'norm'", _BAD_TYPE)
    return Method(None, methodcaller("norm", power))


def _range(kind: Any) -> Method:
    bounds = vector(kind, "The type of 'range'").tolist()
    if len(bounds) != 2 or not -np.inf < bounds[0] < bounds[1] < np.inf:
        raise InputError(
            _BAD_TYPE, f"The type of 'range' must be [a, b], with a below b; it is {shown(kind)}."
        )
    return Method(lambda summaries: summaries.extremes[0], _span, (bounds[0], bounds[1]))


def _median_iqr(kind: Any) -> Method:
    if kind is not None:
        raise InputError(_BAD_TYPE, f"'medianiqr' takes no type; it got {shown(kind)}.")
    return Method(_MEDIAN, _interquartile)


# Each method's default type, and how a type is read.
_METHODS: dict[str, tuple[Any, Callable[[Any], Method]]] = {
    "zscore": ("std", _SCORES.match),
    "norm": (2, _norm),
    "scale": ("std", lambda kind: Method(None, _word_or_numbers(_SCALES, kind))),
    "range": ((0, 1), _range),
    "center": ("mean", lambda kind: Method(_word_or_numbers(_CENTRES, kind))),
    "medianiqr": (None, _median_iqr),
}
METHOD_NAMES = Choices.of("The method", _BAD_METHOD, *_METHODS)


def _word_or_numbers(words: Choices[Any], kind: Any) -> Any:
    return words.match(kind) if isinstance(kind, str) else kind


def read_method(args: Sequence[Any]) -> Method:
    """Read `method, methodtype`, or 'center' and 'scale' together, each with or without a type."""
    found: list[tuple[str, Method]] = []
    while args:
        name = METHOD_NAMES.match(args[0])
        args = args[1:]
        kind, read = _METHODS[name]
        if args and not _begins_partner(name, args[0]):
            kind = kind if is_default(args[0]) else args[0]
            args = args[1:]
        found.append((name, read(kind)))
    if len(found) < 2:
        return found[0][1] if found else ZSCORE
    if sorted(name for name, _ in found) != ["center", "scale"]:
        raise InputError(
            "MATLAB:normalize:InvalidDoubleMethod", "Only 'center' and 'scale' can be combined."
        )
    return Method(dict(found)["center"].centre, dict(found)["scale"].scale)


def _begins_partner(name: str, word: Any) -> bool:
    partner = {"center": "scale", "scale": "center"}.get(name)
    return isinstance(word, str) and METHOD_NAMES.candidates(word) == [partner]
