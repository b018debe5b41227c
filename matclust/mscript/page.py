"""One page of a script's code, output and figures, as a student would hand in."""

from __future__ import annotations

import base64
import io
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from matclust.mscript import syntax as s
from matclust.mscript.errors import ScriptError
from matclust.mscript.parsing.files import live_paragraphs
from matclust.mscript.session import Session

MAX_OUTPUT = 2_000_000  # Characters that the page keeps. A browser struggles with more.


class Transcript(io.TextIOBase):
    """Passes a session's output on, and keeps it by the line of the script that printed it."""

    def __init__(self, session: Session) -> None:
        self.session, self.stream = session, session.stdout
        self.pieces: list[tuple[int, str]] = []
        self.length = 0

    def write(self, text: str) -> int:
        if self.length < MAX_OUTPUT:
            self.pieces.append((self.session.line, text[: MAX_OUTPUT - self.length]))
        self.length += len(text)
        return self.stream.write(text)

    def flush(self) -> None:
        if not self.stream.closed:  # This is also called when the transcript is collected.
            self.stream.flush()


class Block(NamedTuple):
    """A piece of the page. `kind` is heading, prose, code, output, error or figure."""

    kind: str
    text: str


def page_text(
    session: Session, transcript: Transcript, figures: list[Path], error: ScriptError | None
) -> str:
    """The page, as HTML that needs no other file."""
    import jinja2

    script = session.script or Path()
    program = session.load(script).program
    after: dict[int, list[Block]] = defaultdict(list)
    ends = _statement_ends(program)
    printed: dict[int, list[str]] = defaultdict(list)
    for line, text in transcript.pieces:
        printed[ends.get(line, len(program.lines))].append(text)
    for line, texts in printed.items():
        if output := "".join(texts).strip("\n"):
            after[line].append(Block("output", output))
    for path in figures:
        line = ends.get(session.figure_lines.get(path.name, 0), len(program.lines))
        after[line].append(Block("figure", base64.b64encode(path.read_bytes()).decode()))
    if error:
        line = ends.get(error.stack[-1].line if error.stack else 0, len(program.lines))
        after[line].append(Block("error", error.report(session.lang)))
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("matclust.mscript", "."), autoescape=True, trim_blocks=True
    )
    return environment.get_template("page.html").render(
        title=script.name,
        lang=session.lang,
        blocks=_blocks(program, _text_before(program, script), after),
        is_cut=transcript.length > MAX_OUTPUT,
    )


def _statement_ends(program: s.Program) -> dict[int, int]:
    """For each line, the last of its outermost statement: a loop's output follows the loop."""
    body = program.functions[0].body if program.is_function_file else program.body
    return {line: node.last_line for node in body for line in range(node.line, node.last_line + 1)}


def _text_before(program: s.Program, script: Path) -> dict[int, list[Block]]:
    """The headings and prose that come before lines of code."""
    before: dict[int, list[Block]] = defaultdict(list)
    for node in program.body:
        if isinstance(node, s.Comment) and node.is_section:
            before[node.line].append(Block("heading", node.text.strip()))
    if script.suffix.lower() == ".mlx":
        line = 1
        for is_code, text in live_paragraphs(script):
            if is_code:
                line += text.count("\n") + 1
            elif text.strip():
                before[line].append(Block("prose", text))
    return before


def _blocks(
    program: s.Program, before: dict[int, list[Block]], after: dict[int, list[Block]]
) -> list[Block]:
    blocks: list[Block] = []
    code: list[str] = []

    def add(others: list[Block]) -> None:
        if text := "\n".join(code).strip("\n").rstrip():
            blocks.append(Block("code", text))
        code.clear()
        blocks.extend(block for block in others if block.text)

    for number, line in enumerate(program.lines, 1):
        if number in before:
            add(before[number])
        if not any(block.kind == "heading" for block in before.get(number, [])):
            code.append(line)
        if number in after:
            add(after[number])
    add(before.get(len(program.lines) + 1, []))
    return blocks
