"""Runs a script past its errors, and notes which results MATLAB's own run need not share."""

from __future__ import annotations

import pickle

import matclust
from matclust.check.findings import SKIPPED, UNCHECKED, Finding
from matclust.check.tracing.roles import inputs_of, names_in
from matclust.check.tracing.script import ScriptTrace
from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError
from matclust.mscript.running import run_in_steps
from matclust.mscript.session import Observer


class Doubts(Observer):
    """What to say, in place of "differs", of each doubtful variable and line.

    A doubt passes from a statement's inputs to its results. A block counts as one statement.
    """

    def __init__(self) -> None:
        self.variables: dict[str, Finding] = {}
        self.lines: dict[int, Finding] = {}
        self._is_seeded = False
        self._stream = b""  # The random numbers' state after the last statement.
        self._draws: Finding | None = None  # The doubt about later draws, after an error.
        self._unloaded: Finding | None = None  # The doubt about what a failed load would have set.

    def before(self, node: s.Statement, frame: object) -> None:
        """Notice seeding."""
        self._stream = self._stream or _stream_state()
        match node:
            case s.Evaluate(expression=s.Index(base=s.Name(name=name), arguments=[first, *_])):
                word = first.value.lower() if isinstance(first, s.Text) else ""
                is_legacy = name in ("rand", "randn") and word in ("seed", "state", "twister")
                if name == "rng" or is_legacy:
                    self._is_seeded = word != "shuffle" and "clock" not in names_in(node)
                    self._draws = None

    def run(self, trace: ScriptTrace) -> None:
        """Run the trace's script. A statement that fails is left out."""
        defined: set[str] = set()
        for node, error in run_in_steps(trace.session):
            doubt = self._inherited(node, defined)
            defined = set(trace.session.variables())
            before, self._stream = self._stream, _stream_state()
            if error is not None:
                doubt = self._failed(node, error, doubt, defined)
            elif doubt is None and self._stream != before:
                doubt = self._draws if self._is_seeded else _unseeded(node.line)
            if doubt is None and trace.repeated_eigenvalues:
                note = (
                    f"Line {node.line} has a repeated eigenvalue, whose vectors rounding decides."
                )
                doubt = Finding(SKIPPED, "arbitrary", note=note)
            trace.repeated_eigenvalues.clear()
            self._pass_on(node, doubt, defined)

    def _inherited(self, node: s.Statement, defined: set[str]) -> Finding | None:
        inputs = inputs_of(node)
        doubts = [self.variables[name] for name in sorted(inputs & self.variables.keys())]
        if self._unloaded and isinstance(node, s.Assign):
            # It sets a part of a variable that should have been loaded.
            doubts += [self._unloaded for _ in inputs & s.assigned_names([node]) - defined]
        return min(doubts, key=lambda doubt: doubt.status != UNCHECKED, default=None)

    def _failed(
        self, node: s.Statement, error: ScriptError, doubt: Finding | None, defined: set[str]
    ) -> Finding:
        is_load = isinstance(node, s.Evaluate) and s.root_name(node.expression) == "load"
        if doubt is None or doubt.status != UNCHECKED:
            line = error.stack[-1].line if error.stack else node.line
            note = f"Line {line} cannot run: {error.message}"
            if self._unloaded and not is_load:
                note += f" {self._unloaded.note}"
            doubt = Finding(UNCHECKED, "not run", note=note)
        if is_load:  # It may have replaced any variable.
            self._unloaded = doubt
            self.variables |= dict.fromkeys(defined, doubt)
        self._draws = self._draws or doubt  # In MATLAB, it may have drawn random numbers.
        return doubt

    def _pass_on(self, node: s.Statement, doubt: Finding | None, defined: set[str]) -> None:
        results = s.assigned_names([node])
        if isinstance(node, s.Evaluate):
            results.add("ans")
            if s.root_name(node.expression) in ("clear", "clearvars"):
                results = self.variables.keys() - defined
                self._unloaded = self._unloaded if defined else None
        for name in results:
            self.variables.pop(name, None)
        if doubt is not None:
            self.variables |= dict.fromkeys(results, doubt)
            self.lines |= dict.fromkeys(range(node.line, max(node.line, node.last_line) + 1), doubt)


def _unseeded(line: int) -> Finding:
    note = f"Line {line} draws random numbers with no seed set. To check it, call rng(1) before."
    return Finding(SKIPPED, "unseeded", note=note)


def _stream_state() -> bytes:
    return pickle.dumps(matclust.rng())
