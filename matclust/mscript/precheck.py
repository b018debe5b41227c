"""Finds, before a script starts, all that it uses and we do not have.

What the script is sure to reach stops it from starting. What lies under a condition is only
announced, since function files often have branches that a script never takes.
"""

from __future__ import annotations

import io
from collections.abc import Iterator

from matclust.mscript import registry
from matclust.mscript import syntax as s
from matclust.mscript.errors import Gap, Place, ScriptError, unsupported
from matclust.mscript.evaluator.files import File
from matclust.mscript.session import Session

# These make variables, or find functions, that cannot be read from the code.
_MAKE_VARIABLES = frozenset(["load", "eval", "evalc", "run", "assignin", "evalin"])
_CHANGE_PATH = frozenset(["addpath", "cd", "path"])
# Statements made of these alone change nothing outside a session, so they can be rehearsed.
_HARMLESS = _CHANGE_PATH | {
    "load",
    "genpath",
    "fullfile",
    "fileparts",
    "mfilename",
    "pwd",
    "filesep",
}
_NEVER = frozenset([
    "system", "unix", "dos", "perl", "python", "pyrun", "pyrunfile", "py", "java", "javaObject",
    "javaMethod", "javaaddpath", "mex", "loadlibrary", "actxserver", "webread", "webwrite",
    "websave", "urlread", "urlwrite", "ftp", "sendmail", "tcpclient", "rmdir", "movefile", "setenv",
])  # fmt: skip


def find_gaps(main: File) -> list[Gap]:
    """The gaps in a file and in all that it calls, in order."""
    search = _Search(main)
    program = main.program
    search.visit(main, program.functions[0] if program.is_function_file else None, True)
    for function in program.functions:
        search.visit(main, function, False)
    gaps: dict[tuple[Place, str], Gap] = {}
    for gap in sorted(search.gaps, key=lambda gap: gap.is_certain):
        gaps[gap.place, gap.message] = gap
    return sorted(gaps.values(), key=lambda gap: (gap.place.file != program.file, gap.place))


def _reached(body: list[s.Statement], is_certain: bool) -> Iterator[tuple[s.Node, bool]]:
    """Each node, and whether it is sure to be reached."""
    for statement in body:
        if isinstance(statement, s.For):
            yield from ((node, is_certain) for node in s.walk(statement.values))
            yield from _reached(statement.body, is_certain)
        else:
            is_plain = not isinstance(statement, (s.If, s.Switch, s.Try, s.While))
            for node in s.walk(statement, into_functions=False):
                yield node, is_certain and is_plain
        inside = s.walk(statement, into_functions=False)
        jumps = {node.keyword for node in inside if isinstance(node, s.Jump)}
        if isinstance(statement, (s.For, s.While)):
            jumps &= {"return"}  # The others stay within the loop.
        is_certain = is_certain and not jumps


