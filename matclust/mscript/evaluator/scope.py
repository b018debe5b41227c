"""The names that translated code can use: variables, functions, constants and helpers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from matclust.mscript import assignment, concat, indexing, operators, ranges, values
from matclust.mscript import syntax as s
from matclust.mscript.evaluator import arguments, functions, runtime, targets

if TYPE_CHECKING:
    from matclust.mscript.evaluator.files import File

_HELPERS = {
    **vars(runtime),
    **vars(targets),
    **{f"op_{name}": function for name, function in operators.FUNCTIONS.items()},
    "Anonymous": functions.Anonymous,
    "Step": assignment.Step,
    "colon": ranges.colon,
    "concatenate": concat.concatenate,
    "conform": arguments.conform,
    "counted": ranges.counted,
    "end_of": indexing.end_of,
    "is_true": values.is_true,
    "partial": partial,
    "read_options": arguments.read_options,
    "scalar_truth": operators.scalar_truth,
    "span": ranges.span,
}


class Scope:
    """The names of one body.

    `variables` are the names that the body may assign. Any other name is most likely a function,
    but is still looked for in the workspace, where `load` or `eval` may have put it.
    """

    def __init__(self, file: File, variables: Iterable[str], homes: dict[str, Any]) -> None:
        self.file = file
        self.variables = {*variables, *homes}
        self.namespace: dict[str, Any] = _HELPERS | {"session": file.session}
        self.homes = {name: self.constant(home) for name, home in homes.items()}

    def constant(self, value: Any) -> str:
        """A name by which the code can reach a value."""
        name = f"_{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def home(self, name: str) -> str:
        """The dict that holds a variable."""
        return self.homes.get(name, "v")

    def variable_or(self, name: str, otherwise: str, wrapper: str = "{}") -> str:
        """A variable's value, put in `wrapper`, if it exists."""
        home = self.home(name)
        return f"({wrapper.format(f'{home}[{name!r}]')} if {name!r} in {home} else {otherwise})"

    def function(self, name: str) -> str:
        """The function that a name stands for."""
        return self.constant(self.file.named(name))

    def observed(self, node: s.Expression, code: str, hook: str = "note") -> str:
        """Code that also shows its result to the session's observer, if there is one."""
        if self.file.session.observer is None:
            return code
        return f"session.{hook}({self.constant(node)}, {code})"
