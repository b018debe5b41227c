"""Level 5 MAT-files, which MATLAB's `save -v6` and `-v7` write.

After a 128-byte header, each variable is a tagged element that holds further elements: flags,
dimensions, name and contents. `scipy.io` cannot serve here: it does not write objects, loses the
names of those that it reads, and crashes the interpreter on a wrong type code.

Reference: The MathWorks, *MAT-File Format*, chapter 1.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, BinaryIO

import numpy as np

from matclust.io._mat.values import (
    Opaque,
    Unreadable,
    cell_array,
    char_array,
    char_codes,
    full_matrix,
    struct_array,
)

# The types of element.
INT8, UINT16, INT32, UINT32, MATRIX, COMPRESSED, UTF8, UTF16, UTF32 = 1, 4, 5, 6, 14, 15, 16, 17, 18
_STORED = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8"}
_STORED |= {13: "u8", UTF8: "u1", UTF16: "u2", UTF32: "u4"}
# The classes of array, and their flags.
CELL, STRUCT, OLD_OBJECT, CHAR, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 4, 5, 16, 17
_NUMERIC = dict(enumerate(("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), 6))
COMPLEX, LOGICAL = 0x800, 0x200

_TYPE_OF = {dtype: code for code, dtype in _STORED.items() if code < UTF8}
_CLASS_OF = {dtype: code for code, dtype in _NUMERIC.items()}
_MOST_BYTES = 1 << 31  # In one variable.

Element = tuple[int, memoryview]
Chunks = list[bytes | memoryview]


def read(
    data: np.ndarray, names: Collection[str] | None, reserve: Callable[[int], None]
) -> tuple[dict[str, Any], Any]:
    """The variables, or those in `names`, and the cells of the subsystem if there is one.

    `reserve` is told of each large allocation first, and may refuse it.
    """
    reader = _Reader("<" if data[126:128].tobytes() == b"IM" else ">", reserve)
    variables, subsystem = {}, None
    for element in reader.elements(data.data[128:]):
        name, value = reader.matrix(element, names)
        if name and value is not None:
            variables[name] = value
        elif not name and isinstance(value, np.ndarray) and value.size > 8:
            # The subsystem is a nameless array of bytes: a short header and a struct.
            _, fields = reader.matrix(next(reader.elements(value.ravel().view(np.uint8).data[8:])))
            subsystem = fields["MCOS"].data if "MCOS" in fields else None
    return variables, subsystem


class _Reader:
    def __init__(self, byte_order: str, reserve: Callable[[int], None]) -> None:
        self.byte_order = byte_order
        self.reserve = reserve
        self.tag = struct.Struct(byte_order + "II")
        # Of an array with two dimensions: its flags, those, and the length of its name.
        self.row_header = struct.Struct(byte_order + "8xI4x4xIii4xI")

    def elements(self, data: memoryview) -> Iterator[Element]:
        at = 0
        while at < len(data):
            kind, size = self.tag.unpack_from(data, at)
            if kind >> 16:  # Up to four bytes of data share the tag.
                yield kind & 0xFFFF, data[at + 4 : at + 4 + (kind >> 16)]
                at += 8
                continue
            body = data[at + 8 : at + 8 + size]
            if len(body) < size:
                raise ValueError("it ends in the middle of a variable")
            if kind == COMPRESSED:
                yield self.inflate(body)
            else:
                yield kind, body
                size += -size % 8
            at += 8 + size

    def inflate(self, packed: memoryview) -> Element:
        kind, size = self.tag.unpack(zlib.decompressobj().decompress(packed[:4096], 8))
        self.reserve(2 * size)
        # With room for a byte more, zlib reads on to the checksum.
        return kind, memoryview(zlib.decompressobj().decompress(packed, 9 + size))[8 : 8 + size]

    def numbers(self, parts: Iterator[Element]) -> np.ndarray:
        return self.stored(*next(parts, (0, memoryview(b""))))

    def stored(self, kind: int, body: memoryview) -> np.ndarray:
        if kind not in _STORED:
            raise ValueError(f"it has an element of the wrong type, {kind}")
        return np.frombuffer(body, self.byte_order + _STORED[kind])

    def text(self, parts: Iterator[Element]) -> str:
        return self.numbers(parts).tobytes().decode(errors="replace")

    def matrix(self, element: Element, names: Collection[str] | None = None) -> tuple[str, Any]:
        """An array's name and value. The value is None if the name is not among `names`."""
        kind, body = element
        if kind != MATRIX:
            raise ValueError(f"it has an element of the wrong type, {kind}")
        if not body:
            return "", np.empty((0, 0))
        parts = self.elements(body)
        flags = int(self.numbers(parts)[0])
        shape = () if flags & 0xFF == OPAQUE else tuple(self.numbers(parts).tolist())
        name = self.text(parts)
        if name and names is not None and name not in names:
            return name, None
        return name, self.contents(flags, shape, parts)

    def item(self, element: Element) -> Any:
        """The value of a cell or a field. A row of text, the commonest, is told by its header."""
        kind, body = element
        if kind == MATRIX and len(body) >= self.row_header.size + 8:
            flags, shape_bytes, height, width, name_bytes = self.row_header.unpack_from(body)
            if (flags & 0xFF, shape_bytes, height, name_bytes) == (CHAR, 8, 1, 0):
                return self.chars((1, width), *next(self.elements(body[self.row_header.size :])))
        return self.matrix(element)[1]

    def contents(self, flags: int, shape: tuple[int, ...], parts: Iterator[Element]) -> Any:
        kind = flags & 0xFF
        if kind in _NUMERIC:
            return self.values(flags, _NUMERIC[kind], parts).reshape(shape, order="F")
        if kind == CHAR:
            return self.chars(shape, *next(parts))
        if kind == CELL:
            return cell_array(map(self.item, parts), shape)
        if kind == STRUCT:
            length = int(self.numbers(parts)[0])
            packed = self.numbers(parts).tobytes()
            padded = (packed[at : at + length] for at in range(0, len(packed), length or 1))
            names = [name.partition(b"\0")[0].decode(errors="replace") for name in padded]
            return struct_array(names, list(map(self.item, parts)), shape)
        if kind == SPARSE:
            rows, starts = self.numbers(parts), self.numbers(parts)
            if flags & LOGICAL:  # MATLAB tags these bytes as doubles.
                return full_matrix(shape[0], rows, starts, np.ones(len(rows), bool))
            return full_matrix(shape[0], rows, starts, self.values(flags, "f8", parts))
        if kind == OPAQUE:
            system, classname = self.text(parts), self.text(parts)
            if system != "MCOS":
                return Unreadable(classname)
            return Opaque(classname, self.matrix(next(parts))[1])
        if kind in (OLD_OBJECT, FUNCTION):
            return Unreadable("function handle" if kind == FUNCTION else self.text(parts))
        raise ValueError(f"it has a variable of the wrong type, {kind}")

    def values(self, flags: int, dtype: str, parts: Iterator[Element]) -> np.ndarray:
        """Numbers as their class: MATLAB stores whole doubles in the smallest type that fits."""
        real = self.numbers(parts)
        self.reserve(len(real) * np.dtype(dtype).itemsize)
        if not flags & COMPLEX:
            return real.astype(bool if flags & LOGICAL else dtype)
        values = real.astype(np.complex64 if dtype == "f4" else np.complex128)
        values.imag = self.numbers(parts)
        return values

    def chars(self, shape: tuple[int, ...], kind: int, body: memoryview) -> Any:
        if len(shape) == 2 and shape[0] == 1 and kind in (UTF8, UTF16, UINT16):
            utf16 = "utf-16-le" if self.byte_order == "<" else "utf-16-be"
            return str(body, "utf-8" if kind == UTF8 else utf16, "replace")
        codes = self.stored(kind, body)
        if kind == UTF8 and len(codes) != prod(shape):
            # MATLAB counts UTF-16 code units, and SciPy characters.
            text = str(body, "utf-8", "replace")
            whole = np.frombuffer(text.encode("utf-32-le"), "<u4")
            codes = whole if len(whole) == prod(shape) else char_codes(text).ravel()
        if not len(codes):
            return ""
        return char_array(codes.reshape((1, -1) if prod(shape) == shape[1] else shape, order="F"))


