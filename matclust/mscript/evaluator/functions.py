"""The kinds of function that a script calls, and the frames in which its own ones run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from matclust.mscript.errors import ScriptError, as_script_error, bad_count
from matclust.mscript.syntax import Argument, FunctionDefinition, shared_names
from matclust.mscript.values import PLAIN, Cell, Function, Object, Value, cell, normal, wrong_class

if TYPE_CHECKING:
    from matclust.mscript.evaluator.files import File
    from matclust.mscript.session import Session

MAX_DEPTH = 1000
Variables = dict[str, Value]
_NO_METHODS = PLAIN | {Cell, dict}


@dataclass(slots=True, eq=False)
class Frame:
    """One call in progress."""

    file: File
    variables: Variables
    function: str = ""
    nargin: int = 0
    nargout: int = 0
    line: int = 0  # The one that is running.
    outer: Frame | None = None  # For a nested function, the call of the one around it.
    declared: dict[str, Variables] = field(default_factory=dict)  # Where shared names are kept.

    def visible(self) -> Variables:
        """Its variables, global and persistent ones included."""
        shared = {name: home[name] for name, home in self.declared.items() if name in home}
        return self.variables | shared

    def assign(self, variables: Variables) -> None:
        """Set variables, any of which may be global or persistent."""
        for name, value in variables.items():
            self.declared.get(name, self.variables)[name] = value


class Builtin(Function):
    """A function written in Python, as `matclust.mscript.registry` describes."""

    __slots__ = ("bound", "counts_outputs", "first")

    def __init__(self, name: str, function: Callable[..., Any], session: Session | None) -> None:
        self.name = name
        keywords = _keywords(function)
        self.bound = partial(function, session=session) if "session" in keywords else function
        self.counts_outputs = "nargout" in keywords
        self.first = partial(self.bound, nargout=1) if self.counts_outputs else self.bound

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        try:
            result = (
                self.bound(*args, nargout=nargout) if self.counts_outputs else self.bound(*args)
            )
        except Exception as error:
            raise self.blamed(error, args) from error
        return self.outputs(result, nargout)

    def outputs(self, result: Any, nargout: int) -> Sequence[Value]:
        """The outputs in what the Python function returned."""
        results = result if type(result) is tuple else () if result is None else (result,)
        if len(results) < nargout:
            raise bad_count(self.name, "outputs")
        return [*map(normal, results[: nargout or 1])]

    def blamed(self, cause: Exception, args: Sequence[Value]) -> ScriptError:
        """An exception from the Python function, as this function's error."""
        if type(cause) is TypeError:
            try:
                inspect.signature(self.first).bind(*args)
            except TypeError as mismatch:
                return bad_count(self.name, "inputs" if "too many" in str(mismatch) else "missing")
            except ValueError:  # It has no signature.
                pass
        error = as_script_error(cause)
        if not error.stack:
            error.function = error.function or self.name
        return error


def _keywords(function: Callable[..., Any]) -> Sequence[str]:
    try:
        return list(inspect.signature(function).parameters)
    except ValueError:
        return []


class Named(Function):
    """A function known by name, as seen from one file. It is looked up when first called."""

    __slots__ = ("file", "target")

    def __init__(self, name: str, file: File) -> None:
        self.name, self.file = name, file
        self.target: Function | None = None

    def resolved(self) -> Function:
        """The local function, function file or built-in of this name."""
        self.target = self.target or self.file.find(self.name)
        if self.target is None:
            raise self.file.undefined(self.name)
        return self.target

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        for argument in args:
            if type(argument) in _NO_METHODS or not isinstance(argument, Object):
                continue
            if method := argument.method(self.name):
                return Builtin(self.name, method, self.file.session).call(args, nargout)
        return (self.target or self.resolved()).call(args, nargout)

    def one(self, *args: Value) -> Value:
        """The first output. This is most calls, so a built-in's is made with the fewest steps."""
        target = self.target
        if type(target) is not Builtin:
            return self.call(args, 1)[0]
        for argument in args:
            if type(argument) not in _NO_METHODS:
                return self.call(args, 1)[0]
        try:
            # Python 3.11 calls more quickly when it can count the arguments.
            result = target.first(args[0]) if len(args) == 1 else target.first(*args)
        except Exception as error:
            raise target.blamed(error, args) from error
        if type(result) is tuple or result is None:
            return target.outputs(result, 1)[0]
        return result if type(result) is float else normal(result)


class _WithParameters(Function):
    __slots__ = ("has_varargin", "parameters")

    def __init__(self, name: str, parameters: list[str]) -> None:
        self.name = name
        self.has_varargin = parameters[-1:] == ["varargin"]
        self.parameters = parameters[:-1] if self.has_varargin else parameters

    def bound(self, args: Sequence[Value]) -> Variables:
        """The variables that a call starts with."""
        variables = dict(zip(self.parameters, args))  # noqa: B905 - any may be left out
        if self.has_varargin:
            rest = args[len(self.parameters) :]
            variables["varargin"] = cell(rest, (1, -1) if rest else (0, 0))
        elif len(args) > len(self.parameters):
            raise bad_count(self.name, "inputs")
        return variables


