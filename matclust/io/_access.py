"""Opening a user's file, and saying why it cannot be read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from mmap import ACCESS_READ, mmap
from typing import BinaryIO

from matclust.errors import InputError, MatclustError, TooLargeError
from matclust.io._limits import require_room

Bytes = bytes | mmap

_MAPPED = 1 << 22


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    if os.path.exists(path) and not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "a pipe or a device"
        raise InputError("matclust:UnreadableFile", f"{path} is {kind}, not a file.")
    try:
        file = open(path, "rb")  # noqa: SIM115
    except FileNotFoundError:
        raise NoSuchFileError("matclust:FileNotFound", _not_found(path)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError("matclust:UnreadableFile", f"{path} cannot be read: {cause}.") from None
    with file:
        yield file


def first_bytes(path: str, count: int) -> bytes:
    """The start of a file, which must not be empty."""
    with _opened(path) as file:
        if start := file.read(count):
            return start
    raise InputError("matclust:NoData", f"{os.path.basename(path)} is empty.")


@contextmanager
def contents(path: str) -> Iterator[Bytes]:
    """All of a file. A large one is mapped, so that threads can fetch its parts."""
    with _opened(path) as file:
        size = os.fstat(file.fileno()).st_size
        require_room(os.path.basename(path), size)
        if size < _MAPPED:
            yield file.read()
        else:
            with mmap(file.fileno(), 0, access=ACCESS_READ) as mapped:
                yield mapped


class NoSuchFileError(InputError, FileNotFoundError):
    """A file to be read does not exist."""


def _not_found(path: str) -> str:
    from difflib import get_close_matches

    folder, name = os.path.split(path)
    if not path.isprintable():
        return rf"There is no file {path!r}. In Python, write a Windows path as r'C:\new\a.csv'."
    try:
        names = os.listdir(folder or ".")[:2000]
    except OSError:
        return f"There is no file {path}: the folder {folder} does not exist."
    close = [own for own in names if os.path.splitext(own)[0] == name]  # Windows hides suffixes.
    close = close or get_close_matches(name, names, 1, 0.7)
    guess = f" Did you mean {close[0]}?" if close else ""
    return f"There is no file {name} in {os.path.abspath(folder)}.{guess}"


@contextmanager
def reading(name: str, what: str) -> Iterator[None]:
    """Report whatever a library raises over a damaged file as that file's fault."""
    try:
        yield
    except (MatclustError, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise TooLargeError(
            "MATLAB:nomem", f"{name} needs more memory than there is, or is damaged."
        ) from None
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        cause = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(
            "matclust:UnreadableFile",
            f"{name} cannot be read as {what}: it is damaged, or of another kind ({cause}).",
        ) from None
