"""What calamine does not tell of an .xlsx file: its sheets' extents and defined names."""

from __future__ import annotations

import io
import re
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from matclust._runtime.resources import fits_in_memory
from matclust.errors import InputError
from matclust.io._grid import column_letters, column_number
from matclust.io._limits import check_sheet, check_unpacked, require_room

_FILLED_CELL = rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*>"""
# The most letters and digits in the addresses of usual sheets, which a quick search confirms.
_USUAL_ADDRESSES = ((1, 5), (2, 4), (1, 6))
_CELL_BYTES = 32
_SCANNED_BYTES = 1 << 22


class Package:
    """The zip archive. One that unpacks to too much is refused."""

    def __init__(self, data: bytes, name: str) -> None:
        self.archive = ZipFile(io.BytesIO(data))
        unpacked = sum(member.file_size for member in self.archive.infolist())
        check_unpacked(name, len(data), unpacked)
        require_room(name, 2 * unpacked)
        self._paths = {_last_name(path): path for path in self.archive.namelist()}
        if "workbook.xml" not in self._paths:
            raise InputError(
                "matclust:UnreadableFile",
                f"{name} is a zip archive, but not an .xlsx workbook. Save it as .xlsx or .csv.",
            )
        self._book = fromstring(self._part("workbook.xml"))
        # Reading a part proves that it is no larger than the archive says.
        for shared in ("sharedstrings.xml", "styles.xml"):
            self._part(shared)

    def _part(self, path: str) -> bytes:
        found = self._paths.get(_last_name(path))
        return self.archive.read(found) if found else b""

    def check_span(self, sheet: str, where: str) -> None:
        """Refuse a sheet whose cells lie too far apart.

        The library lays a sheet out as a full rectangle, and ends the process if there is no room.
        """
        links = fromstring(self._part("workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for entry in self._book.iterfind(".//{*}sheet"):
            if entry.get("name") == sheet:
                link = next((value for key, value in entry.items() if key.endswith("}id")), "")
                xml = self._part(targets.get(link, ""))
                if not any(_surely_fits(xml, *address) for address in _USUAL_ADDRESSES):
                    check_sheet(where, *_span(xml))

    def defined_names(self, sheet: str) -> set[str]:
        """The names that refer to cells of `sheet`."""
        starts = tuple(f"{own}!" for own in (sheet, "'" + sheet.replace("'", "''") + "'"))
        names = self._book.iterfind(".//{*}definedName")
        return {name.get("name", "") for name in names if (name.text or "").startswith(starts)}


def _last_name(path: str) -> str:
    """Parts go by their names alone: not every program puts them in the folder xl."""
    return re.split(r"[/\\]", path.lower())[-1]


def _surely_fits(xml: bytes, letters: int, digits: int) -> bool:
    """Whether all addresses are that short, and their whole rectangle would fit in memory."""
    longer = re.search(rb' r=(?!"[A-Z]{0,%d}\d{1,%d}")' % (letters, digits), xml)
    return not longer and fits_in_memory(_CELL_BYTES * 27**letters * 10**digits)


def _span(xml: bytes) -> tuple[int, int, str]:
    """The rows and columns that a sheet's filled cells span, and their far corner."""
    letters: set[bytes] = set()
    lines: set[int] = set()
    for start in range(0, len(xml), _SCANNED_BYTES):
        cells = re.findall(_FILLED_CELL, xml[start : start + _SCANNED_BYTES + 1000])
        letters.update({column for column, _ in cells})
        lines.update(map(int, {line for _, line in cells}))
    columns = [column_number(word.decode().upper()) for word in letters] or [1]
    top = min(lines, default=1)
    bottom = max(lines, default=1)
    corner = f"{column_letters(max(columns) - 1)}{bottom}"
    return bottom - top + 1, max(columns) - min(columns) + 1, corner
