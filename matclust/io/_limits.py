"""How much a file may hold. Each limit is checked before the work that it guards."""

from __future__ import annotations

from matclust._runtime.resources import in_bytes, require_memory
from matclust.errors import TooLargeError

MOST_COLUMNS = 1_000_000
MOST_SHEET_CELLS = 50_000_000
MOST_PADDING = 20_000_000  # Empty cells added to short rows, where they are over nine in ten.
MOST_UNPACKED = 2 << 30  # Bytes of XML in a workbook.
MOST_EXPANSION = 200  # How many times its size a workbook may unpack to, past `ALWAYS_UNPACKED`.
ALWAYS_UNPACKED = 32 << 20


def require_room(name: str, needed: int) -> None:
    """Refuse a file that would take more memory to read than there is."""
    require_memory(needed, f"Reading {name}", "Split the file, or keep fewer rows or columns.")


def check_padding(name: str, rows: int, columns: int, cells: int) -> None:
    """Refuse a table that is too wide, or that a few long lines would blow up."""
    if columns > MOST_COLUMNS:
        raise TooLargeError(
            "matclust:FileTooLarge",
            f"{name} has a line of {columns:,} fields, and the limit is {MOST_COLUMNS:,}.",
        )
    if rows * columns > max(cells + MOST_PADDING, 10 * cells):
        raise TooLargeError(
            "matclust:FileTooLarge",
            f"{name} has {rows:,} rows, of which a few have up to {columns:,} fields. Padding the "
            f"others would pass the limit of {MOST_PADDING:,} empty cells. Correct the long lines.",
        )


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    """Refuse a workbook that unpacks to far more than real ones do."""
    if unpacked > min(MOST_UNPACKED, max(ALWAYS_UNPACKED, MOST_EXPANSION * packed)):
        raise TooLargeError(
            "matclust:FileTooLarge",
            f"{name} is {in_bytes(packed)} and unpacks to {in_bytes(unpacked)}. The limit is "
            f"{MOST_EXPANSION} times its size, and {in_bytes(MOST_UNPACKED)} in all. Save the "
            "table as a .csv file.",
        )


def check_sheet(name: str, rows: int, columns: int, corner: str) -> None:
    """Refuse a sheet whose filled cells span too large a rectangle."""
    if rows * columns > MOST_SHEET_CELLS:
        raise TooLargeError(
            "matclust:FileTooLarge",
            f"The cells of {name} reach to {corner}, which spans {rows * columns:,} cells; the "
            f"limit is {MOST_SHEET_CELLS:,}. Delete any stray cells far from the table, or save "
            "it as a .csv file.",
        )
    require_room(name, 100 * rows * columns)
