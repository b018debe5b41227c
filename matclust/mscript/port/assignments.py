"""Assignments to whole variables, with MATLAB's copying made explicit."""

from __future__ import annotations

import ast
from dataclasses import replace

from matclust.mscript import syntax as s
from matclust.mscript.port import kinds
from matclust.mscript.port.code import (
    Code,
    as_floats,
    as_seen,
    assigned,
    call,
    callee,
    coerced,
    dotted,
    listed,
    py,
    updated,
)
from matclust.mscript.port.flow import Variable
from matclust.mscript.port.kinds import CONTAINERS
from matclust.mscript.port.stores import Stores

_TAKE_LISTS = """numel length strjoin legend text set xticklabels yticklabels dendrogram boxplot
    heatmap pie clustergram table array2table cell2table disp""".split()


class Assignments(Stores):
    """Translates assignments, each into one or more simple statements."""

    def assignment(self, node: s.Assign) -> list[Code]:
        """An assignment to one target or several."""
        if len(node.targets) == 1:
            value = self._with_one_more_row(node) or self.value(node.value)
            if value.is_list and not self._names_several(node.targets[0]):  # It takes the first.
                value = py("_0[0]", value.tree.value).of(self.record.kind(node.value))
            return self.store(node, node.targets[0], value)
        results = self.outputs(node.value, len(node.targets))
        if results[0].tree is results[1].tree:
            return self._unpacking(node, results)
        return self._one_by_one(node, results)

    def _names_several(self, target: s.Expression) -> bool:
        """Whether a target is ``[s.x]``, for a struct array."""
        return isinstance(target, s.Field) and self.record.kind(target.base).cls == "structs"

    def _with_one_more_row(self, node: s.Assign) -> Code | None:
        """``X = [X; row]``, where X may start as ``[]``."""
        match node.value:
            case s.Matrix(rows=[[first], [*last]], is_cell=False):
                if s.source_text(first) != s.source_text(node.targets[0]):
                    return None
                if self.flow.used(first) and not self._grows_in_place(node, first):
                    return None
                rows, row = self.value(first), self.across(self.values(last))
                is_row = row.is_number and row.layout == "row" and not row.kind.varies
                if is_row and rows.is_number and rows.layout in ("matrix", "short"):
                    result = replace((rows.kind | row.kind).laid("matrix"), varies=True)
                    longer = call("matlab.append", rows, listed(row)).of(result)
                    return replace(longer, seen=self.record.kind(node.value))
        return None

    def _grows_in_place(self, node: s.Node, old: s.Expression) -> bool:
        """Whether the x of ``x = [x, ...]`` is one variable on both sides, as it is in a loop.

        Only then is `matlab.append` safe, since its result shares the memory of the old x.
        """
        variable = self.flow.used(old)
        return variable is not None and (node, s.dotted_name(old)) in variable.definitions

    def _one_by_one(self, node: s.Assign, results: list[Code]) -> list[Code]:
        """An idiom, which has an expression for each output."""
        pairs = [(x, y) for x, y in zip(node.targets, results, strict=False) if s.root_name(x)]
        lines = [line for target, value in pairs for line in self.store(node, target, value)]
        read = {x.name for x in s.walk(node.value) if isinstance(x, s.Name)}
        is_swap = any(s.root_name(target) in read for target, _ in pairs[:-1])
        are_names = all(isinstance(target, s.Name) for target, _ in pairs)
        are_plain = all(isinstance(line.tree, ast.Assign) for line in lines)
        if is_swap and not (are_names and are_plain):
            return self._through_outputs(node, pairs)
        if len(pairs) < 2 or not are_plain:
            return lines
        targets = tuple(Code(line.tree.targets[0]) for line in lines)
        values = tuple(Code(line.tree.value) for line in lines)
        texts = [ast.unparse(value.tree) for value in values]
        array = texts[1].removesuffix(".shape[1]")
        if texts == [f"len({array})", *(f"{array}.shape[{i}]" for i in range(1, len(results)))]:
            return [assigned(targets, py("_0.shape", values[0].tree.args[0]))]
        if is_swap:
            return [assigned(targets, values)]
        for part in ast.walk(values[1].tree):
            if isinstance(part, ast.Compare) and part.comparators[0] is values[0].tree:
                part.comparators[0] = targets[0].tree  # The first output need not be found again.
        return lines

    def _through_outputs(
        self, node: s.Assign, pairs: list[tuple[s.Expression, Code]]
    ) -> list[Code]:
        """``[x(i), x(j)] = deal(x(j), x(i))``: every value is read before any is assigned."""
        reads, stores = [], []
        for number, (target, value) in enumerate(pairs, 1):
            output = self.helper(f"output{number}")
            reads.append(assigned(output, self.unshared(value, will_change=True)))
            stores += self.store(node, target, replace(output, kind=value.kind, is_copy=True))
        return reads + stores

    def _unpacking(self, node: s.Assign, results: list[Code]) -> list[Code]:
        """The outputs of one call, each of which is then given the form that its target needs."""
        places: list[Code] = []
        before: list[Code] = []
        after: list[Code] = []
        is_ours = callee(results[0]) in {*map(self.project.name, self.project.functions)}
        is_fixed = is_ours or callee(results[0]) in self.project.toolbox_names
        for number, (target, result) in enumerate(zip(node.targets, results, strict=False), 1):
            if isinstance(target, s.Ignored):
                places.append(dotted("_"))
                continue
            if isinstance(target, s.Name):
                place = self.name(target.name)
            else:
                place = self.helper(f"output{number}")
            value = place.of(result.kind) if is_fixed else as_seen(place, result.kind)
            seen = self.record.kind(node.value, number - 1)
            *room, last = self.store(node, target, replace(value, is_copy=True, seen=seen))
            uses_value = any(x is place.tree for line in room for x in ast.walk(line.tree))
            if getattr(last.tree, "value", None) is place.tree and not uses_value:
                before, place = [*before, *room], Code(last.tree.targets[0])
            else:
                after += [*room, last]
            places.append(place)
        places += [dotted("_")] * (len(results) - len(places))
        return [*before, assigned(tuple(places), results[0]), *after]

    def store(self, node: s.Node, target: s.Expression, value: Code) -> list[Code]:
        """Give a value to one target."""
        name = s.root_name(target)
        if name is None:
            return [value]
        variable = self.flow.variable(node, name)
        if not isinstance(target, s.Name):
            return self.store_in_part(variable, target, value)
        if self._can_be_list(variable, value):
            value = listed(value).of(replace(value.kind, names=frozenset(["list"])))
        value, place = self.held(variable, value), self.name(name)
        match value.source:
            case s.Matrix(rows=[[old, *_], *_]) if callee(value) == "np.append":
                if self._grows_in_place(node, old) and Code(value.tree.args[0]).is_name:
                    value = call("matlab.append", *value.tree.args)
        is_scalar = variable.kind.layout == "scalar"  # For arrays, ``+=`` would change any alias.
        return [updated(place, value) if is_scalar else assigned(place, value)]

    def _can_be_list(self, variable: Variable, value: Code) -> bool:
        """Whether a row of texts is only ever picked from one at a time, or passed on whole."""
        is_literal = value.cls == "cell" and value.layout == "row" and listed(value) is not value
        if not is_literal or len(variable.definitions) > 1:
            return False
        for use in variable.uses:
            parent = self.flow.parents.get(use)
            if parent is None:
                return False
            if parent.base is use:
                is_simple = len(parent.arguments) == 1 and parent.braces
                if not (is_simple and self.record.kind(parent.arguments[0]) == kinds.FLOAT):
                    return False
            elif (self.called(parent) or [""])[0] not in _TAKE_LISTS:
                return False
        return True

    def held(self, variable: Variable, value: Code, is_parameter: bool = False) -> Code:
        """A value in its variable's form, and copied if either it or its source is changed."""
        variable.kind |= replace(value.kind, inside=value.kind.inside | value.seen.inside)
        self._keep_apart(variable, value)
        if value.cls == "struct" and variable.kind.cls == "structs":  # It is put in a new array.
            value = self.unshared(value, variable.is_changed, variable.is_changed_inside)
        value = coerced(value, variable.kind)
        if value.is_scalar and value.cls not in ("struct", "table"):
            return value
        is_narrower = value.cls == "logical" or (value.is_whole and variable.kind.fractional)
        if variable.is_changed and variable.kind.cls == "double" and is_narrower:
            return as_floats(value)
        if variable.is_changed and self._is_from_handle(value):  # It may give what it was given.
            return value.then("matlab.copied(_0)")
        if is_parameter and variable.is_changed_inside and value.cls in CONTAINERS:
            return value.then("matlab.copied(_0)")
        return self.unshared(value, variable.is_changed, variable.is_changed_inside)

    def _is_from_handle(self, value: Code) -> bool:
        source = value.source
        return (
            isinstance(source, s.Index) and self.record.kind(source.base).cls == "function_handle"
        )

    def _keep_apart(self, variable: Variable, value: Code) -> None:
        """A function may return its argument, so it must copy an output that its caller changes."""
        called = variable.is_changed and value.source and self.called(value.source)
        if called and (function := self.project.user_function(self.file, called[0])):
            output = self.flow.output(function, function.outputs[0])
            output.is_changed = True
            output.is_changed_inside |= variable.is_changed_inside
