"""Text files: CSV, TSV and their relatives, plain or gzipped."""

import codecs
import csv
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import charset_normalizer
import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.read.grid import (
    HEAD_LINES,
    MAX_COLUMNS,
    Grid,
    Origin,
    Shape,
    block_rows,
    cell_text,
    cell_texts,
    head_rows,
    too_long,
    too_wide,
)
from pcareport.read.numbers import parse_either

ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
SEPARATORS = "\t;|, "  # rarest in ordinary text first
_SAMPLE_BYTES = 1 << 20
_LONGEST_LINE = 1 << 22
_LONGEST_NOTE = 50  # in cells beyond the header
_TAIL_BYTES = 1 << 16
_MARKUP = re.compile(r'\s*(\[\s*[\[{]|\{\s*"|<(!doctype|\?xml|html|table))', re.IGNORECASE)
_COMMON_GAPS = ["", "NA", "NaN", "nan", "N/A", "#N/A", "NULL", "null", "-", "."]


def open_delimited(path: Path, name: str, options: Options) -> Grid:
    encoding = options.encoding or _detect_encoding(path, name)
    with _text(path, name, encoding) as stream:
        lines = _first_lines(stream, name)
        _refuse_other_formats("".join(lines[:3]), name)
        separator = options.sep or _detect_separator(lines)
        records = _records(lines, separator)
        rows = list(islice(records, 12))
        rows += islice(records, head_rows(max(map(len, rows), default=1)) - 12)
    tail = _last_records(path, encoding, separator)
    _refuse_if_cut_short(tail, name)
    origin = Origin(name, "text", encoding, separator)
    widest = max(map(len, rows + tail), default=0)
    # Skipping spaces slows pandas by a fifth, and only a quotation mark after one needs it.
    spaced = any(f"{separator} " in line for line in lines)
    blocks = partial(_blocks, path, origin, widest, spaced, options.progress)
    return Grid(origin, list(map(cell_texts, rows)), blocks, quoted="".join(lines[:1])[:1] == '"')


def read_text(path: Path) -> str:
    """A small side file, such as labels or a job, in whichever encoding it was saved."""
    try:
        with _text(path, path.name, _detect_encoding(path, path.name)) as stream:
            return stream.read()
    except OSError as error:
        raise PcaReportError(f"Cannot read {path}: {error.strerror}.") from None


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b"


@contextmanager
def _bytes(path: Path, name: str, progress: bool = False) -> Iterator[Any]:
    """The file's bytes. Whatever goes wrong while they are parsed becomes a plain message."""
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb"))
            if progress and (size := path.stat().st_size) > 50_000_000:
                from tqdm import tqdm

                bar = tqdm.wrapattr(stream, "read", size, desc=name, leave=False)
                stream = stack.enter_context(bar)
                stream.wrapper_setattr("read1", stream.read)
            yield stack.enter_context(gzip.open(stream)) if _is_gzip(path) else stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise PcaReportError(f"{name} is cut short or damaged. Copy or export it again.") from None
    except UnicodeError as error:
        raise PcaReportError(
            f"{name} is not all {getattr(error, 'encoding', 'in one encoding')} text. "
            "Name its encoding, such as --encoding cp932, or save it again as UTF-8."
        ) from None
    except csv.Error:
        raise too_long() from None


@contextmanager
def _text(path: Path, name: str, encoding: str, progress: bool = False) -> Iterator[TextIO]:
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    with _bytes(path, name, progress) as stream, io.TextIOWrapper(stream, codec) as text:
        yield text


def _detect_encoding(path: Path, name: str) -> str:
    with _bytes(path, name) as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:  # do not end inside a character
        sample = sample.rpartition(b"\n")[0] or sample
    # Every candidate must decode the whole sample, but only its first words are judged as prose:
    # by that standard a column of −12 or £1,200 is a mess, and mojibake would look better.
    match = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, steps=1, chunk_size=16, threshold=math.inf
    ).best()
    if match is None:
        raise _not_text(name)
    return codecs.lookup(match.encoding).name


def _not_text(name: str) -> PcaReportError:
    return PcaReportError(
        f"{name} is a binary file, or text in an unusual encoding. "
        "Save the table as CSV or .xlsx, or name the encoding with --encoding."
    )


def _refuse_other_formats(start: str, name: str) -> None:
    if start.count("\0") > len(start) / 10:
        raise _not_text(name)
    if _MARKUP.match(start):
        raise PcaReportError(f"{name} is JSON, HTML or XML. Save the table as CSV or .xlsx.")


def _first_lines(stream: TextIO, name: str) -> list[str]:
    lines: list[str] = []
    size = 0
    while len(lines) < 2 * HEAD_LINES and (size < _SAMPLE_BYTES or len(lines) < 24):
        if not (line := stream.readline(_LONGEST_LINE)):
            break
        if max(map(line.count, SEPARATORS[:-1])) > MAX_COLUMNS:
            raise too_wide(name)
        if len(line) == _LONGEST_LINE:
            raise too_long()
        lines.append(line)
        size += len(line)
    return lines