class _Search:
    def __init__(self, main: File) -> None:
        self.main = main
        self.gaps: list[Gap] = []
        self.visited: set[tuple[File, s.FunctionDefinition | None, bool]] = set()
        self.path_is_known = True

    def visit(self, file: File, function: s.FunctionDefinition | None, is_certain: bool) -> None:
        if {(file, function, True), (file, function, is_certain)} & self.visited:
            return
        self.visited.add((file, function, is_certain))
        body = function.body if function else file.program.body
        nodes = list(_reached(body, is_certain))
        variables = {"ans", *s.assigned_names(body), *(function.parameters if function else [])}
        if function:
            variables.update(file.functions[function.name].shared)
        for node, _ in nodes:
            if function and isinstance(node, s.FunctionDefinition):
                variables.update(s.shared_names(function, node))
            variables.update(node.parameters if isinstance(node, s.Lambda) else [])
        # A script that another calls shares its caller's variables.
        is_open = function is None and file is not self.main
        used = {node.name for node, _ in nodes if isinstance(node, s.Name)} - variables
        self.path_is_known &= not used & _CHANGE_PATH
        unknown = []
        for node, is_sure in nodes:
            if isinstance(node, s.Unsupported):
                self.add(file, node, node.what, is_sure)
            elif isinstance(node, s.Handle) or (isinstance(node, s.Name) and node.name in used):
                found = self.follow(file, node.name, is_sure)
                is_open |= found == "script"
                if not found:
                    unknown.append((node, is_sure and not isinstance(node, s.Handle)))
        if unknown and not is_open:
            self.report(file, body, unknown, bool(used & _MAKE_VARIABLES))

    def follow(self, file: File, name: str, is_certain: bool) -> str:
        """Visit what a name stands for, and say what kind of thing that is, or "" if nothing."""
        if name in file.functions:
            self.visit(file, file.functions[name].definition, is_certain)
            return "function"
        try:
            path = file.path_of(name)
        except ScriptError as error:
            if not error.stack:
                raise
            self.gaps.append(Gap(error.stack[0], error.message, error.chinese, is_certain))
            return "function"
        if path is None:
            is_builtin = name in registry.homes() or name in registry.packages()
            return "function" if is_builtin else ""
        other = file.session.load(path)
        is_function = other.program.is_function_file
        self.visit(other, other.program.functions[0] if is_function else None, is_certain)
        return "function" if is_function else "script"

    def report(
        self, file: File, body: list[s.Statement], unknown: list, makes_variables: bool
    ) -> None:
        """Add the unknown names, but for those that may appear as the script runs."""
        if makes_variables or not self.path_is_known:
            # Rehearsing may read a large file, so do it only for names that look like calls.
            names = {node.name for node, _ in unknown}
            calls = names - _used_as_variables(body) if makes_variables else names
            scratch = _rehearsed(file, body) if calls else None
            if scratch is None or not (self.path_is_known or file is self.main):
                unknown = [pair for pair in unknown if pair[0].name in _NEVER & calls]
            else:
                known = {*scratch.variables(), *filter(scratch.frame.file.path_of, names)}
                unknown = [pair for pair in unknown if pair[0].name not in known]
        for node, is_certain in unknown:
            error = file.undefined(node.name)
            if node.name in _NEVER:
                self.add(file, node, node.name, is_certain)
            else:
                self.gaps.append(Gap(_place(file, node), error.message, error.chinese, is_certain))

    def add(self, file: File, node: s.Node, what: str, is_certain: bool) -> None:
        error = unsupported(what)
        message, chinese = error.message, error.chinese
        if what in _NEVER or what == "!":
            message = (
                f"'{what}' is refused: a script cannot run programs, go online or delete files."
            )
            chinese = f"已拒绝 '{what}'：脚本不能运行程序、访问网络或删除文件。"
        self.gaps.append(Gap(_place(file, node), message, chinese, is_certain))


def _place(file: File, node: s.Node) -> Place:
    return Place(file.program.file, node.line, file.program.lines[node.line - 1])


def _used_as_variables(body: list[s.Statement]) -> set[str]:
    """The names that somewhere stand alone in an expression, or take a colon, braces or a dot."""
    nodes = list(s.walk(body, into_functions=False))
    called: set[s.Node] = {node.expression for node in nodes if isinstance(node, s.Evaluate)}
    for node in nodes:
        if (
            isinstance(node, s.Index)
            and not node.braces
            and not any(isinstance(x, (s.Colon, s.End)) for x in node.arguments)
        ):
            called.add(node.base)
    return {node.name for node in nodes if isinstance(node, s.Name) and node not in called}


def _rehearsed(file: File, body: list[s.Statement]) -> Session | None:
    """A session in which the loads and path changes of a body have been made, if all can be."""
    session = file.session
    scratch = Session(session.script, folder=session.root, stdout=io.StringIO())
    scratch.write_error = scratch.write  # type: ignore[method-assign]
    steps: list[s.Statement] = []
    for node in s.walk(body, into_functions=False):
        if isinstance(node, (s.Evaluate, s.Assign)):
            names = {x.name for x in s.walk(node) if isinstance(x, s.Name)}
            if isinstance(node, s.Assign):
                names.discard("load")  # With an output, it makes no variables.
            if names & (_MAKE_VARIABLES | _CHANGE_PATH):
                if not names <= _HARMLESS or any(map(file.path_of, names)):
                    return None
                steps.append(node)
    try:
        File(s.Program(1, file.program.file, file.program.lines, steps), scratch).run_in(
            scratch.frame
        )
    except ScriptError:
        return None
    return scratch
