"""A whole port: its imports, its functions and its script, formatted."""

from __future__ import annotations

import ast
import re
import subprocess
import sys
from dataclasses import dataclass
from itertools import takewhile

from matclust.mscript import syntax as s
from matclust.mscript.evaluator.files import File
from matclust.mscript.port import toolbox
from matclust.mscript.port.assignments import assigned
from matclust.mscript.port.code import NotMatplotlib, dotted, empty
from matclust.mscript.port.definitions import Definition
from matclust.mscript.port.project import IMPORTS, Place, Project
from matclust.mscript.port.record import Record
from matclust.mscript.port.statements import Statements

_MOST_PASSES = 12


@dataclass(frozen=True)
class Port:
    """Python source, with the lines of the script that a reader must know about."""

    source: str
    unported: dict[Place, str]
    never_ran: list[Place]
    shape_dependent: list[Place]
    uses_matplotlib: bool


def translate(main: File, record: Record, matplotlib: bool = True, has_file: bool = True) -> Port:
    """Port a script. Its figures use matplotlib's own functions if all of them can.

    `has_file` is false for a notebook, which has no ``__file__``.
    """
    project = Project(main, record, matplotlib, has_file)
    text = None
    try:
        # A variable's kind may widen at a later line, or in a caller, so repeat until none does.
        for _ in range(_MOST_PASSES):
            before, text = text, _text(project)
            if text == before:
                break
    except NotMatplotlib:
        return translate(main, record, False, has_file)
    source = _completed(text or "", project)
    return Port(
        _formatted(source),
        dict(sorted(project.unported.items())),
        sorted(project.never_ran),
        sorted(project.shape_dependent),
        matplotlib and "import matplotlib" in source,
    )


def _text(project: Project) -> str:
    project.shape_dependent.clear()
    project.unported.clear()
    program, script = project.main.program, Statements(project, project.main)
    body, above = _parted(program.body)
    script.body(body)
    if program.is_function_file:
        script.lines.append(f"{project.name(program.functions[0])}()")
    shared = Statements(project, project.main)
    for name, definition in project.flow.globals.items():
        value = empty(project.flow.defined[definition].kind)
        shared.write("{}  # Global.", assigned(dotted(project.name(name)), value))
    lines = shared.lines
    for function, file in project.functions.items():
        writer = Definition(project, file)
        writer.body(
            (above if file is project.main else _parted(file.program.body)[1]).get(function, [])
        )
        writer.define(function)
        lines += [*writer.lines, ""]
    return "\n".join([*lines, *script.lines, ""])


def _parted(nodes: list[s.Statement]) -> tuple[list[s.Statement], dict[s.Node, list[s.Statement]]]:
    """A file's script, and the comments that stand above each of its functions."""
    script: list[s.Statement] = []
    above = {}
    for node in nodes:
        if isinstance(node, s.FunctionDefinition):
            comments = [*takewhile(lambda x: isinstance(x, s.Comment), reversed(script))]
            above[node] = comments[::-1]
            del script[len(script) - len(comments) :]
        else:
            script.append(node)
    return script, above  # type: ignore[return-value]


def _completed(text: str, project: Project) -> str:
    """With the imports that it needs, and the line that shows its figures."""
    nodes = list(ast.walk(ast.parse(text)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    ours = sorted(names & project.toolbox_names)
    setup = []
    if project.has_figures and project.matplotlib:
        names.add("plt")
        text += "\nplt.show()\n"
        plotting = (node for node in nodes if _is_about_figures(node))
        if any(re.search("[\u3000-\u9fff]", ast.unparse(node)) for node in plotting):
            names.add("matlab")
            setup = ['plt.rcParams["font.family"] = matlab.fonts()', ""]
    elif project.has_figures:
        text += "\nmatlab.show()\n"
    ours = sorted([*ours, "matlab"]) if "matlab" in names else ours
    standard = [IMPORTS[name] for name in ("math", "Path") if name in names]
    others = [IMPORTS[name] for name in ("plt", "np", "pd") if name in names]
    own = [f"from matclust import {', '.join(ours)}"] * bool(ours)
    return "\n".join([*standard, "", *others, "", *own, "", *setup, text])


def _is_about_figures(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).startswith(
        ("plt.", *toolbox.DRAWING)
    )


def _formatted(source: str) -> str:
    # With -P, a file called ruff.py beside the script is not taken for the formatter.
    command = [sys.executable, "-P", "-m", "ruff", "format", "--isolated", "--no-cache", "-"]
    return subprocess.run(
        command, input=source, capture_output=True, encoding="utf-8", check=True
    ).stdout
