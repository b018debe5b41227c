"""One run of a script: its call stack, its output, and what built-in functions may ask of it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO, TypeVar

from matclust.mscript import syntax
from matclust.mscript.display import echo_text
from matclust.mscript.errors import Place, ScriptError, as_script_error
from matclust.mscript.evaluator.files import File
from matclust.mscript.evaluator.functions import MAX_DEPTH, Frame, NestedFunction, Variables
from matclust.mscript.parsing.files import read_program
from matclust.mscript.values import Function, Value, to_text

State = TypeVar("State")


class Observer:
    """Is shown each step of a run. A run with no observer pays nothing for this."""

    def expression(self, node: syntax.Expression, values: Sequence[Value]) -> None:
        """An expression gave these values. An array that is kept is copied when next assigned."""

    def before(self, node: syntax.Statement, frame: Frame) -> None:
        """A statement is about to run."""

    def after(self, node: syntax.Statement, frame: Frame) -> None:
        """A statement has run to its end, with no error or jump."""

    def printed(self, text: str, frame: Frame) -> None:
        """Text went to standard output."""


class Session:
    """The folders, output streams and state of a run.

    Attributes
    ----------
    root : Path
        The folder in which the run started. Files are written only under it, or under `out`.
    folder : Path
        MATLAB's current folder, which `cd` changes. The process's own never changes.
    search_path : list of Path
        The script's folder, then those from `addpath`: searched for functions and data.
    cleanup : ExitStack
        Unwound when the run ends, however it ends: the place to close files.
    """

    def __init__(
        self,
        script: Path | None = None,
        *,
        folder: Path | None = None,
        out: Path | None = None,
        lang: str = "en",
        stdout: TextIO | None = None,
        observer: Observer | None = None,
    ) -> None:
        self.script = script
        self.root = self._folder = (folder or Path.cwd()).resolve()
        self.out = out
        self.search_path = [script.resolve().parent] if script else []
        self.lang = lang
        self.stdout = stdout or sys.stdout
        # Translates the messages of matclust's own functions, given their text and identifier.
        self.in_chinese: Callable[[str, str], str] = lambda message, identifier: message
        self.observer = observer
        self.needs_comments = True  # Whether anything will read those in the syntax trees.
        self.cleanup = ExitStack()
        self.number_format = "short"
        self.compact = False
        self.width = 80
        self.has_started = False
        self.figure_lines: dict[str, int] = {}  # By saved file, the last line that drew on it.
        self.globals: Variables = {}
        self.files: dict[Path, File] = {}
        self.frames = [Frame(File(syntax.Program(1, "", [""], []), self), {})]
        self.warnings_on = {"all": True}  # By identifier.
        self.last_error = ("", "")  # The message and the identifier.
        self._argument_names: list[str] = []
        self._states: dict[Any, Any] = {}
        self._noticed: set[str] = set()

    @property
    def folder(self) -> Path:
        """MATLAB's current folder."""
        return self._folder

    @folder.setter
    def folder(self, folder: Path) -> None:
        self._folder = folder
        self.forget_functions()

    @property
    def frame(self) -> Frame:
        """The innermost call."""
        return self.frames[-1]

    @property
    def line(self) -> int:
        """The line of the main file that is running."""
        return self.frames[min(1, len(self.frames) - 1)].line

    def state(self, kind: Callable[[Session], State]) -> State:
        """This run's one instance of a class, made as ``kind(session)`` on first use."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        return self._states[kind]

    def write(self, text: str) -> None:
        """Print what MATLAB prints in the Command Window."""
        self.stdout.write(text)
        if self.observer is not None:
            self.observer.printed(text, self.frame)

    def write_error(self, text: str) -> None:
        """Print on standard error."""
        self.stdout.flush()
        sys.stderr.write(text)

    def warn(self, identifier: str, message: str, chinese: str = "") -> None:
        """Give one of MATLAB's warnings, unless the script has turned it off."""
        if self.warnings_on.get(identifier, self.warnings_on["all"]):
            text = f"警告: {chinese or message}" if self.lang == "zh" else f"Warning: {message}"
            self.write_error(f"{text}\n")

    def notice(self, message: str, chinese: str = "") -> None:
        """Say, once, something that MATLAB would not, such as that a property was ignored."""
        if message not in self._noticed:
            self._noticed.add(message)
            self.write_error(f"matclust: {chinese if self.lang == 'zh' and chinese else message}\n")

    def function(self, name: str | Value) -> Function:
        """The function that a handle, or a name as text, stands for."""
        if isinstance(name, Function):
            return name
        file, name = self.frame.file, to_text(name)
        local = file.functions.get(name)
        return local.seen_from(self.frame) if type(local) is NestedFunction else file.named(name)

    def call(self, name: str | Value, *args: Value, nargout: int = 1) -> Sequence[Value]:
        """Call a function by handle or name, and return its outputs."""
        return self.function(name).call(args, nargout)

    def variables(self) -> Variables:
        """The calling workspace, without its global and persistent variables."""
        return self.frame.variables

    def argument_names(self) -> list[str]:
        """For a call of `table`, the variable that each argument is, or "" for an expression."""
        names, self._argument_names = self._argument_names, []
        return names

    def load(self, path: Path) -> File:
        """A file of code, which is read once in a run."""
        key = path.resolve()
        if key not in self.files:
            shown = key.relative_to(self.root) if key.is_relative_to(self.root) else key
            self.files[key] = File(read_program(key, str(shown), self.needs_comments), self)
        return self.files[key]

    def files_in_use(self) -> set[File]:
        """Every file that has been read, and any code that was given as text."""
        return {*self.files.values(), *(frame.file for frame in self.frames)}

    def forget_functions(self) -> None:
        """Look functions up afresh, since the current folder or the search path has changed."""
        for file in self.files_in_use():
            for named in file.names.values():
                named.target = None

    def execute(self, body: Callable[[Variables, Frame], None], frame: Frame) -> None:
        """Run translated statements as the innermost call."""
        frames = self.frames
        if len(frames) > MAX_DEPTH:
            raise RecursionError
        frames.append(frame)
        try:
            body(frame.variables, frame)
        except Exception as error:
            raise self.located(error)  # noqa: B904 - it keeps its own cause
        finally:
            frames.pop()

    def located(self, cause: Exception) -> ScriptError:
        """An exception as a script's error, with the call stack if it has none yet."""
        error = as_script_error(cause)
        if error is not cause:
            error.__cause__ = cause
        if not error.stack:
            for frame in self.frames[:0:-1]:
                program = frame.file.program
                text = program.lines[frame.line - 1]
                error.stack.append(Place(program.file, frame.line, text, frame.function))
        return error

    # Translated code calls the rest.

    def echo(self, name: str, value: Value) -> None:
        """Show a variable."""
        self.write(echo_text(name, value, self))

    def answer(self, variables: Variables, results: Sequence[Value], echo: bool) -> None:
        """Keep as ``ans``, and perhaps show, the results of an expression alone."""
        for result in results:
            variables["ans"] = result
            if echo:
                self.echo("ans", result)

    def caught(self, cause: Exception) -> Value:
        """What ``catch`` receives. What MATLAB is known to do, and we do not, is never caught."""
        from matclust.mscript.language.messages import ErrorObject

        error = self.located(cause)
        if error.identifier == "matclust:Unsupported":
            raise error
        if error.identifier == "MATLAB:UndefinedFunction":
            self.notice(
                f"the script caught this, and goes on, but MATLAB may not fail here: {error}",
                f"脚本捕获了此错误并继续运行，但 MATLAB 在此处未必出错：{error.chinese}",
            )
        self.last_error = (error.message, error.identifier)
        return ErrorObject(error)

    def naming(self, names: list[str], *args: Value) -> Sequence[Value]:
        """Pass arguments on, and remember their names for `argument_names`."""
        self._argument_names = names if len(names) == len(args) else [""] * len(args)
        return args

    def misplaced(self, text: str) -> Value:
        """Stop at an ``end`` or ``~`` that stands where it has no meaning."""
        raise ScriptError(
            "MATLAB:m_syntax", f"'{text}' has no meaning here.", f"'{text}' 不能用在此处。"
        )

    def note(self, node: syntax.Expression, value: Value) -> Value:
        """Show a value to the observer, and pass it on."""
        return self.note_outputs(node, [value])[0]

    def note_outputs(self, node: syntax.Expression, values: Sequence[Value]) -> Sequence[Value]:
        """Show values to the observer, and pass them on."""
        if self.observer is not None:
            self.observer.expression(node, values)
        return values
