"""What every kind of input is reduced to: a grid of cells, not yet interpreted."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pcareport.errors import PcaReportError

MAX_COLUMNS = 50_000
MAX_CELL_LENGTH = 32_767
HEAD_LINES = 400
BLOCK_CELLS = 400_000  # smaller blocks keep the threads waiting; larger ones only cost memory
FEWEST_BLOCK_ROWS = 1_000
_BREAK = re.compile(r" *[\t-\r\xa0\x85\u2028\u2029]+ *")
_BREAK_IN_JAPANESE = re.compile(r"(?<=[　-鿿（-ｚ])[\r\n]+(?=[　-鿿（-ｚ])")
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b\u200e\u200f\ud800-\udfff]"
)


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and how its bytes were read."""

    name: str
    format: str  # text, workbook, parquet or frame
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Shape:
    """What a grid must know to deliver its data rows."""

    start: int  # lines above the first data row
    width: int
    text_columns: frozenset[int]  # to be kept exactly as typed
    decimal: str


@dataclass(frozen=True)
class Grid:
    origin: Origin
    head: list[list[str]]  # the first lines, from which the layout is worked out
    # Data rows in blocks, with columns numbered from 0 and the line numbers as index.
    blocks: Callable[[Shape], Iterator[pd.DataFrame]]
    named: bool = False  # the first line is known to hold column names
    quoted: bool = False  # the text begins with a quotation mark, as R writes it
    coded: frozenset[int] = frozenset()  # columns known to hold categories or an index

    def __post_init__(self) -> None:
        width = max(map(len, self.head), default=0)
        if width > MAX_COLUMNS:
            raise too_wide(self.origin.name)


def too_wide(name: str) -> PcaReportError:
    return PcaReportError(f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def too_long() -> PcaReportError:
    return PcaReportError(
        f"A cell is longer than the limit of {MAX_CELL_LENGTH:,} characters. "
        "Look for a quotation mark that is never closed, or remove that column."
    )


def too_many_cells(name: str, line: int) -> PcaReportError:
    return PcaReportError(
        f"Line {line} of {name} has more cells than the header. A separator inside a value, as "
        'in 1,234 or New York, needs quotes ("1,234"), and every column needs a header cell; or '
        "name the right separator with --sep."
    )


def block_rows(width: int) -> int:
    return max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))


def head_rows(width: int) -> int:
    return min(HEAD_LINES, max(12, 20_000 // max(width, 1)))


def cell_texts(cells: list[Any]) -> list[str]:
    """The same as `cell_text` for each cell, but quick where all are ordinary strings."""
    if set(map(type, cells)) == {str} and max(map(len, cells)) <= MAX_CELL_LENGTH:
        joined = " ".join(cells)
        if joined.isprintable() and (joined.isascii() or unicodedata.is_normalized("NFC", joined)):
            return list(map(str.strip, cells))
    return list(map(cell_text, cells))


def cell_text(cell: Any) -> str:
    """A cell as one line of text, as a spreadsheet would show it."""
    if isinstance(cell, float):
        return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    text = str(cell)
    if len(text) > MAX_CELL_LENGTH:
        raise too_long()
    if not text.isprintable():
        text = _BREAK.sub(" ", _BREAK_IN_JAPANESE.sub("", _INVISIBLE.sub("", text)))
    # Compose only where needed: NFC would also rewrite kanji such as 﨑 and 神.
    if not text.isascii() and any(map(unicodedata.combining, text)):
        text = unicodedata.normalize("NFC", text)
    return text.strip()
