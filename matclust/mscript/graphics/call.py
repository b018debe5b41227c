"""Takes apart the arguments of a drawing function: axes, data, line codes and properties."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from matclust.mscript.graphics.model.axes import Axes
from matclust.mscript.graphics.model.colours import line_spec
from matclust.mscript.graphics.model.handles import Handle, invalid_handle
from matclust.mscript.graphics.model.properties import bad_argument, choice, matching, numbers
from matclust.mscript.graphics.model.scene import Figure, Scene
from matclust.mscript.session import Session
from matclust.mscript.values import Cell, Strings, Table, Value, is_text, to_text, to_texts

_TAKE_ANY_TEXT = ("displayname", "tag", "string", "normalization")
_TEXT_OR_STRUCT = (str, dict)


class Call:
    """One call. Its methods remove from `args` what they return."""

    def __init__(self, session: Session, args: Sequence[Value]) -> None:
        self.session, self.scene = session, session.state(Scene)
        self.args: list[Value] = [to_text(arg) if is_text(arg) else arg for arg in args]
        self.target: Handle | None = None
        if self.args and isinstance(self.args[0], Handle):
            (self.target,) = self.scene.handles(self.args.pop(0))
        if (parent := self.option("Parent", exact=True)) is not None:
            (self.target,) = self.scene.handles(parent)

    def axes(self) -> Axes:
        """The axes that were given, or else the current ones."""
        axes = self.target or self.scene.axes()
        if not isinstance(axes, Axes):
            raise bad_argument(
                f"This needs axes, not a {axes.kind.name}.",
                f"此处需要坐标区，而不是 {axes.kind.name}。",
            )
        if axes.deleted:
            raise invalid_handle()
        axes.ancestor("figure").line = self.session.line
        return axes

    def figure(self) -> Figure:
        """The figure of the object that was given, or else the current one."""
        return self.target.ancestor("figure") if self.target else self.scene.figure()

    def first(self, what: str, chinese: str) -> Value:
        """Take the next argument, of any class."""
        if not self.args:
            raise bad_argument(f"The call needs {what}.", f"缺少{chinese}。")
        return self.args.pop(0)

    def flag(self, *words: str, least: int = 3) -> str | None:
        """Take a word that stands alone, such as 'filled', of which `least` letters will do."""
        for place, arg in enumerate(self.args):
            if type(arg) is str and (len(arg) >= least or arg.lower() in words):
                found = matching(arg, words)
                before = self.args[place - 1] if place else None
                is_value = type(before) is str and before.lower() in _TAKE_ANY_TEXT
                if len(found) == 1 and not is_value:
                    del self.args[place]
                    return found[0]
        return None

    def option(self, name: str, default: Value = None, *, exact: bool = False) -> Value:
        """Take the value that follows a name, which may be shortened unless `exact`."""
        least = len(name) if exact else min(3, len(name))
        for place, arg in enumerate(self.args[:-1]):
            if type(arg) is str and len(arg) >= least and name.lower().startswith(arg.lower()):
                value = self.args[place + 1]
                del self.args[place : place + 2]
                return value
        return default

    def word(self, name: str, *words: str) -> str:
        """Take an option that is one of some words, by default the first."""
        return choice(self.option(name, words[0]), words, name)

    def data(self, least: int = 1, most: int = 99) -> list[Value]:
        """Take the leading arguments that are not text. A table gives the variables it names."""
        if self.args and type(self.args[0]) is Table:
            self._open_table(most)
        count = len(list(takewhile(lambda arg: type(arg) not in _TEXT_OR_STRUCT, self.args)))
        if not least <= count <= most:
            expected = f"{least} or more" if most == 99 else f"{least} to {most}"
            expected = str(least) if least == most else expected
            raise bad_argument(
                f"Expected {expected} arrays of data, but got {count}.",
                f"数据参数的个数不对：得到 {count} 个。",
            )
        taken, self.args = self.args[:count], self.args[count:]
        return taken

    def _open_table(self, most: int) -> None:
        table = self.args.pop(0)
        columns: list[Value] = []
        while self.args and len(columns) < most and type(self.args[0]) in (str, Cell, Strings):
            names = to_texts(self.args[0])
            if not set(names) <= table.columns.keys():
                break
            parts = [table.columns[name] for name in names]
            columns.append(parts[0] if len(parts) == 1 else np.hstack(parts))
            del self.args[0]
        if not columns:
            raise bad_argument(
                "A table must be followed by the names of its variables. For its numbers, use "
                "T{:, :} or T.name.",
                "表后面必须跟变量名。要取其中的数值，请用 T{:, :} 或 T.name。",
            )
        self.args[:0] = columns

    def spec(self) -> dict[str, Any]:
        """Take a line code, if one comes next."""
        code = self.args[0] if self.args else None
        if type(code) is not str or (found := line_spec(code)) is None:
            return {}
        del self.args[0]
        return dict(found)

    def finish(self, handles: Sequence[Handle], nargout: int) -> Value:
        """Give the remaining arguments to new objects as properties, and return the objects."""
        pairs = as_pairs(self.args)
        for handle in handles:
            handle.set_pairs(pairs)
        return self.scene.array(handles) if nargout else None

    def check_done(self) -> None:
        """Refuse any arguments that are left."""
        if self.args:
            what = f"'{self.args[0]}'" if type(self.args[0]) is str else "one of these arguments"
            raise bad_argument(
                f"matclust does not know {what} here.", f"matclust 无法识别参数 {what}。"
            )

    def ignore(self, *names: str) -> None:
        """Take options that are only cosmetic, with a notice."""
        for name in names:
            if self.option(name) is not None:
                self.scene.ignore(name)


def as_pairs(args: Sequence[Value]) -> list[Value]:
    """Names and values in turn, with any structure's fields written out."""
    pairs: list[Value] = []
    for arg in args:
        if type(arg) is dict and len(pairs) % 2 == 0:
            pairs += [part for field in arg.items() for part in field]
        else:
            pairs.append(arg)
    return pairs


