"""Reads .m files and Live Scripts."""

from __future__ import annotations

import io
from collections import UserList
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from matclust.mscript.errors import ScriptError
from matclust.mscript.parsing.scanner import Scanner
from matclust.mscript.parsing.statements import parse
from matclust.mscript.syntax import Program, Text, walk

MAX_BYTES = 50_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read_program(path: Path, name: str = "", needs_comments: bool = True) -> Program:
    """The syntax tree of a file, which messages call `name`.

    A Live Script's is of its code alone, so lines are numbered as in MATLAB.
    """
    name = name or str(path)
    if not path.is_file():
        raise ScriptError(
            "MATLAB:run:FileNotFound", f"There is no file {path}.", f"找不到文件 {path}。"
        )
    if path.suffix.lower() == ".mlx":
        return parse("\n".join(text for is_code, text in live_paragraphs(path) if is_code), name)
    _check_size(path, path.stat().st_size)
    data = path.read_bytes()
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return parse(data.decode("utf-8-sig"), name)
    if not needs_comments and b"\0" not in data and (program := _ascii_code(data, name)):
        program.lines = _LinesWhenAsked(data, path)
        return program
    return parse(_decoded(data, path), name)


def _ascii_code(data: bytes, name: str) -> Program | None:
    """The tree of a file that is ASCII outside its comments, which are garbled; otherwise None.

    Its encoding does not matter, and detecting that takes as long as the rest of a short run.
    """
    try:
        program = parse(data.decode("ascii", "replace"), name)
    except ScriptError:
        return None
    texts = (node.value for node in walk(program) if isinstance(node, Text))
    return program if all(map(str.isascii, texts)) else None


class _LinesWhenAsked(UserList[str]):
    """A file's lines, decoded only if an error quotes one."""

    def __init__(self, encoded: bytes, path: Path) -> None:
        self.encoded, self.path = encoded, path

    @cached_property
    def data(self) -> list[str]:  # type: ignore[override]
        return Scanner(_decoded(self.encoded, self.path), "").lines


def _decoded(data: bytes, path: Path) -> str:
    from matclust.io._encoding import detect_encoding

    encoding = detect_encoding(data)  # Before R2020a, MATLAB saved in the code page of Windows.
    if encoding is None:
        raise ScriptError(
            "matclust:NotText", f"{path} is not a text file.", f"{path} 不是文本文件。"
        )
    return data.decode(encoding, errors="replace")


def live_paragraphs(path: Path) -> list[tuple[bool, str]]:
    """Each paragraph of a Live Script: whether it is code, and its text."""
    import zipfile
    from xml.etree import ElementTree

    data = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(data) as archive:
            member = archive.getinfo("matlab/document.xml")
            _check_size(path, member.file_size)
            document = ElementTree.fromstring(archive.read(member))
    except ScriptError:
        raise
    except Exception:  # The two libraries raise a dozen kinds over damaged data.
        raise ScriptError(
            "matclust:NotLiveScript",
            f"{path} is damaged, or is not a Live Script.",
            f"{path} 已损坏，或不是实时脚本。",
        ) from None
    paragraphs = []
    for paragraph in document.iter(f"{_WORD}p"):
        # In Live Scripts with controls, the style is inside an mc:AlternateContent element.
        styles = {style.get(f"{_WORD}val") for style in paragraph.iter(f"{_WORD}pStyle")}
        text = "".join(run.text or "" for run in paragraph.iter(f"{_WORD}t"))
        paragraphs.append(("code" in styles, text))
    return paragraphs


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ScriptError(
            "matclust:TooLarge",
            f"{path} holds more than {MAX_BYTES // 10**6} MB of code.",
            f"{path} 的代码超过 {MAX_BYTES // 10**6} MB。",
        )
