"""What every form of the check reports: a finding for each result, and where they first part."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from matclust._compat.tables import printable
from matclust.check.arrays.comparison import Comparison
from matclust.mscript.errors import Place

MATCH, DIFFERS, INPUT, UNCHECKED, SKIPPED = "match", "differs", "input", "unchecked", "skipped"


class Finding(NamedTuple):
    """What is known of one result."""

    status: str
    role: str = ""
    call: str = ""
    comparison: Comparison | None = None
    note: str = ""
    # Of a guessed call:
    inputs: tuple[str, ...] = ()
    clusters: tuple[str, int] | None = None  # The labels whose clusters run along an axis of it.
    result: np.ndarray | None = None  # What the call gives, where that differs.
    # Of a run:
    script: Place | None = None
    python: Place | None = None
    time: float = float("inf")  # The moment in the port's run.
    shown: tuple[np.ndarray, float] | None = None  # Wrong numbers shown, and printing's room.


TIMING = Finding(SKIPPED, "timing", note="It depends on when or where the script runs.")
NOT_DATA = Finding(SKIPPED, note="It is a handle or an object, not data.")
UNWANTED = Finding(SKIPPED, note="It is named in --skip.")


def judged(role: str, found: Comparison | str, **more: Any) -> Finding:
    """The finding for a comparison, or for a sentence that says how two results differ."""
    found = Comparison("different", found) if isinstance(found, str) else found
    return Finding(MATCH if found else DIFFERS, role, comparison=found, **more)


class Parting(NamedTuple):
    """Where two sides first part. A side has no line if it leaves the step out."""

    what: str
    script: Place | None
    python: Place | None
    cause: str
    message: str

    @classmethod
    def at(cls, what: str, finding: Finding) -> Parting:
        """The parting at a result that differs."""
        assert finding.comparison is not None
        cause, message = finding.comparison.cause, finding.comparison.message
        return cls(what, finding.script, finding.python, cause, message)

    def __str__(self) -> str:
        lines = [f"They first part at {self.what}:"]
        for place in filter(None, (self.script, self.python)):
            lines += [f"  {place.where('en')}", f"    {place.text.strip()[:200]}"]
        lines += wrap(self.message, 99)
        return "\n".join(printable(line.expandtabs(4)) for line in lines)


@dataclass(frozen=True)
class Verdict:
    """What was found of each result, in order. `cause` is a step that goes wrong before those."""

    findings: dict[str, Finding]
    cause: Parting | None = None
    warned: bool = False  # Whether NumPy warns of an Inf or NaN as the port runs.

    @property
    def status(self) -> int:
        """0 if all match, 1 if one differs, 2 if nothing was checked, 3 if some are unchecked."""
        counts = Counter(finding.status for finding in self.findings.values())
        if counts[DIFFERS]:
            return 1
        if not counts[MATCH]:
            return 2
        return 3 if counts[UNCHECKED] else 0

    @property
    def agrees(self) -> bool:
        """Whether everything was compared, and is the same."""
        return self.status == 0

    @property
    def earliest(self) -> str | None:
        """The first result that differs."""
        return next((name for name, x in self.findings.items() if x.status == DIFFERS), None)

    @property
    def parting(self) -> Parting | None:
        """Where the two sides first part, if they do."""
        name = self.earliest
        return self.cause or (Parting.at(name, self.findings[name]) if name else None)

    @property
    def counts(self) -> str:
        """What matches, as "14 variables, 2 figures"."""
        roles = Counter(found.role for found in self.findings.values() if found.status == MATCH)
        parts = [
            f"{roles[noun]} {noun}{'s' if roles[noun] != 1 else ''}"
            for noun in ("variable", "output", "figure")
            if roles[noun]
        ]
        if roles["text"]:
            parts.append("the printed text")
        return ", ".join(parts) or "nothing"
