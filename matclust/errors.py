"""Errors and warnings. Each carries MATLAB's identifier, or one of ours that starts `matclust:`."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice

_PACKAGE = os.path.dirname(__file__) + os.sep


class _Identified(Exception):
    def __init__(self, identifier: str, message: str = "") -> None:
        super().__init__(identifier, message)
        self.identifier = identifier

    def __str__(self) -> str:
        return str(self.args[1] or self.args[0])


class MatclustError(_Identified):
    """The base of every error that matclust raises."""


class InputError(MatclustError, ValueError):
    """An argument or a file holds something that the function cannot use."""


class InputTypeError(InputError, TypeError):
    """An argument is of the wrong kind, or the call has the wrong form."""


class TooLargeError(MatclustError, MemoryError):
    """The job needs more memory than there is, or passes a stated limit."""


class MatclustWarning(_Identified, UserWarning):
    """The result is MATLAB's, but may not be what was meant."""


def warn(identifier: str, message: str) -> None:
    """Issue a warning that points at the first line outside this package."""
    frame = sys._getframe()
    level = 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        level = level + 1
    warnings.warn(MatclustWarning(identifier, message), stacklevel=level)


def listed(noun: str, indices: Iterable[int], most: int = 5) -> str:
    """Name 0-based places for a message, counting from 1.

    >>> listed("row", [2]), listed("column", range(7))
    ('row 3', 'columns 1, 2, 3, 4, 5 and 2 more')
    """
    places = list(indices)
    words = [str(place + 1) for place in places[:most]]
    if len(places) == 1:
        return f"{noun} {words[0]}"
    last = f"{len(places) - most} more" if len(places) > most else words.pop()
    return f"{noun}s {', '.join(words)} and {last}"


def size_text(shape: Iterable[int]) -> str:
    """A size as MATLAB writes it.

    >>> size_text((2, 3))
    '2-by-3'
    """
    return "-by-".join(map(str, shape))


def first_few(texts: Sequence[str], most: int) -> str:
    """A list for a message, cut short if it is long.

    >>> first_few(["a", "b", "c"], 2)
    'a, b and more'
    """
    return ", ".join(texts[:most]) + (" and more" if len(texts) > most else "")


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as '1 row' or '2,500 rows'."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def did_you_mean(word: str, names: Iterable[str], likely: Sequence[str] = ()) -> str:
    """A sentence with the first of `likely`, or else the name most like a mistyped word; or "".

    >>> did_you_mean("wrad", ["single", "Ward"])
    " Did you mean 'Ward'?"
    """
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in islice(names, 5000)}
    close = [spellings[x] for x in get_close_matches(word.lower()[:100], spellings, 1, 0.7)]
    return f" Did you mean {[*likely, *close][0]!r}?" if likely or close else ""
