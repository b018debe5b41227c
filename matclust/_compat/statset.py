"""statset and statget."""

from __future__ import annotations

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from matclust._compat.options import Choices, Options
from matclust._compat.outputs import outputs
from matclust._compat.scalars import is_default, number, shown, switch, whole_number
from matclust.errors import InputTypeError

OPTIONS = Options(
    "statset",
    *("Display", "MaxFunEvals", "MaxIter", "TolBnd", "TolFun", "TolTypeFun", "TolX", "TolTypeX"),
    *("GradObj", "Jacobian", "DerivStep", "FunValCheck", "Robust", "RobustWgtFun", "WgtFun"),
    *("Tune", "UseParallel", "UseSubstreams", "Streams", "OutputFcn"),
)
DISPLAYS = Choices(
    "Display",
    "stats:statset:BadDisplay",
    {"off": "off", "final": "final", "iter": "iter"},
    {"none": "off"},
)
_FIELDS = Choices.of("The name given to statget", "stats:statget:BadParameter", *OPTIONS.names)
_DEFAULTS = Choices(
    "A function named to statset",
    "stats:statset:BadFunctionName",
    {},
    {"kmeans": {"Display": "off", "MaxIter": 100, "UseParallel": False, "UseSubstreams": False}},
)


def iteration_limit(value: Any) -> int:
    """A value of MaxIter, which may be Inf."""
    identifier = "stats:statset:BadMaxIter"
    if type(value) is not int:
        value = min(number(value, "MaxIter", identifier), 1 << 62)
    return whole_number(value, "MaxIter", identifier, least=0)


def fields(structure: Any, name: str) -> dict[str, Any]:
    """The fields that are set in a structure from `statset`, or in a dict that stands for one."""
    if isinstance(structure, SimpleNamespace):
        structure = vars(structure)
    if not isinstance(structure, Mapping):
        raise InputTypeError(
            "stats:statset:BadOptions",
            f"{name} must be a structure from statset, or a dict; it is {shown(structure)}.",
        )
    return OPTIONS.parse((), structure)


def statset(*pairs: Any, nargout: int | None = None, **options: Any) -> Any:
    """Make the structure that `kmeans` and other iterative functions take as Options.

    ::

        opts = statset(Name, Value, ...)
        opts = statset(old, Name, Value, ...)
        opts = statset(old, new)
        opts = statset('kmeans')

    Parameters
    ----------
    old, new : structure, optional
        The first is copied, and the second overlays the fields that it sets. A function's name
        gives its defaults.
    Display : {'off', 'final', 'iter'}, optional
        What to print.
    MaxIter, TolFun, TolX : optional
        When to stop, for the functions that read them.
    UseParallel, UseSubstreams, Streams : optional
        The first changes nothing. The functions refuse the others.

    Returns
    -------
    opts : SimpleNamespace
        Fields are read and set as in MATLAB: ``opts.MaxIter = 500``. Those not set are None.

    Notes
    -----
    MaxFunEvals, TolBnd, TolTypeFun, TolTypeX, GradObj, Jacobian, DerivStep, FunValCheck, Robust,
    RobustWgtFun, WgtFun, Tune and OutputFcn are only stored.

    Examples
    --------
    >>> opts = statset('Display', 'final', 'MaxIter', 200)
    >>> opts.Display, opts.MaxIter, opts.TolX
    ('final', 200, None)
    """
    wanted = outputs("statset", 1, nargout)
    old: dict[str, Any] = {}
    if len(pairs) % 2 and isinstance(pairs[0], str) and not OPTIONS.is_name(pairs[0]):
        old = dict(_DEFAULTS.match(pairs[0]))
        pairs = pairs[1:]
    while pairs and not isinstance(pairs[0], str):
        old |= {} if is_default(pairs[0]) else fields(pairs[0], "An argument before the names")
        pairs = pairs[1:]
    given = OPTIONS.parse([*(part for field in old.items() for part in field), *pairs], options)
    if "Display" in given:
        given["Display"] = DISPLAYS.match(given["Display"])
    if "MaxIter" in given:
        iteration_limit(given["MaxIter"])
    for name in ("UseParallel", "UseSubstreams"):
        if isinstance(value := given.get(name), str) and value in ("always", "never"):
            given[name] = value == "always"
        elif name in given:
            given[name] = switch(value, name)
    return wanted.give(SimpleNamespace(**dict.fromkeys(OPTIONS.names) | given))


def statget(options: Any, name: Any, default: Any = None, *, nargout: int | None = None) -> Any:
    """Read one field of a structure from `statset`.

    Parameters
    ----------
    options : structure
        From `statset`.
    name : str
        The field's name, or any unique prefix of it, in any case.
    default : optional
        What to return if the field is not set.

    Returns
    -------
    object
        The field's value.

    Examples
    --------
    >>> statget(statset('kmeans'), 'maxit'), statget(statset(), 'TolX', 1e-6)
    (100, 1e-06)
    """
    wanted = outputs("statget", 1, nargout)
    given = {} if is_default(options) else fields(options, "options")
    return wanted.give(given.get(_FIELDS.match(name), default))
