"""Loads an x86-64 ELF object, which is what LLVM's JIT target emits on Linux and on Windows.

LLVM's own linker does the same, but loading its 170 MB library is most of what matclust would add
to a short script's time. Little is needed here: in the large code model, every reference to code
or data is a 64-bit address. The format is in the System V ABI and its AMD64 supplement.
"""

from __future__ import annotations

import ctypes
import struct
import sys
from collections import namedtuple
from functools import cache
from typing import Any

Section = namedtuple("Section", "name type flags address offset size link info alignment entry")
Symbol = namedtuple("Symbol", "name info other section value size")
_SECTION, _SYMBOL, _RELOCATION = map(struct.Struct, ("<IIQQQQIIQQ", "<IBBHQQ", "<QIIq"))
_HEADER = struct.Struct("<4s14xH20xQ12xH")  # Magic, machine, where the sections are, how many.

_EM_X86_64 = 62
_SHT_PROGBITS, _SHT_SYMTAB, _SHT_RELA = 1, 2, 4
_SHF_WRITE, _SHF_ALLOC = 1, 2
_SHN_UNDEF = 0
_R_X86_64_64 = 1


class UnsupportedError(Exception):
    """The object needs more than this loader does."""


def load(code: bytes, export: str) -> int:
    """Map an object into this process, and give the address of its function `export`."""
    magic, machine, table, count = _HEADER.unpack_from(code)
    if magic != b"\x7fELF" or machine != _EM_X86_64:
        raise UnsupportedError("not x86-64 ELF")
    headers = code[table : table + count * _SECTION.size]
    sections = [Section(*fields) for fields in _SECTION.iter_unpack(headers)]

    def contents(section: Section) -> bytes:
        return code[section.offset : section.offset + section.size]

    # Lay out the code and the constants. Unwinding tables are left out: kernels throw nothing.
    image, starts = bytearray(), {}
    for number, section in enumerate(sections):
        if section.flags & _SHF_WRITE:
            raise UnsupportedError("writable data")
        if section.type == _SHT_PROGBITS and section.flags & _SHF_ALLOC:
            image += bytes(-len(image) % max(section.alignment, 1))
            starts[number] = len(image)
            image += contents(section)
    base = _allocate(len(image))

    (symbol_table,) = (section for section in sections if section.type == _SHT_SYMTAB)
    symbols = [Symbol(*fields) for fields in _SYMBOL.iter_unpack(contents(symbol_table))]
    strings = contents(sections[symbol_table.link])

    def name_of(symbol: Symbol) -> str:
        return strings[symbol.name : strings.index(0, symbol.name)].decode()

    def address_of(symbol: Symbol) -> int:
        if symbol.section == _SHN_UNDEF:
            return _external_address(name_of(symbol))
        return int(base + starts[symbol.section] + symbol.value)

    for section in sections:
        if section.type == _SHT_RELA and section.info in starts:
            for offset, kind, symbol, addend in _RELOCATION.iter_unpack(contents(section)):
                if kind != _R_X86_64_64:
                    raise UnsupportedError(f"relocation of type {kind}")
                target = address_of(symbols[symbol]) + addend
                struct.pack_into("<Q", image, starts[section.info] + offset, target)

    ctypes.memmove(base, bytes(image), len(image))
    _make_executable(base, len(image))
    return next(address_of(symbol) for symbol in symbols if name_of(symbol) == export)


@cache
def _external_address(name: str) -> int:
    """Where a function of Python's or of the C library is."""
    for library in _LIBRARIES:
        if hasattr(library, name):
            return int(ctypes.cast(library[name], ctypes.c_void_p).value or 0)
    raise UnsupportedError(f"unknown symbol {name}")


def _function(library: ctypes.CDLL, name: str, result: type, *parameters: type) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((name, library))


_POINTER, _SIZE, _INT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int

if sys.platform == "win32":
    _LIBRARIES = ctypes.pythonapi, ctypes.CDLL("ucrtbase"), ctypes.CDLL("ntdll")
    _kernel32 = ctypes.CDLL("kernel32")
    _virtual_alloc = _function(_kernel32, "VirtualAlloc", _POINTER, _POINTER, _SIZE, _INT, _INT)
    _virtual_protect = _function(_kernel32, "VirtualProtect", _INT, _POINTER, _SIZE, _INT, _POINTER)
    _MEM_COMMIT_AND_RESERVE, _PAGE_READWRITE, _PAGE_EXECUTE_READ = 0x3000, 0x04, 0x20

    def _allocate(size: int) -> int:
        if not (address := _virtual_alloc(None, size, _MEM_COMMIT_AND_RESERVE, _PAGE_READWRITE)):
            raise MemoryError
        return int(address)

    def _make_executable(address: int, size: int) -> None:
        if not _virtual_protect(address, size, _PAGE_EXECUTE_READ, ctypes.byref(_INT())):
            raise UnsupportedError("memory cannot be made executable")

else:
    from mmap import MAP_ANONYMOUS, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE

    _LIBRARIES = (ctypes.pythonapi,)  # The whole process.
    _mmap = _function(
        *_LIBRARIES, "mmap", ctypes.c_ssize_t, _POINTER, _SIZE, _INT, _INT, _INT, _SIZE
    )
    _mprotect = _function(*_LIBRARIES, "mprotect", _INT, _POINTER, _SIZE, _INT)

    def _allocate(size: int) -> int:
        # Not `mmap.mmap`, which is unmapped at exit, when another thread may be in a kernel.
        address = _mmap(None, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
        if address == -1:
            raise MemoryError
        return int(address)

    def _make_executable(address: int, size: int) -> None:
        if _mprotect(address, size, PROT_READ | PROT_EXEC):
            raise UnsupportedError("memory cannot be made executable")