def _records(lines: Any, separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ").removeprefix("# ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _detect_separator(lines: list[str]) -> str:
    """The first separator that splits most lines and uncovers a fair share of the numbers."""
    filled = [line[:2000] for line in lines if line.strip()]
    sample = filled[:: max(1, len(filled) // 25)]
    found = {}
    for separator in SEPARATORS:
        rows = [next(_records([line], separator)) for line in sample]
        if sum(len(row) > 1 for row in rows) > 0.4 * len(rows):
            found[separator] = sum(bool(parse_either(cell)) for row in rows for cell in row[:20])
    best = max(found.values(), default=0)
    return next((separator for separator in found if found[separator] >= 0.4 * best), ",")


def _last_records(path: Path, encoding: str, separator: str) -> list[list[str]]:
    """The last of these is empty if the file ends with a line break."""
    if _is_gzip(path):
        return []
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _TAIL_BYTES) // 4 * 4)  # at a whole UTF-16 unit
        tail = stream.read().decode(encoding, "ignore")
    return [next(_records([line], separator)) for line in re.split("\r\n?|\n", tail)[1:][-20:]]


def _refuse_if_cut_short(tail: list[list[str]], name: str) -> None:
    """A file that stops in the middle of a row has lost an unknown number of rows."""
    widths = set(map(len, tail[-5:-1]))
    if len(tail) < 4 or len(widths) > 1:
        return
    last, (width,) = tail[-1], widths
    if len(last) < width and any(map(parse_either, last)):
        raise PcaReportError(
            f"{name} looks truncated: its last line stops after {len(last)} of {width} "
            "cells. Copy or export it again, or delete that line."
        )


def _blocks(
    path: Path, origin: Origin, widest: int, spaced: bool, progress: bool, shape: Shape
) -> Iterator[pd.DataFrame]:
    # With room for a note that holds separators, and one cell to spare.
    columns = max(shape.width, min(widest, shape.width + _LONGEST_NOTE)) + 1
    separator = origin.separator or ","
    with _text(path, origin.name, origin.encoding or "utf-8", progress) as stream:
        for _ in islice(_records(stream, separator), shape.start):
            pass
        try:
            for block in pd.read_csv(
                _Padded(stream, separator, columns),
                sep=r"\s+" if separator == " " else separator,
                header=0,
                index_col=False,
                names=range(columns),
                dtype=dict.fromkeys(shape.text_columns, object) or None,
                decimal=shape.decimal,
                na_values=_gaps(columns, shape),
                keep_default_na=False,
                skipinitialspace=spaced,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=block_rows(shape.width),
            ):
                block.index += shape.start + 1
                _refuse_swallowed_rows(block, shape, origin)
                yield _without_spare_columns(block, shape.width, origin.name)
        except pd.errors.ParserError as error:
            line = re.search(r"in line (\d+)", str(error))
            if line:
                raise _too_many_cells(origin.name, int(line[1]) + shape.start - 1) from None
            raise PcaReportError(
                f"{origin.name} has a quotation mark that is never closed, or is truncated. "
                "Mend it or export it again."
            ) from None


def _gaps(columns: int, shape: Shape) -> Any:
    """In a column of text, NA may be North America. A list a column is slow in a wide table."""
    if not shape.text_columns or columns > 1_000:
        return _COMMON_GAPS
    return {c: [""] if c in shape.text_columns else _COMMON_GAPS for c in range(columns)}


def _refuse_swallowed_rows(block: pd.DataFrame, shape: Shape, origin: Origin) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    separator = re.escape(origin.separator or ",")
    end_of_row = re.compile(rf"(?:{separator}[-\d.]+){{2}}{separator}?\n")
    for column in shape.text_columns:
        cells = block[column].dropna()
        if "\n" in "".join(cells.tolist()):
            for line in cells.index[cells.str.contains(end_of_row)]:
                raise PcaReportError(
                    f"Line {line} of {origin.name} has a quotation mark that is never closed, so "
                    'the rows under it run into one cell. Remove it, or double it ("").'
                )


class _Padded(io.TextIOBase):
    """A stream led by a line with spare cells, so that pandas shows us any overlong row."""

    def __init__(self, stream: TextIO, separator: str, width: int) -> None:
        self.stream = stream
        self.lead = separator.join(map(str, range(width))) + "\n"

    def read(self, size: int | None = -1) -> str:
        lead, self.lead = self.lead, ""
        return lead + self.stream.read(size or -1)


def _without_spare_columns(block: pd.DataFrame, width: int, name: str) -> pd.DataFrame:
    # Popping is far quicker than slicing a frame that has a separate array for each column.
    spare = pd.notna(np.column_stack([block.pop(at) for at in range(width, block.shape[1])]))
    for line, row in block[spare.any(axis=1)].iterrows() if spare.any() else ():
        if any(parse_either(cell_text(cell)) for cell in row):
            raise _too_many_cells(name, line)
    return block


def _too_many_cells(name: str, line: int) -> PcaReportError:
    return PcaReportError(
        f"Line {line} of {name} has more cells than the header. A separator inside a value, as "
        'in 1,234, needs quotes ("1,234"), and every column needs a header cell; or name the '
        "right separator with --sep."
    )
