"""The machine form of `simd`: LLVM's vector type, which it splits to fit any processor."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from matclust._runtime import simd
from matclust._runtime.simd import LANES

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_WORDS = ir.VectorType(_I64, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), 2 * LANES)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class VectorType(types.Type):
    """numba's name for eight doubles."""


class MaskType(types.Type):
    """numba's name for eight truth values."""


class SinglesType(types.Type):
    """numba's name for sixteen singles."""


SINGLES = SinglesType("matclust.singles")
register_model(SinglesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))
VECTOR, MASK = VectorType("matclust.vector"), MaskType("matclust.mask")
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))
register_model(MaskType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BITS))

# What a parameter takes. A number given for a vector fills every lane.
_ARRAY, _INDEX, _NUMBER, _VECTOR, _MASK, _SINGLES = range(6)
_ACCEPTS: dict[int, tuple[type, ...]] = {
    _ARRAY: (types.Array,),
    _INDEX: (types.Integer,),
    _NUMBER: (types.Float, types.Integer),
    _VECTOR: (VectorType, types.Float, types.Integer),
    _MASK: (MaskType,),
    _SINGLES: (SinglesType,),
}


def _broadcast(builder: Any, value: Any, count: int = LANES) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, count), ir.Undefined)
    first = builder.insert_element(blank, value, _I32(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(_I32, count), None))


def _define(function: Any, result: Any, *kinds: int) -> Callable[[Any], Any]:
    """Have numba compile calls of `function` with the decorated `emit(builder, *values)`."""
    is_operator = function.__module__ == "_operator"

    def infer(*given: Any) -> Any:
        if not all(isinstance(t, _ACCEPTS[kind]) for t, kind in zip(given, kinds, strict=True)):
            return None
        if any(isinstance(t, types.Array) and t.layout != "C" for t in given):
            return None
        return None if is_operator and VECTOR not in given and MASK not in given else result

    infer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: infer)

    def convert(context: Any, builder: Any, value: Any, given: Any, kind: int) -> Any:
        if kind == _ARRAY:
            return context, given, context.make_array(given)(context, builder, value)
        if given in (VECTOR, MASK, SINGLES):
            return value
        value = context.cast(builder, value, given, types.int64 if kind == _INDEX else types.double)
        return _broadcast(builder, value) if kind == _VECTOR else value

    def register(emit: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            each = zip(values, signature.args, kinds, strict=True)
            made = emit(builder, *(convert(context, builder, *one) for one in each))
            return context.get_dummy_value() if made is None else made

        forms: list[tuple[Any, ...]]
        if not is_operator:
            forms = [(types.Any,) * len(kinds)]
        elif kinds[0] == _MASK:
            forms = [(MaskType,) * len(kinds)]
        else:
            forms = [(VectorType, VectorType), (VectorType, types.Number)]
            forms.append((types.Number, VectorType))
        for form in forms:
            lower_builtin(function, *form)(lower)
        return emit

    return register


def _intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _address(builder: Any, array: Any, index: Any, first: Any, stop: Any) -> tuple[Any, Any, int]:
    """A pointer to eight elements, their vector type, and the size of one."""
    context, kind, fields = array
    if config.BOUNDSCHECK:  # type: ignore[attr-defined]
        first = builder.select(builder.icmp_signed("<", first, _I64(0)), _I64(0), first)
        stop = builder.select(builder.icmp_signed(">", stop, _I64(LANES)), _I64(LANES), stop)
        outside = builder.or_(
            builder.icmp_signed("<", builder.add(index, first), _I64(0)),
            builder.icmp_signed(">", builder.add(index, stop), fields.nitems),
        )
        with builder.if_then(builder.and_(outside, builder.icmp_signed("<", first, stop))):
            context.call_conv.return_user_exc(builder, IndexError, ("vector is out of bounds",))
    lanes = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    pointer = builder.bitcast(builder.gep(fields.data, [index]), lanes.as_pointer())
    return pointer, lanes, kind.dtype.bitwidth // 8


def _recast(builder: Any, lanes: Any, target: Any) -> Any:
    """Convert between doubles and an array's own floats or signed integers."""
    if lanes.type == target:
        return lanes
    if target == _DOUBLES:
        whole = isinstance(lanes.type.element, ir.IntType)
        return (builder.sitofp if whole else builder.fpext)(lanes, target)
    whole = isinstance(target.element, ir.IntType)
    return (builder.fptosi if whole else builder.fptrunc)(lanes, target)


def _between(builder: Any, first: Any, stop: Any) -> Any:
    numbers = ir.Constant(_WORDS, list(range(LANES)))
    return builder.and_(
        builder.icmp_signed(">=", numbers, _broadcast(builder, first)),
        builder.icmp_signed("<", numbers, _broadcast(builder, stop)),
    )


@_define(simd.load, VECTOR, _ARRAY, _INDEX)
def _load(builder: Any, array: Any, index: Any) -> Any:
    pointer, lanes, size = _address(builder, array, index, _I64(0), _I64(LANES))
    return _recast(builder, builder.load(pointer, align=size, typ=lanes), _DOUBLES)


@_define(simd.store, types.none, _ARRAY, _INDEX, _VECTOR)
def _store(builder: Any, array: Any, index: Any, values: Any) -> None:
    pointer, lanes, size = _address(builder, array, index, _I64(0), _I64(LANES))
    builder.store(_recast(builder, values, lanes), pointer, align=size)


@_define(simd.load_masked, VECTOR, _ARRAY, _INDEX, _INDEX, _INDEX, _VECTOR)
def _load_masked(builder: Any, array: Any, index: Any, first: Any, stop: Any, fill: Any) -> Any:
    pointer, lanes, size = _address(builder, array, index, first, stop)
    mask = _between(builder, first, stop)
    name = f"llvm.masked.load.v{LANES}{lanes.element.intrinsic_name}.p0"
    read = _intrinsic(builder, name, lanes, pointer, _I32(size), mask, ir.Constant(lanes, None))
    return builder.select(mask, _recast(builder, read, _DOUBLES), fill)


@_define(simd.store_masked, types.none, _ARRAY, _INDEX, _INDEX, _INDEX, _VECTOR)
def _store_masked(builder: Any, array: Any, index: Any, first: Any, stop: Any, values: Any) -> None:
    pointer, lanes, size = _address(builder, array, index, first, stop)
    name = f"llvm.masked.store.v{LANES}{lanes.element.intrinsic_name}.p0"
    values, mask = _recast(builder, values, lanes), _between(builder, first, stop)
    _intrinsic(builder, name, ir.VoidType(), values, pointer, _I32(size), mask)


def _interleave(first: int, builder: Any, a: Any, b: Any) -> Any:
    order = [first + k // 2 + k % 2 * LANES for k in range(LANES)]
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_I32, LANES), order))


