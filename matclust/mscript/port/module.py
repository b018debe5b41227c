"""A whole port: its imports, its functions and its script, formatted."""

from __future__ import annotations

import ast
import re
import subprocess
from dataclasses import dataclass, replace

from ruff.__main__ import find_ruff_bin

from matclust.mscript.evaluator.files import File
from matclust.mscript.port.code import Code, NotMatplotlib, assigned, callee, empty
from matclust.mscript.port.definitions import Definition, without_functions
from matclust.mscript.port.flow import nested_functions
from matclust.mscript.port.project import IMPORTS, Place, Project, Style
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
    unstyled: list[Place]
    style: Style
    has_figures: bool


def translate(main: File, record: Record, style: Style) -> Port:
    """Port a script. If its figures cannot all use matplotlib, the runner draws them."""
    project = Project(main, record, style)
    text = ""
    try:
        # A variable's kind may widen at a later line, or in a caller, so repeat until none does.
        for _ in range(_MOST_PASSES):
            before, text = text, _text(project)
            project.is_first_pass = False
            if text == before:
                break
    except NotMatplotlib:
        return translate(main, record, replace(style, matplotlib=False))
    return Port(
        _formatted(_completed(text, project)),
        dict(sorted(project.unported.items())),
        sorted(project.never_ran),
        sorted(project.shape_dependent),
        sorted(project.unstyled),
        style,
        project.has_figures,
    )


def _text(project: Project) -> str:
    for found in (project.shape_dependent, project.unported, project.unstyled):
        found.clear()
    program, script = project.main.program, Statements(project, project.main)
    script.body(without_functions(program.body)[0])
    if program.is_function_file:
        script.lines.append(f"{project.name(program.functions[0])}()")
    lines = _lasting_variables(project)
    nested = {each for function in project.functions for each in nested_functions(function)}
    for function, file in project.functions.items():
        if function not in nested:
            writer = Definition(project, file)
            writer.body(without_functions(file.program.body)[1].get(function, []))
            writer.define(function)
            lines += [*writer.lines, ""]
    return "\n".join([*lines, *script.lines, ""])


def _lasting_variables(project: Project) -> list[str]:
    """Global and persistent variables start as ``[]``."""
    writer = Statements(project, project.main)
    for (function, name), definition in project.flow.lasting.items():
        writer.function = function  # type: ignore[assignment]
        line = assigned(writer.name(name), empty(project.flow.defined[definition].kind))
        writer.write("{}  # Kept between calls." if function else "{}  # Global.", line)
    return writer.lines


def _completed(text: str, project: Project) -> str:
    """With the imports that it needs, and the line that shows its figures."""
    nodes = list(ast.walk(ast.parse(text)))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    ours = sorted(names & project.toolbox_names)
    setup = []
    if project.style.quiet:
        names.add("np")
        setup.append('np.seterr(all="ignore")  # MATLAB gives Inf and NaN without a warning.')
    if project.has_figures and project.style.matplotlib:
        names.add("plt")
        text += "\nplt.show()\n"
        if _may_draw_chinese(nodes):
            names.add("matlab")
            setup.append('plt.rcParams["font.family"] = matlab.fonts()')
        # Otherwise titles run into the labels above them. Charts place their own axes.
        if "plt.subplot(" in text and "matlab.draw(" not in text:
            setup.append('plt.rcParams["figure.autolayout"] = True')
    elif project.has_figures:
        text += "\nmatlab.show()\n"
    ours = sorted([*ours, "matlab"]) if "matlab" in names else ours
    standard = [IMPORTS[name] for name in ("math", "Path") if name in names]
    others = [IMPORTS[name] for name in ("plt", "np", "pd") if name in names]
    own = [f"from matclust import {', '.join(ours)}"] if ours else []
    blocks = (standard, others, own, setup, [text.lstrip("\n")])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _may_draw_chinese(nodes: list[ast.AST]) -> bool:
    """Whether some Chinese text is neither printed nor a docstring."""
    silent = (x for x in nodes if callee(Code(x)) in ("print", "matlab.fprintf"))
    unseen = {part for node in silent for part in ast.walk(node)}
    unseen |= {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = (str(x.value) for x in nodes if isinstance(x, ast.Constant) and x not in unseen)
    return any(re.search("[\u3000-\u9fff]", text) for text in texts)


def _formatted(source: str) -> str:
    # The target version keeps ruff from nesting quotes in f-strings, as only Python 3.12 can.
    options = ["--isolated", "--no-cache", "--target-version", "py311"]
    command = [find_ruff_bin(), "format", *options, "-"]
    return subprocess.run(
        command, input=source, capture_output=True, encoding="utf-8", check=True
    ).stdout
