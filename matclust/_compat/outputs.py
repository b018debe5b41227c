"""MATLAB's `nargout`: how many outputs the calling line takes, read from its bytecode."""

from __future__ import annotations

import dis
import sys
from bisect import bisect_right
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from matclust._compat.scalars import whole_number
from matclust.errors import InputTypeError

_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_FILLERS = ("NOP", "EXTENDED_ARG", "NOT_TAKEN", "PUSH_NULL", "PRECALL", "KW_NAMES")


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

# By code object and place in it. The code is kept, so that its id is not used again.
_sites: dict[tuple[int, int, str], tuple[Outputs, CodeType]] = {}


def outputs(function: str, most: int, nargout: Any) -> Outputs:
    """What the caller of the public function `function`, which has `most` outputs, takes.

    Call this straight from that function: it looks two frames up.
    """
    if nargout is not None:
        count = whole_number(nargout, "nargout", least=0)
        wanted = Outputs(count, ("nothing", "first", "tuple")[min(count, 2)])
    else:
        own = sys._getframe(1)
        caller = own.f_back
        if caller is None:
            return _ONE
        key = (id(caller.f_code), caller.f_lasti, function)
        site = _sites.get(key)
        if site is None:
            if len(_sites) > 4096:
                _sites.clear()
            site = _sites[key] = (_read_site(caller, own.f_code, most), caller.f_code)
        wanted = site[0]
    if wanted.count > most:
        raise InputTypeError(
            "MATLAB:TooManyOutputs",
            f"{function} gives {most} output{'s' * (most != 1)} at most, and this line asks for "
            f"{wanted.count}. To unpack the elements of one output, give it a name first.",
        )
    return wanted


@lru_cache(maxsize=32)
def _listing(code: CodeType) -> tuple[list[dis.Instruction], list[int]]:
    instructions = list(dis.get_instructions(code))
    return instructions, [instruction.offset for instruction in instructions]


def _read_site(caller: FrameType, own: CodeType, most: int) -> Outputs:
    instructions, offsets = _listing(caller.f_code)
    call = bisect_right(offsets, caller.f_lasti) - 1
    if instructions[call].opname not in _CALLS:
        return _ONE
    place = call + 1
    while (use := instructions[place]).opname in _JUMPS + _FILLERS:
        place = offsets.index(use.argval) if use.opname in _JUMPS else place + 1
    if use.opname == "UNPACK_SEQUENCE":
        wanted = Outputs(use.argval, "tuple")
    elif use.opname == "UNPACK_EX":
        wanted = Outputs(most, "tuple")
    elif use.opname in ("POP_TOP", "PRINT_EXPR") or use.argrepr == "INTRINSIC_PRINT":
        wanted = Outputs(0, "first")
    else:
        return _ONE
    # In `a, b = list(map(zscore, xs))` the unpacking is of another function's result.
    callee = _callee(caller, instructions, call)
    if isinstance(callee, FunctionType):
        return wanted if callee.__code__ is own else _ONE
    return _ONE if isinstance(callee, (type, BuiltinFunctionType)) else wanted


def _callee(caller: FrameType, instructions: list[dis.Instruction], call: int) -> object:
    """The global or module attribute that the call names, or None if it is anything else."""
    # Walk back to where the call's expression began, counting depth from the slot of its result.
    depths: dict[int, int] = {}
    depth, start, ends = 1, call, []
    while True:
        step = instructions[start]
        jumps = step.opname == "JUMP_FORWARD"
        after = depths.get(step.argval, depth) if jumps else depth
        if start < call and step.opname not in _FILLERS:
            ends.append((step, after))
        depth = depths[step.offset] = after - dis.stack_effect(step.opcode, step.arg, jump=jumps)
        if depth <= 0 or start == 0:
            break
        start -= 1
    # The callee fills the two lowest slots; the arguments lie above them.
    written = [step for step, after in reversed(ends) if after <= 2]
    if not written or written[0].opname not in ("LOAD_GLOBAL", "LOAD_NAME"):
        return None
    name = written[0].argval
    callee = caller.f_globals.get(name, caller.f_builtins.get(name))
    for step in written[1:]:
        if "JUMP" in step.opname or step.opname in ("POP_TOP", "END_FOR"):
            continue  # A condition among the arguments.
        if step.opname not in ("LOAD_ATTR", "LOAD_METHOD") or not isinstance(callee, ModuleType):
            return None
        callee = getattr(callee, step.argval, None)
    return callee
