"""Refuses an array that would not fit, before it is allocated."""

from __future__ import annotations

import math
from collections.abc import Sequence

from matclust.mscript.errors import ScriptError

_ALWAYS_FITS = 32 << 20


def check_size(shape: Sequence[float], itemsize: int = 8) -> None:
    """Raise if an array of this shape needs more memory than there is."""
    needed = math.prod(shape) * itemsize
    if needed <= _ALWAYS_FITS:
        return
    from matclust._runtime.resources import available_memory, in_bytes

    if needed > (available := available_memory()):
        size = "×".join(f"{extent:.15g}" for extent in shape)
        raise ScriptError(
            "MATLAB:array:SizeLimitExceeded",
            f"A {size} array needs {in_bytes(needed)} of memory, and {in_bytes(available)} "
            "is available.",
            f"{size} 的数组需要 {in_bytes(needed)} 内存，而可用内存为 {in_bytes(available)}。",
        )
