"""Open files. One that is being written is held in memory, and saved whole."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from matclust.mscript.errors import ScriptError
from matclust.mscript.library._args import choice, flat
from matclust.mscript.library.paths import Written, locate, readable, writable
from matclust.mscript.session import Session
from matclust.mscript.values import CHAR, DTYPES, Value, cast, is_text, to_int, to_numeric, to_text


def encoding_of(data: bytes) -> str:
    """The encoding of a data file."""
    if data.isascii():
        return "utf-8"
    from matclust.io._encoding import detect_encoding

    return codecs.lookup(detect_encoding(data) or "latin-1").name


def read_text(session: Session | None, name: Value) -> str:
    """The whole of a text file."""
    data = readable(session, name).read_bytes()
    return data.decode(encoding_of(data), "replace")


class OpenFile:
    """A file's contents, and the place reached in them.

    Text is read from `text` at `place`, and bytes from `data` at `offset`. Only one of the two is
    set at a time, so that a loop over lines never converts between them.
    """

    def __init__(self, path: Path, mode: str, data: bytes, encoding: str | None) -> None:
        self.path, self.mode, self.data = path, mode, bytearray(data)
        self.encoding = encoding or encoding_of(data)
        self.offset = len(data) if mode.startswith("a") else 0
        self._place: int | None = None
        self.changed = mode.startswith(("w", "a"))

    @cached_property
    def text(self) -> str:
        return self.data.decode(self.encoding, "surrogateescape")

    @property
    def place(self) -> int:
        if self._place is None:
            self._place = len(self.data[: self.offset].decode(self.encoding, "surrogateescape"))
        return self._place

    @place.setter
    def place(self, place: int) -> None:
        self._place = place

    def tell(self) -> int:
        """The place in bytes."""
        if self._place is not None:
            self.seek(
                self._place
                and len(self.text[: self._place].encode(self.encoding, "surrogateescape"))
            )
        return self.offset

    def seek(self, offset: int) -> None:
        """Go to a place in bytes."""
        self.offset, self._place = offset, None

    def at_end(self) -> bool:
        """Whether all has been read."""
        return (
            self.offset >= len(self.data) if self._place is None else self._place >= len(self.text)
        )

    def write(self, data: bytes) -> None:
        """Write at the current place."""
        if self.mode == "r":
            raise ScriptError(
                "MATLAB:badfid_mx",
                f"{self.path.name} is open only for reading.",
                f"{self.path.name} 以只读方式打开。",
            )
        start = len(self.data) if self.mode.startswith("a") else self.tell()
        self.data[start : start + len(data)] = data
        self.seek(start + len(data))
        self.changed = True
        self.__dict__.pop("text", None)

    def flush(self) -> None:
        """Save what was written."""
        from matclust.io._access import whole_file

        if self.changed:
            with whole_file(self.path) as scratch:
                Path(scratch).write_bytes(self.data)
            self.changed = False


class OpenFiles(dict[int, OpenFile]):
    """A run's open files, by number."""

    def __init__(self, session: Session) -> None:
        self.session = session
        session.cleanup.push(self._finish)

    def _finish(self, failure: Any, *details: Any) -> None:
        for file in self.values():
            if failure is None:
                file.flush()
            elif file.changed:
                self.session.notice(
                    f"{file.path.name} was not saved, since the script stopped while writing it.",
                    f"脚本在写入 {file.path.name} 时中止，该文件未保存。",
                )


def open_file(session: Session, number: Value) -> OpenFile:
    """The file that `fopen` gave this number to."""
    file = session.state(OpenFiles).get(to_int(number))
    if file is None:
        hint = ": fopen did not find the file" if to_int(number) == -1 else ""
        raise ScriptError(
            "MATLAB:FileIO:InvalidFid",
            f"{to_int(number)} is not the number of an open file{hint}.",
            f"文件标识符 {to_int(number)} 无效，fopen 可能没有找到文件。",
        )
    return file


def write_text(session: Session, fid: int, text: str) -> None:
    """What `fprintf` does with a file's number."""
    file = open_file(session, float(fid))
    file.write(text.encode(file.encoding.removesuffix("-sig"), "replace"))


