"""`matclust port`: writes a script as Python, runs both, and says whether they agree."""

from __future__ import annotations

import argparse
import re
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TextIO

from matclust._compat.tables import printable
from matclust.check.findings import DIFFERS, UNCHECKED, Finding, Verdict
from matclust.check.ports.side_by_side import check_script
from matclust.check.tracing.script import trace_script
from matclust.cli.run import add_script_arguments
from matclust.errors import InputError
from matclust.io._access import whole_file
from matclust.mscript.errors import ScriptError
from matclust.mscript.port.document import AGREED, document, is_unedited
from matclust.mscript.port.module import Port, translate
from matclust.mscript.port.project import Place, Style
from matclust.mscript.port.record import Record

AGREES, DISAGREES, CANNOT = 0, 1, 2
_MOST_CHARTS = 3  # Each costs one more run of the port.
_IN_CHINESE = {
    "variables?": "个变量",
    "figures?": "个图窗",
    "the printed text": "输出的文本",
    "nothing": "无",
    ", ": "、",
}
_LIBRARIES = ("matclust", "matplotlib", "numba", "numpy", "pandas", "scipy")
_NOT_SHOWN = "NOT SHOWN TO AGREE with the MATLAB script that this was ported from."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_script_arguments(parser)
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        help="the Python file to write, or a notebook (.ipynb); by default beside the script",
    )


def run(args: argparse.Namespace) -> int:
    """Port the script, and return the exit status."""
    script = args.script
    out = Path(args.out).expanduser() if args.out else _default_name(script)
    _check_writable(out)
    try:
        port, verdict = checked_port(script, out)
    except ScriptError as error:
        english = "the script must run before it can be ported:"
        stop = _say(args, english, "脚本必须能运行才能移植：")
        _print([f"matclust: {stop}", *error.report(args.lang).split("\n")], sys.stderr)
        return CANNOT
    status = CANNOT if verdict is None else AGREES if verdict.agrees else DISAGREES
    outcome, *details = _report(args, port, verdict)
    header = [_NOT_SHOWN if status else AGREED, f"{script.name}: {outcome}", *details]
    text = document(port.source, header, _is_notebook(out))
    _check_writable(out)  # The runs may have been long.
    with whole_file(out) as scratch:
        Path(scratch).write_text(text, encoding="utf-8")
    _print([_say(args, f"wrote {out}", f"已写入 {out}"), *details, outcome], sys.stdout)
    return status


def checked_port(script: Path, out: Path) -> tuple[Port, Verdict | None]:
    """A script's port, and how they compare. There is no verdict if some line has no port.

    While they differ, ever more is left to the runner. If no style agrees, the closest is given.
    """
    record = Record()
    trace = trace_script(script, observer=record)
    main = trace.session.load(script)
    attempts: list[tuple[Port, Verdict]] = []
    style: Style | None = Style(has_file=not _is_notebook(out))
    while style:
        port = translate(main, record, style)
        if port.unported:
            return port, None
        if not attempts or port.source != attempts[-1][0].source:
            verdict = check_script(trace, out.with_suffix(".py"), source=port.source, strict=True)
        if verdict.warned and not style.quiet:
            style = replace(port.style, quiet=True)
            continue
        if verdict.agrees:
            return port, verdict
        attempts.append((port, verdict))
        style = _more_cautious(port, verdict)
    return min(attempts, key=lambda attempt: len(_faults(attempt[1])))


def _faults(verdict: Verdict) -> list[Finding]:
    return [found for found in verdict.findings.values() if found.status in (DIFFERS, UNCHECKED)]


def _more_cautious(port: Port, verdict: Verdict) -> Style | None:
    """A style that leaves more to the runner, and so may mend what differs."""
    style, parting = port.style, verdict.parting
    faulty = {found.role for found in _faults(verdict)}
    has_stopped = parting is not None and parting.cause == "error"
    if faulty & {"variable", "text"} and not has_stopped and not style.same_rounding:
        return replace(style, same_rounding=True)
    if not (port.has_figures and style.matplotlib):
        return None
    line = parting and parting.script and Place(parting.script.file, parting.script.line)
    has_tries_left = line not in style.charts and len(style.charts) < _MOST_CHARTS
    if faulty == {"figure"} and line and has_tries_left:
        return replace(style, charts=style.charts | {line})
    needs_rounding = style.same_rounding and faulty == {"figure"}
    return replace(style, matplotlib=False, same_rounding=needs_rounding)


