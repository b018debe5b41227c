"""Reads .m files and Live Scripts."""

from __future__ import annotations

import io
from pathlib import Path

from matclust.mscript.errors import ScriptError
from matclust.mscript.parsing.statements import parse
from matclust.mscript.syntax import Program

MAX_BYTES = 50_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read_program(path: Path, name: str = "") -> Program:
    """The syntax tree of a file, which messages call `name`."""
    return parse(read_code(path), name or str(path))


def read_code(path: Path) -> str:
    """A file's code. A Live Script's is its code alone, so lines are numbered as in MATLAB."""
    if not path.is_file():
        raise ScriptError(
            "MATLAB:run:FileNotFound", f"There is no file {path}.", f"找不到文件 {path}。"
        )
    if path.suffix.lower() == ".mlx":
        return "\n".join(text for is_code, text in live_paragraphs(path) if is_code)
    _check_size(path, path.stat().st_size)
    return _decoded(path.read_bytes(), path)


def _decoded(data: bytes, path: Path) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" not in text:
        return text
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