def fopen(
    name: Value,
    permission: Value = "r",
    order: Value = "n",
    encoding: Value = "",
    *,
    session: Session,
) -> tuple[Value, Value]:
    letters = to_text(permission).lower().replace("t", "").replace("b", "")
    mode = choice(letters, "r", "w", "a", "r+", "w+", "a+")
    choice(order, "n", "native", "l", "ieee-le")
    path = locate(session, name) if mode == "r" else writable(session, name)
    if (
        path is None
        or path.is_dir()
        or not (path if mode.startswith("r") else path.parent).exists()
    ):
        return -1.0, "No such file or directory"
    unflushed = session.state(Written).unflushed
    if path in unflushed:
        unflushed[path]()
    data = path.read_bytes() if path.exists() and not mode.startswith("w") else b""
    file = OpenFile(
        path, mode, data, codecs.lookup(to_text(encoding)).name if to_text(encoding) else None
    )
    files = session.state(OpenFiles)
    number = min(set(range(3, len(files) + 4)) - files.keys())
    files[number] = file
    if mode != "r":
        unflushed[path] = file.flush
    return number, ""


def fclose(fid: Value, *, session: Session) -> Value:
    files = session.state(OpenFiles)
    for number in list(files) if is_text(fid) and choice(fid, "all") else [to_int(fid)]:
        open_file(session, float(number)).flush()
        del files[number]
    return 0.0


def _line(keep_end: bool, fid: Value, *, session: Session) -> Value:
    file = open_file(session, fid)
    start = file.place
    if file.at_end():
        return -1.0
    file.place = file.text.find("\n", start) + 1 or len(file.text)
    line = file.text[start : file.place]
    return line if keep_end else line.removesuffix("\n").removesuffix("\r")


def fseek(fid: Value, offset: Value, origin: Value = "bof", *, session: Session) -> Value:
    file, origins = open_file(session, fid), ("bof", "cof", "eof")
    which = origins.index(choice(origin, *origins)) if is_text(origin) else to_int(origin) + 1
    target = (0, file.tell(), len(file.data))[which] + to_int(offset)
    if not 0 <= target <= len(file.data):
        return -1.0
    file.seek(target)
    return 0.0


_PRECISIONS = {name: dtype for name, dtype in DTYPES.items() if name not in ("char", "logical")}
_PRECISIONS |= {
    alias: DTYPES[name]
    for name, aliases in {
        "uint8": "char uchar",
        "single": "float float32",
        "double": "float64",
        "int32": "int",
        "int16": "short",
    }.items()
    for alias in aliases.split()
}


def filled_shape(values: np.ndarray, size: Value) -> np.ndarray:
    """What `fread` and `fscanf` make of `values`, given a count or ``[rows, columns]``."""
    lengths = flat(size)
    if not values.size:
        return values.reshape(0, 0)
    if len(lengths) == 1 or len(values) <= lengths[0]:
        return values[:, None]
    rows = int(lengths[0])
    return np.concatenate([values, np.zeros(-len(values) % rows, values.dtype)]).reshape(
        rows, -1, order="F"
    )


def fread(
    fid: Value, size: Value = np.inf, precision: Value = "uint8", *, session: Session
) -> Value:
    if is_text(size):
        size, precision = np.inf, size
    source, _, target = to_text(precision).partition("=>")
    target = source[1:] if source.startswith("*") else target or "double"
    file, dtype = open_file(session, fid), _PRECISIONS[choice(source.lstrip("*"), *_PRECISIONS)]
    start = file.tell()
    count = int(min(flat(size).prod(), (len(file.data) - start) // dtype.itemsize))
    file.seek(start + count * dtype.itemsize)
    values = np.frombuffer(file.data[start : file.offset], dtype)
    return cast(
        filled_shape(values, size),
        CHAR if target == "char" else _PRECISIONS[choice(target, *_PRECISIONS)],
    ), count


def fwrite(fid: Value, x: Value, precision: Value = "uint8", *, session: Session) -> Value:
    values = to_numeric(to_text(x) if is_text(x) else x).ravel(order="F")
    open_file(session, fid).write(
        cast(values, _PRECISIONS[choice(precision, *_PRECISIONS)]).tobytes()
    )
    return len(values)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "fgetl": partial(_line, False),
    "fgets": partial(_line, True),
    "feof": lambda fid, *, session: float(open_file(session, fid).at_end()),
    "ftell": lambda fid, *, session: open_file(session, fid).tell(),
    "frewind": lambda fid, *, session: open_file(session, fid).seek(0),
    "type": lambda name, *, session: session.write(
        "\n".join(["", *read_text(session, name).splitlines(), ""])
    ),
    "fileread": lambda name, *, session=None: read_text(session, name),
}
