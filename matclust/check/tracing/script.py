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

import matclust
from matclust.check.tracing.file_journal import undoing_writes
from matclust.check.tracing.plain import Plain, Properties, from_script
from matclust.check.tracing.roles import Roles
from matclust.check.tracing.trace import MOST_PASSES, Printed, Step, Trace
from matclust.mscript import syntax as s
from matclust.mscript.errors import Place
from matclust.mscript.evaluator.functions import Frame
from matclust.mscript.running import run_file
from matclust.mscript.session import Observer, Session
from matclust.mscript.values import Value, is_text

_MOST_PARTS = 3  # Values that are kept of one expression.
_LARGEST_PART = 100_000
_ECHO = re.compile(r"\s*(\w+)(?:\(:,:,1\))? =")


@dataclass
class ScriptTrace(Trace):
    """A script's run. `parts` has some values of its expressions, which a port may have named."""

    session: Session = field(default_factory=Session)
    seed: int = 0
    roles: Roles = field(default_factory=Roles)
    parts: list[Plain] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)  # Lines that displayed a handle or an object.


def trace_script(
    path: str | os.PathLike[str],
    observer: Observer | None = None,
    seed: int = 0,
    lang: str = "en",
    run: Callable[[Session], None] = run_file,
    figures: bool = True,
) -> ScriptTrace:
    """Run a script from ``rng(seed)``, and undo its writes. `observer` is also shown the run.

    Nothing is printed or opened. If the script stops, its `ScriptError` is raised.
    """
    trace = ScriptTrace(seed=seed)
    recorder = _Recorder(trace, observer or Observer())
    trace.session = session = Session(
        Path(path), lang=lang, stdout=io.StringIO(), observer=recorder
    )
    with undoing_writes(), redirect_stderr(io.StringIO()):
        run(session)
    recorder.finish()
    programs = [file.program for file in session.files.values()]
    trace.source = "\n".join(line for program in programs for line in program.lines)
    trace.roles = Roles.of(programs)
    if programs[0].is_function_file:  # Its variables count as the script's.
        trace.roles.functions.discard(programs[0].functions[0].name)
    if figures and any(name.startswith("matclust.mscript.graphics.") for name in sys.modules):
        from matclust.check.tracing.figures import script_panels

        trace.figures = script_panels(session)
    return trace


class _Recorder(Observer):
    def __init__(self, trace: ScriptTrace, other: Observer) -> None:
        self.trace, self.other = trace, other
        self.latest: dict[str, tuple[Place, int]] = {}
        self.first_passes: dict[s.Statement, s.For] = {}  # By the first statement in the loop.
        self.counts: dict[s.Node, int] = {}
        self.places: dict[s.Node, Place] = {}
        self.statement: dict[int, s.Statement] = {}  # What is running, by depth of call.
        self.displayed: Sequence[Value] = ()
        self.main: Frame | None = None

    def place(self, node: s.Statement, frame: Frame) -> Place:
        if node not in self.places:
            program = frame.file.program
            place = Place(program.file, node.line, program.lines[node.line - 1])
            self.places[node] = place
            header = node.values if isinstance(node, s.For) else node
            names = (each.name for each in s.walk(header) if isinstance(each, s.Name))
            self.trace.reads[place].update(names)
        return self.places[node]

    def full_name(self, name: str, frame: Frame) -> str:
        is_main = self.main is not None and frame.variables is self.main.variables
        return name if is_main or name in frame.declared else f"{frame.function}.{name}"

    def expression(self, node: s.Expression, values: Sequence[Value]) -> None:
        self.other.expression(node, values)
        if isinstance(node, (s.Index, s.Binary, s.Unary, s.Range, s.Matrix, s.Field)):
            self.counts[node] = count = self.counts.get(node, 0) + 1
            for value in values if count <= _MOST_PARTS else ():
                if getattr(value, "size", 1) <= _LARGEST_PART:
                    self.trace.parts.append(from_script(value))
        current = self.statement.get(len(self.trace.session.frames))
        if isinstance(current, s.Evaluate) and node is _displayed(current):
            self.displayed = values

    def before(self, node: s.Statement, frame: Frame) -> None:
        if self.main is None:
            self.main = frame
            if self.trace.seed:
                matclust.rng(self.trace.seed)
        self.other.before(node, frame)
        self.statement[len(self.trace.session.frames)], self.displayed = node, ()
        if isinstance(node, s.Evaluate):
            self.place(node, frame)
        if loop := self.first_passes.get(node):
            self.note_pass(loop, frame)
        if isinstance(node, s.For) and self.place(node, frame) not in self.trace.loops:
            self.trace.loops[self.place(node, frame)] = []
            body = [each for each in node.body if not isinstance(each, s.Comment)]
            self.first_passes |= dict.fromkeys(body[:1], node)
        elif isinstance(node, s.Evaluate) and (s.root_name(node.expression) or "")[:5] == "clear":
            self.keep_last_values(frame)

    def note_pass(self, loop: s.For, frame: Frame) -> None:
        place = self.place(loop, frame)
        if len(passes := self.trace.loops[place]) < MOST_PASSES:
            value = from_script(frame.visible().get(loop.variable))
            passes.append(Step(self.trace.tick(), place, loop.variable, value))

    def after(self, node: s.Statement, frame: Frame) -> None:
        self.other.after(node, frame)
        if isinstance(node, s.Assign):
            self.assigned([s.root_name(target) or "" for target in node.targets], node, frame)
        elif isinstance(node, s.Evaluate) and s.root_name(node.expression) in ("load", "eval"):
            new = [name for name in frame.variables if name not in self.latest]
            self.assigned(new if frame is self.main else [], node, frame)
        elif isinstance(node, (s.For, s.While)):
            self.first_passes = {k: loop for k, loop in self.first_passes.items() if loop != node}

    def assigned(self, names: list[str], node: s.Statement, frame: Frame) -> None:
        place = self.place(node, frame)
        for name in filter(None, names):
            value = frame.declared.get(name, frame.variables).get(name)
            full_name = self.full_name(name, frame)
            self.trace.record(place, full_name, value, from_script)
            self.latest[full_name] = place, self.trace.tick()

    def printed(self, text: str, frame: Frame) -> None:
        self.other.printed(text, frame)
        node = self.statement.get(len(self.trace.session.frames))
        if node is None:  # A function file's result, which is shown after its last statement.
            return
        shown, variable = self.displayed[:1], ""
        echo = _ECHO.match(text)
        if echo and getattr(node, "echo", False) and echo[1] in frame.visible():
            variable = echo[1]
            shown = [frame.visible()[variable]]
        value, line = from_script(shown[0]) if shown else None, self.trace.session.line
        if shown and (value is None or isinstance(value, Properties)):
            self.trace.hidden.add(line)
            return
        if shown and not variable and is_text(shown[0]):
            value = None
        place = self.place(node, frame)
        self.trace.printed.append(Printed(self.trace.tick(), place, text, value, variable, line))

    def keep_last_values(self, frame: Frame) -> None:
        for name, value in frame.visible().items():
            if name in self.latest and self.full_name(name, frame) == name:
                self.trace.finish(*self.latest[name], name, from_script(value))

    def finish(self) -> None:
        if self.main is not None:
            self.keep_last_values(self.main)


def _displayed(node: s.Evaluate) -> s.Expression | None:
    """The argument of ``disp``."""
    match node.expression:
        case s.Index(base=s.Name(name="disp" | "display"), arguments=[argument]):
            return argument
    return None
