"""Assignments, with MATLAB's copying, growth and deletion made explicit."""

from __future__ import annotations

import ast
from dataclasses import replace

from matclust.mscript import syntax as s
from matclust.mscript.port import indexing, kinds
from matclust.mscript.port.calls import Calls
from matclust.mscript.port.code import (
    Code,
    NotMatplotlib,
    call,
    coerced,
    dotted,
    library_call,
    listed,
    oriented,
    py,
)
from matclust.mscript.port.flow import Variable
from matclust.mscript.port.indexing import Subscript
from matclust.mscript.port.kinds import Kind

_VIEWS = ("T", "array", "iloc", "ravel", "reshape", "to_numpy")


def assigned(target: Code | tuple[Code, ...], value: Code | tuple[Code, ...]) -> Code:
    """``target = value``."""
    return Code(ast.Assign([py("_0", target).tree], py("_0", value).tree, lineno=0))


def _is_view(tree: ast.AST) -> bool:
    """Whether an expression may share its memory with a variable."""
    if isinstance(tree, ast.Call):
        return isinstance(tree.func, ast.Attribute) and _is_view(tree.func)
    if isinstance(tree, ast.Attribute):
        return tree.attr in _VIEWS and _is_view(tree.value)
    if isinstance(tree, ast.Subscript):
        return _is_view(tree.value)
    return isinstance(tree, ast.Name) and tree.id != "np"


