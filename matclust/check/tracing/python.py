"""Runs a Python file quietly, in this process, and records it."""

from __future__ import annotations

import ast
import builtins
import io
import os
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

import matclust
from matclust.check.tracing.file_journal import undoing_writes
from matclust.check.tracing.plain import Plain, from_python
from matclust.check.tracing.python_notes import RECORDER, Site, with_notes
from matclust.check.tracing.trace import MOST_PASSES, Printed, Step, Trace, bare, key_of
from matclust.errors import InputError
from matclust.mscript.errors import Place


class Alias(NamedTuple):
    """A write to one variable that changed another, and the line that made them share an array."""

    time: int
    line: int
    written: str
    changed: str
    bound: Place

    def __str__(self) -> str:
        return (
            f"Line {self.line} writes to {key_of(self.written)}, and so changes "
            f"{key_of(self.changed)} too. NumPy shares an array or a slice where MATLAB copies "
            "it: use .copy()."
        )


@dataclass
class PythonTrace(Trace):
    """A Python file's run. `error` is what stopped it, at `stopped_at`."""

    error: BaseException | None = None
    stopped_at: Place | None = None
    warned: bool = False  # Whether NumPy would have warned of an Inf or NaN that it made.
    counters: set[str] = field(default_factory=set)
    ended_loops: dict[Place, int] = field(default_factory=dict)  # The moment, for each loop.
    exits: dict[Place, Place] = field(default_factory=dict)  # The test that breaks a loop off.
    first_run: dict[Place, int] = field(default_factory=dict)  # The moment, for each line.
    aliases: dict[str, Alias] = field(default_factory=dict)  # By the variable that was changed.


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
        stack.enter_context(np.errstate(all="call", under="ignore", call=recorder.note_warning))
        stack.enter_context(redirect_stdout(recorder))
        try:
            exec(compile(tree, str(path), "exec", dont_inherit=True), vars(module))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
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
    pid, end = os.getpid(), os._exit  # It would end the check too, with no word.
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
            patch.object(os, "_exit", lambda code: (sys.exit if os.getpid() == pid else end)(code)),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.printoptions(),
        ):
            yield
    finally:
        sys.modules["__main__"] = main
        matclust.rng(stream)
        for name in sys.modules.keys() - loaded:  # The port's own modules may change between runs.
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == home:
                del sys.modules[name]


def _plain(value: Any) -> Plain:
    """A program's objects can fail in any way when read, and that must not stop it."""
    try:
        return from_python(value)
    except Exception:
        return None


class _Recorder(io.TextIOWrapper):
    """Is called by the notes in the program, and stands in for its standard output."""

    def __init__(self, trace: PythonTrace, file: str, sites: list[Site]) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")
        self.trace, self.file, self.sites = trace, file, sites
        self.lines = trace.source.split("\n")
        self.places = [self.at(site.lines[0]) for site in sites]
        self.first_lines = {line: site.lines[0] for site in sites for line in site.lines}
        self.latest: dict[str, tuple[Place, int, Any]] = {}
        self.calls: Counter[int] = Counter()
        self.printing: Place | None = None  # The statement that is still printing.
        for site, place in zip(sites, self.places, strict=True):
            trace.reads[place] |= site.reads
            trace.functions[place] = site.function
            if site.exit_line:
                trace.exits[place] = self.at(site.exit_line)
            if site.in_place:
                trace.in_place.add(place)

    def at(self, line: int) -> Place:
        return Place(self.file, line, self.lines[line - 1])

    def place(self, outward: int = 0) -> Place:
        """The statement that is running, or with `outward` 1, the one that called its function."""
        frames = traceback.walk_stack(sys._getframe())
        lines = (line for frame, line in frames if frame.f_code.co_filename == self.file)
        line = next(islice(lines, outward, None), 1)
        return self.at(self.first_lines.get(line, line))

    def note_warning(self, message: str, flags: int) -> None:
        self.trace.warned = True

    def begin(self, site: int) -> None:
        self.printing = None
        self.trace.first_run.setdefault(self.places[site], self.trace.tick())

    def assigned(self, site: int, *values: Any) -> None:
        place, found = self.places[site], self.sites[site]
        for name, value in zip(found.names, values, strict=True):
            recorded = self.trace.record(place, name, value, _plain)
            self.latest[name] = place, self.trace.tick(), value
            if recorded and found.in_place:
                self.note_aliases(name, value, place)

    def entered(self, site: int, *values: Any) -> None:
        """Parameters are given their values by the calling line."""
        self.calls[site] += 1
        if self.calls[site] <= MOST_PASSES:
            caller = self.place(outward=1)
            for name, value in zip(self.sites[site].names, values, strict=True):
                self.trace.record(caller, name, value, _plain, is_variable=False)

    def returned(self, site: int, value: Any) -> Any:
        name = self.sites[site].names[0]
        self.trace.record(self.places[site], name, value, _plain, is_variable=False)
        return value

    def note_aliases(self, name: str, value: Any, place: Place) -> None:
        """Note the other variables that a write to part of `value` may also have changed."""
        if not isinstance(value, np.ndarray):
            return
        for other, (*_, held) in self.latest.items():
            is_new = other != name and other not in self.trace.aliases
            if is_new and isinstance(held, np.ndarray) and np.may_share_memory(held, value):
                made = (x for x in reversed(self.trace.history) if x.name in (name, other))
                bound = next((x.place for x in made if x.place not in self.trace.in_place), place)
                self.trace.aliases[other] = Alias(self.trace.time, place.line, name, other, bound)

    def passed(self, site: int, value: Any = None) -> None:
        place = self.places[site]
        passes = self.trace.loops.setdefault(place, [])
        if place not in self.trace.ended_loops and len(passes) < MOST_PASSES:
            names = [bare(name) for name in self.sites[site].names]
            self.trace.counters.update(names)
            passes.append(Step(self.trace.tick(), place, "".join(names[:1]), _plain(value)))

    def ended(self, site: int) -> None:
        self.trace.ended_loops.setdefault(self.places[site], self.trace.tick())

    def write(self, text: str) -> int:
        printed, place = self.trace.printed, self.place()
        if self.printing == place and len(printed[-1].text) < 1 << 20:
            printed[-1] = printed[-1]._replace(text=printed[-1].text + text)
        else:
            printed.append(Printed(self.trace.tick(), place, text))
        self.printing = place
        return len(text)

    def finish(self, variables: dict[str, Any]) -> None:
        for name, (place, time, value) in self.latest.items():
            value = variables.get(name, value)
            # An array of floats needs no copy now.
            is_plain = type(value) is np.ndarray and value.dtype.kind == "f"
            self.trace.final[name] = Step(time, place, name, value if is_plain else _plain(value))
