"""Finds the arrays that a loop grows to a size which is known before it starts."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from matclust.mscript import syntax as s

_UNSEEN = ("clear", "clearvars", "eval", "save")  # These reach variables by their text.
_SIZES = ("length", "numel", "size", "height", "width")


def filled_arrays(
    loop: s.For, is_variable: Callable[[s.Node], object]
) -> Iterator[tuple[s.Assign, s.Index, list[s.Expression]]]:
    """Each ``x(i, j) = ...`` that every pass runs, with the last values of its subscripts.

    Nothing in the loop can tell whether x has its full size from the start.
    """
    nodes = list(s.walk(loop.body))
    if any(isinstance(x, s.Jump) or getattr(x, "name", "") in _UNSEEN for x in nodes):
        return
    changing = s.assigned_names(loop.body) | {loop.variable}
    for statement, stops in _always_run(loop, {}):
        for target in statement.targets:
            if not (isinstance(target, s.Index) and isinstance(target.base, s.Name)):
                continue
            sizes = [_last_value(node, stops) for node in target.arguments]
            names = [x for x in s.walk(sizes) if isinstance(x, s.Name)]
            is_known = None not in sizes and all(
                x.name not in changing and (x.name in _SIZES or is_variable(x)) for x in names
            )
            if is_known and _is_only_indexed(target.base.name, nodes):
                yield statement, target, sizes  # type: ignore[misc]


def _always_run(
    loop: s.For, outer: dict[str, s.Expression]
) -> Iterator[tuple[s.Assign, dict[str, s.Expression]]]:
    """The assignments outside any branch, with the last value of each loop's variable."""
    values = loop.values
    if not isinstance(values, s.Range) or loop.variable in s.assigned_names(loop.body):
        return
    if values.step and getattr(values.step, "value", None) != 1:
        return
    stops = outer | {loop.variable: values.stop}
    for node in loop.body:
        if isinstance(node, s.Assign):
            yield node, stops
        elif isinstance(node, s.For):
            yield from _always_run(node, stops)


def _last_value(subscript: s.Expression, stops: dict[str, s.Expression]) -> s.Expression | None:
    if isinstance(subscript, s.Number):
        return subscript
    return stops.get(subscript.name) if isinstance(subscript, s.Name) else None


def _is_only_indexed(name: str, nodes: list[s.Node]) -> bool:
    """Whether each mention of a name is of elements that it names by number."""
    indexed = set()
    for node in nodes:
        if isinstance(node, s.Assign) and name in map(s.root_name, node.targets):
            is_deletion = isinstance(node.value, s.Matrix) and not node.value.rows
            if node.echo or is_deletion:
                return False
        if isinstance(node, s.Index) and s.dotted_name(node.base) == name:
            needs_size = any(isinstance(x, (s.End, s.Colon)) for x in s.walk(node.arguments))
            indexed |= set() if needs_size else {node.base}
    return all(node in indexed for node in nodes if isinstance(node, s.Name) and node.name == name)
