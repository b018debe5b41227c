"""A position in the text. The parser scans as it goes, since MATLAB's tokens depend on context."""

from __future__ import annotations

import re
from bisect import bisect_right

from matclust.mscript.errors import Place, ScriptError

KEYWORDS = frozenset([
    "break", "case", "catch", "classdef", "continue", "else", "elseif", "end", "for", "function",
    "global", "if", "otherwise", "parfor", "persistent", "return", "spmd", "switch", "try", "while",
])  # fmt: skip
NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_SPACE = re.compile(r"(?:[ \t\f\v\x1a\xa0]+|\.\.\.[^\n]*\n(?:[ \t]*%[^\n]*\n)*)*")
_BLOCK_MARK = re.compile(r"^[ \t]*%([{}])[ \t]*$", re.MULTILINE)


class Scanner:
    """The text, which always ends in a newline, and how far it has been read."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.lines = re.split(r"\r\n?|\n", text)
        self.text = "\n".join(self.lines) + "\n"
        self.position = 0
        self._starts = [0] + [match.end() for match in re.finditer("\n", self.text[:-1])]

    @property
    def line(self) -> int:
        """The number of the current line."""
        return bisect_right(self._starts, self.position)

    def peek(self) -> str:
        """The next character, or "" at the end."""
        return self.text[self.position : self.position + 1]

    def match(self, pattern: re.Pattern[str]) -> str:
        """Read what a pattern matches here, or "" if it does not."""
        found = pattern.match(self.text, self.position)
        if found is None:
            return ""
        self.position = found.end()
        return found.group()

    def looking_at(self, pattern: re.Pattern[str]) -> str:
        """What `match` would read."""
        found = pattern.match(self.text, self.position)
        return found.group() if found else ""

    def skip_space(self) -> bool:
        """Pass spaces and continuations, and say whether there were any."""
        return bool(self.match(_SPACE))

    def accept(self, symbol: str) -> bool:
        """Read a symbol, if it comes next after any space."""
        self.skip_space()
        found = self.text.startswith(symbol, self.position)
        self.position += len(symbol) * found
        return found

    def expect(self, symbol: str) -> None:
        """Read a symbol that must come next."""
        if not self.accept(symbol):
            raise self.unexpected(f"'{symbol}'", f" '{symbol}'")

    def name(self) -> str:
        """Read a name that must come next."""
        self.skip_space()
        if self.looking_at(NAME) in KEYWORDS or not self.looking_at(NAME):
            raise self.unexpected("a name", "名称")
        return self.match(NAME)

    def rest_of_line(self) -> str:
        """Read up to the newline."""
        start, self.position = self.position, self.text.index("\n", self.position)
        return self.text[start : self.position]

    def comment(self) -> str:
        """Read the comment or block of comment that starts here, without its marks."""
        opening = _BLOCK_MARK.match(self.text, self._starts[self.line - 1])
        if opening is None or opening[1] == "}":
            return self.rest_of_line()[1:]
        depth = 0
        for mark in _BLOCK_MARK.finditer(self.text, opening.start()):
            depth += 1 if mark[1] == "{" else -1
            if depth == 0:
                self.position = mark.end()
                return self.text[opening.end() + 1 : mark.start() - 1]
        self.position = len(self.text) - 1
        return self.text[opening.end() + 1 : -1]

    def error(self, message: str, chinese: str, line: int | None = None) -> ScriptError:
        """A syntax error, by default on the current line."""
        line = line or self.line
        error = ScriptError("MATLAB:m_syntax", message, chinese)
        error.stack = [Place(self.file, line, self.lines[line - 1])]
        return error

    def unexpected(self, expected: str, chinese: str) -> ScriptError:
        """The error for finding something else here."""
        found = self.looking_at(NAME) or self.peek()
        if found in ("", "\n", "%"):
            return self.error(
                f"Expected {expected}, but the line ends.", f"此处需要{chinese}，但该行已结束。"
            )
        if not found.isascii():
            return self.error(
                f"The character {found!r} is allowed only in text and comments. Type code in "
                "ASCII letters and punctuation.",
                f"字符 {found!r} 只能出现在文本和注释中。代码请使用英文字母和半角标点。",
            )
        return self.error(
            f"Expected {expected}, but found {found!r}.", f"此处需要{chinese}，但遇到 {found!r}。"
        )
