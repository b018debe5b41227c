"""Stands in for the part of numba's C runtime that allocates arrays and counts their references."""

from __future__ import annotations

from typing import Any

from llvmlite import ir

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_POINTER = ir.IntType(8).as_pointer()
_VOID = ir.VoidType()

# A block begins with numba's MemInfo, of which the first word is the count of references and the
# fourth is the address of the data. The data follows, on a cache line of its own.
_DATA_FIELD = 24
_HEADER = 64
_ALIGNMENT = 64


def define_allocator(module: ir.Module) -> None:
    """Add the functions that numba's code calls for `np.empty`. No array leaves its thread."""
    malloc = ir.Function(module, ir.FunctionType(_POINTER, [_I64]), "PyMem_RawMalloc")
    free = ir.Function(module, ir.FunctionType(_VOID, [_POINTER]), "PyMem_RawFree")

    def define(name: str, result: Any, *parameters: Any) -> tuple[Any, Any]:
        function = ir.Function(module, ir.FunctionType(result, parameters), name)
        function.linkage = "linkonce_odr"  # Where numba has a definition, that one is kept.
        return ir.IRBuilder(function.append_basic_block()), function.args[0]

    def word(block: Any, offset: int) -> Any:
        return builder.bitcast(builder.gep(block, [_I64(offset)]), _I64.as_pointer())

    def is_null(block: Any) -> Any:
        return builder.icmp_unsigned("==", block, _POINTER(None))

    builder, size = define("NRT_MemInfo_alloc_aligned", _POINTER, _I64, _I32)
    block = builder.call(malloc, [builder.add(size, _I64(_HEADER + _ALIGNMENT))])
    with builder.if_then(builder.not_(is_null(block))):
        data = builder.add(builder.ptrtoint(block, _I64), _I64(_HEADER + _ALIGNMENT))
        builder.store(builder.and_(data, _I64(-_ALIGNMENT)), word(block, _DATA_FIELD))
        builder.store(_I64(1), word(block, 0))
    builder.ret(block)

    builder, block = define("NRT_MemInfo_call_dtor", _VOID, _POINTER)
    builder.call(free, [block])
    builder.ret_void()
