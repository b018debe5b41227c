"""Object code on disk: what the build hook put in the package, then the user's cache.

An entry is named by its fingerprint, so a stale one is never found. It begins with a checksum, so
a damaged one counts as missing.
"""

from __future__ import annotations

import os
from contextlib import suppress
from importlib.util import source_hash

prebuilt = os.path.join(os.path.dirname(__file__), "prebuilt")

_CHECKSUM_BYTES = 8


def cache_folder() -> str:
    """Where kernels that were compiled on demand are kept."""
    if folder := os.environ.get("MATCLUST_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("matclust", appauthor=False)


def _checksum(name: str, code: bytes) -> bytes:
    return source_hash(name.encode() + code)


def read(name: str) -> bytes | None:
    """The object code of this name, if there is an intact copy."""
    with suppress(OSError, RuntimeError):  # The latter if the user has no home folder.
        return _read_from(prebuilt, name) or _read_from(cache_folder(), name)
    return None


def _read_from(folder: str, name: str) -> bytes | None:
    with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
        checksum, code = file.read(_CHECKSUM_BYTES), file.read()
        if checksum == _checksum(name, code):
            return code
    return None


def write(name: str, code: bytes) -> None:
    """Keep object code for later runs. If that fails, they compile it again."""
    with suppress(OSError, RuntimeError):
        folder = cache_folder()
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, name), "wb") as file:
            file.write(_checksum(name, code) + code)