_define(simd.interleave_low, VECTOR, _VECTOR, _VECTOR)(partial(_interleave, 0))
_define(simd.interleave_high, VECTOR, _VECTOR, _VECTOR)(partial(_interleave, LANES // 2))


@_define(simd.gather, VECTOR, _ARRAY, _INDEX, _VECTOR)
def _gather(builder: Any, array: Any, index: Any, steps: Any) -> Any:
    steps, read = builder.fptosi(steps, ir.VectorType(_I32, LANES)), []
    for number in range(LANES):
        at = builder.add(index, builder.sext(builder.extract_element(steps, _I32(number)), _I64))
        pointer, lanes, size = _address(builder, array, at, _I64(0), _I64(1))
        pointer = builder.bitcast(pointer, lanes.element.as_pointer())
        read.append(builder.load(pointer, align=size, typ=lanes.element))
    values = ir.Constant(lanes, ir.Undefined)
    for number, value in enumerate(read):
        values = builder.insert_element(values, value, _I32(number))
    return _recast(builder, values, _DOUBLES)


def _singles_at(builder: Any, array: Any, index: Any) -> Any:
    _address(builder, array, builder.add(index, _I64(LANES)), _I64(0), _I64(LANES))  # Its check.
    pointer = _address(builder, array, index, _I64(0), _I64(LANES))[0]
    return builder.bitcast(pointer, _FLOATS.as_pointer())


@_define(simd.load_singles, SINGLES, _ARRAY, _INDEX)
def _load_singles(builder: Any, array: Any, index: Any) -> Any:
    pointer = _singles_at(builder, array, index)
    if array[1].dtype == types.int8:
        whole = ir.VectorType(ir.IntType(8), 2 * LANES)
        pointer = builder.bitcast(pointer, whole.as_pointer())
        return builder.sitofp(builder.load(pointer, align=1, typ=whole), _FLOATS)
    return builder.load(pointer, align=4, typ=_FLOATS)


@_define(simd.store_singles, types.none, _ARRAY, _INDEX, _SINGLES)
def _store_singles(builder: Any, array: Any, index: Any, values: Any) -> None:
    builder.store(values, _singles_at(builder, array, index), align=4)


@_define(simd.splat_singles, SINGLES, _NUMBER)
def _splat_singles(builder: Any, value: Any) -> Any:
    return _broadcast(builder, builder.fptrunc(value, ir.FloatType()), 2 * LANES)


@_define(simd.multiply_add, SINGLES, _SINGLES, _SINGLES, _SINGLES)
def _multiply_add(builder: Any, sums: Any, a: Any, b: Any) -> Any:
    return _intrinsic(builder, f"llvm.fmuladd.v{2 * LANES}f32", _FLOATS, a, b, sums)


@_define(simd.if_less, SINGLES, _SINGLES, _SINGLES, _SINGLES, _SINGLES)
def _if_less(builder: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), yes, no)


@_define(simd.all_less, types.boolean, _SINGLES, _SINGLES)
def _all_less(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(2 * LANES))
    return builder.icmp_signed("==", bits, bits.type(-1))


@_define(simd.prefetch, types.none, _ARRAY, _INDEX)
def _prefetch(builder: Any, array: Any, index: Any) -> None:
    address = builder.bitcast(builder.gep(array[2].data, [index]), cgutils.voidptr_t)
    _intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))