class Anonymous(_WithParameters):
    """``@(parameters) body``, with the values that its other variables had when it was made."""

    __slots__ = ("body", "captured")

    def __init__(
        self, text: str, parameters: list[str], body: Callable[..., Any], captured: Variables
    ) -> None:
        super().__init__(text, parameters)
        self.body, self.captured = body, captured

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        variables = self.bound(args)
        if self.captured:
            variables.update(self.captured)
        return self.body(variables, nargout, len(args))


class UserFunction(_WithParameters):
    """A function that a file defines. It is translated when first called."""

    __slots__ = ("body", "definition", "file", "has_varargout", "outputs", "shared")

    def __init__(self, definition: FunctionDefinition, file: File) -> None:
        options = {x.name for x in definition.body if isinstance(x, Argument) and x.option}
        parameters = definition.parameters
        if options:  # Name-value pairs arrive as varargin, and the `arguments` block reads them.
            parameters = [name for name in parameters if name not in options] + ["varargin"]
        super().__init__(definition.name, parameters)
        self.definition, self.file = definition, file
        self.has_varargout = definition.outputs[-1:] == ["varargout"]
        self.outputs = definition.outputs[: -1 if self.has_varargout else None]
        self.shared: set[str] = set()  # The variables of the function around it that it uses.
        self.body: Callable[[Variables, Frame], None] | None = None

    def call(
        self, args: Sequence[Value], nargout: int, outer: Frame | None = None
    ) -> Sequence[Value]:
        """`outer` is, for a nested function, the call of the function around it."""
        if nargout > len(self.outputs) and not self.has_varargout:
            raise bad_count(self.name, "outputs")
        variables = self.bound(args)
        frame = Frame(self.file, variables, self.name, len(args), nargout)
        if outer is not None:
            frame.outer = outer
            frame.declared = {x: outer.declared.get(x, outer.variables) for x in self.shared}
        if self.body is None:
            self.body = self.file.translated(self)
        self.file.session.execute(self.body, frame)
        if frame.declared:
            variables = frame.visible()
        if nargout == 1 and self.outputs and self.outputs[0] in variables:
            return (variables[self.outputs[0]],)
        return self._results(variables, nargout)

    def _results(self, variables: Variables, nargout: int) -> list[Value]:
        results = [variables.get(name) for name in self.outputs]
        if self.has_varargout and "varargout" in variables:
            if type(variables["varargout"]) is not Cell:
                raise wrong_class(variables["varargout"], "a cell array as varargout", "元胞数组")
            results += variables["varargout"].items()
        for place in range(nargout):
            if place >= len(results) or results[place] is None:
                name = [*self.outputs, "varargout"][min(place, len(self.outputs))]
                raise ScriptError(
                    "MATLAB:unassignedOutputs",
                    f"The function {self.name} did not assign its output '{name}'.",
                    f"函数 {self.name} 未对输出参数 '{name}' 赋值。",
                )
        return [value for value in results[: nargout or 1] if value is not None]


class NestedFunction(UserFunction):
    """A function inside another, with which it shares the variables that both name."""

    __slots__ = ("outer_name",)

    def __init__(
        self, definition: FunctionDefinition, file: File, outer: FunctionDefinition
    ) -> None:
        super().__init__(definition, file)
        self.outer_name, self.shared = outer.name, shared_names(outer, definition)

    def seen_from(self, frame: Frame) -> Closure:
        """The function, as the one around it, or another that is nested there, calls it."""
        outer = frame.outer or frame
        if outer.function != self.outer_name:
            raise self.file.undefined(self.name)
        return Closure(self, outer)


class Closure(Function):
    """A nested function, with the call whose variables it shares. That call may have returned."""

    __slots__ = ("function", "outer")

    def __init__(self, function: NestedFunction, outer: Frame) -> None:
        self.name, self.function, self.outer = function.name, function, outer

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        return self.function.call(args, nargout, self.outer)

    one = Function.__call__


class Script(Function):
    """A script file, called by name. It runs in its caller's workspace."""

    __slots__ = ("file",)

    def __init__(self, name: str, file: File) -> None:
        self.name, self.file = name, file

    def call(self, args: Sequence[Value], nargout: int) -> Sequence[Value]:
        if args or nargout:
            raise ScriptError(
                "MATLAB:scriptNotAFunction",
                f"{self.name} is a script, so it takes no inputs and gives no outputs.",
                f"{self.name} 是脚本，不能作为函数调用。",
            )
        self.file.run_in(self.file.session.frame)
        return ()
