"""Excel: a sheet of contents, then every table in full, then each row's scores.

A table's sheet holds only its header and rows, so that it sorts, filters and loads as data.
Its caption and notes are on the sheet of contents.
"""

import datetime
import math
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import xlsxwriter
from pandas.api.types import is_any_real_numeric_dtype
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from pcareport.compose.document import Document, Table
from pcareport.errors import PcaReportError
from pcareport.text import Number, Text, say
from pcareport.write.excel_cells import (
    LINE,
    NARROWEST,
    alignment,
    column_width,
    fit_row,
    largest,
    pattern,
)
from pcareport.write.safe_text import safe
from pcareport.write.scores import index_name, row_labels
from pcareport.write.table_layout import fill

MOST_ROWS = 1_048_575  # a sheet, below its header
_MOST_COLUMNS = 16_384
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits
_LONGEST_SHEET_NAME = 22  # of Excel's 31, which leaves room for a number
_PROSE_WIDTH = 130  # in digits
_CONTENTS_WIDTHS = (42, 70, 80)
_MEASURED = 5_000  # cells that decide a table's widths
_PAPER = {"letter": 1, "a4": 9}


def write_xlsx(document: Document, score_blocks: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    # Rows wait on disk, so that memory stays flat. A scratch folder clears them up after a fault.
    with tempfile.TemporaryDirectory(prefix="pcareport-") as folder:
        path = Path(folder, "book.xlsx")
        try:
            with xlsxwriter.Workbook(path, _settings(document, folder)) as book:
                writer = _BookWriter(document, book)
                for table in document.tables:
                    writer.table(table)
                writer.scores(score_blocks)
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, stream)


def _settings(document: Document, folder: str) -> dict[str, object]:
    font = "Yu Gothic" if document.voice.language == "ja" else "Calibri"
    return {
        "constant_memory": True,
        "tmpdir": folder,
        "use_zip64": True,
        "default_format_properties": {"font_name": font, "font_size": 11, "valign": "top"},
    }


def _inert(text: str) -> str:
    """XlsxWriter takes text between <r> and </r> for ready-made XML; a space stops that."""
    return safe(f"{text} " if text.endswith("</r>") else text)


