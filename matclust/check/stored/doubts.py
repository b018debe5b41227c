"""Runs a script past its errors, and notes which results MATLAB's own run need not share."""

from __future__ import annotations

import pickle
from collections.abc import Sequence

import numpy as np

import matclust
from matclust.check.findings import SKIPPED, UNCHECKED, Finding
from matclust.check.tracing.roles import names_in
from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError
from matclust.mscript.running import run_in_steps
from matclust.mscript.session import Observer, Session
from matclust.mscript.values import Value


class Doubts(Observer):
    """What to say, in place of "differs", of each doubtful variable and line.

    A doubt passes from a statement's inputs to its results. A block counts as one statement.
    """

    def __init__(self) -> None:
        self.variables: dict[str, Finding] = {}
        self.lines: dict[int, Finding] = {}
        self.errors: dict[int, ScriptError] = {}  # By line.
        self._is_seeded = False
        self._stream = b""  # The random numbers' state after the last statement.
        self._draws: Finding | None = None  # The doubt about later draws, after an error.
        self._has_free_basis = False

    def expression(self, node: s.Expression, values: Sequence[Value]) -> None:
        """Notice seeding, and eigenvectors that rounding decides."""
        match node:
            case s.Index(base=s.Name(name="eig" | "svd")) if len(values) > 1:
                spectrum = np.sort(np.abs(np.diagonal(np.atleast_2d(values[1]))))
                gaps = np.diff(spectrum)
                self._has_free_basis |= bool((gaps <= 1e-12 * spectrum.max(initial=0)).any())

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

    def run(self, session: Session) -> None:
        """Run the session's script. A statement that fails is left out."""
        for node, error in run_in_steps(session):
            before, self._stream = self._stream, _stream_state()
            has_drawn = self._stream != before
            inputs = (self.variables.get(name) for name in sorted(_inputs(node)))
            inherited = sorted(filter(None, inputs), key=lambda x: x.status != UNCHECKED)
            doubt = next(iter(inherited), None)
            if error is not None:
                doubt = self._failed(node, error, doubt)
                if "load" in names_in(node):  # It may have replaced any variable.
                    self.variables |= dict.fromkeys(session.variables(), doubt)
            elif has_drawn and doubt is None:
                doubt = self._draws if self._is_seeded else _unseeded(node.line)
            self._pass_on(node, doubt, session)

    def _failed(self, node: s.Statement, error: ScriptError, doubt: Finding | None) -> Finding:
        line = error.stack[-1].line if error.stack else node.line
        self.errors[line] = error
        if doubt is None or doubt.status != UNCHECKED:
            doubt = Finding(UNCHECKED, "not run", note=f"Line {line} cannot run: {error.message}")
        self._draws = self._draws or doubt  # In MATLAB, it may have drawn random numbers.
        return doubt

    def _pass_on(self, node: s.Statement, doubt: Finding | None, session: Session) -> None:
        if self._has_free_basis and doubt is None:
            note = f"Line {node.line} has a repeated eigenvalue, whose vectors rounding decides."
            doubt = Finding(SKIPPED, "arbitrary", note=note)
        self._has_free_basis = False
        results = s.assigned_names([node]) | ({"ans"} if isinstance(node, s.Evaluate) else set())
        if isinstance(node, s.Evaluate) and _clears(node):
            results = self.variables.keys() - session.variables().keys()
        for name in results:
            self.variables.pop(name, None)
        if doubt is not None:
            self.variables |= dict.fromkeys(results, doubt)
            self.lines |= dict.fromkeys(range(node.line, max(node.line, node.last_line) + 1), doubt)


def _inputs(node: s.Statement) -> set[str]:
    """The names that a statement reads. A variable that it only replaces is not among them."""
    if not isinstance(node, s.Assign):
        return names_in(node)
    parts = [target for target in node.targets if not isinstance(target, s.Name)]
    return {name for part in (node.value, *parts) for name in names_in(part)}


def _clears(node: s.Evaluate) -> bool:
    return s.root_name(node.expression) in ("clear", "clearvars")


def _unseeded(line: int) -> Finding:
    note = f"Line {line} draws random numbers with no seed set. To check it, call rng(1) before."
    return Finding(SKIPPED, "unseeded", note=note)


def _stream_state() -> bytes:
    return pickle.dumps(matclust.rng())
