"""Statements, functions and whole files."""

from __future__ import annotations

import re
from collections.abc import Iterable

from matclust.mscript import syntax as s
from matclust.mscript.parsing.expressions import ExpressionParser
from matclust.mscript.parsing.scanner import KEYWORDS, NAME

# After a name and a space, these mean an expression: `a = 1`, `a (1)`, `a - 1`, but not `a -1`.
_NOT_A_COMMAND = re.compile(r"[(,;%\n]|=(?!=)|(?:\|\||&&|[<>=~]=|\.?[*/\\^]|[-+:<>&|])[ \t]")
_ASSIGNS = re.compile(r"=(?!=)")
_CAUGHT_NAME = re.compile(rf"{NAME.pattern}(?=[ \t]*[,;%\n])")
_ARGUMENTS_BLOCK = re.compile(r"arguments(?=[ \t]*(?:\([ \t]*(?:Repeating|Input|Output)|[,;%\n]))")
_UNCLOSED = -1  # The last line of a function that has no `end`, until it is known.
_CLOSERS = frozenset(["end", "else", "elseif", "case", "otherwise", "catch"])
_STATEMENT_END = frozenset([",", ";", "%", "\n", ""])


def parse(text: str, file: str = "", variables: Iterable[str] = ()) -> s.Program:
    """The syntax tree of a file's text. `variables` are those that exist before it runs."""
    parser = _Parser(text, file)
    parser.variables = set(variables)
    try:
        body = parser.block()
    except RecursionError:
        raise parser.error("This code is nested too deeply.", "代码嵌套过深。") from None
    if closer := parser.looking_at(NAME):
        raise parser.error(f"This '{closer}' belongs to no block.", f"多余的 '{closer}'。")
    return s.Program(1, file, parser.lines, body)


