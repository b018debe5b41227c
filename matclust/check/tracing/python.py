"""Runs a Python file quietly, in this process, and records it."""

from __future__ import annotations

import ast
import builtins
import io
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

import matclust
from matclust.check.tracing.file_journal import undoing_writes
from matclust.check.tracing.plain import from_python
from matclust.check.tracing.python_notes import RECORDER, Site, with_notes
from matclust.check.tracing.trace import MOST_PASSES, Printed, Step, Trace
from matclust.errors import InputError
from matclust.mscript.errors import Place


@dataclass
class PythonTrace(Trace):
    """A Python file's run. `error` is what stopped it, at `stopped_at`."""

    error: BaseException | None = None
    stopped_at: Place | None = None
    counters: set[str] = field(default_factory=set)
    ended_loops: set[Place] = field(default_factory=set)
    first_run: dict[Place, int] = field(default_factory=dict)  # The moment, for each line.
    aliases: dict[str, Step] = field(default_factory=dict)  # Writes that changed another variable.


def trace_python(
    path: Path, source: str, folder: Path, seed: int = 0, draws: bool = True
) -> PythonTrace:
    """Run `source` as the program `path`, in `folder`, and undo its writes."""
    try:
        compile(source, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise InputError("matclust:NotPython", f"{path} is not valid Python: {error}.") from None
    tree, sites = with_notes(ast.parse(source))
    trace = PythonTrace(source=source)
    recorder = _Recorder(trace, str(path), sites)
    module = ModuleType("__main__")
    vars(module).update({"__file__": str(path.resolve()), RECORDER: recorder})
    with ExitStack() as stack:
        if draws:
            from matclust.check.tracing.figures import watching_figures

            stack.enter_context(watching_figures(recorder.place, trace))
        stack.enter_context(undoing_writes())
        stack.enter_context(_as_a_program(module, folder, seed))
        stack.enter_context(redirect_stdout(recorder))
        try:
            exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            if not isinstance(error, SystemExit) or error.code:
                frames = traceback.extract_tb(error.__traceback__)
                line = [frame.lineno for frame in frames if frame.filename == str(path)][-1]
                trace.error, trace.stopped_at = error, recorder.at(line or 1)
        recorder.finish(vars(module))
    return trace


@contextmanager
def _as_a_program(module: ModuleType, folder: Path, seed: int) -> Iterator[None]:
    """Set the process up as ``python file`` does, and afterwards put it back."""
    home = Path(module.__file__ or "").parent
    stream, loaded, main = matclust.rng(seed, nargout=1), set(sys.modules), sys.modules["__main__"]
    sys.modules["__main__"] = module
    try:
        with (
            chdir(folder),
            patch.multiple(
                sys,
                argv=[module.__file__],
                path=[str(home), *sys.path],
                stdin=io.StringIO(),
                dont_write_bytecode=True,
            ),
            patch.object(builtins, "input", lambda prompt="": ""),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            np.printoptions(),
        ):
            yield
    finally:
        sys.modules["__main__"] = main
        matclust.rng(stream)
        for name in sys.modules.keys() - loaded:  # The port's own modules may change between runs.
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == home:
                del sys.modules[name]


class _Recorder(io.StringIO):
    """Is called by the notes in the program, and stands in for its standard output."""

    def __init__(self, trace: PythonTrace, file: str, sites: list[Site]) -> None:
        super().__init__()
        self.trace, self.file, self.sites = trace, file, sites
        self.lines = trace.source.split("\n")
        self.places = [self.at(site.line) for site in sites]
        self.latest: dict[str, tuple[Place, int, Any]] = {}
        self.current = 0  # The statement that is running.
        self.began = 0
        for site, place in zip(sites, self.places, strict=True):
            trace.reads[place] |= site.reads

    def at(self, line: int) -> Place:
        return Place(self.file, line, self.lines[line - 1])

    def place(self) -> Place:
        """The line that is running."""
        return self.places[self.current]

    def begin(self, site: int) -> None:
        self.current, self.began = site, self.trace.tick()
        self.trace.first_run.setdefault(self.places[site], self.began)

    def assigned(self, site: int, scope: dict[str, Any]) -> None:
        place, found = self.places[site], self.sites[site]
        for name in found.names:
            if name in scope:
                full_name = found.prefix + name
                recorded = self.trace.record(place, full_name, scope[name], from_python)
                self.latest[full_name] = place, self.trace.tick(), scope[name]
                if recorded and found.in_place:
                    self.note_aliases(full_name, scope[name], place)

    def note_aliases(self, name: str, value: Any, place: Place) -> None:
        """Note the other variables that a write to part of `value` may also have changed."""
        if not isinstance(value, np.ndarray):
            return
        for other, (*_, held) in self.latest.items():
            if other != name and isinstance(held, np.ndarray) and np.may_share_memory(held, value):
                self.trace.aliases.setdefault(other, Step(self.trace.time, place, name, None))

    def passed(self, site: int, scope: dict[str, Any]) -> None:
        passes = self.trace.loops.setdefault(self.places[site], [])
        if self.places[site] not in self.trace.ended_loops and len(passes) < MOST_PASSES:
            names = self.sites[site].names
            self.trace.counters.update(names)
            value = from_python(scope.get(names[0])) if names else None
            passes.append(Step(self.trace.tick(), self.places[site], "".join(names[:1]), value))

    def ended(self, site: int) -> None:
        self.trace.ended_loops.add(self.places[site])

    def write(self, text: str) -> int:
        printed = self.trace.printed
        if printed and printed[-1].time == self.began and len(printed[-1].text) < 1 << 20:
            printed[-1] = printed[-1]._replace(text=printed[-1].text + text)
        else:
            printed.append(Printed(self.began, self.place(), text))
        return len(text)

    def reconfigure(self, **_: Any) -> None:
        """Programs on Windows often set the encoding of standard output."""

    def finish(self, variables: dict[str, Any]) -> None:
        for name, (place, time, value) in self.latest.items():
            self.trace.finish(place, time, name, from_python(variables.get(name, value)))
