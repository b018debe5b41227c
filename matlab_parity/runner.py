"""Loads stored cases and replays them. docs/parity.md gives the format."""

from __future__ import annotations

import io
import json
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import matclust
from matclust import datasets
from matlab_parity.views import Expectation, narrowed

HOME = Path(__file__).parent
CASES = HOME / "cases"

_DISPLAYS = {
    "iter": re.compile(r"^ *(\d+)\t *(\d+)\t(?: *(\d+)\t)? *(\S+)$", re.MULTILINE),
    "final": re.compile(r"^Replicate (\d+), (\d+) iterations, .* = (\S+)\.$", re.MULTILINE),
}

# MATLAB's operators, with which a case builds its inputs.
_OPERATORS: dict[str, Callable[..., Any]] = {
    "vertcat": lambda *parts: np.vstack(parts),
    "horzcat": lambda *parts: np.column_stack(parts),
    "cat": lambda dim, *parts: np.concatenate([np.atleast_3d(part) for part in parts], dim - 1),
    "plus": np.add,
    "times": np.multiply,
    "mtimes": np.dot,
    "transpose": np.transpose,
    "cov": lambda X: np.cov(X, rowvar=False),
}
_WRITERS = ("save", "writecell", "writematrix", "writetable")


def _call(name: str, args: list[Any], nargout: int) -> Any:
    if name in _OPERATORS:
        return _OPERATORS[name](*args)
    if name not in (*matclust.__all__, "random") or name in _WRITERS:
        raise ValueError(f"a case cannot call {name}")
    undrawn = ["Draw", False] if name == "dendrogram" else []
    return getattr(matclust, name)(*args, *undrawn, nargout=nargout)


class Case:
    """One stored case. Data files are looked for in a folder `data` beside its own."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._record = record = json.loads(path.read_text(encoding="utf-8"))
        self.id: str = record["id"]
        self.known_mismatch: str | None = record.get("known_mismatch")
        self.program: str = record["source"].get("program", "MATLAB")
        self.grade: str = record["source"]["grade"] if self.by_matlab else f"{self.program} only"
        # The function that the case is about.
        self.function: str = self.id.partition("-")[0]

    @property
    def by_matlab(self) -> bool:
        """Whether the figures are MATLAB's, and so count."""
        return self.program == "MATLAB"

    def _array(self, value: Any) -> np.ndarray:
        if not isinstance(value, dict):
            return np.array(value, float)
        if "dataset" in value:
            table = getattr(datasets, value["dataset"])()[0]
        else:
            path = self._path.parents[1] / "data" / value["file"]
            table = np.loadtxt(path, delimiter="," if path.suffix == ".csv" else None)
        return table[:, np.array(value["columns"]) - 1] if "columns" in value else table

    def variables(self) -> dict[str, Any]:
        """The inputs, and every output of the steps as matclust computes it."""
        variables = {name: self._array(value) for name, value in self._record["inputs"].items()}

        def argument(value: Any) -> Any:
            if isinstance(value, str):
                return variables[value[1:]] if value.startswith("$") else value
            if isinstance(value, dict):
                return [argument(item) for item in value["cell"]]
            return np.array(value, float) if isinstance(value, list) else value

        matclust.rng("default")
        with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
            for step in self._record["steps"]:
                names = step.get("out", [])
                results = _call(step["call"], [*map(argument, step["args"])], len(names))
                variables.update(zip(names, results if len(names) > 1 else [results], strict=False))
        shown = {
            name: [[field for field in row if field] for row in line.findall(printed.getvalue())]
            for name, line in _DISPLAYS.items()
        }
        return variables | {"display": SimpleNamespace(**shown)}

    def differences(self) -> list[str]:
        """A line for each expectation that matclust misses."""
        variables = self.variables()
        found = (self._difference(each, variables) for each in self._record["expect"])
        return [line for line in found if line]

    def _difference(self, expectation: Expectation, variables: dict[str, Any]) -> str:
        name = expectation["var"]
        ours = narrowed(expectation, variables).squeeze()
        theirs = self._array(expectation["value"]).squeeze()
        if ours.shape != theirs.shape:
            return f"{name} has the shape {ours.shape}, not {theirs.shape}"
        rtol, atol = expectation.get("rtol", 0), expectation.get("atol", 0)
        if "decimals" in expectation:  # The last term allows for the figure's own binary rounding.
            rtol, atol = 4e-16, 0.5 * 10.0 ** -expectation["decimals"]
        wrong = np.flatnonzero(~np.isclose(ours, theirs, rtol, atol, equal_nan=True))
        if not len(wrong):
            return ""
        at = wrong[0]
        return f"value {at + 1} of {name} is {ours.flat[at]:.15g}, not {theirs.flat[at]:.15g}"


def load_cases(folder: Path = CASES) -> list[Case]:
    """The cases in a folder, or in its subfolder `cases`."""
    folder = folder / "cases" if (folder / "cases").is_dir() else folder
    return [Case(path) for path in sorted(folder.glob("*.json"))]
