"""What the translation of a script and its function files shares."""

from __future__ import annotations

import builtins
import keyword
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.evaluator.functions import Script, UserFunction
from matclust.mscript.port import toolbox
from matclust.mscript.port.code import Unportable
from matclust.mscript.port.flow import Flow, nested_functions
from matclust.mscript.port.record import Record
from matclust.mscript.port.watching import called_name

IMPORTS = {
    "math": "import math",
    "Path": "from pathlib import Path",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
}
_RESERVED = frozenset([*keyword.kwlist, *dir(builtins), *IMPORTS, "matlab"])


class Place(NamedTuple):
    """A line of one of the script's files."""

    file: str
    line: int


@dataclass(frozen=True)
class Style:
    """How far a port keeps to NumPy and matplotlib. The defaults read best."""

    has_file: bool = True  # False for a notebook, which has no `__file__`.
    matplotlib: bool = True  # False if the runner draws every figure.
    charts: frozenset[Place] = frozenset()  # Lines that the runner draws in matplotlib's axes.
    same_rounding: bool = False  # Whether the runner does sums and products, for its last bits.
    quiet: bool = False  # Whether NumPy is told not to warn of 1/0 and log(0).


class Project:
    """A script, the functions that it reaches, and their names in Python."""

    def __init__(self, main: File, record: Record, style: Style) -> None:
        self.main, self.record, self.style = main, record, style
        self.flow = Flow(record)
        self.functions: dict[s.FunctionDefinition, File] = {}
        self.handled: set[s.FunctionDefinition] = set()  # Those that a handle refers to.
        self.unported: dict[Place, str] = {}
        self.shape_dependent: set[Place] = set()
        self.unstyled: set[Place] = set()
        self.never_ran: set[Place] = set()
        self.has_figures = False
        self.is_first_pass = True
        self.calls_back = False  # Whether one of matclust's own functions is given a handle.
        self.fewest_arguments: dict[s.FunctionDefinition, int] = {}
        self.widths: dict[str, int] = {}  # How many values a handle returns, by its text.
        # By field, or "{}" for cells: the layouts in which single rows or numbers were put there.
        self.oversized: defaultdict[str, set[str]] = defaultdict(set)
        self._taken: set[str] = set()  # Every name that the script or the port has.
        self._called: set[str] = set()  # Those of functions, which no variable may have.
        self._names: dict[object, str] = {}
        self._reach(main, main.program)
        for function in main.program.functions:
            self._reach(main, function)
        for function in self.functions:
            self.widths[function.name] = len(function.outputs)
            clashes = function.name in {*_RESERVED, *self._called, *self._names.values()}
            self._names[function] = self.fresh(function.name) if clashes else function.name
        self.toolbox_names = frozenset(self._called)
        self._called |= set(self._names.values())
        for variable in self.flow.defined.values():
            is_counter = all(isinstance(node, s.For) for node, _ in variable.definitions)
            is_index = variable.uses <= self.flow.subscripts and len(variable.definitions) == 1
            variable.from_zero = is_counter and is_index

    def _reach(self, file: File, owner: s.Program | s.FunctionDefinition) -> None:
        """Analyse a body, and every function and script that it reaches."""
        if owner in self.functions:
            return
        if isinstance(owner, s.FunctionDefinition):
            self.functions[owner] = file
            self._taken |= {owner.name, *owner.parameters, *owner.outputs}
        scripts = self._scripts_run_by(file, owner.body, [file])
        self.flow.add(owner)
        self._reach_from(file, owner.body)
        for nested in nested_functions(owner):
            self._reach(file, nested)
        for script in scripts:
            self._reach_from(script, script.program.body)

    def _scripts_run_by(
        self, file: File, body: list[s.Statement], running: list[File]
    ) -> list[File]:
        """The scripts that a body runs, at any depth. Each is written out where it is run."""
        scripts, variables = [], s.assigned_names(body)
        for node in s.walk(body, into_functions=False):
            name = called_name(node) if isinstance(node, s.Evaluate) else ""
            found = file.find(name) if name and name not in variables else None
            if isinstance(found, Script) and found.file not in running:
                self.flow.included[node] = script = found.file
                inner = self._scripts_run_by(script, script.program.body, [*running, script])
                scripts += [script, *inner]
        return scripts

    def _reach_from(self, file: File, body: list[s.Statement]) -> None:
        self._taken |= s.assigned_names(body)
        assignments = (x for x in s.walk(body) if isinstance(x, s.Assign))
        targets = {target for assignment in assignments for target in assignment.targets}
        for node in s.walk(body, into_functions=False):
            if isinstance(node, s.Lambda):
                self.widths[s.source_text(node)] = self.record.counts.get(node.body, 1)
            if not isinstance(node, (s.Name, s.Handle)):
                continue
            self._taken.add(node.name)
            if self.flow.used(node) or node in targets:
                continue
            if isinstance(found := file.find(node.name), UserFunction):
                self._reach(found.file, found.definition)
                if isinstance(node, s.Handle):
                    self.handled.add(found.definition)
            elif node.name in toolbox.NAMES:
                self._called.add(node.name)

    def user_function(self, file: File, name: str) -> s.FunctionDefinition | None:
        """The script's own function of this name, or None for a built-in."""
        found = file.find(name)
        if isinstance(found, UserFunction) and found.definition in self.functions:
            return found.definition
        if found is None:
            raise Unportable(f"'{name}', which is not a variable or a function that matclust has")
        if file.path_of(name):
            raise Unportable(f"running the script '{name}'")
        return None

    def fresh(self, name: str) -> str:
        """A name like this that nothing else has."""
        while name in self._taken or name in _RESERVED:
            name += "_"
        self._taken.add(name)
        return name

    def helper(self, name: str) -> str:
        """The name of a variable that only the port has."""
        if (key := (name,)) not in self._names:
            self._names[key] = self.fresh(name)
        return self._names[key]

    def name(self, what: str | s.FunctionDefinition) -> str:
        """The author's name, followed by ``_`` if Python or the port has another use for it."""
        if what not in self._names and isinstance(what, str):
            if not re.fullmatch(r"[A-Za-z]\w*", what, re.ASCII):  # A MAT-file may hold any name.
                raise Unportable(f"the name {what!r}")
            is_free = what not in _RESERVED and what not in self._called
            self._names[what] = what if is_free else self.fresh(f"{what}_")
        return self._names[what]
