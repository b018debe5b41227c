"""Adds calls of a recorder to the assignments, loops and functions of a Python program."""

from __future__ import annotations

import ast
from typing import NamedTuple

RECORDER = "__matclust_recorder__"

_MUTATING_METHODS = {"append", "extend", "insert", "sort", "reverse", "fill", "update", "remove"}
_MUTATING_METHODS |= {"fit"}
_MUTATING_FUNCTIONS = {"fill_diagonal", "shuffle", "put", "place", "putmask", "at"}
# Calls that start so cannot be matclust's, whose outputs depend on where the call stands.
_FOREIGN = ("np.", "numpy.", "math.", "pd.", "float(", "int(", "len(", "sum(", "(")


class Site(NamedTuple):
    """A statement that is watched. `reads` includes what the conditions around it read."""

    lines: range
    function: str
    names: list[str]  # What it assigns or changes, as `Step` names it.
    reads: set[str]
    in_place: bool = False
    exit_line: int = 0  # Of a loop, the line of the test on which it breaks off.


def with_notes(tree: ast.Module) -> tuple[ast.Module, list[Site]]:
    """The program with its calls of the recorder, and the statements that those give by number."""
    writer = _Writer()
    writer.visit(tree)
    return ast.fix_missing_locations(tree), writer.sites


class _Writer(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.function = ""
        self.owners: dict[str, str] = {}  # The function of each variable that is not global.
        self.conditions: set[str] = set()

    def site(self, node: ast.stmt, variables: list[str], read: ast.AST, in_place: bool) -> int:
        lines = range(node.lineno, (getattr(read, "end_lineno", 0) or node.lineno) + 1)
        names = [self.full_name(variable) for variable in variables]
        reads = _reads(read) | self.conditions
        self.sites.append(Site(lines, self.function, names, reads, in_place))
        return len(self.sites) - 1

    def note(self, method: str, node: ast.stmt, variables: list[str], site: int) -> ast.stmt:
        note = ast.parse(f"{RECORDER}.{method}({site}, {', '.join(variables)})").body[0]
        for part in ast.walk(note):
            ast.copy_location(part, node)
        return note

    def full_name(self, variable: str) -> str:
        if variable.startswith("self."):
            return f"self[{variable.removeprefix('self.')!r}]"
        owner = self.owners.get(variable.partition("[")[0])
        return f"{owner}.{variable}" if owner else variable

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.ClassDef:
        node.body = [self.visit(x) if isinstance(x, ast.FunctionDef) else x for x in node.body]
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        outer = self.function, self.owners
        parameters = [x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)]
        parameters = [name for name in parameters if name not in ("self", "cls")]
        self.function = node.name
        self.owners = self.owners | dict.fromkeys([*_assigned_in(node), *parameters], node.name)
        entry = self.note(
            "entered", node, parameters, self.site(node, parameters, node.args, False)
        )
        self.generic_visit(node)
        node.body.insert(ast.get_docstring(node) is not None, entry)
        self.function, self.owners = outer
        return node

    def visit_If(self, node: ast.If | ast.While) -> ast.stmt:
        self.site(node, [], node.test, False)
        return self.under(node, _reads(node.test))

    visit_While = visit_If

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        counters = _variables(node.target)
        site = self.site(node, counters, node.iter, False)
        self.sites[site] = self.sites[site]._replace(exit_line=_exit_line(node))
        self.under(node, _reads(node.iter) | set(counters))
        node.body.insert(0, self.note("passed", node, counters[:1], site))
        return [node, self.note("ended", node, [], site)]

    def under(self, node: ast.stmt, conditions: set[str]) -> ast.stmt:
        outer = self.conditions
        self.conditions = outer | conditions
        self.generic_visit(node)
        self.conditions = outer
        return node

    def visit_Return(self, node: ast.Return) -> ast.Return:
        site = self.site(node, [f"{self.function}()"], node, False)
        call = self.note("returned", node, [], site).value  # type: ignore[attr-defined]
        if node.value is not None and _is_one_value(node.value):
            call.args.append(node.value)
            node.value = call
        return node

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        if isinstance(node.value, ast.Constant):
            return [node]  # A docstring must stay first.
        notes = self.assignment(node, _mutated(node.value), in_place=True)
        return [self.note("begin", node, [], len(self.sites) - 1), *notes]

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        in_place = any(isinstance(target, ast.Subscript) for target in node.targets)
        return self.assignment(node, node.targets, in_place)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return self.assignment(node, [node.target] if node.value else [], in_place=False)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        return self.assignment(node, [node.target], in_place=True)

    def assignment(self, node: ast.stmt, targets: list[ast.expr], in_place: bool) -> list[ast.stmt]:
        variables = [name for target in targets for name in _variables(target) if name != "_"]
        site = self.site(node, variables, node, in_place)
        return [node, self.note("assigned", node, variables, site)] if variables else [node]


def _is_one_value(node: ast.expr) -> bool:
    """Whether passing a returned expression to the recorder cannot change what it gives."""
    if isinstance(node, ast.Call):
        return ast.unparse(node).startswith(_FOREIGN)
    return not isinstance(node, (ast.IfExp, ast.BoolOp, ast.NamedExpr))


def _exit_line(loop: ast.For) -> int:
    tests = (x for x in ast.walk(loop) if isinstance(x, ast.If))
    exits = (x for x in tests if any(isinstance(y, (ast.Break, ast.Return)) for y in x.body))
    return next((x.lineno for x in exits), 0)


def _mutated(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Call(func=ast.Attribute(attr=name), args=args) if name in _MUTATING_FUNCTIONS:
            return args[:1]
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in _MUTATING_METHODS:
            return [owner]
    return []


def _variables(target: ast.expr) -> list[str]:
    """The variables that an assignment changes. A named column or an attribute of self is one."""
    match target:
        case ast.Name(id=name):
            return [name]
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return [f"self.{name}"]
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str(key))):
            return [name] if "." in key else [f"{name}[{key!r}]", name]
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [name for part in parts for name in _variables(part)]
        case ast.Subscript(value=inner) | ast.Attribute(value=inner) | ast.Starred(value=inner):
            return _variables(inner)
    return []


def _assigned_in(function: ast.FunctionDef) -> set[str]:
    nodes = ast.walk(function)
    stored = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    declared = (x.names for x in function.body if isinstance(x, (ast.Global, ast.Nonlocal)))
    return stored.difference(*declared)


def _reads(node: ast.AST) -> set[str]:
    """The variables, functions, attributes and keys that are read."""
    names = set()
    for each in ast.walk(node):
        match each:
            case (
                ast.Name(id=name, ctx=ast.Load())
                | ast.AugAssign(target=ast.Name(id=name) | ast.Attribute(attr=name))
                | ast.Attribute(attr=name, ctx=ast.Load())
                | ast.Subscript(slice=ast.Constant(value=str(name)))
            ):
                names.add(name)
    return names
