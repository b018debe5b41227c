"""Links object code into this process, without numba."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from matclust._runtime import elf
from matclust._runtime.cpu import IS_X86, cpu_level
from matclust._runtime.resources import require_address_space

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


def target_machine() -> Any:
    """LLVM's description of the target. The options are those of numba's own JIT."""
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    relocation = "static" if IS_X86 else "default"
    return target.create_target_machine(
        cpu=cpu_level(), opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@cache
def _engine() -> Any:
    return _llvm().create_mcjit_compiler(_llvm().parse_assembly(""), target_machine())


def link(name: str, code: bytes) -> int:
    """Load object code, and give the address of its function `name`."""
    with suppress(elf.UnsupportedError):
        return elf.load(code, name)
    engine = _engine()  # LLVM's linker, for ARM64 and macOS.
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
