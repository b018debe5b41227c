"""Version 7.3 MAT-files: HDF5, with each array transposed and its class in an attribute."""

from __future__ import annotations

import io
from collections.abc import Callable, Collection, Mapping
from itertools import count
from struct import unpack_from
from typing import Any, BinaryIO

import h5py
import numpy as np

from matclust.io._access import Bytes, contents
from matclust.io._mat.values import (
    Opaque,
    Struct,
    Unreadable,
    char_array,
    char_codes,
    full_matrix,
    map_cells,
    struct_array,
)

_HEADER = b"MATLAB 7.3 MAT-file, written by matclust. HDF5 schema 1.00 .".ljust(116)
_DTYPES = {"double": "float64", "single": "float32", "logical": "bool", "cell": "object"}
_DTYPES |= {"canonical empty": "float64"}
_CLASSES = {"float64": "double", "float32": "single", "bool": "logical", "object": "cell"}
_FUNCTION, _OPAQUE = 1, 3  # Values of MATLAB_object_decode.
_HEAP = b"GCOL\x01\0\0\0"
_ELSEWHERE = "it links to data kept elsewhere, as no file of MATLAB's does"


def read(
    path: str, names: Collection[str] | None, reserve: Callable[[int], None]
) -> tuple[dict[str, Any], Any]:
    """The variables, or those in `names`, and the cells of the subsystem if there is one."""
    with contents(path) as data:
        _check_heaps(data)
    with h5py.File(path, "r") as file:
        reader = _Reader(file, reserve)
        wanted = [key for key in file if key[0] != "#" and (names is None or key in names)]
        variables = {key: reader.value(_member(file, key)) for key in wanted}
        if not reader.has_objects or "#subsystem#" not in file:
            return variables, None
        return variables, reader.value(_member(_member(file, "#subsystem#"), "MCOS")).data


def _check_heaps(data: Bytes) -> None:
    """HDF5 never returns from a global heap in which a damaged object takes no room."""
    start = data.find(_HEAP)
    while start >= 0:
        (size,) = unpack_from("<Q", data, start + len(_HEAP))
        at, end = start + 16, min(start + size, len(data))
        while at + 16 <= end:
            number, size = unpack_from("<H6xQ", data, at)
            room = 16 + size + -size % 8 if number else size  # Object 0 is the free space.
            if not 0 < room <= end - at:
                raise ValueError("a heap object has a wrong size")
            at += room
        start = data.find(_HEAP, at)


def _member(group: h5py.Group, name: str) -> Any:
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise ValueError(_ELSEWHERE)
    return group[name]


class _Reader:
    def __init__(self, file: h5py.File, reserve: Callable[[int], None]) -> None:
        self.file = file
        self.reserve = reserve
        self.has_objects = False

    def array(self, dataset: h5py.Dataset) -> np.ndarray:
        if dataset.is_virtual or dataset.external:
            raise ValueError(_ELSEWHERE)
        self.reserve(2 * dataset.nbytes)
        array = np.asarray(dataset[()]).T
        if array.dtype.names:
            values = array["real"].astype(np.result_type(array["real"], np.complex64))
            values.imag = array["imag"]
            return values
        if array.dtype == object:
            return map_cells(
                lambda reference: self.value(self.file[reference]), array.astype(object)
            )
        return array.astype(array.dtype.newbyteorder("="), copy=False)

    def value(self, node: Any) -> Any:
        attributes = node.attrs
        kind = np.bytes_(attributes.get("MATLAB_class", b"")).decode()
        decode = attributes.get("MATLAB_object_decode")
        if decode == _OPAQUE and isinstance(node, h5py.Dataset):
            self.has_objects = True
            return Opaque(kind, self.array(node))
        if decode is not None:
            return Unreadable("function handle" if decode == _FUNCTION else kind)
        if "MATLAB_sparse" in attributes:
            return self.sparse(node, kind)
        if isinstance(node, h5py.Group):
            return self.struct(node)
        array = self.array(node)
        if attributes.get("MATLAB_empty"):  # The dataset holds the dimensions.
            if kind in ("char", "struct"):
                return "" if kind == "char" else Struct()
            return np.empty(0, _DTYPES.get(kind, kind)).reshape(array.ravel().tolist())
        if kind == "char":
            return char_array(array)
        return array.astype(bool) if kind == "logical" else array

    def sparse(self, group: h5py.Group, kind: str) -> Any:
        parts = {name: self.array(_member(group, name)).ravel() for name in group}
        values = parts.get("data", np.empty(0))
        values = values.astype(bool) if kind == "logical" else values
        rows = parts.get("ir", np.empty(0, int))
        return full_matrix(int(group.attrs["MATLAB_sparse"]), rows, parts["jc"], values)

    def struct(self, group: h5py.Group) -> Any:
        names = [name.tobytes().decode() for name in group.attrs.get("MATLAB_fields", ())]
        names = names if sorted(names) == sorted(group) else list(group)
        members = [_member(group, name) for name in names]
        fields = [self.value(member) for member in members]
        if not members or "MATLAB_class" in members[0].attrs:
            return struct_array(names, fields, (1, 1))
        # In a struct array, each field is a classless array of references.
        elements = zip(*(field.ravel("F") for field in fields), strict=True)
        return struct_array(names, [item for row in elements for item in row], fields[0].shape)


