"""Opening a user's file, and saying why it cannot be read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from matclust.errors import InputError, MatclustError, TooLargeError
from matclust.files.limits import require_room


def file_bytes(path: str, count: int = -1) -> bytes:
    """The first `count` bytes of a file, or all of them."""
    if os.path.exists(path) and not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "a pipe or a device"
        raise InputError("matclust:UnreadableFile", f"{path} is {kind}, not a file.")
    try:
        with open(path, "rb") as file:
            if count < 0:
                require_room(os.path.basename(path), 2 * os.fstat(file.fileno()).st_size)
            return file.read(count)
    except FileNotFoundError:
        raise NoSuchFileError("matclust:FileNotFound", _not_found(path)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError("matclust:UnreadableFile", f"{path} cannot be read: {cause}.") from None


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
    close = get_close_matches(name, names, 1, 0.7)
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
