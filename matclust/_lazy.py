"""Imports each public function on first use, even after `from matclust import *`.

Importing them all would take as long as a small script's whole work.
"""

from __future__ import annotations

import copyreg
import os
from opcode import opname
from types import FrameType
from typing import Any

import matclust
import matclust.errors  # Never deferred: `except` needs the classes themselves.


def read_stub(folder: str) -> dict[str, str]:
    """The module of each name in `__init__.pyi`, from its lines `from a.b import c as c`."""
    with open(os.path.join(folder, "__init__.pyi"), encoding="utf-8") as file:
        lines = [line.split() for line in file if line.startswith("from matclust.")]
    return {name: module for _, module, _, name, _, _ in lines}


def is_star_import(frame: FrameType | None) -> bool:
    """Whether `frame` is running `from ... import *`."""
    if frame is None:
        return False
    if frame.f_code.co_name == "_handle_fromlist":  # importlib first asks whether each name exists.
        return True
    return opname[frame.f_code.co_code[frame.f_lasti]] in ("IMPORT_STAR", "CALL_INTRINSIC_1")


class Deferred:
    """Stands for a public name until it is first used, and then puts that in its own place."""

    __slots__ = ("name", "namespace")

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.name = name
        self.namespace = namespace

    def __getattribute__(self, attribute: str) -> Any:
        return getattr(_resolve(self), attribute)

    @property
    def __doc__(self) -> str:  # type: ignore[override]  # `help` reads it past `__getattribute__`.
        return _resolve(self).__doc__

    @property
    def __call__(self) -> Any:
        # As a property, it puts no frame between the caller and the function, which reads the
        # caller's line to count its outputs.
        return _resolve(self)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, _resolve(self))

    def __eq__(self, other: object) -> bool:
        return _resolve(self) == other

    def __hash__(self) -> int:
        return hash(_resolve(self))

    def __repr__(self) -> str:
        return repr(_resolve(self))


def _public(name: str) -> Any:
    return getattr(matclust, name)


def _resolve(deferred: Deferred) -> Any:
    name = object.__getattribute__(deferred, "name")
    namespace = object.__getattribute__(deferred, "namespace")
    value = _public(name)
    if namespace.get(name) is deferred:
        namespace[name] = value
    return value


copyreg.pickle(Deferred, lambda deferred: (_public, (object.__getattribute__(deferred, "name"),)))