def write(file: BinaryIO, variables: Mapping[str, Any], subsystem: np.ndarray | None) -> None:
    """Write variables, by way of memory: HDF5 crashes the interpreter if a disk fills under it."""
    image = io.BytesIO()
    with h5py.File(image, "w", userblock_size=512) as root:
        writer = _Writer(root)
        for name, value in variables.items():
            writer.put(root, name, value)
        if subsystem is not None:
            writer.put(root.create_group("#subsystem#"), "MCOS", Opaque("FileWrapper__", subsystem))
    image.seek(0)
    image.write(_HEADER + bytes(8) + b"\0\2IM")
    file.write(image.getbuffer())


class _Writer:
    def __init__(self, root: h5py.File) -> None:
        self.root = root
        self.numbers = count()

    def put(self, group: h5py.Group, name: str, value: Any) -> Any:
        if value is None:
            node = self.dataset(group, name, np.empty((0, 0)))
            kind = "canonical empty"
        elif isinstance(value, Opaque):
            node = self.dataset(group, name, value.data)
            kind = value.classname
            node.attrs["MATLAB_object_decode"] = np.int32(_OPAQUE)
        elif isinstance(value, dict):
            node = self.struct(group, name, value, self.put)
            kind = "struct"
        elif isinstance(value, str) or value.dtype.kind == "U":
            node = self.dataset(group, name, char_codes(value))
            kind = "char"
            node.attrs["MATLAB_int_decode"] = np.int32(2)
        elif value.dtype.names and value.size:
            fields = {field: value[field] for field in value.dtype.names}
            node = self.struct(group, name, fields, self.dataset)
            kind = "struct"
        else:
            store = self.dataset if isinstance(value, np.ndarray) else self.sparse
            node = store(group, name, value)
            real = np.empty(0, value.dtype).real.dtype.name
            kind = "struct" if value.dtype.kind == "V" else _CLASSES.get(real, real)
            if kind == "logical":
                node.attrs["MATLAB_int_decode"] = np.int32(1)
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    def empty(self, group: h5py.Group, name: str, shape: tuple[int, ...]) -> h5py.Dataset:
        node = group.create_dataset(name, data=np.array(shape, np.uint64))
        node.attrs["MATLAB_empty"] = np.uint8(1)
        return node

    def dataset(self, group: h5py.Group, name: str, array: np.ndarray) -> h5py.Dataset:
        if array.size == 0:
            return self.empty(group, name, array.shape)
        stored = np.ascontiguousarray(array.T)
        if array.dtype == object:
            pool = self.root.require_group("#refs#")
            stored = map_cells(lambda x: self.put(pool, str(next(self.numbers)), x).ref, stored)
            return group.create_dataset(name, data=stored, dtype=h5py.ref_dtype)
        if array.dtype.kind == "c":
            stored = stored.view([("real", array.real.dtype), ("imag", array.real.dtype)])
        return group.create_dataset(name, data=stored.view("u1") if array.dtype == bool else stored)

    def sparse(self, group: h5py.Group, name: str, matrix: Any) -> h5py.Group:
        node = group.create_group(name)
        node.attrs["MATLAB_sparse"] = np.uint64(matrix.shape[0])
        node["jc"] = matrix.indptr.astype(np.uint64)
        if matrix.nnz:
            node["ir"] = matrix.indices.astype(np.uint64)
            self.dataset(node, "data", matrix.data)
        return node

    def struct(
        self, group: h5py.Group, name: str, fields: dict[str, Any], put: Callable[..., Any]
    ) -> Any:
        if not fields:
            return self.empty(group, name, (1, 1))
        node = group.create_group(name)
        names = np.fromiter((np.frombuffer(key.encode(), "S1") for key in fields), object)
        node.attrs.create("MATLAB_fields", names, dtype=h5py.vlen_dtype(np.dtype("S1")))
        for key in fields:
            put(node, key, fields[key])
        return node
