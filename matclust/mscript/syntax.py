"""The syntax tree. Nodes are compared and hashed by identity, and lines count from 1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field


@dataclass(eq=False, repr=False)
class Node:
    """Anything in the tree. `line` is where it starts."""

    line: int

    def __repr__(self) -> str:  # One for each class would add a millisecond to every run.
        return f"{type(self).__name__}({vars(self)})"


class Expression(Node):
    """Something that has a value."""


@dataclass(eq=False, repr=False)
class Number(Expression):
    """``1.5e3`` or ``2i``, with its `text` as typed."""

    value: float | complex
    text: str


@dataclass(eq=False, repr=False)
class Text(Expression):
    """``'char'``, or ``"string"``."""

    value: str
    is_string: bool = False


@dataclass(eq=False, repr=False)
class Name(Expression):
    """A variable, or a function."""

    name: str


class Colon(Expression):
    """A bare ``:`` among subscripts."""


class End(Expression):
    """``end`` among subscripts."""


class Ignored(Expression):
    """``~`` among the outputs of a call."""


@dataclass(eq=False, repr=False)
class Group(Expression):
    """``(inner)``."""

    inner: Expression


@dataclass(eq=False, repr=False)
class Unary(Expression):
    """A prefix ``-``, ``+`` or ``~``, or a postfix ``'`` or ``.'``."""

    operator: str
    operand: Expression


@dataclass(eq=False, repr=False)
class Binary(Expression):
    """Any infix operator but the colon, ``&&`` and ``||`` included."""

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False, repr=False)
class Range(Expression):
    """``start:stop`` or ``start:step:stop``."""

    start: Expression
    step: Expression | None
    stop: Expression


@dataclass(eq=False, repr=False)
class Matrix(Expression):
    """``[a b; c d]``, or ``{a b; c d}``."""

    rows: list[list[Expression]]
    is_cell: bool


@dataclass(eq=False, repr=False)
class Index(Expression):
    """``base(arguments)``, which may be a call, or ``base{arguments}``.

    ``Name=value`` is held as two arguments, the first a `Text`.
    """

    base: Expression
    arguments: list[Expression]
    braces: bool


@dataclass(eq=False, repr=False)
class Field(Expression):
    """``base.name``, where `name` is a `Text`, or ``base.(name)``."""

    base: Expression
    name: Expression


@dataclass(eq=False, repr=False)
class Handle(Expression):
    """``@name``."""

    name: str


@dataclass(eq=False, repr=False)
class Lambda(Expression):
    """``@(parameters) body``."""

    parameters: list[str]
    body: Expression


@dataclass(eq=False, repr=False)
class Statement(Node):
    """A statement, which ends on `last_line`. `comment` follows it there, without its ``%``."""

    last_line: int = field(default=0, kw_only=True)
    comment: str | None = field(default=None, kw_only=True)


@dataclass(eq=False, repr=False)
class Comment(Statement):
    """A line of comment, or a ``%{ %}`` block, without its marks. ``%%`` starts a section."""

    text: str
    is_section: bool = False


@dataclass(eq=False, repr=False)
class Evaluate(Statement):
    """An expression alone. Command syntax, ``hold on``, is held as the call ``hold('on')``."""

    expression: Expression
    echo: bool
    is_command: bool = False


@dataclass(eq=False, repr=False)
class Assign(Statement):
    """``target = value``, or, if `bracketed`, ``[a, b] = value``."""

    targets: list[Expression]
    value: Expression
    echo: bool
    bracketed: bool = False


@dataclass(eq=False, repr=False)
class Branch(Node):
    """An ``if``, ``elseif`` or ``case``. For ``else`` and ``otherwise``, `test` is None."""

    test: Expression | None
    body: list[Statement]


@dataclass(eq=False, repr=False)
class If(Statement):
    """``if ... elseif ... else ... end``."""

    branches: list[Branch]


@dataclass(eq=False, repr=False)
class Switch(Statement):
    """``switch subject, case ... otherwise ... end``."""

    subject: Expression
    branches: list[Branch]


@dataclass(eq=False, repr=False)
class For(Statement):
    """``for variable = values``, or ``parfor``."""

    variable: str
    values: Expression
    body: list[Statement]


@dataclass(eq=False, repr=False)
class While(Statement):
    """``while test``."""

    test: Expression
    body: list[Statement]


@dataclass(eq=False, repr=False)
class Try(Statement):
    """``try ... catch variable ... end``."""

    body: list[Statement]
    variable: str | None
    handler: list[Statement]


@dataclass(eq=False, repr=False)
class Jump(Statement):
    """``break``, ``continue`` or ``return``."""

    keyword: str


@dataclass(eq=False, repr=False)
class Declare(Statement):
    """``global names`` or ``persistent names``."""

    keyword: str
    names: list[str]


@dataclass(eq=False, repr=False)
class Argument(Statement):
    """A line of an ``arguments`` block: ``name.option (size) class {validators} = default``."""

    name: str
    option: str | None
    size: list[Expression]
    class_name: str | None
    validators: list[Expression]
    default: Expression | None


@dataclass(eq=False, repr=False)
class Unsupported(Statement):
    """Syntax that is recognised but not run, such as ``classdef``."""

    what: str


@dataclass(eq=False, repr=False)
class FunctionDefinition(Statement):
    """``function [outputs] = name(parameters)``. An ignored parameter is ``"~"``."""

    name: str
    parameters: list[str]
    outputs: list[str]
    body: list[Statement]


@dataclass(eq=False, repr=False)
class Program(Node):
    """A file. `body` holds its statements, comments and functions, in order."""

    file: str
    lines: Sequence[str]
    body: list[Statement]

    @property
    def functions(self) -> list[FunctionDefinition]:
        """The functions defined at the top level."""
        return [node for node in self.body if isinstance(node, FunctionDefinition)]

    @property
    def is_function_file(self) -> bool:
        """Whether its first statement defines a function."""
        code = (node for node in self.body if not isinstance(node, Comment))
        return isinstance(next(code, None), FunctionDefinition)


def walk(nodes: Node | list, into_functions: bool = True) -> Iterator[Node]:
    """Every node, parents first, in the order of the text."""
    pending = [nodes]
    while pending:
        item = pending.pop()
        if type(item) is list:
            pending += reversed(item)
        elif isinstance(item, Node):
            yield item
            if into_functions or not isinstance(item, FunctionDefinition):
                pending += reversed(vars(item).values())


def root_name(expression: Expression) -> str | None:
    """The name at the start of ``name(1).field{2}``, if there is one."""
    while isinstance(expression, (Index, Field)):
        expression = expression.base
    return expression.name if isinstance(expression, Name) else None


def ungrouped(expression: Expression) -> Expression:
    """An expression without the parentheses around it."""
    while isinstance(expression, Group):
        expression = expression.inner
    return expression


def assigned_names(body: list[Statement]) -> set[str]:
    """The variables that statements assign or declare, outside any function that they define."""
    names: set[str | None] = set()
    for node in walk(body, into_functions=False):
        if isinstance(node, Assign):
            names.update(map(root_name, node.targets))
        elif isinstance(node, (For, Try)):
            names.add(node.variable)
        elif isinstance(node, Declare):
            names.update(node.names)
    return {name for name in names if name}


def shared_names(outer: FunctionDefinition, nested: FunctionDefinition) -> set[str]:
    """The variables that a nested function shares with the one around it."""
    named = {node.name for node in walk(outer.body, into_functions=False) if isinstance(node, Name)}
    variables = {*outer.parameters, *outer.outputs, *assigned_names(outer.body)}
    variables |= named & assigned_names(nested.body)
    return variables - {*nested.parameters, *nested.outputs}


def dotted_name(expression: Expression) -> str | None:
    """``containers.Map``, for a name followed only by fields."""
    if isinstance(expression, Field) and isinstance(expression.name, Text):
        base = dotted_name(expression.base)
        return base and f"{base}.{expression.name.value}"
    return expression.name if isinstance(expression, Name) else None


def source_text(node: Expression) -> str:
    """An expression as MATLAB writes it back, with no spaces."""
    match node:
        case Number(text=text) | Name(name=text):
            return text
        case Text(value=value, is_string=is_string):
            quote = '"' if is_string else "'"
            return quote + value.replace(quote, quote * 2) + quote
        case Group(inner=inner):
            return f"({source_text(inner)})"
        case Unary(operator=operator, operand=operand):
            text = source_text(operand)
            return text + operator if "'" in operator else operator + text
        case Binary(operator=operator, left=left, right=right):
            return source_text(left) + operator + source_text(right)
        case Range(start=start, step=step, stop=stop):
            return ":".join(source_text(part) for part in (start, step, stop) if part)
        case Matrix(rows=rows, is_cell=is_cell):
            text = ";".join(",".join(map(source_text, row)) for row in rows)
            return f"{{{text}}}" if is_cell else f"[{text}]"
        case Index(base=base, arguments=arguments, braces=braces):
            text = ",".join(map(source_text, arguments))
            return source_text(base) + (f"{{{text}}}" if braces else f"({text})")
        case Field(base=base, name=name):
            text = name.value if isinstance(name, Text) else f"({source_text(name)})"
            return f"{source_text(base)}.{text}"
        case Handle(name=name):
            return f"@{name}"
        case Lambda(parameters=parameters, body=body):
            return f"@({','.join(parameters)}){source_text(body)}"
    return {Colon: ":", End: "end", Ignored: "~"}[type(node)]
