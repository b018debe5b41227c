"""Opening a user's file, replacing one whole or not at all, and saying why either fails."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EINVAL
from mmap import ACCESS_READ, mmap
from typing import BinaryIO

from matclust.errors import InputError, MatclustError, TooLargeError, did_you_mean
from matclust.io._limits import require_room

Bytes = bytes | mmap

_MAPPED = 1 << 22
_BACKSLASHES = r"in Python, write a Windows path as r'C:\new\a.csv'."


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    if os.path.exists(path) and not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "a pipe or a device"
        raise InputError("matclust:UnreadableFile", f"{path} is {kind}, not a file.")
    try:
        file = open(path, "rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        # Windows raises EINVAL for a name with a control character, as 'C:\new' has.
        if isinstance(error, FileNotFoundError) or getattr(error, "errno", EINVAL) == EINVAL:
            raise NoSuchFileError("matclust:FileNotFound", _not_found(path)) from None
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
            mapped = mmap(file.fileno(), 0, access=ACCESS_READ)
            try:
                yield mapped
            finally:
                with suppress(BufferError):  # After Ctrl-C, the traceback may hold a view of it.
                    mapped.close()


class NoSuchFileError(InputError, FileNotFoundError):
    """A file to be read does not exist."""


def _not_found(path: str) -> str:
    folder, name = os.path.split(path)
    if "\u202a" in path:  # Windows puts it before a path that is copied from a file's properties.
        return f"There is no file {path!r}: the name has an invisible character. Type it again."
    if not path.isprintable():
        return f"There is no file {path!r}: {_BACKSLASHES}"
    try:
        names = os.listdir(folder or ".")[:2000]
    except (OSError, ValueError):
        return f"There is no file {path}: the folder {folder} does not exist."
    close = [own for own in names if os.path.splitext(own)[0] == name]  # Windows hides suffixes.
    guess = did_you_mean(name, names, close)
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


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[str]:
    """A scratch path to write to, which takes the place of `path` only if all goes well."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    prefix = f".{name[:40]}.matclust-"
    suffix = os.path.splitext(name)[1]
    scratch = os.path.join(folder, f"{prefix}{os.getpid()}-{os.urandom(4).hex()}{suffix}")
    try:
        _clear_leftovers(folder, prefix)
        open(scratch, "xb").close()
        if os.path.exists(target):
            open(target, "ab").close()  # Renaming would get round a read-only file's protection.
            shutil.copymode(target, scratch)
        yield scratch
        os.replace(scratch, target)
    except (OSError, OverflowError) as error:
        if not target.isprintable():
            cause = _BACKSLASHES.rstrip(".")
        elif os.path.isdir(target):
            cause = "it is a folder"
        elif not os.path.isdir(folder):
            cause = f"there is no folder {folder}"
        elif isinstance(error, PermissionError):
            cause = "it is read-only, or open in a program such as Excel"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise InputError(
            "matclust:CannotWrite", f"{os.fspath(path)} cannot be written: {cause}."
        ) from None
    finally:
        with suppress(OSError):
            os.remove(scratch)


def _clear_leftovers(folder: str, prefix: str) -> None:
    """Remove the scratch files of writers that were killed."""
    with suppress(OSError, ValueError):
        for name in os.listdir(folder):
            if name.startswith(prefix):
                from psutil import pid_exists

                if not pid_exists(int(name.removeprefix(prefix).partition("-")[0])):
                    path = os.path.join(folder, name)
                    shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)
