"""Adds calls of a recorder to a Python program, around each statement and in each loop."""

from __future__ import annotations

import ast
from typing import NamedTuple

RECORDER = "__matclust_recorder__"

_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return)
_MUTATING_METHODS = {"append", "extend", "insert", "sort", "reverse", "fill", "update", "remove"}
_MUTATING_FUNCTIONS = {"fill_diagonal", "shuffle", "put", "place", "putmask", "at"}


class Site(NamedTuple):
    """A statement that is watched. `reads` includes what the conditions around it read."""

    line: int
    prefix: str  # "function." inside a function.
    names: list[str]  # What it assigns or changes.
    reads: set[str]
    in_place: bool


def with_notes(tree: ast.Module) -> tuple[ast.Module, list[Site]]:
    """The program with its calls of the recorder, and the statements that those give by number."""
    writer = _Writer()
    writer.visit(tree)
    return ast.fix_missing_locations(tree), writer.sites


class _Writer(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites = [Site(1, "", [], set(), False)]
        self.prefix = ""
        self.conditions: set[str] = set()

    def site(self, node: ast.stmt, names: list[str], reads: set[str], in_place: bool) -> int:
        self.sites.append(Site(node.lineno, self.prefix, names, reads | self.conditions, in_place))
        return len(self.sites) - 1

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if isinstance(node, (ast.ClassDef, ast.expr)):
            return node
        if isinstance(node, _SIMPLE):
            return self.simple(node)
        outer = self.prefix, self.conditions
        if isinstance(node, ast.FunctionDef):
            self.prefix = f"{node.name}."
        elif isinstance(node, (ast.If, ast.While)):
            self.conditions = self.conditions | _names(node.test)
        elif isinstance(node, ast.For):
            number = self.site(node, _roots(node.target), _names(node.iter), False)
            self.conditions = self.conditions | _names(node.iter) | set(_roots(node.target))
        self.generic_visit(node)
        self.prefix, self.conditions = outer
        if isinstance(node, ast.For):
            node.body.insert(0, _note(node, f"passed({number}, {_SCOPE})"))
            return [node, _note(node, f"ended({number})")]
        return node

    def simple(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return [node]  # A docstring must stay first.
        targets = _targets(node)
        names = [name for target in targets for name in _roots(target) if name != "_"]
        in_place = isinstance(node, (ast.AugAssign, ast.Expr)) or any(
            isinstance(target, ast.Subscript) for target in targets
        )
        number = self.site(node, names, _names(node), in_place)
        after = [_note(node, f"assigned({number}, {_SCOPE})")] if names else []
        return [_note(node, f"begin({number})"), node, *after]


# A port may well have a variable called `vars`, but hardly one called `locals`.
_SCOPE = "locals()"


def _note(node: ast.stmt, call: str) -> ast.stmt:
    note = ast.parse(f"{RECORDER}.{call}").body[0]
    for part in ast.walk(note):
        ast.copy_location(part, node)
    return note


def _targets(node: ast.stmt) -> list[ast.expr]:
    match node:
        case ast.Assign(targets=targets):
            return targets
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            return [target]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=name), args=args)):
            return (
                args[:1] if name in _MUTATING_FUNCTIONS else [owner] * (name in _MUTATING_METHODS)
            )
    return []


def _roots(target: ast.expr) -> list[str]:
    """The variables that an assignment to `target` changes."""
    match target:
        case ast.Name(id=name):
            return [name]
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [name for part in parts for name in _roots(part)]
        case ast.Subscript(value=inner) | ast.Attribute(value=inner) | ast.Starred(value=inner):
            return _roots(inner)
    return []


def _names(node: ast.AST) -> set[str]:
    """The variables, functions and methods that are read."""
    read = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Load))
    names = (getattr(each, "id", getattr(each, "attr", None)) for each in read)
    return set(filter(None, names))
