"""Replays stored MATLAB outputs, and prints how many match, by function and grade."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from matclust import MatclustError
from matclust._compat.tables import TextTable, printable
from matlab_parity.runner import CASES, Case, load_cases


def _faults(case: Case) -> list[str]:
    try:
        return case.differences()
    except (MatclustError, OSError, LookupError, ValueError) as error:
        return [f"it could not be replayed: {error}"]


def _table(results: dict[Case, list[str]]) -> TextTable:
    def cell(function: str | None, grade: str) -> str:
        own = [c for c in results if c.grade == grade and function in (c.function, None)]
        return f"{sum(not results[case] for case in own)}/{len(own)}" if own else "-"

    grades = sorted({case.grade for case in results})
    functions = [*sorted({case.function for case in results}), None]
    rows = [[name or "all", *(cell(name, grade) for grade in grades)] for name in functions]
    return TextTable(["Function", *grades], rows, left=(0,))


def main(argv: list[str] | None = None) -> int:
    """The exit status is 1 if a MATLAB case differs, unless it is marked as a known mismatch."""
    parser = argparse.ArgumentParser("python -m matlab_parity", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="cases to replay in place of ours")
    folders = parser.parse_args(argv).folders or [CASES]
    try:
        cases = [case for folder in folders for case in load_cases(folder)]
    except (OSError, LookupError, TypeError, ValueError) as error:
        parser.error(f"a case cannot be read: {error!r}")
    if not cases:
        parser.error("there are no .json cases there")
    results = {case: _faults(case) for case in cases}
    print(_table(results), end="\n\n")
    for case in (case for case in cases if results[case]):
        kind = "Known mismatch" if case.known_mismatch else f"Differs from {case.program}"
        print(printable(f"{kind}: {case.id}: {results[case][0]}. {case.known_mismatch or ''}"))
    counted = [case for case in cases if case.by_matlab]
    print(f"{sum(not results[case] for case in counted)} of {len(counted)} MATLAB cases match.")
    if others := len(cases) - len(counted):
        print(f"{others} cases were not recorded by MATLAB, and do not count.")
    return int(any(results[case] and not case.known_mismatch for case in counted))


if __name__ == "__main__":
    sys.exit(main())
