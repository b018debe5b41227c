"""Generates the function through which Python calls a kernel.

It is a CPython built-in function, `PyObject *f(self, args, nargs)`. It checks each argument, reads
arrays straight from NumPy's C structure, releases the GIL, and calls the kernel. That takes a
fraction of the time of ctypes. `self` is a tuple: the function to call if a check fails, the one to
call with a kernel's exception, and then the classes in `signatures.python_types`.
"""

from __future__ import annotations

from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_POINTER = _I8.as_pointer()

# Offsets in PyObject, and in NumPy's PyArrayObject and PyArray_Descr, whose layout is its ABI.
_HEAD = object.__basicsize__
_TYPE = _HEAD - 8
_DATA, _NDIM, _SHAPE, _STRIDES, _DTYPE, _FLAGS = (_HEAD + at for at in (0, 8, 16, 24, 40, 48))
_SCALAR_TYPE, _BYTE_ORDER = _HEAD, _HEAD + 10
_C_CONTIGUOUS = 1

_FALLBACK, _RAISE, _FIRST_CLASS = range(3)


def entry_point(compiled: Any, name: str) -> ir.Module:
    """A module whose function `name` calls a kernel, given as numba's CompileResult."""
    module = compiled.target_context.create_module(name)
    prototype = ir.FunctionType(_POINTER, [_POINTER, _POINTER, _I64])
    _Emitter(compiled, ir.Function(module, prototype, name)).emit()
    return module


class _Emitter:
    def __init__(self, compiled: Any, function: ir.Function) -> None:
        self.compiled = compiled
        self.context = compiled.target_context
        self.bound_to, self.args, self.nargs = function.args
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.python = self.context.get_python_api(self.builder)
        self.mismatch = function.append_basic_block("mismatch")
        self.class_numbers = count(_FIRST_CLASS)

    def emit(self) -> None:
        builder, signature = self.builder, self.compiled.signature
        self.require(self.nargs, _I64(len(signature.args)))
        values = [
            self.unbox(self.field(self.args, 8 * number, _POINTER), kind)
            for number, kind in enumerate(signature.args)
        ]
        with builder.if_then(self.python.c_api_error(), likely=False):  # An int overflowed.
            builder.ret(_POINTER(None))

        kernel = self.context.declare_function(builder.module, self.compiled.fndesc)
        thread = self.python.save_thread()
        status, result = self.context.call_conv.call_function(
            builder, kernel, signature.return_type, signature.args, values
        )
        self.python.restore_thread(thread)
        with builder.if_then(status.is_error, likely=False):
            self.raise_error(status)
        builder.ret(self.python.from_native_value(signature.return_type, result))

        builder.position_at_end(self.mismatch)
        fallback = self.item(self.bound_to, _FALLBACK)
        arguments = (fallback, self.args, self.nargs, _POINTER(None))
        builder.ret(self.call("PyObject_Vectorcall", _POINTER, *arguments))

    def raise_error(self, status: Any) -> None:
        exception = self.builder.load(status.excinfoptr)
        text, size = (self.builder.extract_value(exception, number) for number in range(2))
        pickled = self.python.bytes_from_string_and_size(text, self.builder.sext(size, _I64))
        self.python.call_function_objargs(self.item(self.bound_to, _RAISE), [pickled])
        self.python.decref(pickled)
        self.builder.ret(_POINTER(None))

    def unbox(self, value: Any, kind: Any) -> Any:
        """Check a Python object, and give it as numba's type `kind`."""
        self.require_class(self.field(value, _TYPE, _POINTER))
        if isinstance(kind, types.Array):
            return self.unbox_array(value, kind)
        if isinstance(kind, types.BaseTuple):
            kinds: Any = kind
            self.require(self.python.tuple_size(value), _I64(len(kinds)))
            items = [self.unbox(self.item(value, at), each) for at, each in enumerate(kinds)]
            return self.context.make_tuple(self.builder, kind, items)
        if kind == types.boolean:
            return cgutils.is_not_null(self.builder, self.python.object_istrue(value))
        if kind == types.int64:
            return self.python.long_as_longlong(value)
        return self.python.float_as_double(value)

    def unbox_array(self, value: Any, kind: Any) -> Any:
        builder = self.builder
        dtype = self.field(value, _DTYPE, _POINTER)
        self.require_class(self.field(dtype, _SCALAR_TYPE, _POINTER))
        self.require(self.field(dtype, _BYTE_ORDER, _I8), _I8(ord(">")), "!=")
        self.require(self.field(value, _NDIM, _I32), _I32(kind.ndim))
        contiguous = builder.and_(self.field(value, _FLAGS, _I32), _I32(_C_CONTIGUOUS))
        self.require(contiguous, _I32(int(kind.layout == "C")))

        def per_axis(offset: int) -> list[Any]:
            first = self.field(value, offset, _POINTER)
            return [self.field(first, 8 * axis, _I64) for axis in range(kind.ndim)]

        shape, strides = per_axis(_SHAPE), per_axis(_STRIDES)
        itemsize = _I64(self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype)))
        if kind.layout == "C":  # NumPy's stride along an axis of length 1 is arbitrary.
            stride = itemsize
            for axis in reversed(range(kind.ndim)):
                strides[axis], stride = stride, builder.mul(stride, shape[axis])
        array = self.context.make_array(kind)(self.context, builder)
        data = self.field(value, _DATA, array.data.type)
        # With no meminfo, numba counts no references: the caller holds the array.
        populate_array(array, data, shape, strides, itemsize, meminfo=None)
        return array._getvalue()

    def require(self, found: Any, wanted: Any, relation: str = "==") -> None:
        passed = self.builder.append_basic_block()
        holds = self.builder.icmp_unsigned(relation, found, wanted)
        self.builder.cbranch(holds, passed, self.mismatch)
        self.builder.position_at_end(passed)

    def require_class(self, found: Any) -> None:
        self.require(found, self.item(self.bound_to, next(self.class_numbers)))

    def field(self, pointer: Any, offset: int, kind: Any) -> Any:
        address = self.builder.gep(pointer, [_I64(offset)])
        return self.builder.load(self.builder.bitcast(address, kind.as_pointer()))

    def item(self, items: Any, number: int) -> Any:
        return self.python.tuple_getitem(items, number)

    def call(self, name: str, result: Any, *values: Any) -> Any:
        prototype = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, prototype, name)
        return self.builder.call(function, values)
