"""Finds a built-in function by its name, and imports only the module that holds it.

Each of `PACKAGES` lists its names in its ``__init__``, which imports nothing::

    NAMES = {"shapes": "size numel reshape", "text": "upper lower"}

A name is looked up in its module's ``FUNCTIONS`` dict, if it has one, then as an attribute with
a trailing underscore (``sum_``), then without. It is any callable that takes MATLAB's
arguments by position, as values in normal form. ``Name=value`` arrives as two arguments.
Two keyword-only parameters are filled in if it declares them::

    def size(x, *dims, nargout): ...    # 0 when the call is a statement
    def disp(x, *, session): ...

It returns a value, a tuple of outputs (more than were asked for is fine), or None. A call with too
few or too many arguments is reported from the signature. It raises `ScriptError`; any other
exception is reported as the function's error too, with no traceback. NumPy's floating-point
warnings are off.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

PACKAGES = ("language", "library", "graphics")


@cache
def homes() -> dict[str, str]:
    """The module of each built-in name. An earlier package wins."""
    packages = [f"matclust.mscript.{package}" for package in reversed(PACKAGES)]
    return {
        name: f"{package}.{module}"
        for package in packages
        for module, names in import_module(package).NAMES.items()
        for name in names.split()
    }


def implementation(name: str) -> Callable[..., Any]:
    """The Python function behind a name in `homes`."""
    module = import_module(homes()[name])
    table = getattr(module, "FUNCTIONS", {})
    if name in table:
        return table[name]
    return getattr(module, f"{name}_", None) or getattr(module, name)


@cache
def packages() -> set[str]:
    """The first parts of dotted names, such as the ``containers`` of ``containers.Map``."""
    return {name.partition(".")[0] for name in homes() if "." in name}
