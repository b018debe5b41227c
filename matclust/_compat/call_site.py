"""What a calling line does with a call's result, read from the caller's bytecode."""

from __future__ import annotations

import dis
from bisect import bisect_right
from enum import Enum, auto
from functools import lru_cache
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MethodDescriptorType,
    ModuleType,
)
from typing import NamedTuple

_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
_NO_OPS = ("NOP", "EXTENDED_ARG", "NOT_TAKEN")
_CALL_SETUP = (*_NO_OPS, "PUSH_NULL", "PRECALL", "KW_NAMES")
_NAME_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF")
# These push no result, so what they leave on top of the stack was there before.
_ONLY_POP = ("POP_", "STORE_", "DELETE_")
# Callables written in C, which may call a function many times, or not return its result.
_NATIVE = (type, BuiltinFunctionType, MethodDescriptorType)


class UseKind(Enum):
    """What becomes of a result."""

    VALUE = auto()
    DROPPED = auto()
    UNPACKED = auto()
    RETURNED = auto()


class Use(NamedTuple):
    """What becomes of a result, and into how many targets it is unpacked: None with a star."""

    kind: UseKind
    targets: int | None = None


_VALUE = Use(UseKind.VALUE)


class _Listing(NamedTuple):
    instructions: list[dis.Instruction]
    offsets: list[int]

    def find(self, offset: int) -> int:
        """The instruction that holds a byte offset."""
        return bisect_right(self.offsets, offset) - 1


@lru_cache(maxsize=32)
def _listing(code: CodeType) -> _Listing:
    instructions = list(dis.get_instructions(code))
    return _Listing(instructions, [instruction.offset for instruction in instructions])


def result_use(caller: FrameType, called: CodeType) -> Use:
    """What `caller` will do with the result of the function `called`, which is running now."""
    listing = _listing(caller.f_code)
    call = listing.find(caller.f_lasti)
    if listing.instructions[call].opname not in _CALLS:
        return _VALUE
    use = _follow(listing, call + 1, above=0)
    if use.kind is UseKind.VALUE:
        return use
    # In `a, b = list(map(zscore, xs))` the unpacking is of another function's result.
    callee = _callee(caller, listing.instructions, call)
    if isinstance(callee, FunctionType):
        return use if callee.__code__ is called else _VALUE
    return _VALUE if isinstance(callee, _NATIVE) else use


def _follow(listing: _Listing, index: int, above: int) -> Use:
    """Follow a value on the stack, which has `above` others on it, to what consumes it.

    Other code may run first, as when a `return` leaves a loop, a `with` or a `finally`.
    """
    visited = set()
    while index not in visited and index < len(listing.instructions):
        visited.add(index)
        step = listing.instructions[index]
        index += 1
        if step.opname in _JUMPS:
            index = listing.find(step.argval)
        elif step.opname == "SWAP":
            above = {0: step.argval - 1, step.argval - 1: 0}.get(above, above)
        elif step.opname in _NO_OPS:
            continue
        elif above == 0 and step.opname == "COPY" and step.argval == 1:
            return _follow_copies(listing, index)
        elif above == 0 and (use := _direct_use(step)):
            return use
        else:
            above += dis.stack_effect(step.opcode, step.arg, jump=False)
            if above < 0 or (above == 0 and not step.opname.startswith(_ONLY_POP)):
                break
    return _VALUE


def _follow_copies(listing: _Listing, index: int) -> Use:
    """A chained assignment or a walrus uses the value twice. Unpacking either copy counts."""
    copy = _follow(listing, index, above=0)
    if copy.kind is UseKind.UNPACKED:
        return copy
    original = _follow(listing, index, above=1)
    return _VALUE if original.kind is UseKind.DROPPED else original


def _direct_use(step: dis.Instruction) -> Use | None:
    """What an instruction does with the top of the stack, if that decides the count."""
    if step.opname == "UNPACK_SEQUENCE":
        return Use(UseKind.UNPACKED, step.argval)
    if step.opname == "UNPACK_EX":
        return Use(UseKind.UNPACKED)
    if step.opname == "RETURN_VALUE":
        return Use(UseKind.RETURNED)
    if step.opname in ("POP_TOP", "PRINT_EXPR") or step.argrepr == "INTRINSIC_PRINT":
        return Use(UseKind.DROPPED)
    return None


def _callee_expression(instructions: list[dis.Instruction], call: int) -> list[dis.Instruction]:
    """The instructions that load what is called, without those of its arguments."""
    # Walk back to where the call's expression began, counting depth from the slot of its result.
    depth_before: dict[int, int] = {}
    depth = 1
    found = []
    for index in range(call, -1, -1):
        step = instructions[index]
        jumps = step.opname == "JUMP_FORWARD"
        depth_after = depth_before.get(step.argval, depth) if jumps else depth
        # The callee fills the two lowest slots; the arguments lie above them.
        if index < call and depth_after <= 2 and step.opname not in _CALL_SETUP:
            found.append(step)
        depth = depth_after - dis.stack_effect(step.opcode, step.arg, jump=jumps)
        depth_before[step.offset] = depth
        if depth <= 0 or (depth == 1 and step.opname == "STORE_FAST_LOAD_FAST"):
            break
    return found[::-1]


def _callee(caller: FrameType, instructions: list[dis.Instruction], call: int) -> object:
    """The variable or attribute that the call names, or None if it is any other expression."""
    steps = _callee_expression(instructions, call)
    if not steps or not steps[0].opname.startswith((*_NAME_LOADS, "STORE_FAST_LOAD_FAST")):
        return None
    # From Python 3.13, one instruction may also finish the work before it.
    name = steps[0].argval if isinstance(steps[0].argval, str) else steps[0].argval[-1]
    scopes = [caller.f_globals, caller.f_builtins]
    if steps[0].opname != "LOAD_GLOBAL":
        scopes.insert(0, caller.f_locals)
    callee = next((scope[name] for scope in scopes if name in scope), None)
    for step in steps[1:]:
        if "JUMP" in step.opname or step.opname in ("POP_TOP", "END_FOR", "POP_ITER"):
            continue  # A condition or a comprehension among the arguments.
        if step.opname not in ("LOAD_ATTR", "LOAD_METHOD"):
            return None
        # Looking in the class runs none of the object's own code.
        owner = callee if isinstance(callee, (ModuleType, type)) else type(callee)
        callee = getattr(owner, step.argval, None)
    return callee
