"""Stream scores and large matrices into a finished workbook.

XlsxWriter spends several microseconds on each cell. So it writes only a sheet's header and an empty
last row, and that row's styles are the mould from which whole rows are formatted here.
"""

import pickle
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, BinaryIO
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from pcareport.compose.document import Table
from pcareport.text import Number, Text
from pcareport.write.grid import writable
from pcareport.write.scores import row_labels

MOST_ROWS = 1_048_575  # a sheet, below its header
_CELLS_AT_ONCE = 100_000
_LARGE = 10_000  # cells
_LONGEST_TEXT = 32_767
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits
_MOST_BYTES_A_CELL = 50


@dataclass
class Rows:
    """One sheet's rows, kept on disk until the number of sheets is known."""

    spool: IO[bytes]
    start: int
    first: pd.DataFrame  # a sample, for the header and the widths
    count: int = 0
    pieces: int = 0
    size: int = 0  # bytes of XML, at most

    def __iter__(self) -> Iterator[tuple[list[str], np.ndarray]]:
        self.spool.seek(self.start)
        for _ in range(self.pieces):
            yield pickle.load(self.spool)


def as_matrix(table: Table, label: Callable[[Text], str]) -> tuple[pd.DataFrame, Number] | None:
    """The table and one of its cells, if it is large and all its numbers are shown alike."""
    count = len(table.rows) * (len(table.header) - 1)
    if count < _LARGE or len(table.rows) > MOST_ROWS or table.marked:
        return None
    numbers = [cell for row in table.rows for cell in row[1:] if isinstance(cell, Number)]
    if len(numbers) < count or {(n.style, n.strong) for n in numbers} != {
        (numbers[0].style, False)
    }:
        return None
    if numbers[0].style == "num":  # its digits depend on the value
        return None
    values = np.reshape([number.value for number in numbers], (len(table.rows), -1))
    return pd.DataFrame(values, [label(row[0]) for row in table.rows]), numbers[0]


def spooled(blocks: Iterable[pd.DataFrame], spool: IO[bytes]) -> list[Rows]:
    sheets: list[Rows] = []
    for block in blocks:
        step = max(1, _CELLS_AT_ONCE // block.shape[1])
        while len(block):
            if not sheets or sheets[-1].count == MOST_ROWS:
                sheets.append(Rows(spool, spool.tell(), block.head(200).copy()))
            rows = sheets[-1]
            taken = min(step, MOST_ROWS - rows.count)
            piece, block = block.iloc[:taken], block.iloc[taken:]
            labels, values = list(map(_label, row_labels(piece))), piece.to_numpy(float)
            pickle.dump((labels, np.where(np.isfinite(values), values, np.nan)), spool)
            rows.count += len(piece)
            rows.pieces += 1
            rows.size += _MOST_BYTES_A_CELL * (values.size + len(piece)) + 4 * sum(map(len, labels))
    return sheets


def splice(workbook: BinaryIO, sheets: Mapping[int, Rows], stream: BinaryIO) -> None:
    """Copy the workbook, filling in the sheets with these indices."""
    filled = {f"xl/worksheets/sheet{index + 1}.xml": rows for index, rows in sheets.items()}
    with (
        zipfile.ZipFile(workbook) as parts,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in parts.namelist():
            content, rows = parts.read(name), filled.get(name)
            is_huge = rows is not None and rows.size > zipfile.ZIP64_LIMIT
            # A part opened by name is dated 1980, whatever the clock says.
            with archive.open(name, "w", force_zip64=is_huge) as part:
                for piece in _filled(content.decode(), rows) if rows else [content]:
                    part.write(piece)


def _filled(sheet: str, rows: Rows) -> Iterator[bytes]:
    start, end = sheet.rindex("<row "), sheet.rindex("</sheetData>")
    label_style, *styles = re.findall(r' s="(\d+)"', sheet[start:end])
    numbers = "".join(f'<c s="{style}"><v>%.16g</v></c>' for style in styles)
    mould = f'<row r="%d"><c s="{label_style}"%s</c>{numbers}</row>'
    yield sheet[:start].encode()
    first = 2
    for labels, values in rows:
        numbered = enumerate(zip(labels, values.tolist(), strict=True), first)
        text = "".join(mould % (number, label, *row) for number, (label, row) in numbered)
        yield text.replace("<v>nan</v>", "").encode()
        first += len(labels)
    yield sheet[end:].encode()


def _label(label: str | int) -> str:
    """The rest of a label's cell, from after its style."""
    if type(label) is int and abs(label) < _LARGEST_EXACT:
        return f"><v>{label}</v>"
    # Excel would read _x0041_ as the letter A.
    text = re.sub("_(?=x[0-9a-fA-F]{4}_)", "_x005F_", writable(str(label))[:_LONGEST_TEXT])
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is>'
