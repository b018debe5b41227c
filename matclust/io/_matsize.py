"""Looks a workspace file over before it is read: what it unpacks to, and where it points."""

from __future__ import annotations

import os
import struct
import zlib
from typing import Any

from matclust.errors import InputError
from matclust.io._access import Bytes, contents, first_bytes
from matclust.io._limits import require_room

# The format's codes for what an element holds.
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_PLAIN_CLASSES, _SPARSE, _COMPLEX = range(4, 16), 5, 0x800
_INSPECTED = 1 << 24  # Bytes of each compressed variable.


def check_npz(path: str) -> None:
    """Refuse an archive that would not fit in memory."""
    from zipfile import ZipFile

    with ZipFile(path) as archive:
        require_room(os.path.basename(path), sum(item.file_size for item in archive.infolist()))


def check_matfile(path: str) -> None:
    """Refuse a MAT-file that is cut short, would not fit in memory, or draws on other files."""
    header = first_bytes(path, 128)
    if b"\0" in header[:4]:  # Version 4 has no header, and no compression.
        needed = os.path.getsize(path)
    elif header[124:] in (b"\0\2IM", b"\2\0MI"):
        needed = _hdf_bytes(path)
    elif header[126:] in (b"IM", b"MI"):
        needed = _element_bytes(path, "<II" if header.endswith(b"IM") else ">II")
    else:
        raise ValueError("it has no MAT-file header")
    require_room(os.path.basename(path), 2 * needed)


def _element_bytes(path: str, tag: str) -> int:
    total, at = 0, 128
    with contents(path) as data:
        while at < len(data):
            kind, size = struct.unpack_from(tag, data, at)
            start, at = at, at + 8 + size
            if at > len(data) or not size:
                raise ValueError("it ends in the middle of a variable")
            if kind == _COMPRESSED:
                packed = data[start + 8 : min(at, start + _INSPECTED)]
                inner = zlib.decompressobj().decompress(packed, _INSPECTED)
                size = struct.unpack_from(tag, inner)[1]
                _check_types(inner, 0, min(len(inner), 8 + size), tag, whole=len(inner) >= 8 + size)
            else:
                _check_types(data, start, at, tag, whole=True)
            total += size
    return total


def _check_types(data: Bytes, at: int, stop: int, tag: str, *, whole: bool) -> None:
    """The library trusts each element's type code, and a wrong one ends the process."""
    owed = 0  # The elements of data that must come before another matrix can.
    while at + 8 <= stop:
        kind, size = struct.unpack_from(tag, data, at)
        if kind >> 16:  # Up to four bytes of data share the tag.
            kind, size = kind & 0xFFFF, 0
        if kind in _DATA_TYPES:
            owed -= 1
            at += 8 + size + -size % 8
        elif kind == _MATRIX and owed <= 0:
            at += 8
            flags = struct.unpack_from(tag, data, at + 8)[0] if size and at + 16 <= stop else 0
            if flags & 0xFF in _PLAIN_CLASSES:
                # Flags, size, name and values; a sparse matrix's indices; an imaginary part.
                owed = 4 + 2 * (flags & 0xFF == _SPARSE) + bool(flags & _COMPLEX)
        else:
            raise ValueError(f"it has an element of the wrong type, {kind}")
    if owed > 0 and whole:
        raise ValueError("it has a variable of the wrong type, or without its values")


def _hdf_bytes(path: str) -> int:
    import h5py

    sizes: list[int] = []
    foreign: list[str] = []

    def measure(name: str, link: Any) -> None:
        if not isinstance(link, h5py.HardLink):
            foreign.append(name)
        elif isinstance(item := file[name], h5py.Dataset):
            sizes.append(item.nbytes)
            if item.is_virtual or item.external:
                foreign.append(name)

    with h5py.File(path, "r") as file:
        file.visititems_links(measure)
    if foreign:
        raise InputError(
            "matclust:UnreadableFile",
            f"In {os.path.basename(path)}, {foreign[0]!r} is a link to data kept elsewhere. MATLAB "
            "writes no such links, and they are not followed.",
        )
    return sum(sizes)
