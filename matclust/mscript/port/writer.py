"""Lines of Python, with their indentation and comments."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from matclust._compat.tables import width as width_of
from matclust.mscript.evaluator.files import File
from matclust.mscript.port.assignments import Assignments
from matclust.mscript.port.code import Code
from matclust.mscript.port.project import Project

SECTION = "# %%"


def comment_lines(text: str) -> list[str]:
    """Text as comments, whatever line breaks and control characters it holds."""
    comments = []
    for line in text.splitlines() or [""]:
        words = "".join(x if x.isprintable() else " " for x in line).lstrip("% ")
        # "# /// script" would tell uv and pipx to install the packages named below it.
        comments.append(f"# {words.replace('/// ', '// ')}".rstrip())
    return comments


class Writer(Assignments):
    """Collects the `lines` of one script or function."""

    def __init__(self, project: Project, file: File) -> None:
        super().__init__(project, file)
        self._own_file = file  # `file` changes while a script that it runs is written out.
        self.lines: list[str] = []
        self._depth = self._statements = 0

    @property
    def indent(self) -> str:
        """What the next line starts with."""
        return "    " * self._depth

    def write(self, template: str, *parts: Code) -> None:
        """A line of ours, with the code of `parts` in place of each ``{}``."""
        texts = [ast.unparse(part.tree) for part in parts]
        # A docstring, or a block that an idiom gives, has more lines. Text has them escaped.
        self.lines.append(textwrap.indent(template.format(*texts), self.indent))
        self._statements += 1

    def comment(self, text: str) -> None:
        """Lines of comment."""
        self.lines += [self.indent + line for line in comment_lines(text)]

    @contextmanager
    def indented(self) -> Iterator[None]:
        """The block under a line that ends in a colon."""
        self._depth, before = self._depth + 1, self._statements
        try:
            yield
            if self._statements == before:
                self.write("pass")
        finally:
            self._depth -= 1

    def _remark(self, text: str, start: int, depth: int) -> None:
        """A statement's comment: after it if there is room, and otherwise above it."""
        remarks = comment_lines(text)
        is_short = self.lines[start:] and width_of(self.lines[start] + remarks[0]) <= 86
        if is_short and len(remarks) == 1:
            self.lines[start] += f"  {remarks[0]}"
        else:
            self.lines[start:start] = ["    " * depth + remark for remark in remarks]
