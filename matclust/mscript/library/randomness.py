"""Random numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import matclust
from matclust.mscript.errors import unsupported
from matclust.mscript.library._args import choice, flat, invalid, matrix, options, sizes
from matclust.mscript.library._objects import Record
from matclust.mscript.library.bridge import call, from_python
from matclust.mscript.memory import check_size
from matclust.mscript.session import Session
from matclust.mscript.values import Value, is_text, to_text
from matclust.sampling import _stream


class RandStream(Record):
    """A Mersenne Twister. The global one has no state of its own: matclust holds that."""

    class_name = "RandStream"

    def __init__(self, seed: Value = None) -> None:
        self.is_global = seed is None
        self.settings = matclust.rng(nargout=1)
        if seed is not None:
            before = matclust.rng(seed, nargout=1)
            self.settings = matclust.rng(before, nargout=1)

    def use(self, action: Callable[[], Any]) -> Any:
        """Do something with this as the global stream."""
        if self.is_global:
            return action()
        before = matclust.rng(self.settings, nargout=1)
        try:
            return action()
        finally:
            self.settings = matclust.rng(before, nargout=1)

    def properties(self) -> dict[str, Value]:
        return from_python(self.use(lambda: matclust.rng(nargout=1))) | {"Type": "mt19937ar"}

    def set(self, name: str, value: Value) -> Value:
        choice(name, "State")
        settings = self.properties() | {"Type": "twister", "State": value}
        self.use(lambda: matclust.rng(settings, nargout=0))
        return self

    def method(self, name: str) -> Callable[..., Any] | None:
        if name == "reset":
            return reset
        if name not in ("rand", "randn", "randi", "randperm", "randsample", "datasample"):
            return None
        return lambda _, *args, nargout, session: self.use(
            lambda: tuple(session.call(name, *args, nargout=max(nargout, 1)))
        )


def _seed(seed: Value) -> Value:
    """Scripts seed from the clock, with numbers that are not whole."""
    return seed // 1 if type(seed) is float else to_text(seed) if is_text(seed) else seed


def _new_stream(generator: Value, *args: Value, session: Session) -> RandStream:
    others = "mlfg6331_64 mrg32k3a mcg16807 shr3cong swb2712 dsfmt19937".split()
    if choice(generator, "mt19937ar", "twister", *others) in others:
        _notice_generator(session, to_text(generator))
    seed = options(args, Seed=0.0)["Seed"]
    return RandStream(_seed(seed))


def reset(stream: Value, seed: Value = None) -> None:
    if not isinstance(stream, RandStream):
        raise unsupported("reset of anything but a RandStream", "对 RandStream 以外对象的 reset")
    start = stream.get("Seed") if seed is None else seed
    stream.use(lambda: matclust.rng(start, nargout=0))


def _set_global(stream: RandStream) -> None:
    if not stream.is_global:
        matclust.rng(stream.settings, nargout=0)
        stream.is_global = True


def _draw(name: str, *args: Value) -> Value:
    if all(type(arg) is float for arg in args):
        # These sit in hot loops, and with plain sizes they neither print nor warn.
        drawn = getattr(matclust, name)(*args, nargout=1)
        return drawn * 1.0
    seeding = is_text(args[0]) and len(args) == 2
    return call(name, args, 0 if seeding else 1, "r") or None


def _floats(name: str, draw: Callable[[int], np.ndarray], *args: Value) -> Value:
    """`rand` or `randn`, straight from the stream if the arguments are plain sizes."""
    if not args:
        return draw(1).item()
    if set(map(type, args)) != {float}:
        return _draw(name, *args)
    shape = sizes(args)
    check_size(shape)
    return draw(math.prod(shape)).reshape(shape, order="F")


_OLD_GENERATORS = {"v4": "seed", "v5uniform": "state"}
_OTHER_GENERATORS = "v5normal simdTwister combRecursive multFibonacci philox threefry".split()


def rng(*args: Value, nargout: int = 1, session: Session | None = None) -> Value:
    args = (*map(_seed, args[:1]), *args[1:])
    generator = (
        choice(args[1], "twister", *_OLD_GENERATORS, *_OTHER_GENERATORS) if len(args) == 2 else ""
    )
    if generator in _OTHER_GENERATORS and session:
        _notice_generator(session, generator)
    before = call("rng", args[:1] if generator else args, nargout if args else 1)
    if generator in _OLD_GENERATORS:
        for name in ("rand", "randn") if generator == "v4" else ("rand",):
            _draw(name, _OLD_GENERATORS[generator], args[0])
    return before or None


def _notice_generator(session: Session, name: str) -> None:
    session.notice(
        f"There is no generator '{name}' here: 'twister' is used, "
        "so the random numbers are not MATLAB's.",
        f"没有随机数生成器 '{name}'，已改用 'twister'，因此随机数与 MATLAB 不同。",
    )


def randint(rows: Value = 1.0, columns: Value = None, limits: Value = 2.0) -> Value:
    """The old way to draw whole numbers: from 0 to ``limits - 1``, or in ``[low, high]``."""
    low, high = (0, limits - 1) if type(limits) is float else sorted(flat(limits))
    return low + np.floor(
        _draw("rand", rows, rows if columns is None else columns) * (high - low + 1)
    )


def randsrc(rows: Value = 1.0, columns: Value = None, alphabet: Value = None) -> Value:
    """Symbols from the alphabet's first row, with the probabilities in its second."""
    symbols, *given = np.array([[-1.0, 1.0]]) if alphabet is None else matrix(alphabet)
    shares = given[0] if given else np.full(len(symbols), 1 / len(symbols))
    if (shares < 0).any() or not np.isclose(shares.sum(), 1):
        raise invalid("The probabilities must add up to 1.", "概率之和必须为 1。")
    shape = sizes([rows, rows if columns is None else columns])
    draws = np.reshape(matclust.rand(*shape, nargout=1), shape)
    return symbols[shares.cumsum()[:-1].searchsorted(draws, "right")]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_draw, name) for name in ("randi", "randperm")},
    "rand": partial(_floats, "rand", _stream.uniforms),
    "randn": partial(_floats, "randn", _stream.normals),
    "RandStream": _new_stream,
    "RandStream.create": _new_stream,
    "RandStream.getGlobalStream": lambda: RandStream(),
    "RandStream.getDefaultStream": lambda: RandStream(),
    "RandStream.setGlobalStream": _set_global,
    "RandStream.setDefaultStream": _set_global,
    "rands": lambda *size: 2 * _draw("rand", *size) - 1,
}
