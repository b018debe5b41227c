"""Vectors of eight doubles, for kernels.

These definitions run when a kernel is interpreted; `simd_llvm` gives each its machine form.
Vectors take `+ - * /` and comparisons, with each other or with a number; the masks that comparisons
give take `&`, `|` and `~`. Nothing is fused unasked, or reordered, so each lane holds the bits that
a scalar loop would give. An index counts elements from the start of a C-contiguous array.

Interpreting costs by the call, whatever the length. So a loop over `runs` is interpreted in one
pass, in which the index is a column of starts, and a vector has a row for each.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from matclust._runtime.jit import inlined

LANES = 8

Vector = Any
Mask = Any

_STEPS = np.arange(LANES)
_LANE_NUMBERS = _STEPS.astype(np.float64)


@inlined
def fits(at: int, first: int, stop: int) -> bool:
    """Whether the whole vector from `at` lies within `first:stop`."""
    return (first <= at) & (at + LANES <= stop)


def _span(index: Any) -> Any:
    return index + _STEPS if type(index) is np.ndarray else slice(index, index + LANES)


def splat(value: float) -> Vector:
    """`value` in every lane."""
    return np.full(LANES, value, np.float64)


def lane_numbers() -> Vector:
    """0, 1, ... 7."""
    return _LANE_NUMBERS


def load(array: np.ndarray, index: int) -> Vector:
    """Eight elements from `index` on, as doubles."""
    return array.ravel()[_span(index)].astype(np.float64)


def load_masked(array: np.ndarray, index: int, first: int, stop: int, fill: float) -> Vector:
    """As `load`, but lanes outside `first:stop` are not read, and hold `fill`."""
    inside = (first <= _STEPS) & (stop > _STEPS)
    return np.where(inside, array.ravel().take(index + _STEPS, mode="clip"), np.float64(fill))


@inlined
def load_before(values: np.ndarray, offset: int, at: int, stop: int, fill: float) -> Vector:
    """Eight values from `offset + at`, with `fill` from `offset + stop` on."""
    if fits(at, 0, stop):
        return load(values, offset + at)
    return load_masked(values, offset + at, 0, stop - at, fill)


def gather(array: np.ndarray, index: int, steps: Vector) -> Vector:
    """The eight elements at `index` plus each of `steps`, which are whole and below 2^31."""
    return array.ravel()[index + steps.astype(np.int64)].astype(np.float64)


def store(array: np.ndarray, index: int, lanes: Vector) -> None:
    """Write eight elements from `index` on."""
    array.ravel()[_span(index)] = lanes


def store_masked(array: np.ndarray, index: int, first: int, stop: int, lanes: Vector) -> None:
    """As `store`, but lanes outside `first:stop` are not written."""
    places, lanes, inside = np.broadcast_arrays(
        index + _STEPS, lanes, (first <= _STEPS) & (stop > _STEPS)
    )
    array.ravel()[places[inside]] = lanes[inside]


def where(mask: Mask, yes: Vector, no: Vector) -> Vector:
    """`yes` in the lanes that `mask` holds, `no` in the others. Either may be a number."""
    return np.where(mask, yes, no)


def minimum(a: Vector, b: Vector) -> Vector:
    """The lower value in each lane; `b` where either is NaN."""
    return np.where(a < b, a, b)


def maximum(a: Vector, b: Vector) -> Vector:
    """The higher value in each lane; `b` where either is NaN."""
    return np.where(a > b, a, b)


def subtract_by_fma(a: Vector, b: Vector, one: float) -> Vector:
    """a - b, by the multiplying units. `one` must be 1, from where the compiler cannot see it."""
    return a - b * one


def prefetch(array: np.ndarray, index: int) -> None:
    """Start bringing an element into the cache. The index need not be valid."""


def absolute(lanes: Vector) -> Vector:
    """The magnitude of each lane."""
    return np.abs(lanes)


def sqrt(lanes: Vector) -> Vector:
    """The square root of each lane."""
    return np.sqrt(lanes)


def pow_lanes(lanes: Vector, power: float) -> Vector:
    """Each lane to `power`, by the C library, one at a time."""
    return np.array([value**power for value in lanes.flat]).reshape(lanes.shape)


def exponent(lanes: Vector) -> Vector:
    """The whole part of log2 of each lane, which must be positive. It is -1023 below 2^-1022."""
    return ((lanes.view(np.uint64) >> 52) & 2047) - 1023.0


def exp2(lanes: Vector) -> Vector:
    """2 to the power of each lane, a whole number from -1023, which gives 0, to 1024, for Inf."""
    return ((lanes + (2.0**52 + 1023)).view(np.uint64) << 52).view(np.float64)


def reduce_min(lanes: Vector) -> float:
    """The lowest of eight values, none of them NaN."""
    return lanes.min()


def reduce_max(lanes: Vector) -> float:
    """The highest of eight values, none of them NaN."""
    return lanes.max()


@inlined
def argmin_lanes(values: Vector, starts: Vector) -> tuple[float, int]:
    """The lowest of values that each came from a vector at `starts`, and its place. -1 for Inf."""
    best = reduce_min(values)
    place = reduce_min(where(values == best, starts + lane_numbers(), np.inf))
    return best, int(place) if best < np.inf else -1


def reduce_sum(lanes: Vector) -> float:
    """The sum of the lanes, adding the upper half to the lower until one is left."""
    four = lanes[:4] + lanes[4:]
    return (four[0] + four[2]) + (four[1] + four[3])


def lane(lanes: Vector, number: int) -> float:
    """One lane's value."""
    return lanes[number]


def any_lane(mask: Mask) -> bool:
    """Whether `mask` holds any lane."""
    return bool(mask.any())


def mask_bits(mask: Mask) -> int:
    """The number whose bit i is set if `mask` holds lane i."""
    return int(np.packbits(mask, bitorder="little")[0])


def first_lane(mask: Mask) -> int:
    """The number of the first lane that `mask` holds, which must hold one."""
    return int(mask.argmax())


# Sixteen singles, for estimates only: their last bits differ between machines and when interpreted.
Singles = Any


def splat_singles(value: float) -> Singles:
    """`value` in every lane."""
    return np.full(2 * LANES, value, np.float32)


def load_singles(array: np.ndarray, index: int) -> Singles:
    """Sixteen elements of a float32 array, from `index` on."""
    return array.ravel()[index : index + 2 * LANES].copy()


def store_singles(array: np.ndarray, index: int, lanes: Singles) -> None:
    """Write sixteen elements of a float32 array, from `index` on."""
    array.ravel()[index : index + 2 * LANES] = lanes


def multiply_add(sums: Singles, a: Singles, b: Singles) -> Singles:
    """`sums + a * b`, in one instruction where there is one."""
    return sums + a * b


def if_less(a: Singles, b: Singles, yes: Singles, no: Singles) -> Singles:
    """`yes` in the lanes where a is below b, and `no` in the others."""
    return np.where(a < b, yes, no)


def all_less(a: Singles, b: Singles) -> bool:
    """Whether a is below b in every lane."""
    return bool((a < b).all())


# Flags, held as doubles, that compiled kernels share. What a thread wrote before it changed a flag
# is seen by any thread that sees the change.


def read_shared(flags: np.ndarray, index: int) -> float:
    """What a flag is now."""
    return flags[index]


def write_shared(flags: np.ndarray, index: int, value: float) -> None:
    """Set a flag."""
    flags[index] = value


def swap_shared(flags: np.ndarray, index: int, value: float) -> float:
    """Set a flag, and give what it was, in one step."""
    before, flags[index] = flags[index], value
    return before
