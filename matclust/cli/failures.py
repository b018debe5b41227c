"""What stops a command from outside: a signal, a memory cap or a full disk."""

from __future__ import annotations

import errno
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from matclust._runtime.resources import address_space_cap
from matclust.errors import MatclustError, TooLargeError

_NO_MEMORY = "There is not enough memory for this job."
# Below this, libraries that cannot map their buffers end the process without an exception.
_LEAST_ADDRESS_SPACE = 200 << 20


class Terminated(KeyboardInterrupt):
    """The process was told to stop. As after Ctrl-C, it clears up on the way out."""


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Raise `Terminated` for a kill or a closed terminal, unless the signal is being ignored."""

    def stop(number: int, _: Any) -> None:
        signal.signal(number, signal.SIG_IGN)  # A second one must not cut the clearing up short.
        raise Terminated(f"Stopped by the signal {signal.Signals(number).name}.")

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
                if (number := getattr(signal, name, None)) and not signal.getsignal(number):
                    restore.callback(signal.signal, number, signal.signal(number, stop))
        yield


def fit_under_cap() -> None:
    """Refuse a cap that the libraries do not fit under. To be called before NumPy is loaded."""
    if (cap := address_space_cap()) is None:
        return
    if cap < _LEAST_ADDRESS_SPACE:
        raise TooLargeError(
            "MATLAB:nomem",
            f"This process may use only {cap >> 20:,} MiB of memory, and matclust needs "
            f"{_LEAST_ADDRESS_SPACE >> 20} MiB or more. Raise the limit (ulimit -v).",
        )
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each of its threads reserves a buffer.


def explain(error: BaseException) -> str | None:
    """What to tell the user of an error. None if it is a fault of the program."""
    if isinstance(error, (MatclustError, Terminated)):
        return str(error)
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return _NO_MEMORY
    # Under a cap, a library cannot be mapped or a thread cannot be started.
    unmapped = isinstance(error, (ImportError, RuntimeError, SystemError, OSError))
    if unmapped and not getattr(error, "errno", None) and address_space_cap():
        return f"{_NO_MEMORY} Raise the limit (ulimit -v)."
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EFBIG):
            return f"The output cannot be written: {error.strerror}."
        return str(error)
    return None