def _default_name(script: Path) -> Path:
    """Beside the script. A file such as random.py there would take the place of Python's own."""
    is_taken = script.stem.lower() in {*sys.stdlib_module_names, *_LIBRARIES}
    return script.with_name(f"{script.stem}{'_port' if is_taken else ''}.py")


def _is_notebook(out: Path) -> bool:
    return out.suffix.lower() == ".ipynb"


def _check_writable(out: Path) -> None:
    if out.suffix.lower() not in (".py", ".ipynb"):
        raise InputError("matclust:BadOutput", f"The port's name must end in .py or .ipynb: {out}.")
    if not out.parent.is_dir():
        raise InputError("matclust:BadOutput", f"There is no folder {out.parent}.")
    if out.is_symlink() or (out.exists() and not (out.is_file() and is_unedited(out))):
        raise InputError(
            "matclust:FileExists",
            f"{out} was not written by matclust port, or has been edited since. "
            "Move it, or give another name with -o.",
        )


def _report(args: argparse.Namespace, port: Port, verdict: Verdict | None) -> list[str]:
    """What was shown, and then the lines that a reader should know about."""
    if verdict is None:
        lines = [_say(args, "some lines cannot be ported", "有些行无法移植")]
        for place, what in port.unported.items():
            where = _where([place])
            lines.append(_say(args, f"{where}: cannot port {what}", f"{where}：无法移植 {what}"))
    elif verdict.agrees:
        start = _say(args, "agrees on this data: ", "在此数据上结果一致：")
        lines = [start + _counts(args, verdict)]
    elif verdict.parting:
        lines = [_say(args, "differs on this data", "在此数据上结果不同")]
        if first := verdict.parting.script:
            lines.append(f"{_where([Place(first.file, first.line)])}: {first.text.strip()}")
        elif own := verdict.parting.python:
            lines.append(_say(args, "in the port: ", "移植后的代码：") + own.text.strip())
        lines.append(verdict.parting.message)
    else:
        start = _say(args, "not all could be compared: ", "未能全部比较：")
        lines = [start + _counts(args, verdict)]
    if port.never_ran:
        start = _say(args, "never ran, so not checked: ", "从未运行，因而未核对：")
        lines.append(start + _where(port.never_ran))
    if port.shape_dependent:
        where = _where(port.shape_dependent)
        english = f"{where} would differ from MATLAB on data where only one row is selected."
        lines.append(_say(args, english, f"若数据使得只选中一行，{where} 的结果将与 MATLAB 不同。"))
    if port.unstyled:
        start = _say(args, "some styling is left out: ", "省略了部分图形样式：")
        lines.append(start + _where(port.unstyled))
    return lines


def _counts(args: argparse.Namespace, verdict: Verdict) -> str:
    text = verdict.counts
    if args.lang == "zh":
        for english, chinese in _IN_CHINESE.items():
            text = re.sub(english, chinese, text)
    return text


def _where(places: list[Place]) -> str:
    """Such as ``a.m line 3, 7-9; f.m line 2``."""
    parts = []
    for file, group in groupby(places, key=lambda place: place.file):
        runs: list[list[int]] = []  # Of consecutive lines.
        for _, line in group:
            if not runs or line != runs[-1][-1] + 1:
                runs.append([])
            runs[-1].append(line)
        spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        parts.append(f"{file} line {', '.join(spans)}")
    return "; ".join(parts)


def _say(args: argparse.Namespace, english: str, chinese: str) -> str:
    return chinese if args.lang == "zh" else english


def _print(lines: list[str], stream: TextIO) -> None:
    for line in lines:
        print(printable(line.expandtabs(4)), file=stream)
