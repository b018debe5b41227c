"""Runs a MATLAB script quietly, and records it."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import matclust
from matclust.check.tracing.file_journal import undoing_writes
from matclust.check.tracing.plain import Properties, from_script
from matclust.check.tracing.roles import Roles, inputs_of, names_in
from matclust.check.tracing.timings import Timings
from matclust.check.tracing.trace import MOST_PASSES, Printed, Step, Trace
from matclust.mscript import syntax as s
from matclust.mscript.errors import Place
from matclust.mscript.evaluator.functions import Frame
from matclust.mscript.running import run_file
from matclust.mscript.session import Observer, Session
from matclust.mscript.values import Value, is_text

_MOST_PARTS = 3  # Values that are kept of one expression.
_LARGEST_PART = 100_000
_COMPUTING = (s.Index, s.Binary, s.Unary, s.Range, s.Matrix, s.Field, s.Number)
_ECHO = re.compile(r"\s*(\w+)(?:\(:,:,1\))? =")


@dataclass
class ScriptTrace(Trace):
    """A script's run. `parts` has some values of its expressions, which a port may have named."""

    session: Session = field(default_factory=Session)
    seed: int = 0
    roles: Roles = field(default_factory=Roles)
    timings: Timings = field(default_factory=Timings)
    parts: list[Step] = field(default_factory=list)
    objects: dict[int, str] = field(default_factory=dict)  # Their display, by line.
    repeated_eigenvalues: set[Place] = field(default_factory=set)  # Rounding picks their vectors.


def trace_script(
    path: str | os.PathLike[str],
    observer: Observer | None = None,
    seed: int = 0,
    run: Callable[[ScriptTrace], None] | None = None,
) -> ScriptTrace:
    """Run a script from ``rng(seed)``, and undo its writes. `observer` is also shown the run.

    Nothing is printed or opened. If the script stops, its `ScriptError` is raised. `run` is
    another way to run the trace's session, after which its figures are not read.
    """
    trace = ScriptTrace(seed=seed)
    recorder = _Recorder(trace, observer)
    trace.session = session = Session(Path(path), stdout=io.StringIO(), observer=recorder)
    with undoing_writes(), redirect_stderr(io.StringIO()):
        run(trace) if run else run_file(session)
    recorder.finish()
    programs = [file.program for file in session.files.values()]
    trace.source = "\n".join(line for program in programs for line in program.lines)
    trace.roles = Roles.of(programs)
    trace.timings = Timings.of(programs, trace.roles.variables | trace.final.keys(), trace)
    if programs[0].is_function_file:  # Its variables count as the script's.
        trace.roles.functions.discard(programs[0].functions[0].name)
    if not run and any(name.startswith("matclust.mscript.graphics.") for name in sys.modules):
        from matclust.check.tracing.figures import script_panels

        trace.figures = script_panels(session)
    return trace


