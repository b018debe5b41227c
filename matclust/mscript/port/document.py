"""A port as a file: a script or a notebook, with a header that says what was shown of it."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from matclust.mscript.port.writer import SECTION, comment_lines

AGREED = "Ported from MATLAB, and checked against the script."
_SEAL = re.compile(r"matclust port ([0-9a-f]{16})")
_BLANK = "matclust port " + "0" * 16


def document(source: str, verdict: list[str], as_notebook: bool) -> str:
    """The file's text, with a checksum by which `is_unedited` knows it.

    The first line of `verdict` must be wholly ours, since Python reads a file's encoding from
    its first two lines.
    """
    first, *rest = (line for text in verdict for line in comment_lines(text))
    seal = f"# Once this file is edited, it is never overwritten: {_BLANK}"
    text = "\n".join([first, seal, *rest, "", source])
    text = _notebook(text) if as_notebook else text
    return text.replace(_BLANK, f"matclust port {_checksum(text)}", 1)


def is_unedited(path: Path) -> bool:
    """Whether a file is just as `document` gave it."""
    text = path.read_text(encoding="utf-8", errors="replace")
    seal = _SEAL.search(text)
    return seal is not None and seal[1] == _checksum(text.replace(seal[0], _BLANK, 1))


def once_agreed(source: str) -> bool:
    """Whether a program began as a port that was shown to agree. It may have been edited since."""
    return source.startswith(f"# {AGREED}")


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _notebook(text: str) -> str:
    parts = re.split(f"^(?={SECTION})", text, flags=re.MULTILINE)
    cells: list[dict[str, object]] = [
        {
            "cell_type": "code",
            "execution_count": None,
            "id": f"cell-{number}",
            "metadata": {},
            "outputs": [],
            "source": re.sub(f"^{SECTION}", "#", part).strip("\n").splitlines(keepends=True),
        }
        for number, part in enumerate(parts, 1)
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    book = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(book, ensure_ascii=False, indent=1) + "\n"
