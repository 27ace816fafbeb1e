"""Parse the rows of a text file into blocks, several at a time."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.read.grid import Origin, Shape, block_rows, cell_text, too_many_cells
from pcareport.read.numbers import parse_either
from pcareport.read.textfile import open_utf8
from pcareport.threads import ahead, reused_buffers

_LONGEST_NOTE = 50  # in cells beyond the header
_LONGEST_PIECE = 20_000_000  # bytes; several are in memory at once
_COMMON_GAPS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "NULL", "null", "-", "."]


def records(lines: Any, separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ").removeprefix("# ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


@dataclass(frozen=True)
class Parser:
    path: Path
    origin: Origin
    recode_from: str | None  # the encoding, unless the bytes can be parsed as they are
    widest: int  # cells in a line, among the first and the last
    line_length: int  # of a usual line
    spaced: bool  # spaces may follow a separator
    progress: bool

    @property
    def separator(self) -> str:
        return self.origin.separator or ","

    def blocks(self, shape: Shape) -> Iterator[pd.DataFrame]:
        origin, lines_above = self.origin, shape.start
        # With room for a note that holds separators, and one cell to spare.
        columns = max(shape.width, min(self.widest, shape.width + _LONGEST_NOTE)) + 1
        size = block_rows(shape.width) * self.line_length * 9 // 10
        opened = open_utf8(self.path, origin.name, self.recode_from, self.progress)
        is_large = self.path.stat().st_size > size
        with reused_buffers() if is_large else nullcontext(), opened as stream:
            top = map(bytes.decode, iter(stream.readline, b""))
            for _ in islice(records(top, self.separator), shape.start):
                pass
            pieces = _pieces(stream, size, self.separator)
            try:
                for blocks in ahead(partial(self._begin, shape, columns), pieces):
                    lines_read = 0
                    for block in blocks:
                        block.index += lines_above
                        lines_read += len(block)
                        _refuse_swallowed_rows(block, shape, origin)
                        yield _without_spare_columns(block, shape.width, origin.name)
                    lines_above += lines_read
            except pd.errors.ParserError as error:
                if line := re.search(r"in line (\d+)", str(error)):
                    raise too_many_cells(origin.name, lines_above + int(line[1]) - 1) from None
                raise PcaReportError(
                    f"{origin.name} has a quotation mark that is never closed, or is truncated. "
                    "Mend it or export it again."
                ) from None

    def _begin(self, shape: Shape, columns: int, piece: list[IO[bytes]]) -> Iterator[pd.DataFrame]:
        """The blocks of a piece. The first, usually the only one, is parsed at once."""
        # pandas takes the width from the first row, so that one is ours and has the spare cells.
        # Its numbers are floats under either decimal mark, which spares a try at integers.
        lead = self.separator.join(["0e0"] * columns) + "\n"
        # Each step waits for the interpreter lock; but long ones bloat a wide block's buffers.
        step = 1 << 21 if columns < 500 else 1 << 18
        blocks = pd.read_csv(
            _Joined([io.BytesIO(lead.encode()), *piece], step),
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            index_col=False,
            names=range(columns),
            dtype=dict.fromkeys(shape.text_columns, object) or None,
            decimal=shape.decimal,
            na_values=_gaps(columns, shape),
            keep_default_na=False,
            skipinitialspace=self.spaced,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=block_rows(shape.width),
        )
        return chain([next(blocks).iloc[1:]], blocks)


def _pieces(stream: IO[bytes], size: int, separator: str) -> Iterator[list[IO[bytes]]]:
    """Stretches of whole rows. From where no cut is sure to fall between rows, the rest is one."""
    if size > _LONGEST_PIECE:
        yield [stream]
        return
    while body := stream.read(size):
        end = stream.readline()
        piece: list[IO[bytes]] = [io.BytesIO(body), io.BytesIO(end)]  # joining would copy them
        if _may_end_in_quotes(body + end if b'"' in end else body, separator):
            yield [*piece, stream]
            return
        yield piece


def _may_end_in_quotes(text: bytes, separator: str) -> bool:
    """After an ordinary character, the last quotation mark cannot have opened a cell."""
    last = text.rfind(b'"')
    return last == 0 or (last > 0 and text[last - 1] in f'{separator}" \t\r\n'.encode())


class _Joined(io.IOBase):
    """Streams end to end, given out `step` bytes at a time whatever pandas asks for."""

    def __init__(self, streams: list[IO[bytes]], step: int) -> None:
        self.streams, self.step = streams, step

    def read(self, size: int = -1) -> bytes:
        return next(filter(None, (stream.read(self.step) for stream in self.streams)), b"")


def _gaps(columns: int, shape: Shape) -> Any:
    """In a column of text, NA may be North America. A list a column is slow in a wide table."""
    if not shape.text_columns or columns > 1_000:
        return _COMMON_GAPS
    return {c: [""] if c in shape.text_columns else _COMMON_GAPS for c in range(columns)}


def _refuse_swallowed_rows(block: pd.DataFrame, shape: Shape, origin: Origin) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    separator = re.compile(re.escape(origin.separator or ",") + "(?! )")  # unlike 36, 38 in prose
    numbers = max(2, (shape.width - len(shape.text_columns)) / 2)
    for column in np.flatnonzero([dtype.kind == "O" for dtype in block.dtypes.tolist()]):
        cells = block[column].dropna()
        if "\n" not in "".join(map(str, cells.tolist())):
            continue
        for line, cell in cells[cells.str.contains("\n", regex=False)].items():
            lines = [separator.split(part) for part in cell.split("\n")]
            joins_rows = len(lines[0]) >= shape.width - column and len(lines[-1]) > column
            if joins_rows and sum(map(_is_number, chain(*lines))) >= numbers:
                raise PcaReportError(
                    f"Line {line} of {origin.name} has a quotation mark that is never closed, so "
                    'the rows under it run into one cell. Remove it, or double it ("").'
                )


def _is_number(cell: object) -> bool:
    return bool(parse_either(cell_text(cell)))


def _without_spare_columns(block: pd.DataFrame, width: int, name: str) -> pd.DataFrame:
    if all(dtype.kind in "fi" for dtype in block.dtypes.tolist()):
        values = block.to_numpy(float)  # as one array, it is quicker at every later step
        block = pd.DataFrame(values[:, :width], block.index, copy=False)
        spare = ~np.isnan(values[:, width:])
    else:
        # Popping is far quicker than slicing a frame that has a separate array for each column.
        spare = pd.notna(np.column_stack([block.pop(at) for at in range(width, block.shape[1])]))
    for line, row in block[spare.any(axis=1)].iterrows() if spare.any() else ():
        if any(map(_is_number, row)):
            raise too_many_cells(name, line)
    return block