def write(file: BinaryIO, variables: Mapping[str, Any], subsystem: np.ndarray | None) -> None:
    """Write variables uncompressed: measurements barely shrink, and trying takes long."""
    file.write(b"MATLAB 5.0 MAT-file, written by matclust".ljust(116) + bytes(8) + b"\0\1IM")
    for name, value in variables.items():
        file.writelines(_matrix(value, name))
    if subsystem is not None:
        offset = file.tell()
        # As in MATLAB's files, the subsystem ends with an empty subsystem of its own.
        fields = _matrix({"MCOS": Opaque("FileWrapper__", subsystem)})
        file.writelines(_as_bytes(fields + _as_bytes(_matrix({"MCOS": None}))))
        file.seek(116)
        file.write(struct.pack("<Q", offset))


def _as_bytes(chunks: Chunks) -> Chunks:
    packed = b"".join([b"\0\1IM", bytes(4), *chunks])
    return _matrix(np.frombuffer(packed, np.uint8)[np.newaxis])


def _element(kind: int, *chunks: bytes | memoryview) -> Chunks:
    size = sum(map(len, chunks))
    if size >= _MOST_BYTES:
        raise OverflowError("a variable of 2 GB or more needs '-v7.3'")
    if kind != MATRIX and 0 < size <= 4:
        return [struct.pack("<HH", kind, size), *chunks, bytes(4 - size)]
    return [struct.pack("<II", kind, size), *chunks, bytes(-size % 8)]


