"""What every form of the check reports: a finding for each result, and where they first part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from matclust._compat.tables import printable
from matclust.check.arrays.comparison import Comparison
from matclust.mscript.errors import Place

MATCH, DIFFERS, INPUT, UNCHECKED, SKIPPED = "match", "differs", "input", "unchecked", "skipped"


class Finding(NamedTuple):
    """What is known of one variable."""

    status: str
    role: str = ""  # One of `port.STEPS`.
    call: str = ""
    comparison: Comparison | None = None
    note: str = ""
    inputs: tuple[str, ...] = ()
    clusters: tuple[str, int] | None = None  # The labels whose clusters run along an axis of it.
    result: np.ndarray | None = None  # What the call gives, where that differs.


TIMING = Finding(SKIPPED, "timing", note="It depends on when or where the script runs.")


class Outcome(NamedTuple):
    """A finding, with the lines that it is about and the moment in the port's run."""

    finding: Finding
    script: Place | None = None
    python: Place | None = None
    time: float = float("inf")


class Parting(NamedTuple):
    """Where a script and its port first part. A side has no line if it leaves the step out."""

    what: str
    script: Place | None
    python: Place | None
    cause: str
    message: str

    def __str__(self) -> str:
        lines = [f"They first part at {self.what}:"]
        for place in filter(None, (self.script, self.python)):
            lines += [f"  {place.where('en')}", f"    {place.text.strip()[:200]}"]
        return "\n".join(
            printable(line.expandtabs(4)) for line in [*lines, *wrap(self.message, 99)]
        )


@dataclass(frozen=True)
class Verdict:
    """What was found of each variable, of the printed text and of each figure."""

    findings: dict[str, Finding]
    parting: Parting | None = None

    @property
    def status(self) -> int:
        """The exit status."""
        return exit_status(self.findings)

    @property
    def agrees(self) -> bool:
        """Whether everything was compared, and is the same."""
        return self.status == 0

    @property
    def counts(self) -> str:
        """What matches, as "14 variables, 2 figures"."""
        roles = Counter(found.role for found in self.findings.values() if found.status == MATCH)
        parts = [
            f"{roles[noun]} {noun}{'s' * (roles[noun] != 1)}"
            for noun in ("variable", "output", "figure")
            if roles[noun]
        ]
        return ", ".join(parts + ["the printed text"] * bool(roles["text"])) or "nothing"


def exit_status(findings: Mapping[str, Finding]) -> int:
    """0 if all match, 1 if one differs, 2 if nothing was checked, 3 if some are unchecked."""
    counts = Counter(finding.status for finding in findings.values())
    return 1 if counts[DIFFERS] else 2 if not counts[MATCH] else 3 if counts[UNCHECKED] else 0


def earliest(findings: Mapping[str, Finding]) -> str | None:
    """The first variable that differs."""
    return next((name for name, found in findings.items() if found.status == DIFFERS), None)
