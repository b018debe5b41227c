"""Keywords and name-value pairs, matched as MATLAB does: any case, any unique prefix."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from matclust._compat.scalars import is_default, shown
from matclust.errors import InputError, InputTypeError, did_you_mean

T = TypeVar("T")


class Choices(Generic[T]):
    """The words that an argument takes, each with what it stands for.

    `extra` holds words that MATLAB lacks. They match only in full, so that they never make one of
    its prefixes ambiguous.

    >>> Choices("Start", "stats:kmeans:UnknownStart", {"plus": 0, "sample": 1}).match("SAM")
    1
    """

    def __init__(
        self,
        what: str,
        identifier: str,
        words: Mapping[str, T],
        extra: Mapping[str, T] | None = None,
    ) -> None:
        self._what = what
        self._identifier = identifier
        self._words = words
        self._all = {**words, **(extra or {})}
        self._known = {word.lower(): value for word, value in self._all.items()}

    @staticmethod
    def of(what: str, identifier: str, *words: str, extra: Iterable[str] = ()) -> Choices[str]:
        """Words that stand for themselves, as spelt here."""
        return Choices(what, identifier, {w: w for w in words}, {w: w for w in extra})

    def candidates(self, text: str) -> list[str]:
        """The words that `text` could mean: the one that it spells, or all that it begins."""
        text = text.lower()
        spelt = [word for word in self._all if word.lower() == text]
        return spelt or [word for word in self._words if text and word.lower().startswith(text)]

    def match(self, text: Any) -> T:
        """What `text` stands for. Anything else is an error that lists the choices."""
        if not isinstance(text, str):
            raise InputTypeError(
                self._identifier,
                f"{self._what} must be one of {_quoted(self._all)}; it is {shown(text)}.",
            )
        lowered = text.lower()
        if lowered not in self._known:
            words = self.candidates(text)
            if not words or any(self._all[word] != self._all[words[0]] for word in words):
                raise InputError(self._identifier, self._complaint(text, words))
            self._known[lowered] = self._all[words[0]]
        return self._known[lowered]

    def _complaint(self, text: str, words: list[str]) -> str:
        start = f"{self._what} cannot be {shown(text)}"
        if words:
            return f"{start}, which is short for more than one of {_quoted(words)}."
        guess = did_you_mean(text, self._all)
        return f"{start}.{guess} The choices are {_quoted(self._all)}."


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(map(repr, words)) or "none"


class Options:
    """A function's option names.

    >>> Options("kmeans", "Distance", "Replicates").parse(("dist", "city"), {"rep": 5})
    {'Distance': 'city', 'Replicates': 5}
    """

    def __init__(self, function: str, *names: str, extra: Iterable[str] = ()) -> None:
        self._function = function
        self.names = (*names, *extra)
        self._choices = Choices.of(
            f"An option name of {function}",
            "stats:internal:parseArgs:BadParamName",
            *names,
            extra=self.names[len(names) :],
        )

    def is_name(self, value: Any) -> bool:
        """Whether `value` is text that is, or begins, an option's name."""
        return isinstance(value, str) and bool(self._choices.candidates(value))

    def parse(self, pairs: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        """The options given, by full name. The last repeat wins; `[]` and None are left out."""
        given: dict[str, Any] = {}
        for place in range(0, len(pairs), 2):
            name = self._choices.match(pairs[place])
            if place + 1 == len(pairs):
                raise InputTypeError(
                    "stats:internal:parseArgs:WrongNumberArgs",
                    f"The option {name!r} of {self._function} needs a value after it.",
                )
            self._set(given, name, pairs[place + 1])
        for word, value in keywords.items():
            self._set(given, self._choices.match(word), value)
        return given

    @staticmethod
    def _set(given: dict[str, Any], name: str, value: Any) -> None:
        if is_default(value):
            given.pop(name, None)
        else:
            given[name] = value