def _numbers(array: np.ndarray) -> Chunks:
    flat = array.ravel("F").astype(array.dtype.newbyteorder("<"), copy=False)
    return _element(_TYPE_OF[flat.dtype.str[1:].replace("b1", "u1")], flat.view(np.uint8).data)


def _matrix(value: Any, name: str = "") -> Chunks:
    if value is None:
        return _element(MATRIX)
    flags, shape, contents = _contents(value)
    capacity = max(value.nnz, 1) if flags & 0xFF == SPARSE else 0
    header = _element(UINT32, struct.pack("<II", flags, capacity))
    if flags != OPAQUE:
        header += _numbers(np.array(shape, np.int32))
    return _element(MATRIX, *header, *_element(INT8, name.encode()), *contents)


def _contents(value: Any) -> tuple[int, tuple[int, ...], Chunks]:
    """An array's flags, its dimensions, and the elements that follow its name."""
    if isinstance(value, Opaque):
        names = _element(INT8, b"MCOS") + _element(INT8, value.classname.encode())
        return OPAQUE, (), names + _matrix(value.data)
    if isinstance(value, dict):
        return STRUCT, (1, 1), _struct(list(value), [value])
    if isinstance(value, str) or value.dtype.kind == "U":
        codes = char_codes(value)
        if codes.max(initial=0) < 128:
            return CHAR, codes.shape, _element(UTF8, codes.astype(np.uint8).tobytes("F"))
        return CHAR, codes.shape, _element(UTF16, codes.tobytes("F"))
    if value.dtype.kind == "V":
        return STRUCT, value.shape, _struct(value.dtype.names, value.ravel("F"))
    if value.dtype == object:
        return CELL, value.shape, [chunk for item in value.ravel("F") for chunk in _matrix(item)]
    sparse = not isinstance(value, np.ndarray)
    numbers = value.data if sparse else value
    flags = SPARSE if sparse else _CLASS_OF[numbers.real.dtype.str[1:].replace("b1", "u1")]
    flags |= LOGICAL * (value.dtype.kind == "b") | COMPLEX * (value.dtype.kind == "c")
    parts = [value.indices.astype(np.int32), value.indptr.astype(np.int32)] if sparse else []
    parts += [numbers.real, numbers.imag] if flags & COMPLEX else [numbers]
    return flags, value.shape, [chunk for part in parts for chunk in _numbers(part)]


def _struct(names: Sequence[str], elements: Iterable[Any]) -> Chunks:
    length = max(map(len, names), default=0) + 1
    chunks = _element(INT32, struct.pack("<i", length))
    chunks += _element(INT8, *(name.encode().ljust(length, b"\0") for name in names))
    fields = (element[name] for element in elements for name in names)
    return chunks + [chunk for field in fields for chunk in _matrix(field)]
