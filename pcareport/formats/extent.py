"""Measure a workbook before loading it: a sheet is held whole, empty cells included."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from xml.parsers import expat

from pcareport.errors import PcaReportError
from pcareport.text import say

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
_ALWAYS_CHEAP = 2_000_000  # cells
_SPARSEST = 50  # cells held for each one that is filled
_FILLED = rb' r="(%b)(\d+)"[^>]*[^/]><(?:\w+:)?(?:v|is|f)[ >]'


@dataclass
class Extent:
    """From A1 to the last row and the last column that hold a value."""

    rows: int = 0
    columns: int = 0
    filled: int = 0


def refuse_if_too_large(path: Path, name: str) -> None:
    if not zipfile.is_zipfile(path):
        return  # .xls has at most 65,536 rows of 256 cells
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _too_large(name)
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml|content\.xml", member):
                with archive.open(member) as xml:
                    for extent in _of_ods(xml) if member == "content.xml" else [_of_xlsx(xml)]:
                        check(extent, name)


def check(extent: Extent, name: str) -> None:
    cells = extent.rows * extent.columns
    if cells > max(_ALWAYS_CHEAP, _SPARSEST * extent.filled):
        place = {"row": str(extent.rows), "column": str(extent.columns)}
        raise PcaReportError(say("error.far_cell", file=name, **place))
    if cells > MAX_CELLS:
        raise _too_large(name)


def _too_large(name: str) -> PcaReportError:
    megabytes = MAX_UNPACKED_BYTES // 10**6
    return PcaReportError(say("error.large_workbook", file=name, size=megabytes, cells=MAX_CELLS))


def _of_xlsx(xml: IO[bytes]) -> Extent:
    """The size that a sheet declares may be wrong, or count cells that only have a colour."""
    extent, rest = Extent(), b""
    while chunk := xml.read(1 << 22):
        text, _, rest = (rest[-(1 << 22) :] + chunk).rpartition(b"row>")
        extent.filled += text.count(b"v>") // 2 + text.count(b"is>") // 2
        last_value = max(text.rfind(b"v>"), text.rfind(b"is>"))
        last_row = text[max(0, text.rfind(b"row>", 0, last_value)) : last_value + 1]
        # Only a column past Z is worth looking for in every row.
        cells = re.findall(_FILLED % b"[A-Z]+", last_row) + re.findall(
            _FILLED % b"[A-Z]{2,3}", text
        )
        for letters, row in dict(cells).items():
            column = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            extent.rows, extent.columns = max(extent.rows, int(row)), max(extent.columns, column)
    return extent


def _of_ods(xml: IO[bytes]) -> list[Extent]:
    """Rows and cells say how often they repeat, so a few bytes may stand for millions."""
    extents = [Extent()]
    row = column = height = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height
        if tag == "table:table":
            extents.append(Extent())
            row = 0
        elif tag == "table:table-row":
            height = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + height, 0
        elif tag.endswith("table-cell"):
            width = int(attributes.get("table:number-columns-repeated", 1))
            column += width
            if "office:value-type" in attributes:
                extent = extents[-1]
                extent.rows, extent.columns = row, max(extent.columns, column)
                extent.filled += height * width

    parser = expat.ParserCreate()
    parser.StartElementHandler = count
    parser.ParseFile(xml)
    return extents
