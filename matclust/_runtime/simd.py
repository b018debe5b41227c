"""Vectors of eight doubles, for kernels.

This module declares the operations, and `simd_llvm` gives each its machine form. Vectors take
`+ - * /` and comparisons, with each other or with a number; the masks that comparisons give take
`&`, `|` and `~`. Nothing is fused or reordered, so on every processor each lane holds the bits that
a scalar loop would give. An index counts elements from the start of a C-contiguous array.
"""

# mypy: disable-error-code=empty-body

from __future__ import annotations

from functools import wraps
from typing import Any, cast

import numpy as np

from matclust._runtime.jit import F, inlined

LANES = 8

Vector = Any
Mask = Any


def _primitive(declaration: F) -> F:
    @wraps(declaration)
    def outside_a_kernel(*_: Any) -> None:
        raise TypeError(f"simd.{declaration.__name__} can only be called in a kernel.")

    return cast(F, outside_a_kernel)


@inlined
def fits(at: int, first: int, stop: int) -> bool:
    """Whether the whole vector from `at` lies within `first:stop`."""
    return (first <= at) & (at + LANES <= stop)


@_primitive
def splat(value: float) -> Vector:
    """`value` in every lane."""


@_primitive
def lane_numbers() -> Vector:
    """0, 1, ... 7."""


@_primitive
def load(array: np.ndarray, index: int) -> Vector:
    """Eight elements from `index` on, as doubles."""


@_primitive
def load_masked(array: np.ndarray, index: int, first: int, stop: int, fill: float) -> Vector:
    """As `load`, but lanes outside `first:stop` are not read, and hold `fill`."""


@inlined
def load_before(values: np.ndarray, offset: int, at: int, stop: int, fill: float) -> Vector:
    """Eight values from `offset + at`, with `fill` from `offset + stop` on."""
    if fits(at, 0, stop):
        return load(values, offset + at)
    return load_masked(values, offset + at, 0, stop - at, fill)


@_primitive
def gather(array: np.ndarray, index: int, steps: Vector) -> Vector:
    """The eight elements at `index` plus each of `steps`, which are whole and below 2^31."""


@_primitive
def interleave_low(a: Vector, b: Vector) -> Vector:
    """The first four lanes of each, in turn: a0, b0, a1, b1, ... b3."""


@_primitive
def interleave_high(a: Vector, b: Vector) -> Vector:
    """The last four lanes of each, in turn: a4, b4, a5, b5, ... b7."""


@_primitive
def store(array: np.ndarray, index: int, lanes: Vector) -> None:
    """Write eight elements from `index` on."""


@_primitive
def store_masked(array: np.ndarray, index: int, first: int, stop: int, lanes: Vector) -> None:
    """As `store`, but lanes outside `first:stop` are not written."""


@_primitive
def where(mask: Mask, yes: Vector, no: Vector) -> Vector:
    """`yes` in the lanes that `mask` holds, `no` in the others. Either may be a number."""


@_primitive
def minimum(a: Vector, b: Vector) -> Vector:
    """The lower value in each lane; `b` where either is NaN."""


@_primitive
def maximum(a: Vector, b: Vector) -> Vector:
    """The higher value in each lane; `b` where either is NaN."""


@_primitive
def subtract_by_fma(a: Vector, b: Vector, one: float) -> Vector:
    """a - b, on the multiplying units. `one` must be 1, and not a constant to the compiler."""


@_primitive
def prefetch(array: np.ndarray, index: int) -> None:
    """Start bringing an element into the cache. The index need not be valid."""


@_primitive
def absolute(lanes: Vector) -> Vector:
    """The magnitude of each lane."""


@_primitive
def sqrt(lanes: Vector) -> Vector:
    """The square root of each lane."""


@_primitive
def pow_lanes(lanes: Vector, power: float) -> Vector:
    """Each lane to `power`, by the C library, one at a time."""


@_primitive
def exponent(lanes: Vector) -> Vector:
    """The whole part of log2 of each lane, which must be positive. It is -1023 below 2^-1022."""


@_primitive
def exp2(lanes: Vector) -> Vector:
    """2 to the power of each lane, a whole number from -1023, which gives 0, to 1024, for Inf."""


@_primitive
def reduce_min(lanes: Vector) -> float:
    """The lowest of eight values, none of them NaN."""


@_primitive
def reduce_max(lanes: Vector) -> float:
    """The highest of eight values, none of them NaN."""


@inlined
def argmin_lanes(values: Vector, starts: Vector) -> tuple[float, int]:
    """The lowest of values that each came from a vector at `starts`, and its place. -1 for Inf."""
    best = reduce_min(values)
    place = reduce_min(where(values == best, starts + lane_numbers(), np.inf))
    return best, int(place) if best < np.inf else -1


@_primitive
def reduce_sum(lanes: Vector) -> float:
    """The sum of the lanes, adding the upper half to the lower until one is left."""


@_primitive
def lane(lanes: Vector, number: int) -> float:
    """One lane's value."""


@_primitive
def any_lane(mask: Mask) -> bool:
    """Whether `mask` holds any lane."""


@_primitive
def mask_bits(mask: Mask) -> int:
    """The number whose bit i is set if `mask` holds lane i."""


@_primitive
def first_lane(mask: Mask) -> int:
    """The number of the first lane that `mask` holds, which must hold one."""


# Sixteen singles, for estimates only: their last bits differ between machines.
Singles = Any


@_primitive
def splat_singles(value: float) -> Singles:
    """`value` in every lane."""


@_primitive
def load_singles(array: np.ndarray, index: int) -> Singles:
    """Sixteen elements of a float32 or an int8 array, from `index` on."""


@_primitive
def store_singles(array: np.ndarray, index: int, lanes: Singles) -> None:
    """Write sixteen elements of a float32 array, from `index` on."""


@_primitive
def multiply_add(sums: Singles, a: Singles, b: Singles) -> Singles:
    """`sums + a * b`, in one instruction where there is one."""


@_primitive
def if_less(a: Singles, b: Singles, yes: Singles, no: Singles) -> Singles:
    """`yes` in the lanes where a is below b, and `no` in the others."""


@_primitive
def all_less(a: Singles, b: Singles) -> bool:
    """Whether a is below b in every lane."""
