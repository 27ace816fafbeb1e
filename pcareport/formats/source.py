"""What every kind of input is reduced to: a source of raw cells, not yet interpreted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.text import say

MAX_COLUMNS = 50_000
HEAD_LINES = 400
BLOCK_CELLS = 400_000  # smaller blocks keep the threads waiting; larger ones only cost memory
FEWEST_BLOCK_ROWS = 1_000


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and how its bytes were read."""

    name: str
    format: Literal["text", "workbook", "parquet", "frame", "spss", "stata"]
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Bounds:
    """What a source must know to deliver its data rows."""

    start: int  # lines above the first data row
    width: int
    text_columns: frozenset[int] = frozenset()  # to be kept exactly as typed
    decimal: str = "."
    last_line: int | None = None


@dataclass(frozen=True)
class Source:
    """A file or a frame. It has either a head, in which the names must be found, or names."""

    origin: Origin
    # Data rows, some at a time, with columns numbered from 0 and the line numbers as index.
    rows: Callable[[Bounds], Iterator[pd.DataFrame]]
    head: list[list[str]] = field(default_factory=list)  # the first lines
    names: list[str] | None = None  # these count as line 1
    quoted: bool = False  # the text begins with a quotation mark, as R writes it
    categories: frozenset[int] = frozenset()  # columns typed as categories or an index
    captions: dict[str, str] = field(default_factory=dict)  # a longer name for a column
    value_labels: dict[str, dict[float, str]] = field(default_factory=dict)  # by column


def too_wide(name: str) -> PcaReportError:
    return PcaReportError(say("error.too_wide", file=name, most=MAX_COLUMNS))


def too_many_cells(name: str, line: int) -> PcaReportError:
    return PcaReportError(say("error.too_many_cells", file=name, line=str(line)))


def damaged(name: str) -> PcaReportError:
    return PcaReportError(say("error.damaged_file", file=name))


def block_rows(width: int) -> int:
    return max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))


def head_rows(width: int) -> int:
    return min(HEAD_LINES, max(12, 20_000 // max(width, 1)))


def in_blocks(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = block_rows(frame.shape[1])
    for first in range(0, len(frame), step):
        yield frame.iloc[first : first + step]
