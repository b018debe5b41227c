"""Expressions, by precedence climbing."""

from __future__ import annotations

import re

from matclust.mscript import syntax as s
from matclust.mscript.parsing.scanner import KEYWORDS, NAME, Scanner

_LEVELS = ["||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", "* / \\ .* ./ .\\"]
_PRECEDENCE = {operator: level for level, row in enumerate(_LEVELS) for operator in row.split()}
_INFIX = re.compile(r"\|\||&&|[<>=~]=|\.?[*/\\]|[-+:<>&|]")
_POWER = re.compile(r"\.?\^")
_TRANSPOSE = re.compile(r"\.?'")
_PREFIX = re.compile(r"[-+]|~(?!=)")
# The dot of `1./x` belongs to the operator, and those of `1...` to the continuation.
_NUMBER = re.compile(
    r"(?:[0-9]+(?:\.(?![*/\\^']|\.\.)[0-9]*)?|\.[0-9]+)(?:[eEdD][-+]?[0-9]+)?[ijIJ]?"
)
_QUOTED = {quote: re.compile(f"{quote}(?:[^{quote}\\n]|{quote * 2})*+{quote}") for quote in "'\""}
_DOTTED_NAME = re.compile(rf"{NAME.pattern}(?:\.{NAME.pattern})*")
_FIELD = re.compile(r"\.[ \t]*(?=[A-Za-z(])")
_OPTION = re.compile(rf"{NAME.pattern}(?=[ \t]*=(?!=))")
_BARE_COLON = re.compile(r":(?=[ \t]*(?:[,)}]|\.\.\.))")
_BARE_TILDE = re.compile(r"~(?=[ \t]*[,\]])")
_ELEMENT_END = frozenset(",;\n%]}")


