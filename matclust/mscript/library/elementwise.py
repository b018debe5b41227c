"""Arithmetic, element by element."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from matclust.mscript import operators
from matclust.mscript.library._args import by_variable, choice, floats
from matclust.mscript.values import Table, Value, cast, elements, to_int, to_numeric

Ufunc = Callable[..., Any]
_EPS = 2.0**-52


def _unary(scalar: Ufunc | None, array: Ufunc) -> Ufunc:
    """A function of floating-point numbers. `scalar` is tried first on a real double."""

    def function(x: Value) -> Value:
        if scalar and type(x) is float:
            try:
                return scalar(x)
            except (ValueError, OverflowError):
                pass  # Out of the real domain, or infinite.
        return by_variable(function, x) if type(x) is Table else array(floats(x))

    return function


def _complex_outside(function: Ufunc, low: float, high: float = math.inf) -> Ufunc:
    """`function`, whose result is complex if any argument lies outside its real domain."""

    def extended(x: np.ndarray) -> np.ndarray:
        if x.dtype.kind == "f" and np.count_nonzero(
            (x < low) | (x > high) if high < math.inf else x < low
        ):
            return function(x + 0j)
        return function(x)

    return extended


def _rounding(scalar: Ufunc, array: Ufunc) -> Ufunc:
    def function(x: Value) -> Value:
        if type(x) is float:
            return float(scalar(x)) if x - x == 0.0 else x
        x = to_numeric(x)
        if x.dtype.kind == "c":
            return array(x.real) + 1j * array(x.imag)
        return array(x) if x.dtype.kind == "f" else x

    return function


_BELOW_HALF = math.nextafter(0.5, 0)
_nearest = _rounding(
    lambda x: int(x + math.copysign(_BELOW_HALF, x)),
    lambda x: np.trunc(x + np.copysign(np.nextafter(x.dtype.type(0.5), 0), x)),
)


def round_(x: Value, digits: Value = None, kind: Value = "decimals") -> Value:
    if type(x) is Table:
        return by_variable(round_, x, digits, kind)
    if digits is None:
        return _nearest(x)
    array, places = floats(x), np.array(float(to_int(digits)))
    if choice(kind, "decimals", "significant") == "significant":
        places = places - 1 - np.nan_to_num(np.floor(np.log10(abs(array))), posinf=0, neginf=0)
    scale = (10.0 ** abs(places)).astype(array.real.dtype)
    return np.where(places >= 0, _nearest(array * scale) / scale, _nearest(array / scale) * scale)


def abs_(x: Value) -> Value:
    if type(x) is float:
        return abs(x)
    if type(x) is Table:
        return by_variable(abs_, x)
    array = to_numeric(x)
    return cast(abs(floats(x)), array.dtype) if array.dtype.kind == "i" else abs(array)


def with_expansion(function: Ufunc, a: Value, b: Value) -> np.ndarray:
    """`function` on doubles, with implicit expansion, in the class that arithmetic would give."""
    x, y = operators.expand(to_numeric(a), to_numeric(b))
    narrow = [z.dtype for z in (x, y) if z.dtype.kind in "iu"]
    if narrow and x.dtype == y.dtype == narrow[0] and x.itemsize == 8:
        return function(x, y).astype(x.dtype)  # Doubles would lose digits.
    narrow += [z.dtype for z in (x, y) if z.dtype == np.float32]
    result = function(floats(x), floats(y))
    return cast(result, narrow[0]) if narrow else result


def _remainder(function: Ufunc, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    result = function(x, y)
    if (y != np.floor(y)).any():
        # With a divisor such as 0.1, a quotient within rounding of a whole number leaves nothing.
        quotient = x / y
        exact = abs(quotient - np.rint(quotient)) <= _EPS * abs(np.rint(quotient))
        result = np.where(exact & (y != np.floor(y)) & np.isfinite(y), 0, result)
    return np.where(y == 0, x, result) if function is np.mod else result


def mod(x: Value, y: Value) -> Value:
    if type(x) is float and type(y) is float and y and y.is_integer():
        return x % y
    return with_expansion(partial(_remainder, np.mod), x, y)


def rem(x: Value, y: Value) -> Value:
    if type(x) is float and type(y) is float and x >= 0.0 and y > 0.0 and y.is_integer():
        return x % y
    return with_expansion(partial(_remainder, np.fmod), x, y)


_log2 = _unary(math.log2, _complex_outside(np.log2, 0))


def log2(x: Value, *, nargout: int) -> Value:
    if nargout < 2:
        return _log2(x)
    fraction, exponent = np.frexp(floats(x))
    return fraction, exponent.astype(float)


def _in_degrees(function: Ufunc, zero: float) -> Ufunc:
    """A sine or cosine that is exactly 0 at `zero` plus any multiple of 180."""
    return lambda x: np.where(x % 180 == zero, 0, function(np.deg2rad(np.fmod(x, 360))))


def _special(name: str) -> Ufunc:
    def function(*args: Value) -> Value:
        import scipy.special

        return getattr(scipy.special, name)(*map(floats, args))

    return function


def _nthroot(x: np.ndarray, n: np.ndarray) -> np.ndarray:
    root = np.where(n % 2 == 1, np.sign(x) * abs(x) ** (1 / n), x ** (1 / n))
    return np.where(np.rint(root) ** n == x, np.rint(root), root)


def cart2pol(x: Value, y: Value, *z: Value) -> tuple[Value, ...]:
    return with_expansion(np.arctan2, y, x), with_expansion(np.hypot, x, y), *z


def pol2cart(angle: Value, radius: Value, *z: Value) -> tuple[Value, ...]:
    theta, rho = operators.expand(floats(angle), floats(radius))
    return rho * np.cos(theta), rho * np.sin(theta), *z


_sind, _cosd = _in_degrees(np.sin, 0), _in_degrees(np.cos, 90)
_asin = _complex_outside(lambda x: np.arcsin(x.conj()), -1, 1)
_acos = _complex_outside(lambda x: np.arccos(x.conj()), -1, 1)
_SAME_NAME = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "expm1")
_UNARY: dict[str, tuple[Ufunc | None, Ufunc]] = {
    **{name: (getattr(math, name), getattr(np, name)) for name in _SAME_NAME},
    "sqrt": (math.sqrt, _complex_outside(np.sqrt, 0)),
    "log": (math.log, _complex_outside(np.log, 0)),
    "log10": (math.log10, _complex_outside(np.log10, 0)),
    "asin": (math.asin, _asin),
    "acos": (math.acos, _acos),
    "atan": (math.atan, np.arctan),
    "asinh": (math.asinh, np.arcsinh),
    "acosh": (math.acosh, _complex_outside(np.arccosh, 1)),
    "atanh": (math.atanh, _complex_outside(np.arctanh, -1, 1)),
    "sec": (None, lambda x: 1 / np.cos(x)),
    "csc": (None, lambda x: 1 / np.sin(x)),
    "cot": (None, lambda x: 1 / np.tan(x)),
    "sech": (None, lambda x: 1 / np.cosh(x)),
    "coth": (None, lambda x: 1 / np.tanh(x)),
    "acot": (None, lambda x: np.arctan(1 / x)),
    "csch": (None, lambda x: 1 / np.sinh(x)),
    "asec": (None, lambda x: _acos(1 / x)),
    "acsc": (None, lambda x: _asin(1 / x)),
    "acoth": (None, lambda x: _complex_outside(np.arctanh, -1, 1)(1 / x)),
    "acotd": (None, lambda x: np.rad2deg(np.arctan(1 / x))),
    "secd": (None, lambda x: 1 / _cosd(x)),
    "cscd": (None, lambda x: 1 / _sind(x)),
    "cotd": (None, lambda x: _cosd(x) / _sind(x)),
    "logsig": (None, lambda x: 1 / (1 + np.exp(-x))),
    "tansig": (math.tanh, np.tanh),
    "erfcx": (None, _special("erfcx")),
    "sind": (None, _sind),
    "cosd": (None, _cosd),
    "tand": (None, lambda x: _sind(x) / _cosd(x)),
    "asind": (None, lambda x: _asin(x) * (180 / np.pi)),
    "acosd": (None, lambda x: _acos(x) * (180 / np.pi)),
    "atand": (None, lambda x: np.rad2deg(np.arctan(x))),
    "deg2rad": (math.radians, np.deg2rad),
    "rad2deg": (math.degrees, np.rad2deg),
    "sinc": (None, np.sinc),
    "angle": (None, np.angle),
    "nextpow2": (None, lambda x: np.where(x == 0, 0, np.ceil(np.log2(abs(x))))),
    "isnan": (math.isnan, np.isnan),
    "isinf": (math.isinf, np.isinf),
    "isfinite": (math.isfinite, np.isfinite),
    "gamma": (math.gamma, lambda x: np.where((x < 0) & (x % 1 == 0), np.inf, _special("gamma")(x))),
    "log1p": (math.log1p, _complex_outside(np.log1p, -1)),
    "erf": (math.erf, _special("erf")),
    "erfc": (math.erfc, _special("erfc")),
}


def idivide(a: Value, b: Value, rounding: Value = "fix") -> Value:
    ways: dict[str, Ufunc] = {
        "fix": np.trunc,
        "floor": np.floor,
        "ceil": np.ceil,
        "round": _nearest,
    }
    return with_expansion(lambda x, y: ways[choice(rounding, *ways)](x / y), a, b)


def cart2sph(x: Value, y: Value, z: Value) -> tuple[Value, ...]:
    azimuth, across = cart2pol(x, y)[:2]
    return azimuth, *cart2pol(across, z)[:2]


def sph2cart(azimuth: Value, elevation: Value, r: Value) -> tuple[Value, ...]:
    across, z = pol2cart(elevation, r)[:2]
    return *pol2cart(azimuth, across)[:2], z


FUNCTIONS: dict[str, Ufunc] = {
    **{name: _unary(*forms) for name, forms in _UNARY.items()},
    **{name: _special(name) for name in ("gammaln", "erfinv", "erfcinv", "beta", "betaln", "psi")},
    "gammainc": lambda x, a: _special("gammainc")(a, x),
    "betainc": lambda x, a, b: _special("betainc")(a, b, x),
    "floor": _rounding(math.floor, np.floor),
    "ceil": _rounding(math.ceil, np.ceil),
    "fix": _rounding(math.trunc, np.trunc),
    "roundn": lambda x, n=-2.0: round_(x, float(-to_int(n))),
    "sign": lambda x: np.sign(to_numeric(x)),
    "real": lambda x: to_numeric(x).real,
    "imag": lambda x: to_numeric(x).imag,
    "conj": lambda x: to_numeric(x).conj(),
    "complex": lambda x, y=0.0: with_expansion(lambda a, b: a + 1j * b, x, y),
    "pow2": lambda x, e=None: 2 ** floats(x) if e is None else floats(x) * 2 ** floats(e),
    "atan2": partial(with_expansion, np.arctan2),
    "atan2d": partial(with_expansion, lambda y, x: np.rad2deg(np.arctan2(y, x))),
    "hypot": partial(with_expansion, np.hypot),
    "nthroot": partial(with_expansion, _nthroot),
    "xor": lambda a, b: np.logical_xor(*operators.expand(to_numeric(a), to_numeric(b))),
    "clip": lambda x, low, high: cast(floats(x).clip(floats(low), floats(high)), elements(x).dtype),
}
