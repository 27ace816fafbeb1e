"""CSV, TSV and their relatives. A large file is cut between rows and parsed on several cores."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.formats.cell import cell_text, too_long
from pcareport.formats.numbers import parse_either
from pcareport.formats.source import Bounds, Origin, block_rows, too_many_cells
from pcareport.formats.textfile import LONGEST_LINE, open_bytes, open_text
from pcareport.text import say
from pcareport.threads import ahead

_LONGEST_NOTE = 50  # in cells beyond the header
_LONGEST_STRETCH = 20_000_000  # bytes; several are in memory at once
_COMMON_GAPS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "NULL", "null", "-", "."]
Read = Callable[[int], bytes]


def records(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ").removeprefix("# ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


@dataclass(frozen=True)
class TextFile:
    path: Path
    origin: Origin
    recode_from: str | None  # the encoding, unless the bytes can be parsed as they are
    widest: int  # cells in a line, among the first and the last
    line_length: int  # of a usual line
    spaced: bool  # spaces may follow a separator
    repeating: frozenset[int]  # columns whose cells recur, and are quicker to parse as categories
    progress: bool

    @property
    def separator(self) -> str:
        return self.origin.separator or ","

    def rows(self, bounds: Bounds) -> Iterator[pd.DataFrame]:
        name, lines_above = self.origin.name, bounds.start
        # With room for a note that holds separators, and one cell to spare.
        columns = max(bounds.width, min(self.widest, bounds.width + _LONGEST_NOTE)) + 1
        size = min(block_rows(bounds.width) * self.line_length * 9 // 10, _LONGEST_STRETCH)
        with self._as_utf8() as (read, readline):
            lines = iter(partial(_whole_line, readline), b"")
            for _ in islice(records(map(bytes.decode, lines), self.separator), bounds.start):
                pass
            stretches = _stretches(partial(read, size), lines, self.separator)
            try:
                for frames in ahead(partial(self._parsed, bounds, columns), stretches):
                    lines_read = 0
                    for frame in frames:
                        frame.index += lines_above
                        lines_read += len(frame)
                        _refuse_swallowed_rows(frame, bounds, self.origin)
                        yield _without_spare_columns(frame, bounds.width, name)
                    lines_above += lines_read
                    if bounds.last_line and lines_above >= bounds.last_line:
                        return
            except pd.errors.ParserError as error:
                if line := re.search(r"in line (\d+)", str(error)):
                    raise too_many_cells(name, lines_above + int(line[1]) - 1) from None
                raise PcaReportError(say("error.open_quote", file=name)) from None

    @contextmanager
    def _as_utf8(self) -> Iterator[tuple[Read, Read]]:
        """Functions to read some bytes and to read a line, past any byte order mark."""
        path, name = self.path, self.origin.name
        if self.recode_from:
            with open_text(path, name, self.recode_from, self.progress) as text:
                yield lambda n: text.read(n).encode(), lambda n: text.readline(n).encode()
        else:
            with open_bytes(path, name, self.progress) as stream:
                if stream.peek(3).startswith(codecs.BOM_UTF8):
                    stream.read(3)
                yield stream.read, stream.readline

    def _parsed(self, bounds: Bounds, columns: int, stretch: list[bytes]) -> Iterator[pd.DataFrame]:
        """The rows of a stretch. The first frame, usually the only one, is parsed at once."""
        # pandas takes the width from the first row, so that one is ours and has the spare cells.
        # Its numbers are floats under either decimal mark, which spares a try at integers.
        # Its text keeps pandas from making the category 007 a number.
        cells = ("text" if at in bounds.text_columns else "0e0" for at in range(columns))
        lead = self.separator.join(cells) + "\n"
        types = {at: "category" if at in self.repeating else object for at in bounds.text_columns}
        frames = pd.read_csv(
            io.BytesIO(b"".join([lead.encode(), *stretch])),
            sep=r"\s+" if self.separator == " " else self.separator,
            header=None,
            index_col=False,
            names=range(columns),
            dtype=types or None,
            decimal=bounds.decimal,
            na_values=_gaps(columns, bounds),
            keep_default_na=False,
            skipinitialspace=self.spaced,
            skip_blank_lines=False,
            low_memory=False,
            nrows=bounds.last_line and max(0, bounds.last_line - bounds.start) + 1,
            chunksize=2 * block_rows(bounds.width),
        )
        return chain([next(frames).iloc[1:]], frames)


def _whole_line(readline: Read) -> bytes:
    line = readline(LONGEST_LINE)
    if len(line) >= LONGEST_LINE:
        raise too_long()
    return line


def _stretches(
    read: Callable[[], bytes], lines: Iterator[bytes], separator: str
) -> Iterator[list[bytes]]:
    """Runs of whole rows. Where a cut may fall inside quotes, lines are added until they close."""
    while body := read():
        end = next(lines, b"")
        stretch = [body, end]
        is_open, added = _ends_in_quotes(body + end if b'"' in end else body, separator), 0
        while is_open and added < LONGEST_LINE and (line := next(lines, b"")):
            stretch.append(line)
            is_open, added = _ends_in_quotes(b'"' + line, separator), added + len(line)
        yield stretch


def _ends_in_quotes(text: bytes, separator: str) -> bool:
    last, mark = text.rfind(b'"'), separator.encode()
    if last < 0 or (last > 0 and text[last - 1] not in mark + b'" \t\r\n'):
        return False  # after an ordinary character, a quotation mark cannot have opened a cell
    quoted_cell = rb'(?<![^%b\r\n]) *+"(?:[^"]++|"")*+("?)' % re.escape(mark)
    return re.findall(quoted_cell, text)[-1:] == [b""]


def _gaps(columns: int, bounds: Bounds) -> list[str] | dict[int, list[str]]:
    """In a column of text, NA may be North America. A list a column is slow in a wide table."""
    if not bounds.text_columns or columns > 1_000:
        return _COMMON_GAPS
    return {c: [""] if c in bounds.text_columns else _COMMON_GAPS for c in range(columns)}


def _refuse_swallowed_rows(frame: pd.DataFrame, bounds: Bounds, origin: Origin) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    separator = re.compile(re.escape(origin.separator or ",") + "(?! )")  # unlike 36, 38 in prose
    numbers = max(2, (bounds.width - len(bounds.text_columns)) / 2)
    for column in np.flatnonzero([dtype.kind == "O" for dtype in frame.dtypes.tolist()]):
        if "\n" not in "".join(map(str, frame[column].unique().tolist())):
            continue
        cells = frame[column].dropna().astype(object)
        for line, cell in cells[cells.str.contains("\n", regex=False)].items():
            lines = [separator.split(part) for part in cell.split("\n")]
            joins_rows = len(lines[0]) >= bounds.width - column and len(lines[-1]) > column
            if joins_rows and sum(map(_is_number, chain(*lines))) >= numbers:
                raise PcaReportError(say("error.swallowed_rows", file=origin.name, line=str(line)))


def _is_number(cell: object) -> bool:
    return bool(parse_either(cell_text(cell)))


def _without_spare_columns(frame: pd.DataFrame, width: int, name: str) -> pd.DataFrame:
    if all(dtype.kind in "fi" for dtype in frame.dtypes.tolist()):
        values = frame.to_numpy(float)  # as one array, it is quicker at every later step
        frame = pd.DataFrame(values[:, :width], frame.index, copy=False)
        spare = ~np.isnan(values[:, width:])
    else:
        # Popping is far quicker than slicing a frame that has a separate array for each column.
        spare = pd.notna(np.column_stack([frame.pop(at) for at in range(width, frame.shape[1])]))
    if spare.any():
        for line, row in frame[spare.any(axis=1)].iterrows():
            if any(map(_is_number, row)):
                raise too_many_cells(name, line)
    return frame
