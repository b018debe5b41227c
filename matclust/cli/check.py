"""matclust check: holds a script, a port or a saved workspace against MATLAB's results."""

from __future__ import annotations

import argparse
import json
import math
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from textwrap import wrap
from typing import Any

from matclust._compat.tables import printable, width
from matclust.check.findings import (
    DIFFERS,
    INPUT,
    MATCH,
    SKIPPED,
    UNCHECKED,
    UNWANTED,
    Finding,
    Parting,
    Verdict,
)
from matclust.cli.languages import LANGUAGES
from matclust.errors import InputError
from matclust.mscript.errors import ScriptError

_SCRIPTS = (".m", ".mlx")
_UNCHECKED = "\nUnchecked is not a pass; --skip names variables that need no check."
_GUESSED = (
    "\nThe calls were guessed. With the script, there is no guessing: "
    "matclust check script.m run.mat"
)
_PLAIN_ROLES = ("variable", "output", "text", "figure")  # These say no more than the name.
_WORDS = {
    MATCH: "matching",
    DIFFERS: "differing",
    INPUT: "taken as input",
    UNCHECKED: "unchecked",
    SKIPPED: "skipped",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "first",
        metavar="FILE",
        help="a script (.m), a Live Script (.mlx), or a .mat file from MATLAB's save",
    )
    parser.add_argument(
        "second",
        nargs="?",
        metavar="OTHER",
        help="after a script: your port (.py), which is run, or the .mat file that MATLAB saved; "
        "after a .mat file: a .npz or .mat file with the port's variables",
    )
    parser.add_argument(
        "--skip",
        default="",
        metavar="LIST",
        help="variables that need no check, such as data,species",
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument(
        "--lang", choices=LANGUAGES, type=str.lower, help="language of help and errors"
    )
    parser.epilog = (
        "The exit status is 0 if every result matches, 1 if one differs, 2 if a file is unreadable "
        "or nothing could be checked, and 3 if none differs but some are unchecked."
    )


def run(args: argparse.Namespace) -> int:
    """Check the files, print the findings, and return the exit status."""
    first = Path(args.first).expanduser()
    second = Path(args.second).expanduser() if args.second else None
    skip = {name.strip() for name in args.skip.split(",")} - {""}
    if second and _kind(second) in _SCRIPTS and _kind(first) not in _SCRIPTS:
        first, second = second, first
    has_script = _kind(first) in _SCRIPTS
    try:
        verdict = (_with_script if has_script else _with_workspace)(first, second, skip)
    except ScriptError as error:
        report = error.report(args.lang or "en").expandtabs(4)
        print(*map(printable, report.split("\n")), sep="\n", file=sys.stderr)
        return 2
    if args.json:
        record: dict[str, Any] = {"status": verdict.status, "earliest": verdict.earliest}
        if has_script:
            record["parting"] = verdict.parting and _parting_record(verdict.parting)
        variables = [_record(*item) for item in verdict.findings.items()]
        print(json.dumps(record | {"variables": variables}))
    else:
        guessed = _GUESSED * (not has_script and second is None)
        print(*_lines(verdict.findings), guessed + _summary(verdict, has_script), sep="\n")
    return verdict.status


def _kind(path: Path) -> str:
    return path.suffix.lower()


def _with_script(script: Path, other: Path | None, skip: set[str]) -> Verdict:
    if other is None and _kind(script) == ".mlx":
        from matclust.check.stored.live import check_live_script

        return check_live_script(script, skip)
    if other is not None and _kind(other) == ".py":
        from matclust.check.ports.side_by_side import check_script

        return check_script(script, other, skip=skip)
    if other is not None and _kind(other) == ".mat":
        from matclust.check.stored.saved_run import check_saved_run

        return check_saved_run(script, other, skip)
    raise InputError(
        "matclust:Usage",
        "A script is checked against its port (.py), or against the workspace that MATLAB saved "
        "(.mat). Name one after the script.",
    )


def _with_workspace(workspace: Path, port: Path | None, skip: set[str]) -> Verdict:
    from matclust.check.guessing.recompute import check_workspace
    from matclust.check.guessing.saved_port import check_port, in_order
    from matclust.io._matfile import read_workspace

    if ".py" in (_kind(workspace), port and _kind(port)):
        raise InputError(
            "matclust:Usage",
            "A Python file is checked against its script: matclust check script.m mine.py.",
        )
    matlab = read_workspace(workspace)
    if port is None:
        findings = in_order(check_workspace(matlab))
    else:
        findings = check_port(matlab, read_workspace(port))
    return Verdict(findings | dict.fromkeys(findings.keys() & skip, UNWANTED))


def _lines(findings: Mapping[str, Finding]) -> list[str]:
    names = [printable(name) for name in findings]
    room, lines = max(map(width, names), default=0), []
    for name, found in zip(names, findings.values(), strict=True):
        told = found.comparison is not None and found.comparison.cause not in ("equal", "rounding")
        remarks = " ".join(filter(None, (str(found.comparison) if told else "", found.note)))
        first = found.call or ("" if remarks or found.role in _PLAIN_ROLES else found.role)
        parts = ([printable(first)] if first else []) + wrap(printable(remarks), max(86 - room, 40))
        start = f"{name}{' ' * (room - width(name))}  {found.status:9}  "
        lines.append((start + f"\n{' ' * (room + 13)}".join(parts)).rstrip())
    return lines


def _summary(verdict: Verdict, has_script: bool) -> str:
    if verdict.status == 2:
        advice = " Save the data with the results, and use the same names in the port."
        return f"\nNothing could be checked.{advice * (not has_script)}"
    counts = Counter(finding.status for finding in verdict.findings.values())
    tally = ", ".join(f"{counts[key]} {word}" for key, word in _WORDS.items() if counts[key])
    if verdict.status == 3:
        return f"\n{tally}.{_UNCHECKED}"
    if has_script:
        return f"\n{tally}. {verdict.parting or f'They agree on this data: {verdict.counts}.'}"
    first = verdict.earliest
    return f"\n{tally}." + (
        f" The earliest step that differs is {printable(first)}." if first else ""
    )


def _parting_record(parting: Parting) -> dict[str, Any]:
    sides = {"script": parting.script, "python": parting.python}
    places = {
        side: place and {"file": place.file, "line": place.line, "text": place.text}
        for side, place in sides.items()
    }
    return parting._asdict() | places


def _record(name: str, found: Finding) -> dict[str, Any]:
    record = {
        "name": name,
        "status": found.status,
        "role": found.role or None,
        "call": found.call or None,
        "note": found.note or None,
    }
    if (c := found.comparison) is None:
        return record
    return record | {
        "cause": c.cause,
        "message": c.message,
        "mapping": c.mapping,
        "place": c.place,
        "matlab": _number(c.matlab),
        "python": _number(c.python),
        "moved": None if c.moved is None else c.moved.tolist(),
        "adjusted_rand": c.adjusted_rand,
    }


def _number(value: float | None) -> float | str | None:
    """JSON has no NaN or Inf, so those become text."""
    return value if value is None or math.isfinite(value) else str(value)
