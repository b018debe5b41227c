"""Links object code into this process, with LLVM's linker and without numba."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from matclust._runtime.resources import require_address_space
from matclust.errors import InputError

# The levels of the x86-64 psABI that we compile for, best first, with the features of each.
_AVX2 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
_X86_LEVELS = {
    "x86-64-v4": (*_AVX2, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"),
    "x86-64-v3": _AVX2,
    "x86-64": (),
}
_METH_FASTCALL = 0x80
_LLVM_BYTES = 200 << 20  # Its library is mapped whole, though little of it is read.


class _MethodDef(ctypes.Structure):
    """CPython's PyMethodDef."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))


@cache
def _llvm() -> Any:
    if "llvmlite.binding" not in sys.modules:
        require_address_space(_LLVM_BYTES, "Loading matclust's machine code")
    from llvmlite import binding

    if binding.llvm_version_info < (20,):
        binding.initialize()
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _is_x86() -> bool:
    return bool(_llvm().get_process_triple().startswith("x86_64"))


@cache
def cpu_levels() -> list[str]:
    """The instruction sets that this processor runs, best first, by LLVM's names."""
    if not _is_x86():
        return ["generic"]
    features = _llvm().get_host_cpu_features()
    return [level for level, needed in _X86_LEVELS.items() if all(map(features.get, needed))]


def _cpu_level() -> str:
    level = os.environ.get("MATCLUST_CPU") or cpu_levels()[0]
    if level not in cpu_levels():
        raise InputError(
            "matclust:BadCpuLevel",
            f"MATCLUST_CPU must be one of {', '.join(cpu_levels())} here; it is {level!r}.",
        )
    return level


def target_name() -> str:
    """The architecture and the instruction set that kernels are compiled for."""
    return f"{_llvm().get_process_triple().partition('-')[0]} {_cpu_level()}"


def target_machine() -> Any:
    """LLVM's description of the target. The options are those of numba's own JIT."""
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    relocation = "static" if _is_x86() else "default"
    return target.create_target_machine(
        cpu=_cpu_level(), opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@cache
def _engine() -> Any:
    return _llvm().create_mcjit_compiler(_llvm().parse_assembly(""), target_machine())


def link(name: str, code: bytes) -> int:
    """Load object code, and give the address of its function `name`."""
    engine = _engine()
    engine.add_object_file(_llvm().ObjectFileRef.from_data(code))
    engine.finalize_object()
    return int(engine.get_function_address(name))


def _raise(pickled: bytes) -> None:
    """Raise the exception that stopped a kernel, which numba stores as a pickle."""
    import pickle

    kind, args, _ = pickle.loads(pickled)
    raise kind(*args)


def bind(address: int, fallback: Callable[..., Any], types: Iterable[type]) -> Callable[..., Any]:
    """Make an entry point a built-in function. `entry_point` describes what it is bound to."""
    definition = _MethodDef(b"kernel", address, _METH_FASTCALL, None)
    bound_to = (fallback, _raise, *types, definition)  # The function keeps all of them alive.
    return _new_function(ctypes.addressof(definition), bound_to, None)
