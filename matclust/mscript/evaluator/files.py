"""A file of code, and the functions that its names stand for."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError, bad_count
from matclust.mscript.evaluator.functions import (
    Builtin,
    Frame,
    Named,
    NestedFunction,
    Script,
    UserFunction,
    Variables,
)
from matclust.mscript.evaluator.statements import translate
from matclust.mscript.values import Function

if TYPE_CHECKING:
    from matclust.mscript.session import Session


class File:
    """A parsed file in a session."""

    def __init__(self, program: s.Program, session: Session) -> None:
        self.program, self.session = program, session
        self.functions = {node.name: UserFunction(node, self) for node in program.functions}
        for outer in list(self.functions.values()):
            for node in outer.definition.body:
                if isinstance(node, s.FunctionDefinition):
                    self.functions[node.name] = NestedFunction(node, self, outer.definition)
        self.names: dict[str, Named] = {}
        self._private = (session.root / (program.file or "code")).parent / "private"
        self._script: Callable[[Variables, Frame], None] | None = None

    def named(self, name: str) -> Named:
        """The function that `name` stands for here, whether or not there is one yet."""
        if name not in self.names:
            self.names[name] = Named(name, self)
        return self.names[name]

    def find(self, name: str) -> Function | None:
        """A local function, else a file in the current folder or on the path, else a built-in."""
        if name in self.functions:
            return self.functions[name]
        if path := self.path_of(name):
            return self.session.load(path).main(name)
        if name in registry.homes():
            return Builtin(name, registry.implementation(name), self.session)
        return None

    def path_of(self, name: str) -> Path | None:
        """The file that defines a name. Letter case counts, as it does in MATLAB everywhere."""
        for folder in (self._private, self.session.folder, *self.session.search_path):
            for file in (f"{name}.mlx", f"{name}.m"):
                if not (os.path.isfile(os.path.join(folder, file)) and file in os.listdir(folder)):
                    continue
                path = folder / file
                # A script that shares a built-in's name, such as kmeans.m, means the built-in.
                is_self = self.session.load(path) is self and not self.program.is_function_file
                if not is_self:
                    return path
        return None

    def main(self, name: str) -> Function:
        """What calling the file by its name does."""
        if self.program.is_function_file:
            return self.functions[self.program.functions[0].name]
        return Script(name, self)

    def undefined(self, name: str) -> ScriptError:
        """The error for a name that is neither a variable nor a function."""
        frame = self.session.frame
        function = frame.file.functions.get(frame.function)
        if function and name in function.parameters[frame.nargin :]:
            return bad_count(function.name, "missing")
        return ScriptError(
            "MATLAB:UndefinedFunction",
            f"'{name}' is not a variable, a function file, or a function that matclust has.",
            f"'{name}' 不是变量或函数文件，也不是 matclust 支持的函数。",
        )

    def translated(self, function: UserFunction) -> Callable[[Variables, Frame], None]:
        """The Python function that runs the body of one of the file's functions."""
        definition = function.definition
        return translate(self, definition.body, definition.parameters, {}, function.shared)

    def globals_of(self, name: str) -> list[str]:
        """The variables that a script of this name would declare global in its caller."""
        try:
            path = None if name in self.functions else self.path_of(name)
        except ScriptError:  # It cannot be parsed, which is an error only if it is called.
            return []
        nodes = s.walk(self.session.load(path).program.body if path else [], into_functions=False)
        return [name for node in nodes if isinstance(node, s.Declare) for name in node.names]

    def run_in(self, caller: Frame) -> None:
        """Run the file as a script, in the workspace of a frame."""
        frame = Frame(self, caller.variables, "", caller.nargin, caller.nargout)
        frame.declared = caller.declared
        if caller.declared:
            self.session.execute(translate(self, self.program.body, [], caller.declared), frame)
            return
        self._script = self._script or translate(self, self.program.body, [], {})
        self.session.execute(self._script, frame)
