"""Which instruction set kernels are compiled for."""

from __future__ import annotations

import os

from numpy._core._multiarray_umath import __cpu_features__ as _features

from matclust.errors import InputError

IS_X86 = bool(_features.get("SSE2"))

# The levels of the x86-64 psABI that we compile for, best first, with NumPy's names for their
# features. Before 2.4 it does not report X86_V3, whose other features come with AVX2 and FMA.
_X86_LEVELS = {
    "x86-64-v4": ("AVX2", "FMA3", "X86_V3", "AVX512_SKX"),
    "x86-64-v3": ("AVX2", "FMA3", "X86_V3"),
    "x86-64": (),
}


def cpu_levels() -> list[str]:
    """The instruction sets that this processor runs, best first, by LLVM's names."""
    if not IS_X86:
        return ["generic"]
    has = {"X86_V3": True} | _features
    return [level for level, needed in _X86_LEVELS.items() if all(map(has.get, needed))]


def cpu_level() -> str:
    """The best of those, or the one that MATCLUST_CPU names."""
    level = os.environ.get("MATCLUST_CPU") or cpu_levels()[0]
    if level not in cpu_levels():
        raise InputError(
            "matclust:BadCpuLevel",
            f"MATCLUST_CPU must be one of {', '.join(cpu_levels())} here; it is {level!r}.",
        )
    return level


def target_name() -> str:
    """The architecture and the instruction set."""
    if IS_X86:
        return f"x86_64 {cpu_level()}"
    import platform

    return f"{platform.machine()} {cpu_level()}"