class _Recorder(Observer):
    """Most of a run is the later passes of loops, so each method does little for those."""

    def __init__(self, trace: ScriptTrace, other: Observer | None) -> None:
        self.trace, self.other = trace, other
        self.latest: dict[str, tuple[Place, int]] = {}
        self.first_passes: dict[s.Statement, s.For] = {}  # By the first statement in the loop.
        self.counts: dict[s.Node, int] = {}
        self.places: dict[s.Node, Place] = {}
        self.targets: dict[s.Node, list[tuple[str, str]]] = {}  # With their full names.
        self.statement: dict[int, s.Statement] = {}  # What is running, by depth of call.
        self.shown: dict[s.Node, Sequence[Value]] = {}  # The value of each argument of disp.
        self.main: Frame | None = None

    @property
    def running(self) -> s.Statement | None:
        return self.statement.get(len(self.trace.session.frames))

    def meet(self, node: s.Statement, frame: Frame) -> None:
        """Note what the text of a statement tells, when it first runs."""
        if self.main is None:
            self.main = frame
            if self.trace.seed:
                matclust.rng(self.trace.seed)
        program = frame.file.program
        self.places[node] = place = Place(program.file, node.line, program.lines[node.line - 1])
        self.trace.functions[place] = frame.function
        if isinstance(node, s.For):
            self.trace.reads[place] |= names_in(node.values)
            if place not in self.trace.loops:
                self.trace.loops[place] = []
                body = [each for each in node.body if not isinstance(each, s.Comment)]
                self.first_passes |= dict.fromkeys(body[:1], node)
        elif isinstance(node, s.Assign):
            self.trace.reads[place] |= inputs_of(node)
            names = filter(None, map(s.root_name, node.targets))
            self.targets[node] = [(name, self.full_name(name, frame)) for name in names]
        elif isinstance(node, s.Evaluate):
            self.trace.reads[place] |= inputs_of(node)
            if argument := _displayed(node):
                self.shown[argument] = ()

    def full_name(self, name: str, frame: Frame) -> str:
        is_main = self.main is not None and frame.variables is self.main.variables
        return name if is_main or name in frame.declared else f"{frame.function}.{name}"

    def expression(self, node: s.Expression, values: Sequence[Value]) -> None:
        if self.other:
            self.other.expression(node, values)
        if node in self.shown:
            self.shown[node] = values
        if (count := self.counts.get(node, 0)) >= _MOST_PARTS:
            return
        self.counts[node] = count + 1
        if isinstance(node, _COMPUTING) and self.running:
            place = self.places[self.running]
            for value in values:
                if getattr(value, "size", 1) <= _LARGEST_PART:
                    self.trace.parts.append(Step(self.trace.time, place, "", from_script(value)))
            if _has_repeated_eigenvalue(node, values):
                self.trace.repeated_eigenvalues.add(place)

    def before(self, node: s.Statement, frame: Frame) -> None:
        if node not in self.places:
            self.meet(node, frame)
        if self.other:
            self.other.before(node, frame)
        self.statement[len(self.trace.session.frames)] = node
        if node in self.first_passes:
            self.note_pass(self.first_passes[node], frame)
        if isinstance(node, s.Evaluate) and s.root_name(node.expression) in ("clear", "clearvars"):
            self.keep_last_values(frame)

    def note_pass(self, loop: s.For, frame: Frame) -> None:
        place = self.places[loop]
        if len(passes := self.trace.loops[place]) < MOST_PASSES:
            value = from_script(frame.visible().get(loop.variable))
            passes.append(Step(self.trace.tick(), place, loop.variable, value))

    def after(self, node: s.Statement, frame: Frame) -> None:
        if self.other:
            self.other.after(node, frame)
        if node in self.targets:
            self.assigned(self.targets[node], node, frame)
        elif isinstance(node, s.Evaluate) and s.root_name(node.expression) in ("load", "eval"):
            new = [(name, name) for name in frame.variables if name not in self.latest]
            self.assigned(new if frame is self.main else [], node, frame)
        elif self.first_passes and isinstance(node, s.For):
            self.first_passes = {k: loop for k, loop in self.first_passes.items() if loop != node}

    def assigned(self, names: list[tuple[str, str]], node: s.Statement, frame: Frame) -> None:
        place = self.places[node]
        for name, full_name in names:
            value = frame.declared.get(name, frame.variables).get(name)
            self.trace.record(place, full_name, value, from_script)
            self.latest[full_name] = place, self.trace.tick()

    def printed(self, text: str, frame: Frame) -> None:
        if self.other:
            self.other.printed(text, frame)
        if (node := self.running) is None:  # A function file's result, shown after its last line.
            return
        argument = _displayed(node)
        shown, variable = self.shown[argument][:1] if argument else (), ""
        echo = _ECHO.match(text)
        if echo and getattr(node, "echo", False) and echo[1] in frame.visible():
            variable = echo[1]
            shown = [frame.visible()[variable]]
        value, line = from_script(shown[0]) if shown else None, self.trace.session.line
        if shown and (value is None or isinstance(value, Properties)):
            self.trace.objects[line] = text
            return
        if shown and not variable and is_text(shown[0]):
            value = None
        place = self.places[node]
        self.trace.printed.append(Printed(self.trace.tick(), place, text, value, variable, line))

    def keep_last_values(self, frame: Frame) -> None:
        for name, value in frame.visible().items():
            if name in self.latest and self.full_name(name, frame) == name:
                place, time = self.latest[name]
                self.trace.final[name] = Step(time, place, name, from_script(value))

    def finish(self) -> None:
        if self.main is not None:
            self.keep_last_values(self.main)


def _displayed(node: s.Statement) -> s.Expression | None:
    """The argument of ``disp``."""
    match node:
        case s.Evaluate(expression=s.Index(base=s.Name(name="disp" | "display"), arguments=[x])):
            return x
    return None


def _has_repeated_eigenvalue(node: s.Expression, values: Sequence[Value]) -> bool:
    if len(values) < 2 or s.root_name(node) not in ("eig", "eigs", "svd", "svds"):
        return False
    spectrum = np.sort(np.abs(np.diagonal(np.atleast_2d(values[1]))))
    return bool((np.diff(spectrum) <= 1e-12 * spectrum.max(initial=0)).any())