class _Parser(ExpressionParser):
    variables: set[str]  # Assigned so far: `a -1` is a subtraction if `a` is one, else a command.

    def block(self) -> list[s.Statement]:
        """Statements, up to a closing keyword or the end of the text."""
        body: list[s.Statement] = []
        while True:
            self.skip_space()
            line, following = self.line, self.peek()
            if following == "" or self.looking_at(NAME) in _CLOSERS:
                return body
            if following in ",;\n":
                self.position += 1
            elif following == "%":
                self._add_comment(body, line)
            else:
                statement = self._statement(line)
                statement.last_line = statement.last_line or self.line
                body.append(statement)
                if isinstance(statement, s.FunctionDefinition) and self.peek() == "":
                    body += self._unclosed_siblings(statement)

    def _unclosed_siblings(self, function: s.FunctionDefinition) -> list[s.Statement]:
        """Where functions have no ``end``, those read as inside one really follow it."""
        if function.last_line != _UNCLOSED:
            return []
        starts = (i for i, node in enumerate(function.body) if type(node) is s.FunctionDefinition)
        first = next(starts, len(function.body))
        function.body, siblings = function.body[:first], function.body[first:]
        function.last_line = function.body[-1].last_line if function.body else function.line
        return siblings

    def _add_comment(self, body: list[s.Statement], line: int) -> None:
        text = self.comment()
        if body and body[-1].last_line == line:
            body[-1].comment = text
        elif re.match(r"\s*%%(\s|$)", self.lines[line - 1]):
            body.append(s.Comment(line, text[1:], is_section=True, last_line=line))
        else:
            body.append(s.Comment(line, text, last_line=self.line))

    def _statement(self, line: int) -> s.Statement:
        word = self.looking_at(NAME)
        if word in KEYWORDS:
            self.position += len(word)
            return self._keyword_statement(word, line)
        if self.accept("!"):
            self.rest_of_line()
            return s.Unsupported(line, "!")
        if word and word not in self.variables and self._is_command(word):
            return self._command(line)
        expression = self.expression()
        self.skip_space()
        if not self.match(_ASSIGNS):
            return s.Evaluate(line, expression, self._echoes())
        targets = self._targets(expression)
        value = self.expression()
        self.variables.update(filter(None, map(s.root_name, targets)))
        return s.Assign(line, targets, value, self._echoes(), isinstance(expression, s.Matrix))

    def _targets(self, left: s.Expression) -> list[s.Expression]:
        targets = [left]
        if isinstance(left, s.Matrix) and len(left.rows) == 1 and not left.is_cell:
            targets = left.rows[0]
        if not all(isinstance(target, s.Ignored) or s.root_name(target) for target in targets):
            raise self.error(
                "The left of '=' must be a variable, or part of one. To compare, use '=='.",
                "'=' 左侧必须是变量或变量的一部分。如要比较，请使用 '=='。",
            )
        return targets

    def _echoes(self) -> bool:
        self.skip_space()
        if self.peek() not in _STATEMENT_END and self.looking_at(NAME) not in _CLOSERS:
            raise self.unexpected("an operator, or the end of the statement", "运算符或语句结束")
        return self.peek() != ";"

    def _is_command(self, word: str) -> bool:
        start = self.position
        self.position += len(word)
        spaced = self.peek() in " \t" and self.skip_space()
        is_command = spaced and self.peek() != "" and not self.looking_at(_NOT_A_COMMAND)
        self.position = start
        return is_command

    def _command(self, line: int) -> s.Evaluate:
        name = s.Name(line, self.match(NAME))
        words: list[s.Expression] = []
        # A command gets double quotes as they are. Those that take a file's name then drop them.
        quotes = "'\"" if name.name in ("load", "save", "cd", "addpath", "run") else "'"
        while self.skip_space() and self.peek() not in _STATEMENT_END:
            words.append(s.Text(line, self._word(quotes)))
        call = s.Index(line, name, words, braces=False)
        return s.Evaluate(line, call, self._echoes(), is_command=True)

    def _word(self, quotes: str) -> str:
        word, depth = "", 0
        while (character := self.peek()) not in ("\n%" if depth else " \t,;\n%"):
            if character in quotes and not depth:
                word += self.quoted()
                continue
            depth = max(depth + (character in "([{") - (character in ")]}"), 0)
            word += character
            self.position += 1
        return word

    def _keyword_statement(self, keyword: str, line: int) -> s.Statement:
        match keyword:
            case "if":
                branches = [s.Branch(line, self.expression(), self.block())]
                return s.If(line, branches + self._branches("elseif", "else", keyword, line))
            case "switch":
                subject = self.expression()
                if any(not isinstance(node, s.Comment) for node in self.block()):
                    raise self.error(
                        "'case' must follow 'switch'.", "'switch' 后应为 'case'。", line
                    )
                return s.Switch(line, subject, self._branches("case", "otherwise", keyword, line))
            case "for" | "parfor":
                return self._for(line)
            case "while":
                return s.While(line, self.expression(), self._closed_block(keyword, line))
            case "try":
                return self._try(line)
            case "break" | "continue" | "return":
                return s.Jump(line, keyword)
            case "global" | "persistent":
                names = []
                while self.skip_space() and self.peek() not in _STATEMENT_END:
                    names.append(self.name())
                self.variables.update(names)
                return s.Declare(line, keyword, names)
            case "function":
                return self._function(line)
            case "spmd":
                self._closed_block(keyword, line)
            case _:
                self.position = len(self.text)
        return s.Unsupported(line, keyword)

    def _accept_keyword(self, keyword: str) -> bool:
        return self.looking_at(NAME) == keyword and self.accept(keyword)

    def _close(self, opener: str, line: int) -> None:
        if self._accept_keyword("end"):
            return
        if self.peek():
            raise self.unexpected("'end'", " 'end'")
        raise self.error(f"This '{opener}' has no 'end'.", f"此 '{opener}' 缺少 'end'。", line)

    def _closed_block(self, opener: str, line: int) -> list[s.Statement]:
        body = self.block()
        self._close(opener, line)
        return body

    def _branches(self, tested: str, last: str, opener: str, line: int) -> list[s.Branch]:
        branches = []
        while self._accept_keyword(tested):
            branches.append(s.Branch(self.line, self.expression(), self.block()))
        if self._accept_keyword(last):
            branches.append(s.Branch(self.line, None, self.block()))
        self._close(opener, line)
        return branches

    def _for(self, line: int) -> s.For:
        parenthesised = self.accept("(")
        variable = self.name()
        self.expect("=")
        values = self.expression()
        if parenthesised:
            if self.accept(","):
                self.expression()  # How many workers parfor may use.
            self.expect(")")
        self.variables.add(variable)
        return s.For(line, variable, values, self._closed_block("for", line))

    def _try(self, line: int) -> s.Try:
        body, variable = self.block(), None
        if (
            self._accept_keyword("catch")
            and self.skip_space()
            and self.looking_at(NAME) not in KEYWORDS
        ):
            variable = self.match(_CAUGHT_NAME) or None
        return s.Try(line, body, variable, self._closed_block("try", line))

    def _function(self, line: int) -> s.FunctionDefinition:
        outputs = []
        if self.accept("["):
            while not self.accept("]"):
                outputs.append(self.name())
                self.accept(",")
            self.expect("=")
        name = self.name()
        if not outputs and self.accept("="):
            outputs, name = [name], self.name()
        parameters = self.parameters() if self.accept("(") else []
        outer, self.variables = self.variables, set(parameters)
        body = self._preamble() + self.block()
        self.variables = outer
        function = s.FunctionDefinition(line, name, parameters, outputs, body)
        if self.peek() == "":
            function.last_line = _UNCLOSED
        else:
            self._close("function", line)
        return function

    def _preamble(self) -> list[s.Statement]:
        """The comments and ``arguments`` blocks at the start of a function."""
        body: list[s.Statement] = []
        in_block = False
        while True:
            self.skip_space()
            line = self.line
            if self.accept("\n") or self.accept(";") or self.accept(","):
                continue
            if self.peek() == "%":
                self._add_comment(body, line)
            elif in_block and self._accept_keyword("end"):
                in_block = False
            elif in_block:
                body.append(self._argument(line))
            elif self.match(_ARGUMENTS_BLOCK):
                in_block = True
                if self.accept("(") and (kind := self.parameters()) != ["Input"]:
                    body.append(s.Unsupported(line, f"arguments ({', '.join(kind)})"))
            else:
                return body

    def _argument(self, line: int) -> s.Argument:
        name = "~" if self.accept("~") else self.name()
        option = self.name() if self.accept(".") else None
        size = self.arguments(")") if self.accept("(") else []
        self.skip_space()
        class_name = self.match(NAME) or None
        validators = self.arguments("}") if self.accept("{") else []
        default = self.expression() if self.accept("=") else None
        return s.Argument(line, name, option, size, class_name, validators, default, last_line=line)
