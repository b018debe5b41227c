"""MATLAB's `nargout`: how many outputs the calling line takes."""

from __future__ import annotations

import sys
from types import CodeType, FrameType
from typing import Any

from matclust._compat.call_site import Use, UseKind, result_use
from matclust._compat.scalars import whole_number
from matclust.errors import InputTypeError, counted


class Outputs:
    """How many outputs a call takes, and the form to hand them over in."""

    __slots__ = ("_form", "count")

    def __init__(self, count: int, form: str) -> None:
        self.count = count
        self._form = form

    def give(self, *values: Any) -> Any:
        """The result of the call. Values beyond `count` may be left out.

        A dropped result is still the first output, as MATLAB's `ans` is, so a notebook shows it.
        """
        if self._form == "first":
            return values[0]
        return values[: self.count] if self._form == "tuple" else None


_ONE = Outputs(1, "first")
_DROPPED = Outputs(0, "first")

# By caller, place in it and callee. The code objects are kept, so that their ids are not reused.
_uses: dict[tuple[int, int, int], tuple[Use, CodeType, CodeType]] = {}
_MOST_CACHED = 4096


def outputs(function: str, most: int, nargout: Any) -> Outputs:
    """What the caller of the public function `function`, which has `most` outputs, takes.

    Call this straight from that function: it looks two frames up.
    """
    if nargout is None:
        wanted = _from_call_site(sys._getframe(1), most)
    else:
        count = whole_number(nargout, "nargout", least=0)
        wanted = Outputs(count, ("nothing", "first", "tuple")[min(count, 2)])
    if wanted.count > most:
        raise InputTypeError(
            "MATLAB:TooManyOutputs",
            f"{function} gives {counted(most, 'output')} at most, and this line asks for "
            f"{wanted.count}. To unpack the elements of one output, give it a name first.",
        )
    return wanted


def _from_call_site(frame: FrameType, most: int) -> Outputs:
    """A call that a function returns takes that function's count, as with `varargout`."""
    returned = False
    while (caller := frame.f_back) is not None:
        key = (id(caller.f_code), caller.f_lasti, id(frame.f_code))
        cached = _uses.get(key)
        if cached is None:
            if len(_uses) > _MOST_CACHED:
                _uses.clear()
            cached = _uses[key] = (result_use(caller, frame.f_code), caller.f_code, frame.f_code)
        kind, targets = cached[0]
        if kind is UseKind.VALUE:
            return _ONE
        if kind is UseKind.DROPPED:
            return _DROPPED
        if kind is UseKind.UNPACKED:
            # `a, b = draw()`, where draw returns `rand(2, 1)`, can only mean the two elements.
            if returned and (most == 1 or (targets or 0) > most):
                return _ONE
            return Outputs(most if targets is None else targets, "tuple")
        frame, returned = caller, True
    return _ONE
