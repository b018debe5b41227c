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
    return whole_number(
        min(number(value, "MaxIter", identifier), 1 << 62), "MaxIter", identifier, least=0
    )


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
    """Make the structure that `kmeans` takes as Options.

        statset(Name, Value, ...)    statset(old, Name, Value, ...)    statset(old, new)
        statset('kmeans')            statset()

    pairs and options name the fields to set; the others are None. A structure given first is
    copied, and a second one overlays the fields that it sets. 'kmeans' gives that function's
    defaults. Fields are read and set as in MATLAB: `opts.MaxIter = 500`.

    kmeans reads Display ('off', 'final' or 'iter'), MaxIter, UseParallel, UseSubstreams and
    Streams. MaxFunEvals, TolBnd, TolFun, TolTypeFun, TolX, TolTypeX, GradObj, Jacobian, DerivStep,
    FunValCheck, Robust, RobustWgtFun, WgtFun, Tune and OutputFcn are only stored.

    >>> opts = statset('Display', 'final', 'MaxIter', 200)
    >>> opts.Display, opts.MaxIter, opts.TolX
    ('final', 200, None)
    """
    wanted = outputs("statset", 1, nargout)
    old: dict[str, Any] = {}
    if len(pairs) % 2 and isinstance(pairs[0], str) and not OPTIONS.is_name(pairs[0]):
        old, pairs = dict(_DEFAULTS.match(pairs[0])), pairs[1:]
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

        statget(options, name)    statget(options, name, default)

    name may be any unique prefix, in any case. default is returned if the field is not set.

    >>> statget(statset('kmeans'), 'maxit'), statget(statset(), 'TolX', 1e-6)
    (100, 1e-06)
    """
    wanted = outputs("statget", 1, nargout)
    given = {} if is_default(options) else fields(options, "options")
    return wanted.give(given.get(_FIELDS.match(name), default))