class ExpressionParser(Scanner):
    """Reads expressions. Directly inside ``[]`` and ``{}``, a space may separate elements."""

    in_matrix = False
    in_subscripts = False

    def expression(self, lowest: int = 0) -> s.Expression:
        """An expression whose operators bind at least as tightly as level `lowest`."""
        left = self._prefixed()
        while operator := self._infix(lowest):
            right = self.expression(_PRECEDENCE[operator] + 1)
            if operator != ":":
                left = s.Binary(left.line, operator, left, right)
            elif isinstance(left, s.Range) and left.step is None:
                left = s.Range(left.line, left.start, left.stop, right)
            else:
                left = s.Range(left.line, left, None, right)
        return left

    def _infix(self, lowest: int) -> str:
        start = self.position
        spaced = self.skip_space()
        operator = self.match(_INFIX)
        is_sign = self.in_matrix and spaced and operator in ("+", "-") and not self.skip_space()
        if operator and not is_sign and _PRECEDENCE[operator] >= lowest:
            return operator
        self.position = start
        return ""

    def _prefixed(self) -> s.Expression:
        self.skip_space()
        if operator := self.match(_PREFIX):
            return s.Unary(self.line, operator, self._prefixed())
        operand = self._indexed()
        while True:
            start = self.position
            spaced = self.skip_space()
            if operator := self.match(_POWER):
                operand = s.Binary(operand.line, operator, operand, self._exponent())
            elif not (spaced and self.in_matrix) and (operator := self.match(_TRANSPOSE)):
                operand = s.Unary(operand.line, operator, operand)
            else:
                self.position = start
                return operand

    def _exponent(self) -> s.Expression:
        self.skip_space()
        if operator := self.match(_PREFIX):
            return s.Unary(self.line, operator, self._exponent())
        return self._indexed()

    def _indexed(self) -> s.Expression:
        base = self._primary()
        while isinstance(base, (s.Name, s.Index, s.Field)):
            start = self.position
            if self.skip_space() and self.in_matrix:
                self.position = start
                break
            if self.accept("("):
                base = s.Index(base.line, base, self.arguments(")"), braces=False)
            elif self.accept("{"):
                base = s.Index(base.line, base, self.arguments("}"), braces=True)
            elif self.match(_FIELD):
                name = self._group().inner if self.accept("(") else self._field_name()
                base = s.Field(base.line, base, name)
            else:
                self.position = start
                break
        return base

    def _field_name(self) -> s.Text:
        return s.Text(self.line, self.match(NAME))

    def _primary(self) -> s.Expression:
        line, first = self.line, self.peek()
        if text := self.match(_NUMBER):
            number = float(text.lower().rstrip("ij").replace("d", "e"))
            return s.Number(line, complex(0, number) if text[-1] in "ijIJ" else number, text)
        if first in _QUOTED:
            return s.Text(line, self.quoted(), is_string=first == '"')
        name = self.looking_at(NAME)
        if name and (name not in KEYWORDS or (name == "end" and self.in_subscripts)):
            self.position += len(name)
            return s.End(line) if name == "end" else s.Name(line, name)
        if self.accept("("):
            return self._group()
        if self.accept("[") or self.accept("{"):
            return self._matrix(line, "]" if first == "[" else "}")
        if self.accept("@"):
            if self.accept("("):
                return s.Lambda(line, self.parameters(), self.expression())
            if name := self.match(_DOTTED_NAME):
                return s.Handle(line, name)
        raise self.unexpected("a value", "一个值")

    def quoted(self) -> str:
        """The text between the quotes that start here."""
        quote = self.peek()
        text = self.match(_QUOTED[quote])
        if not text:
            raise self.error("This text has no closing quote.", "文本缺少右引号。")
        return text[1:-1].replace(quote * 2, quote)

    def _group(self) -> s.Group:
        outer, self.in_matrix = self.in_matrix, False
        group = s.Group(self.line, self.expression())
        self.expect(")")
        self.in_matrix = outer
        return group

    def parameters(self) -> list[str]:
        """A function's parameters, after the opening parenthesis."""
        names: list[str] = []
        while not self.accept(")"):
            if names:
                self.expect(",")
            names.append("~" if self.accept("~") else self.name())
        return names

    def arguments(self, closer: str) -> list[s.Expression]:
        """Subscripts or a call's arguments, after the opening bracket."""
        outer = self.in_matrix, self.in_subscripts
        self.in_matrix, self.in_subscripts = False, True
        arguments: list[s.Expression] = []
        while not self.accept(closer):
            if arguments and not self.accept(","):
                raise self.unexpected(f"',' or '{closer}'", f" ',' 或 '{closer}'")
            self.skip_space()
            if option := self.match(_OPTION):
                self.expect("=")
                arguments.append(s.Text(self.line, option))
            arguments.append(s.Colon(self.line) if self.match(_BARE_COLON) else self.expression())
        self.in_matrix, self.in_subscripts = outer
        return arguments

    def _matrix(self, line: int, closer: str) -> s.Matrix:
        outer, self.in_matrix = self.in_matrix, True
        rows: list[list[s.Expression]] = [[]]
        while not self.accept(closer):
            following = self.peek()
            if following == "":
                raise self.error(
                    f"A bracket opened on this line has no '{closer}'.",
                    f"此行的括号缺少 '{closer}'。",
                    line,
                )
            if following == "%":
                self.comment()
            elif following in ",;\n":
                self.position += 1
                if following != ",":
                    rows.append([])
            else:
                rows[-1].append(s.Ignored(line) if self.match(_BARE_TILDE) else self.expression())
                is_closed = self.text[self.position - 1] in "')]"  # As in ['a'num2str(k)].
                if not (self.skip_space() or is_closed or self.peek() in _ELEMENT_END):
                    raise self.unexpected(f"',' or '{closer}'", f" ',' 或 '{closer}'")
        self.in_matrix = outer
        return s.Matrix(line, [row for row in rows if row], is_cell=closer == "}")
