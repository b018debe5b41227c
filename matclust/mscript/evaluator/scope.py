"""The names that translated code can use: variables, functions, constants and helpers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from matclust.mscript import assignment, concat, indexing, nesting, operators, ranges, tables
from matclust.mscript import syntax as s
from matclust.mscript.evaluator import arguments, functions, runtime
from matclust.mscript.values import EMPTY

if TYPE_CHECKING:
    from matclust.mscript.evaluator.files import File

_HELPERS = {
    **vars(runtime),
    "EMPTY": EMPTY,
    **{f"op_{name}": function for name, function in operators.FUNCTIONS.items()},
    **{
        helper.__name__: helper
        for helper in (
            functions.Anonymous,
            assignment.append,
            assignment.assign1,
            assignment.assign2,
            nesting.fill_cell,
            nesting.single_targets,
            concat.concatenate,
            arguments.conform,
            arguments.read_options,
            indexing.end_of,
            operators.scalar_truth,
            ranges.span,
            tables.with_row_numbers,
            partial,
        )
    },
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
        if type(function := self.file.functions.get(name)) is functions.NestedFunction:
            return f"{self.constant(function)}.seen_from(frame)"
        return self.constant(self.file.named(name))

    def observed(self, node: s.Expression, code: str, hook: str = "note") -> str:
        """Code that also shows its result to the session's observer, if there is one."""
        if self.file.session.observer is None:
            return code
        return f"session.{hook}({self.constant(node)}, {code})"
