"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pcareport.errors import PcaReportError, unknown
from pcareport.formats.cell import cell_text
from pcareport.formats.extent import refuse_if_too_large
from pcareport.formats.numbers import parse_either
from pcareport.formats.source import Bounds, Origin, Source, head_rows, in_blocks
from pcareport.text import say


def open_sheets(path: Path, name: str, wanted: str | None, hold: bool) -> list[Source]:
    """The sheet that is wanted, or every visible one. Unless held, one is loaded at each use."""
    sources = []
    with _explained(name):
        refuse_if_too_large(path, name)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            for title in _titles(book, wanted):
                loaded = _loaded(book, title)
                top = loaded.to_python(skip_empty_area=False, nrows=head_rows(loaded.width))
                sheet = _Sheet(path, name, title, loaded if hold else None)
                head = [[cell_text(cell) for cell in row] for row in top]
                sources.append(
                    Source(Origin(name, "workbook", sheet=title), partial(_rows, sheet), head)
                )
    return sources


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError) as error:
        raise PcaReportError(say("error.damaged_workbook", file=name, cause=str(error))) from None


def _titles(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if wanted is None:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        return visible or titles
    if wanted in titles:
        return [wanted]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(titles):
        return [titles[int(wanted) - 1]]
    raise unknown(say("kind.sheet"), wanted, titles)


def _loaded(book: CalamineWorkbook, title: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:  # in .ods
        return book.get_sheet_by_name(title, load_merged_cells=False)


class _Sheet:
    """A held sheet turns into a DataFrame when first needed. Any other is read from its file."""

    def __init__(self, path: Path, name: str, title: str, held: CalamineSheet | None) -> None:
        self.path, self.name, self.title = path, name, title
        self.held: CalamineSheet | pd.DataFrame | None = held

    def frame(self) -> pd.DataFrame:
        if self.held is None:
            with (
                _explained(self.name),
                self.path.open("rb") as stream,
                CalamineWorkbook.from_filelike(stream) as book,
            ):
                return _as_frame(_loaded(book, self.title))
        if isinstance(self.held, CalamineSheet):
            self.held = _as_frame(self.held)
        return self.held

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"held": None if self.held is None else self.frame()}


def _as_frame(sheet: CalamineSheet) -> pd.DataFrame:
    rows = sheet.to_python(skip_empty_area=False)
    _fill_merged_names(rows, sheet)
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
    return cells.mask(cells == "")


def _fill_merged_names(rows: list[list[Any]], sheet: CalamineSheet) -> None:
    """A region merged down beside its shops names each of them. A merged number is not copied."""
    with suppress(CalamineError):  # .ods does not tell its merged cells
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
            name = rows[top][column] if top < len(rows) and column < len(rows[top]) else None
            if isinstance(name, str) and not parse_either(name):
                for row in rows[top : bottom + 1]:
                    row[column] = row[column] or name


def _rows(sheet: _Sheet, bounds: Bounds) -> Iterator[pd.DataFrame]:
    for frame in in_blocks(sheet.frame().iloc[bounds.start : bounds.last_line, : bounds.width]):
        yield frame.infer_objects()
