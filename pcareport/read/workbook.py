"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pcareport.errors import PcaReportError, listed, unknown
from pcareport.read.frames import in_blocks
from pcareport.read.grid import Grid, Origin, Shape, cell_text, head_rows
from pcareport.read.numbers import parse_either

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000


def open_workbook(path: Path, name: str, sheet: str | None) -> Grid:
    try:
        _refuse_if_too_large(path, name)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            grids = [_open_sheet(book, name, title) for title in _candidates(book, sheet)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise PcaReportError(
            f"{name} is damaged, password-protected or not a workbook ({error}). "
            "Open it and save it again as .xlsx or CSV."
        ) from None
    tables = [grid for grid in grids if _holds_table(grid)] or grids[:1]
    if len(tables) != 1:
        sheets = listed((grid.origin.sheet for grid in tables), 40)
        raise PcaReportError(
            f"{name} has tables on {len(tables)} sheets: {sheets}. Choose one with --sheet NAME."
        )
    return tables[0]


def _refuse_if_too_large(path: Path, name: str) -> None:
    """A sheet is loaded whole, empty cells included, so its size is checked first."""
    size, cells = path.stat().st_size, 0
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            for member in archive.namelist():
                if member.startswith("xl/worksheets/sheet"):
                    with archive.open(member) as xml:
                        cells = max(cells, _declared_cells(xml.read(4096)))
    if size > MAX_UNPACKED_BYTES or cells > MAX_CELLS:
        raise PcaReportError(
            f"{name} is past the limit for workbooks ({MAX_UNPACKED_BYTES // 10**6} MB unpacked, "
            f"{MAX_CELLS:,} cells a sheet). Save the table as CSV, which has no such limit."
        )


def _declared_cells(xml: bytes) -> int:
    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml)
    if not corner:
        return 0
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
    return columns * int(corner[2])


def _candidates(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if wanted in titles:
        return [wanted]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(titles):
        return [titles[int(wanted) - 1]]
    raise unknown("sheet", wanted, titles)


def _open_sheet(book: CalamineWorkbook, name: str, title: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:  # in .ods
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
    rows = sheet.to_python(skip_empty_area=False, nrows=head_rows(sheet.width))
    head = [[cell_text(cell) for cell in row] for row in rows]
    return Grid(Origin(name, "workbook", sheet=title), head, partial(_blocks, _Sheet(sheet)))


def _holds_table(grid: Grid) -> bool:
    with_numbers = (sum(bool(parse_either(cell)) for cell in row[:50]) >= 2 for row in grid.head)
    return sum(with_numbers) >= 3


class _Sheet:
    """A sheet that turns into a DataFrame when first needed, or when sent to another process."""

    def __init__(self, source: Any) -> None:
        self.source = source

    def frame(self) -> pd.DataFrame:
        if not isinstance(self.source, pd.DataFrame):
            rows = self.source.to_python(skip_empty_area=False)
            _fill_merged_names(rows, self.source)
            cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
            self.source = cells.mask(cells == "")
        return self.source

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sheet, (self.frame(),)


def _fill_merged_names(rows: list[list[Any]], sheet: Any) -> None:
    """A region merged down beside its shops names each of them. A merged number is not copied."""
    with suppress(CalamineError):  # .ods does not tell its merged cells
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
            if bottom > top and top < len(rows) and column < len(rows[top]):
                name = rows[top][column]
                for row in rows[top : bottom + 1] if isinstance(name, str) else ():
                    row[column] = row[column] or name * (parse_either(name) is None)


def _blocks(sheet: _Sheet, shape: Shape) -> Iterator[pd.DataFrame]:
    for block in in_blocks(sheet.frame().iloc[shape.start :, : shape.width]):
        yield block.infer_objects()
