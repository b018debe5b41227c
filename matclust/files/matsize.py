"""Looks a workspace file over before it is read: what it unpacks to, and where it points."""

from __future__ import annotations

import os
import struct
import zlib
from typing import Any

from matclust.errors import InputError
from matclust.files.access import first_bytes
from matclust.files.limits import require_room

_COMPRESSED = 15  # The type of a v7 variable.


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
    total, at, end = 0, 128, os.path.getsize(path)
    with open(path, "rb") as file:
        while at < end:
            file.seek(at)
            kind, size = struct.unpack(tag, file.read(8))
            at += 8 + size
            if at > end or not size:
                raise ValueError("it ends in the middle of a variable")
            if kind == _COMPRESSED:
                _, size = struct.unpack(tag, zlib.decompressobj().decompress(file.read(4096), 8))
            total += size
    return total


def _hdf_bytes(path: str) -> int:
    import h5py

    sizes, foreign = [], []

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