def is_vector(array: np.ndarray) -> bool:
    """Whether an array is a row or a column."""
    return array.ndim == 2 and 1 in array.shape


def columns_of(value: Value) -> np.ndarray:
    """A matrix's columns as rows. A vector is one column."""
    array = numbers(value)
    return array.reshape(1, -1) if is_vector(array) else array.T


def groups_of(value: Value, count: int, name: str = "Group") -> Any:
    """The groups of `count` rows, from grouping variables. With None, there is one group."""
    from matclust.mscript.library.bridge import to_python
    from matclust.stats._grouping import read_combinations

    return read_combinations(None if value is None else to_python(value), name, count)


def size_mismatch(*arrays: np.ndarray) -> Exception:
    """The error for coordinates that do not go together."""
    sizes = ", ".join("×".join(map(str, array.shape)) for array in arrays)
    return bad_argument(
        f"The data must have the same lengths, but their sizes are {sizes}.",
        f"数据的长度必须相同，但它们的大小为 {sizes}。",
    )


def series(*arrays: np.ndarray) -> list[tuple[np.ndarray, ...]]:
    """The coordinates of each line: matrices give their columns, and vectors serve every line.

    A matrix gives its rows if only those fit a vector's length.
    """
    if all(is_vector(array) and array.size == arrays[0].size > 0 for array in arrays):
        return [tuple(array.ravel() for array in arrays)]
    if any(array.ndim > 2 for array in arrays):
        raise bad_argument(
            "The data must not have more than two dimensions.", "数据不能超过两个维度。"
        )
    lengths = {array.size for array in arrays if is_vector(array)}
    if len(lengths) == 2 and 1 in lengths:  # One number against many gives a point for each.
        count = max(lengths)
        arrays = tuple(np.full((count, 1), a.item()) if a.size == 1 else a for a in arrays)
        return [
            tuple(point[:, None]) for line in series(*arrays) for point in np.column_stack(line)
        ]
    if not any(array.size for array in arrays):
        return []
    length = next(iter(lengths), len(arrays[0]))
    tables = [
        array.reshape(1, -1) if is_vector(array) else array.T if len(array) == length else array
        for array in arrays
    ]
    counts = {len(table) for table in tables} - {1}
    if len(counts) > 1 or any(table.shape[1] != length for table in tables):
        raise size_mismatch(*arrays)
    return list(zip(*np.broadcast_arrays(*tables), strict=True))


def row_numbers(y: np.ndarray) -> np.ndarray:
    """The x that goes with a y given alone."""
    return np.arange(1.0, (y.size if is_vector(y) else len(y)) + 1)[:, None]


def xy_series(axes: Axes, data: Sequence[Value]) -> list[tuple[np.ndarray, ...]]:
    """The lines of y alone, or of x and y, or of x, y and z."""
    if len(data) == 1:
        if np.iscomplexobj(data[0]):
            return series(data[0].real, data[0].imag)
        y = axes.coordinates(data[0], "Y")
        return series(row_numbers(y), y) if y.size else []
    return series(
        *(axes.coordinates(value, axis) for value, axis in zip(data, "XYZ", strict=False))
    )


def named_data(coordinates: Iterable[np.ndarray]) -> dict[str, Any]:
    """XData, YData and perhaps ZData."""
    return {f"{axis}Data": values for axis, values in zip("XYZ", coordinates, strict=False)}