class Assignments(Calls):
    """Translates assignments, each into one or more simple statements."""

    def assignment(self, node: s.Assign) -> list[Code]:
        """An assignment to one target or several."""
        if len(node.targets) == 1:
            return self.store(node, node.targets[0], self.value(node.value))
        results = self.outputs(node.value, len(node.targets))
        if results[0].tree is not results[1].tree:  # An idiom, with an expression for each.
            pairs = [(x, y) for x, y in zip(node.targets, results, strict=False) if s.root_name(x)]
            lines = [line for target, value in pairs for line in self.store(node, target, value)]
            names = {s.root_name(target) for target, _ in pairs}
            is_reused = any(getattr(x, "name", None) in names for x in s.walk(node.value))
            is_plain = all(isinstance(target, s.Name) for target, _ in pairs)
            if len(lines) < 2 or not is_plain:
                return lines
            targets = tuple(Code(line.tree.targets[0]) for line in lines)
            values = tuple(Code(line.tree.value) for line in lines)
            base = self.value(node.value.arguments[0])  # type: ignore[attr-defined]
            if s.root_name(node.value) == "size" and base.layout in ("matrix", "pages"):
                return [assigned(targets, py("_0.shape", base))]
            return [assigned(targets, values)] if is_reused else lines
        return self._unpacking(node, results)

    def _unpacking(self, node: s.Assign, results: list[Code]) -> list[Code]:
        names, after = [], []
        for place, (target, result) in enumerate(zip(node.targets, results, strict=False), 1):
            if isinstance(target, s.Ignored):
                names.append(dotted("_"))
                continue
            if isinstance(target, s.Name):
                own = self.project.name(target.name)
            else:
                own = self.project.helper(f"output{place}")
            names.append(name := dotted(own))
            lines = self.store(node, target, self.unpacked(name, result), is_new=True)
            after += [line for line in lines if ast.unparse(line.tree) != f"{own} = {own}"]
        names += [dotted("_")] * (len(results) - len(names))
        return [assigned(tuple(names), results[0]), *after]

    def store(
        self, node: s.Node, target: s.Expression, value: Code, is_new: bool = False
    ) -> list[Code]:
        """Give a value to one target. If `is_new`, no other variable holds it."""
        name = s.root_name(target)
        if name is None:
            return [value]
        variable, code = self.flow.variable(node, name), dotted(self.project.name(name))
        if isinstance(target, s.Name):
            return [self._updating(assigned(code, self.held(variable, value, is_new)), variable)]
        after = self.record.kind(node, name)
        is_fractional = value.kind.fractional and value.kind != kinds.EMPTY
        grew = "grew" in self.record.events[node]
        if not grew and variable.kind.layouts:
            after = Kind(after.classes)
        elif not after.layouts and isinstance(target, s.Index) and not variable.kind.classes:
            after = Kind()
        variable.kind |= replace(
            after, fractional=is_fractional, varies=grew and after.layout == "matrix"
        )
        base = code.of(variable.kind)
        if base.cls == "handle" and self.project.matplotlib:
            raise NotMatplotlib
        return self._in_place(base, target, value, grew) or [
            self._general_store(base, target, value)
        ]

    def held(self, variable: Variable, value: Code, is_new: bool = False) -> Code:
        """A value in its variable's form, and copied if either it or its source is changed."""
        variable.kind |= value.kind
        value = coerced(value, variable.kind)
        if value.is_scalar and value.cls not in ("struct", "table"):
            return value
        if variable.is_changed and value.is_number and value.cls != variable.kind.cls:
            return py("_0.astype(float)", value) if value.cls == "logical" else value
        if variable.is_changed and value.is_whole and variable.kind.fractional:
            is_literal = listed(value) is not value
            template = "np.array(_0, dtype=float)" if is_literal else "_0.astype(float)"
            return py(template, listed(value))
        return value if is_new else self._unshared(value, variable.is_changed)

    def _unshared(self, value: Code, will_change: bool = False) -> Code:
        sources = (self.flow.used(x) for x in s.walk(value.source or []))
        is_copied = will_change or any(source and source.is_changed for source in sources)
        is_mutable = value.cls in ("struct", "table") or value.layout not in ("scalar", "unknown")
        return (
            value.then("_0.copy()")
            if is_copied and is_mutable and not value.is_copy and _is_view(value.tree)
            else value
        )

    def _updating(self, line: Code, variable: Variable) -> Code:
        """``n = n + 1`` as ``n += 1``, for scalars; and ``x = [x, n]`` in linear time."""
        [target], value = line.tree.targets, line.tree.value
        if isinstance(value, ast.Call) and ast.unparse(value).startswith(
            f"np.append({target.id}, "
        ):
            return assigned(Code(target), call("matlab.append", *value.args))
        is_update = isinstance(value, ast.BinOp) and ast.dump(value.left) == ast.dump(target)
        if is_update and variable.kind.layout == "scalar":
            return Code(ast.AugAssign(target, value.op, value.right))
        return line

    def _in_place(self, base: Code, target: s.Expression, value: Code, grew: bool) -> list[Code]:
        if isinstance(target, s.Field) and isinstance(target.base, s.Name):
            is_column = base.cls == "table" and value.layout == "column"
            if base.cls == "struct" or is_column:
                place = py("_0[_1]", base, self.value(target.name))
                return [assigned(place, self._unshared(value))]
        if not (isinstance(target, s.Index) and isinstance(target.base, s.Name)):
            return []
        subs = self.subscripts(base, target.arguments)
        if _is_deletion(target, value):
            rest = indexing.deletion(base, subs)
            return [assigned(base, rest)] if rest else []
        is_appended = len(subs) == 1 and s.source_text(target.arguments[0]) == "end+1"
        if (
            is_appended
            and base.is_vector
            and value.is_scalar
            and base.is_number
            and value.is_number
        ):
            return [assigned(base, call("matlab.append", base, value))]
        return self._into_array(base, subs, value, target.braces, grew)

    def _into_array(
        self, base: Code, subs: list[Subscript], value: Code, braces: bool, grew: bool
    ) -> list[Code]:
        place = indexing.element(base, subs, storing=True)
        if place is None:
            return []
        if braces and base.cls == "cell" and all(sub.form == "one" for sub in subs):
            value = self._unshared(value)
        elif base.is_number and value.is_number and not braces:
            value = listed(indexing.fitted(value, place))
        else:
            return []
        if not grew:
            return [assigned(place, value)]
        first = []
        needs_length = any(sub.top is None for sub in subs) and base.layout == "matrix"
        if needs_length and any(isinstance(x, ast.Call) for x in ast.walk(value.tree)):
            name = dotted(self.project.helper(f"new_{place.layout}")).of(value.kind)
            first, value = [assigned(name, value)], name
        growth = _growth(base, subs, value)
        return [] if growth is None else [*first, *growth, assigned(place, value)]

    def _general_store(self, base: Code, target: s.Expression, value: Code) -> Code:
        steps: list[tuple[str, object]] = []
        part = target
        while isinstance(part, (s.Index, s.Field)):
            if isinstance(part, s.Field):
                steps.insert(0, (".", self.value(part.name)))
            else:
                outer = base if isinstance(part.base, s.Name) else self.value(part.base)
                keys = [oriented(sub.value) for sub in self.subscripts(outer, part.arguments)]
                steps.insert(0, ("{}" if part.braces else "()", keys))
            part = part.base
        new = py("None") if _is_deletion(target, value) else value
        args = [base, py("_0", steps), new]
        return assigned(base, library_call("assign", args, base.kind))


def _is_deletion(target: s.Expression, value: Code) -> bool:
    is_brackets = isinstance(value.source, s.Matrix) and value.kind == kinds.EMPTY
    return is_brackets and isinstance(target, s.Index) and not target.braces


def _growth(base: Code, subs: list[Subscript], value: Code) -> list[Code] | None:
    """The line that makes room for an assignment past the end, or None if there is no such line."""
    if base.is_vector and len(subs) == 2:
        subs = [subs[base.layout != "column"]]
    if len(subs) != (1 if base.is_vector else 2) or any(sub.form == "mask" for sub in subs):
        return None
    sizes = []
    for sub in subs:
        if sub.top is None and not value.is_vector:
            return None
        sizes.append(sub.top or call("len", value))
    tops = [x for sub in subs if sub.top for x in ast.walk(sub.top.tree)]
    if any(base.tree.id == getattr(x, "id", "") for x in tops):
        return None  # The place would move as the array grew.
    return [assigned(base, call("matlab.grow", base, *sizes))]
