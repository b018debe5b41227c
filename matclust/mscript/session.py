"""One run of a script: what built-in functions may ask of it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO, TypeVar

from matclust.mscript.values import Function, Value

State = TypeVar("State")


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
    ) -> None:
        self.script = script
        self.root = self.folder = (folder or Path.cwd()).resolve()
        self.out = out
        self.search_path = [script.resolve().parent] if script else []
        self.lang = lang
        self.stdout = stdout or sys.stdout
        self.cleanup = ExitStack()
        self.number_format = "short"
        self.compact = False
        self.width = 80
        self._states: dict[Any, Any] = {}
        self._noticed: set[str] = set()

    def state(self, kind: Callable[[Session], State]) -> State:
        """This run's one instance of a class, made as ``kind(session)`` on first use."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        return self._states[kind]

    def write(self, text: str) -> None:
        """Print what MATLAB prints in the Command Window."""
        self.stdout.write(text)

    def write_error(self, text: str) -> None:
        """Print on standard error."""
        sys.stderr.write(text)

    def warn(self, identifier: str, message: str, chinese: str = "") -> None:
        """Give one of MATLAB's warnings, unless the script has turned it off."""
        self.write_error(f"Warning: {message}\n")

    def notice(self, message: str, chinese: str = "") -> None:
        """Say, once, something that MATLAB would not, such as that a property was ignored."""
        if message not in self._noticed:
            self._noticed.add(message)
            self.write_error(f"matclust: {message}\n")

    def function(self, name: str | Value) -> Function:
        """The function that a handle, or a name as text, stands for."""
        raise NotImplementedError

    def call(self, name: str | Value, *args: Value, nargout: int = 1) -> Sequence[Value]:
        """Call a function by handle or name, and return its outputs."""
        return self.function(name).call(args, nargout)

    def variables(self) -> dict[str, Value]:
        """The calling workspace, for `load` to fill and `save` to read."""
        raise NotImplementedError

    def argument_names(self) -> list[str]:
        """For a call of `table`, the variable that each argument is, or "" for an expression."""
        raise NotImplementedError
