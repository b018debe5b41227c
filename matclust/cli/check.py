"""matclust check: holds a workspace saved by MATLAB against Python, or against a port's."""

from __future__ import annotations

import argparse
import json
import math
from collections import Counter
from collections.abc import Mapping
from textwrap import wrap
from typing import Any

from matclust._compat.tables import printable, width
from matclust.check.port import check_port, earliest, in_order
from matclust.check.recompute import check_workspace
from matclust.check.workspace import DIFFERS, INPUT, MATCH, SKIPPED, UNCHECKED, Finding
from matclust.io._matfile import read_workspace

_WORDS = {
    MATCH: "matching",
    DIFFERS: "differing",
    INPUT: "taken as input",
    UNCHECKED: "unchecked",
    SKIPPED: "skipped",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("workspace", help="a .mat file, from MATLAB's save")
    parser.add_argument(
        "port",
        nargs="?",
        help="a .npz or .mat file with the port's variables, under the same names",
    )
    parser.add_argument(
        "--skip",
        default="",
        metavar="LIST",
        help="variables that need no check, such as data,species",
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.epilog = (
        "The exit status is 0 if every result matches, 1 if one differs, 2 if a file is unreadable "
        "or nothing could be checked, and 3 if none differs but some are unchecked."
    )


def run(args: argparse.Namespace) -> int:
    matlab = read_workspace(args.workspace)
    if args.port is None:
        findings = in_order(check_workspace(matlab))
    else:
        findings = check_port(matlab, read_workspace(args.port))
    for name in findings.keys() & map(str.strip, args.skip.split(",")):
        findings[name] = Finding(SKIPPED, note="It is named in --skip.")
    counts = Counter(finding.status for finding in findings.values())
    status = 1 if counts[DIFFERS] else 2 if not counts[MATCH] else 3 if counts[UNCHECKED] else 0
    if args.json:
        variables = [_record(*item) for item in findings.items()]
        print(
            json.dumps({"status": status, "earliest": earliest(findings), "variables": variables})
        )
    else:
        print(*_lines(findings), _summary(findings, counts), sep="\n")
    return status


def _lines(findings: Mapping[str, Finding]) -> list[str]:
    names = [printable(name) for name in findings]
    room, lines = max(map(width, names), default=0), []
    for name, found in zip(names, findings.values(), strict=True):
        told = found.comparison is not None and found.comparison.cause not in ("equal", "rounding")
        remarks = " ".join(filter(None, (str(found.comparison) * told, found.note)))
        first = found.call or ("" if remarks else found.role)
        parts = [printable(first)] * bool(first) + wrap(printable(remarks), max(86 - room, 40))
        start = f"{name}{' ' * (room - width(name))}  {found.status:9}  "
        lines.append((start + f"\n{' ' * (room + 13)}".join(parts)).rstrip())
    return lines


def _summary(findings: Mapping[str, Finding], counts: Counter[str]) -> str:
    if not counts[MATCH] + counts[DIFFERS]:
        return (
            "\nNothing could be checked. Save the data with the results, "
            "and use the same names in the port."
        )
    summary = ", ".join(f"{counts[key]} {word}" for key, word in _WORDS.items() if counts[key])
    if first := earliest(findings):
        return f"\n{summary}. The earliest step that differs is {printable(first)}."
    advice = "\nUnchecked is not a pass; --skip names variables that need no check."
    return f"\n{summary}.{advice * bool(counts[UNCHECKED])}"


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