@_define(simd.subtract_by_fma, VECTOR, _VECTOR, _VECTOR, _VECTOR)
def _subtract_by_fma(builder: Any, a: Any, b: Any, one: Any) -> Any:
    # The product is exact, so the bits are the same whether or not it is fused.
    return _intrinsic(builder, f"llvm.fmuladd.v{LANES}f64", _DOUBLES, b, builder.fneg(one), a)


@_define(simd.minimum, VECTOR, _VECTOR, _VECTOR)
def _minimum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_define(simd.maximum, VECTOR, _VECTOR, _VECTOR)
def _maximum(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_define(simd.pow_lanes, VECTOR, _VECTOR, _VECTOR)
def _pow_lanes(builder: Any, lanes: Any, power: Any) -> Any:
    return _intrinsic(builder, f"llvm.pow.v{LANES}f64", _DOUBLES, lanes, power)


@_define(simd.exponent, VECTOR, _VECTOR)
def _exponent(builder: Any, lanes: Any) -> Any:
    # Set in the low bits of 2^52, a whole number needs no conversion, which AVX2 lacks.
    field = builder.and_(builder.lshr(builder.bitcast(lanes, _WORDS), _WORDS(52)), _WORDS(2047))
    offset = builder.bitcast(builder.or_(field, _WORDS(1075 << 52)), _DOUBLES)
    return builder.fsub(offset, _DOUBLES(2.0**52 + 1023))


@_define(simd.exp2, VECTOR, _VECTOR)
def _exp2(builder: Any, lanes: Any) -> Any:
    field = builder.bitcast(builder.fadd(lanes, _DOUBLES(2.0**52 + 1023)), _WORDS)
    return builder.bitcast(builder.shl(field, _WORDS(52)), _DOUBLES)


def _reduce(combine: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        for half in (4, 2, 1):
            order = ir.Constant(ir.VectorType(_I32, LANES), [i ^ half for i in range(LANES)])
            lanes = combine(builder, lanes, builder.shuffle_vector(lanes, lanes, order))
        return builder.extract_element(lanes, _I32(0))

    return emit


def _packed(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), _I64)


def _each_lane(name: str) -> Any:
    return lambda builder, a: _intrinsic(builder, f"llvm.{name}.v{LANES}f64", _DOUBLES, a)


def _compare(sign: str) -> Any:
    test = ir.IRBuilder.fcmp_unordered if sign == "!=" else ir.IRBuilder.fcmp_ordered
    return lambda builder, a, b: test(builder, sign, a, b)


_define(simd.splat, VECTOR, _NUMBER)(_broadcast)
_define(simd.lane_numbers, VECTOR)(lambda _: ir.Constant(_DOUBLES, [*map(float, range(LANES))]))
_define(simd.where, VECTOR, _MASK, _VECTOR, _VECTOR)(ir.IRBuilder.select)
_define(simd.absolute, VECTOR, _VECTOR)(_each_lane("fabs"))
_define(simd.sqrt, VECTOR, _VECTOR)(_each_lane("sqrt"))
_define(simd.reduce_min, types.double, _VECTOR)(_reduce(_minimum))
_define(simd.reduce_max, types.double, _VECTOR)(_reduce(_maximum))
_define(simd.reduce_sum, types.double, _VECTOR)(_reduce(ir.IRBuilder.fadd))
_define(simd.lane, types.double, _VECTOR, _INDEX)(ir.IRBuilder.extract_element)
_define(simd.any_lane, types.boolean, _MASK)(
    lambda builder, mask: builder.icmp_unsigned("!=", _packed(builder, mask), _I64(0))
)
_define(simd.mask_bits, types.int64, _MASK)(_packed)
_define(simd.first_lane, types.int64, _MASK)(
    lambda builder, mask: builder.cttz(_packed(builder, mask), cgutils.false_bit)
)
for _name, _emit in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _define(getattr(operator, _name), VECTOR, _VECTOR, _VECTOR)(getattr(ir.IRBuilder, _emit))
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _define(getattr(operator, _name), MASK, _VECTOR, _VECTOR)(_compare(_sign))
_define(operator.and_, MASK, _MASK, _MASK)(ir.IRBuilder.and_)
_define(operator.or_, MASK, _MASK, _MASK)(ir.IRBuilder.or_)
_define(operator.invert, MASK, _MASK)(ir.IRBuilder.not_)