class _BookWriter:
    """Text goes through write_string alone, which never makes it a formula, number or link."""

    def __init__(self, document: Document, book: xlsxwriter.Workbook) -> None:
        self.book = book
        self.document, self.voice, self.accent = document, document.voice, document.palette.accent
        self.book.set_properties(
            {
                "title": self.inline(document.title),
                "author": safe(document.options.author or ""),
                "created": datetime.datetime.combine(document.date, datetime.time()),
            }
        )
        self.name_uses: Counter[str] = Counter()
        self.format = cache(lambda **properties: self.book.add_format(properties))
        self.contents = self.sheet(self.voice.lines(say("section.contents"))[0])
        self.contents.hide_gridlines(2)
        for at, width in enumerate(_CONTENTS_WIDTHS):
            self.contents.set_column(at, at, width)
        title = self.format(bold=True, font_size=16, font_color=self.accent)
        self.contents.write_string(0, 0, self.inline(document.title), title)
        self.contents.set_row(0, 28)
        byline = self.inline(document.byline_text)
        self.contents.write_string(1, 0, byline, self.format(font_color="#5c5c5c"))

    def sheet(self, name: str, columns: int = 1) -> Worksheet:
        if columns > _MOST_COLUMNS:
            raise PcaReportError(say("error.too_wide_for_excel", count=columns, most=_MOST_COLUMNS))
        self.name_uses[name] += 1
        if self.name_uses[name] > 1:
            name = f"{name} ({self.name_uses[name]})"
        sheet = self.book.add_worksheet(name)
        sheet.set_paper(_PAPER[self.document.options.paper])
        sheet.set_landscape()
        sheet.set_footer("&L&A&R&P / &N")
        if columns <= 20:
            sheet.fit_to_pages(1, 0)
        return sheet

    def inline(self, text: Text) -> str:
        return _inert(self.voice.inline(text))

    def words(self, text: Text | Sequence[Text]) -> str:
        return _inert("\n".join(self.voice.lines(text)))

    def name(self, caption: Text, fallback: str) -> str:
        """Every Japanese caption is short enough for a tab; most English ones are not."""
        name = " ".join(safe(self.voice.lines(caption)[0]).split())
        if len(name) > _LONGEST_SHEET_NAME:
            name = fallback.replace("_", " ").capitalize()[:_LONGEST_SHEET_NAME]
        return re.sub(r"[\[\]:*?/\\']", " ", name)

    def list_in_contents(self, sheet: Worksheet, caption: Text, note: Sequence[Text] = ()) -> None:
        row, ruled = sheet.index + 2, {"top": 1, "top_color": "#d4d4d4", "text_wrap": True}
        link = self.format(font_color=self.accent, underline=1, **ruled)
        self.contents.write_url(row, 0, f"internal:'{sheet.name}'!A1", link, sheet.name)
        self.contents.write_string(row, 1, self.words(caption), self.format(**ruled))
        quiet = self.format(font_color="#5c5c5c", **ruled)
        self.contents.write_string(row, 2, self.words(note), quiet)
        fit_row(self.contents, row, ["", self.words(caption), self.words(note)], _CONTENTS_WIDTHS)

    def header(self, sheet: Worksheet, titles: Sequence[str], numeric: Sequence[bool]) -> None:
        for at, title in enumerate(titles):
            look = self.format(
                bold=True,
                bottom=2,
                bottom_color=self.accent,
                text_wrap=True,
                valign="bottom",
                **alignment(numeric, at),
            )
            sheet.write_string(0, at, title, look)
        sheet.set_row(0, LINE * max(title.count("\n") + 1 for title in titles) + 3)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)

    def table(self, table: Table) -> None:
        caption = table.caption or say("term.first_page")
        name = self.name(caption, table.name)
        if table.caption:
            name = f"{self.document.numbers[table.name].values['number']} {name}"
            caption = self.document.caption(table)
        numeric = [table.is_numeric(at) for at in range(len(table.header or table.rows[0]))]
        sheet = self.sheet(name, len(numeric))
        self.list_in_contents(sheet, caption, table.note)
        titles = [self.words(title) for title in table.header]
        if titles:
            self.header(sheet, titles, numeric)
        measured = table.rows[: max(1, _MEASURED // len(numeric))]
        widths = [max(NARROWEST, share * _PROSE_WIDTH) for share in table.widths] or [
            column_width([*titles[at : at + 1], *map(self.voice.inline, sample)])
            for at, sample in enumerate(zip(*measured, strict=True))
        ]
        for at, width in enumerate(widths):
            sheet.set_column(at, at, width)
        palette = self.document.palette
        for number, row in enumerate(table.rows):
            line, texts = number + 1 if titles else number, [""] * len(row)
            for at, cell in enumerate(row):
                colour = fill(table, number, at, palette)
                behind = {"bg_color": colour} if colour else {}
                if not isinstance(cell, Number):
                    texts[at] = self.words(cell) if table.widths else self.inline(cell)
                    look = self.format(text_wrap=True, **alignment(numeric, at), **behind)
                    sheet.write_string(line, at, texts[at], look)
                elif math.isfinite(cell.value):
                    look = self.format(num_format=pattern(cell), bold=cell.strong, **behind)
                    sheet.write_number(line, at, cell.value, look)
            fit_row(sheet, line, texts, widths)

    def scores(self, blocks: Iterable[pd.DataFrame]) -> None:
        line = MOST_ROWS
        for block in blocks:
            cells = block.to_numpy(object, na_value=None).tolist()
            for label, values in zip(row_labels(block), cells, strict=True):
                if line == MOST_ROWS:
                    (sheet, looks), line = self.score_sheet(block), 0
                line += 1
                for at, value in enumerate([label, *values]):
                    _write_value(sheet, line, at, value, looks[at])

    def score_sheet(self, block: pd.DataFrame) -> tuple[Worksheet, list[Format]]:
        """A sheet with its header, and the format of each column."""
        caption = say("caption.row_scores")
        sheet = self.sheet(self.name(caption, "scores"), block.shape[1] + 1)
        self.list_in_contents(sheet, caption)
        key = index_name(block)
        titles = [self.words(say("term.row") if key == "row" else key)]
        titles += [self.words(str(title)) for title in block.columns]
        columns = [pd.Series(row_labels(block), dtype=object)]
        columns += [column for _, column in block.items()]
        numeric = [is_any_real_numeric_dtype(column) for column in columns]
        self.header(sheet, titles, numeric)
        looks = []
        for at, column in enumerate(columns):
            if numeric[at]:
                sample = largest(column)
                shown = [f"−0{self.words(sample)}"]
                looks.append(self.format(num_format=pattern(sample)))
            else:
                shown = list(map(str, column.head(200)))
                looks.append(self.format(**alignment(numeric, at)))
            sheet.set_column(at, at, column_width([titles[at], *shown]))
        return sheet, looks


def _write_value(sheet: Worksheet, line: int, at: int, value: object, look: Format) -> None:
    if isinstance(value, float):
        if math.isfinite(value):
            sheet.write_number(line, at, value, look)
    elif isinstance(value, int) and abs(value) < _LARGEST_EXACT:
        sheet.write_number(line, at, value, look)
    elif value is not None:
        sheet.write_string(line, at, _inert(str(value)), look)
