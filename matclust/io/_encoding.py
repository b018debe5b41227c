"""Which encoding a text file is in."""

from __future__ import annotations

import re

import numpy as np

from matclust.io._access import Bytes

# What spreadsheets save. Under rarer code pages, a few words of these would pass for others.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1257))),
)
# A few letters fit several code pages almost equally, and these two are by far the commonest.
_PRIOR: dict[str | None, float] = {"Windows-1252": 2, "GB18030": 1.5}
# Words and the spaces between them. A letter has no byte below '@', but for GB18030's digits.
_PHRASE = rb"[@-\xff](?:[@-\xff]+| (?=[@-\xff])|(?<=[\x81-\xfe])\d[\x81-\xfe]\d)*"
_CHUNK_BYTES, _CHUNKS_SAMPLED = 1 << 13, 4


def detect_encoding(data: Bytes) -> str | None:
    """What chardet makes of the words that are not ASCII, or None if `data` is not text."""
    start = data[: _CHUNK_BYTES * _CHUNKS_SAMPLED]
    sample = start if b"\0" in start else _unusual_phrases(data)  # UTF-16 has no ASCII words.
    if not sample:
        return "ascii"
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS)
    return max(guesses, key=lambda g: g["confidence"] * _PRIOR.get(g["encoding"], 1))["encoding"]


def _unusual_phrases(data: Bytes) -> bytes:
    """The first phrases that have a byte over 127, once each.

    Numbers would mislead chardet, and so would repeats: it rules Chinese out for a text that has
    only a few different characters, as a column of 男 and 女 has.
    """
    if np.frombuffer(data, np.uint8).max(initial=0) < 128:
        return b""
    chunks: list[bytes] = []
    start = 0
    while start < len(data) and len(chunks) < _CHUNKS_SAMPLED:
        stop = data.find(b"\n", start + _CHUNK_BYTES) + 1 or len(data)
        if not (chunk := data[start:stop]).isascii():
            chunks.append(chunk)
        start = stop
    phrases = dict.fromkeys(re.findall(_PHRASE, b"".join(chunks)))
    return b"".join(phrase + b"," for phrase in phrases if not phrase.isascii())
