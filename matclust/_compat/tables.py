"""Lays out a table as text for a terminal, and as HTML for a notebook."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import category, east_asian_width


def printable(text: str) -> str:
    r"""`text` on one line, with control characters spelt out so that no terminal obeys them.

    >>> print(printable("a\nb\x1b[0m"))
    a b\x1b[0m
    """
    if text.isprintable():
        return text
    return "".join(
        " " if sign.isspace() else sign if sign.isprintable() else ascii(sign)[1:-1]
        for sign in text
    )


def width(text: str) -> int:
    """The terminal columns that `text` fills.

    >>> width("北京 ok")
    7
    """
    if text.isascii():
        return len(text)
    return sum(
        0 if category(sign) in ("Mn", "Me") else 1 + (east_asian_width(sign) in "WF")
        for sign in text
    )


class TextTable(NamedTuple):
    """Cells that are already text. A newline in a heading stacks its words.

    >>> TextTable(["City", "Mean\\nsize"], [["北京", "12.5"], ["Oslo", "3.0"]], left=(0,))
          Mean
    City  size
    北京  12.5
    Oslo   3.0
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    note: str = ""
    left: Sequence[int] = ()  # The columns that hold words; the others are aligned right.

    def __repr__(self) -> str:
        stacks = [heading.split("\n") for heading in self.header]
        height = max(map(len, stacks), default=0)
        top = zip(*([""] * (height - len(stack)) + stack for stack in stacks), strict=True)
        grid = [[printable(cell) for cell in row] for row in (*top, *self.rows)]
        sizes = [max(map(width, column)) for column in zip(*grid, strict=True)]
        lines = [self._line(row, sizes) for row in grid]
        return "\n".join(filter(None, (printable(self.title), *lines, printable(self.note))))

    def _line(self, row: Sequence[str], sizes: Sequence[int]) -> str:
        cells = []
        for column, (cell, size) in enumerate(zip(row, sizes, strict=True)):
            gap = " " * (size - width(cell))
            cells.append(cell + gap if column in self.left else gap + cell)
        return "  ".join(cells).rstrip()

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, row: Sequence[str]) -> str:
            cells = (
                f'<{tag} style="text-align:{"left" if column in self.left else "right"}">'
                + escape(cell).replace("\n", "<br>")
                + f"</{tag}>"
                for column, cell in enumerate(row)
            )
            return f"<tr>{''.join(cells)}</tr>"

        title = f"<p><b>{escape(self.title)}</b></p>" if self.title else ""
        note = f"<p>{escape(self.note)}</p>" if self.note else ""
        body = "\n".join(line("td", row) for row in self.rows)
        # These classes keep a notebook from reading the dollar signs in a name as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{title}<table>\n'
            f"<thead>{line('th', self.header)}</thead>\n<tbody>{body}</tbody></table>{note}</div>"
        )


def echo(text: str) -> None:
    """Print users' text, escaping the characters that the console's encoding lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def show(table: Any) -> None:
    """Display `table` as HTML in a notebook, and print it anywhere else."""
    shell = sys.modules["IPython"].get_ipython() if "ipykernel" in sys.modules else None
    if shell is None:
        echo(str(table))
    else:
        sys.modules["IPython.display"].display(table)
