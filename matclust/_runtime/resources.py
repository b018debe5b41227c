"""How many threads and how much memory a job may use."""

from __future__ import annotations

import math
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from matclust.errors import InputError, TooLargeError

# Asking the system takes longer than a job that needs less than this.
_ALWAYS_FITS = 128 << 20

_local = threading.local()


def thread_count() -> int:
    """The cores that this process may use, or fewer if MATCLUST_NUM_THREADS says so."""
    if getattr(_local, "single", False):
        return 1
    if setting := os.environ.get("MATCLUST_NUM_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(
                "matclust:BadThreadCount",
                f"MATCLUST_NUM_THREADS must be a whole number of 1 or more; it is {setting!r}.",
            )
        return int(setting)
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep work on the calling thread, for callers that are themselves one of many workers."""
    before = getattr(_local, "single", False)
    _local.single = True
    try:
        yield
    finally:
        _local.single = before


def _container_room(root: str = "/sys/fs/cgroup", listing: str = "/proc/self/cgroup") -> list[int]:
    """The bytes left under each memory limit of this process's control groups, v2 or v1."""

    def read(*parts: str) -> str:
        with open(os.path.join(*parts), encoding="utf-8") as file:
            return file.read()

    rooms = []
    for line in read(listing).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        limit, usage, cache = (
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
            if controllers
            else ("memory.max", "memory.current", "inactive_file")
        )
        parts = [part for part in path.split("/") if part]
        for depth in range(len(parts) + 1):
            folder = os.path.join(root, controllers, *parts[:depth])
            # A group without a limit has no such file, or the word "max" in it.
            with suppress(OSError, ValueError):
                room = int(read(folder, limit)) - int(read(folder, usage))
                stats = dict(row.split() for row in read(folder, "memory.stat").splitlines())
                rooms.append(room + int(stats.get(cache, 0)))
    return rooms


def address_space_cap() -> int | None:
    """The bytes that `ulimit -v` allows, if it is set."""
    if sys.platform != "linux":
        return None
    import resource

    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if cap == resource.RLIM_INFINITY else cap


def _address_space_left() -> float:
    """The bytes left under `ulimit -v`."""
    if (cap := address_space_cap()) is None:
        return math.inf
    import psutil

    return cap - psutil.Process().memory_info().vms


def _system_room() -> int:
    """The bytes of memory that the system would let this process have."""
    import psutil

    memory = psutil.virtual_memory()
    unused_by_us = memory.total - psutil.Process().memory_info().rss
    if sys.platform != "linux":
        # macOS and Windows make room by compressing other programs' memory, or paging it out.
        return unused_by_us
    rooms = [unused_by_us, memory.available + psutil.swap_memory().free]
    with suppress(OSError):
        rooms += _container_room()
    return min(rooms)


def _stated_memory() -> int | None:
    """The bytes that MATCLUST_MEMORY_GB allows a job, if it is set."""
    if not (setting := os.environ.get("MATCLUST_MEMORY_GB", "").strip()):
        return None
    with suppress(ValueError):
        if float(setting) > 0:
            return int(min(float(setting) * 2**30, sys.maxsize))
    raise InputError(
        "matclust:BadMemorySize",
        f"MATCLUST_MEMORY_GB must be a number above 0, such as 16; it is {setting!r}.",
    )


def available_memory() -> int:
    """The bytes that a job may allocate."""
    return _stated_memory() or int(max(min(_system_room(), _address_space_left()), 0))


def fits_in_memory(needed: int) -> bool:
    """Whether `needed` more bytes can be allocated."""
    return needed <= _ALWAYS_FITS or needed <= available_memory()


def require_memory(needed: int, job: str, way_out: str) -> None:
    """Refuse, before anything is allocated, a job that needs more bytes than there are."""
    if not fits_in_memory(needed):
        raise TooLargeError(
            "MATLAB:nomem",
            f"{job} needs {in_bytes(needed)} of memory, and {in_bytes(available_memory())} "
            f"is available. {way_out} MATCLUST_MEMORY_GB overrides this limit.",
        )


def require_address_space(needed: int, job: str) -> None:
    """Refuse a job that `ulimit -v` has no room for. LLVM would abort the process instead."""
    if needed > (left := _address_space_left()):
        raise TooLargeError(
            "MATLAB:nomem",
            f"{job} needs {in_bytes(needed)} of address space, and `ulimit -v` leaves "
            f"{in_bytes(max(left, 0))}. Raise that limit.",
        )


def in_bytes(size: float) -> str:
    """A size for a message.

    >>> in_bytes(3 << 29)
    '1.5 GiB'
    """
    for unit in ("KiB", "MiB", "GiB", "TiB"):  # noqa: B007
        size /= 1024
        if size < 1024:
            break
    return f"{size:,.1f} {unit}"
