"""load and save."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import choice, matrix
from matclust.mscript.library.bridge import call, from_python, to_python
from matclust.mscript.library.paths import locate, readable, writable
from matclust.mscript.values import (
    Value,
    cell,
    char_matrix,
    normal,
    to_text,
)

if TYPE_CHECKING:
    from matclust.mscript.session import Session

_FLAGS = """-mat -ascii -double -tabs -append -struct -regexp -v6 -v7 -v7.3
    -nocompression""".split()


def _loaded(stored: Any) -> Value:
    """A MAT-file's variable as a value."""
    if isinstance(stored, dict):
        return {name: _loaded(item) for name, item in dict.items(stored)}
    if not isinstance(stored, np.ndarray) or stored.dtype.kind in "Mm":
        return from_python(stored)
    if stored.dtype != object:
        return normal(stored)
    if stored.ndim == 1:
        return char_matrix(stored.tolist())
    return cell(map(_loaded, stored.ravel(order="F")), stored.shape)


def read_variables(path: Path, session: Session | None = None) -> dict[str, Value]:
    """The variables of a MAT-file."""
    from matclust.io._matfile import Unreadable, read_workspace

    variables = {}
    for name, stored in read_workspace(path).items():
        if not isinstance(stored, Unreadable):
            variables[name] = _loaded(stored)
        elif session:
            session.notice(
                f"{name} in {path.name} was not loaded: it is a {stored.what}.",
                f"{path.name} 中的 {name} 未载入：无法读取 {stored.what}。",
            )
    return variables


def write_variables(path: Path, variables: Mapping[str, Value], version: str = "v7") -> None:
    """Write variables as a MAT-file."""
    from matclust.io._matfile import write_workspace

    write_workspace(path, {name: to_python(value) for name, value in variables.items()}, version)


def _arguments(args: Sequence[Value]) -> tuple[list[str], set[str]]:
    words = [to_text(arg) for arg in args]
    flags = {choice(word, *_FLAGS) for word in words if word.startswith("-")}
    return [word for word in words if not word.startswith("-")], flags


def _matching(
    variables: Mapping[str, Value], patterns: Sequence[str], flags: set[str]
) -> tuple[dict[str, Value], list[str]]:
    """The variables that patterns name, and the patterns that name none."""

    def fits(name: str, pattern: str) -> bool:
        return bool(re.search(pattern, name)) if "-regexp" in flags else fnmatchcase(name, pattern)

    if not patterns:
        return dict(variables), []
    found = {
        name: variables[name] for pattern in patterns for name in variables if fits(name, pattern)
    }
    return found, [
        pattern for pattern in patterns if not any(fits(name, pattern) for name in found)
    ]


def _text_matrix(path: Path) -> Value:
    """Plain numbers are read here, since that is quick; anything else by matclust's `load`."""
    lines = re.sub(rb"%[^\r\n]*", b"", path.read_bytes()).splitlines()
    try:
        # With both commas and another separator, the commas may be decimal marks.
        comma = not any(
            re.search(rb"\d,\d", line) and re.search(rb";|\d\s+[-\d]", line) for line in lines[:100]
        )
        rows = [
            line.replace(b",", b" ").split() if comma and b",," not in line else line.split()
            for line in lines
        ]
        numbers = np.array([[float(field) for field in row] for row in rows if row])
        if numbers.size:
            return normal(numbers)
    except ValueError:
        pass
    return call("load", [str(path)], 1)[0]


def load(*args: Value, nargout: int, session: Session) -> Value:
    words, flags = _arguments(args)
    name, *patterns = words or ["matlab.mat"]
    result = None
    if name in ("fisheriris", "fisheriris.mat") and not locate(session, name, [".mat"]):
        from matclust.datasets import fisheriris

        meas, species = fisheriris()
        variables = {"meas": meas, "species": from_python(species)}
    else:
        path = readable(session, name, [".mat"])
        with path.open("rb") as file:
            is_mat = file.read(6) == b"MATLAB" or path.suffix.lower() == ".mat" or "-mat" in flags
        if is_mat and "-ascii" not in flags:
            variables = read_variables(path, session)
        else:
            stem = re.sub(r"\W", "_", path.stem, flags=re.A)
            result, patterns = _text_matrix(path), []
            variables = {stem if stem[:1].isalpha() else "X" + stem: result}
    variables, absent = _matching(variables, patterns, flags)
    for pattern in absent:
        session.warn(
            "MATLAB:load:variableNotFound",
            f"Variable '{pattern}' not found.",
            f"未找到变量 '{pattern}'。",
        )
    if nargout:
        return variables if result is None else result
    session.variables().update(variables)
    return None


def save(*args: Value, session: Session) -> None:
    words, flags = _arguments(args)
    name, *patterns = words or ["matlab.mat"]
    source = session.variables()
    if "-struct" in flags:
        source = source[patterns.pop(0)]
    variables, absent = _matching(source, patterns, flags)
    if absent:
        raise ScriptError(
            "MATLAB:save:variableNotFound",
            f"There is no variable '{absent[0]}' to save.",
            f"未找到要保存的变量 '{absent[0]}'。",
        )
    if "-ascii" in flags:
        from matclust.mscript.library.writing import save_text

        form = ("{:25.16e}" if "-double" in flags else "{:16.7e}") + "\t" * ("-tabs" in flags)
        rows = [row for value in variables.values() for row in matrix(value).tolist()]
        text = "".join("".join(map(form.format, row)) + "\n" for row in rows)
        save_text(
            session, name, text.replace("nan", "NaN").replace("inf", "Inf"), "-append" in flags
        )
        return
    path = writable(session, name if Path(name).suffix else name + ".mat")
    if "-append" in flags and path.exists():
        variables = read_variables(path) | variables
    write_variables(path, variables, "v7.3" if "-v7.3" in flags else "v7")
