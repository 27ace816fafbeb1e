"""Work out how a text file is written: CSV, TSV and their relatives."""

import re
from itertools import islice, zip_longest
from pathlib import Path
from typing import TextIO

from pcareport.errors import PcaReportError
from pcareport.formats.cell import MAX_CELL_LENGTH, cell_texts, too_long
from pcareport.formats.delimited import TextFile, records
from pcareport.formats.numbers import parse_either
from pcareport.formats.source import HEAD_LINES, MAX_COLUMNS, Origin, Source, head_rows, too_wide
from pcareport.formats.textfile import (
    LONGEST_LINE,
    SAMPLE_BYTES,
    encoding_of,
    is_gzip,
    not_text,
    open_text,
)
from pcareport.options import Options
from pcareport.text import say

SEPARATORS = "\t;|, "  # rarest in ordinary text first
_TAIL_BYTES = 1 << 16
_MARKUP = re.compile(r'\s*(\[\s*[\[{]|\{\s*"|<(!doctype|\?xml|html|table))', re.IGNORECASE)


def open_delimited(path: Path, name: str, options: Options) -> Source:
    encoding = options.encoding or encoding_of(path, name)
    with open_text(path, name, encoding) as stream:
        lines = _first_lines(stream, name)
        is_ready = encoding == "utf-8" and stream.newlines in ("\n", "\r\n")
        _refuse_other_formats("".join(lines[:3]), name)
        separator = options.sep or _detect_separator(lines)
        parsed = records(lines, separator)
        rows = list(islice(parsed, 12))
        rows += islice(parsed, head_rows(max(map(len, rows), default=1)) - 12)
    tail = [] if options.last_line else _last_records(path, encoding, separator)
    _refuse_if_cut_short(tail, name)
    origin = Origin(name, "text", encoding, separator)
    widest = max(map(len, rows + tail), default=0)
    # Skipping spaces slows pandas by a fifth, and only a quotation mark after one needs it.
    spaced = any(f"{separator} " in line for line in lines)
    line_length = sum(map(len, lines)) // max(len(lines), 1)
    recode_from = None if is_ready else encoding
    file = TextFile(
        path, origin, recode_from, widest, line_length, spaced, _repeating(rows), options.progress
    )
    quoted = "".join(lines[:1]).startswith('"')
    return Source(origin, file.rows, list(map(cell_texts, rows)), quoted=quoted)


def _repeating(rows: list[list[str]]) -> frozenset[int]:
    if len(rows) < HEAD_LINES:  # a small file, or a wide one
        return frozenset()
    columns = zip_longest(*rows[len(rows) // 10 :], fillvalue="")
    return frozenset(
        at
        for at, own in enumerate(columns)
        if len(set(own)) < 0.98 * len(own) and not any(map(parse_either, own[:20]))
    )


def _refuse_other_formats(start: str, name: str) -> None:
    if start.count("\0") > len(start) / 10:
        raise not_text(name)
    if _MARKUP.match(start):
        raise PcaReportError(say("error.markup", file=name))


def _first_lines(stream: TextIO, name: str) -> list[str]:
    lines: list[str] = []
    size = 0
    while len(lines) < 2 * HEAD_LINES and (size < SAMPLE_BYTES or len(lines) < 24):
        if not (line := stream.readline(LONGEST_LINE)):
            break
        if max(map(line.count, SEPARATORS[:-1])) > MAX_COLUMNS:
            raise too_wide(name)
        if len(line) == LONGEST_LINE:
            raise too_long()
        lines.append(line)
        size += len(line)
    return lines


def _detect_separator(lines: list[str]) -> str:
    """The first separator that splits most lines and uncovers a fair share of the numbers."""
    filled = [line[: 2 * MAX_CELL_LENGTH] for line in lines if line.strip()]
    sample = filled[:: max(1, len(filled) // 25)]
    found: dict[str, int] = {}
    is_split_evenly = False
    for separator in SEPARATORS:
        rows = [next(records([line], separator)) for line in sample]
        widths = set(map(len, rows))
        if separator == " " and is_split_evenly and len(widths) > 1:
            break  # these spaces are inside cells, as in 60.8 ± 0.3
        is_split_evenly |= len(widths) == 1 and max(widths) > 2
        if sum(len(row) > 1 for row in rows) > 0.4 * len(rows):
            found[separator] = sum(bool(parse_either(cell)) for row in rows for cell in row[:20])
    best = max(found.values(), default=0)
    return next((separator for separator in found if found[separator] >= 0.4 * best), ",")


def _last_records(path: Path, encoding: str, separator: str) -> list[list[str]]:
    """The last of these is empty if the file ends with a line break."""
    if is_gzip(path):
        return []
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _TAIL_BYTES) // 4 * 4)  # at a whole UTF-16 unit
        tail = stream.read().decode(encoding, "ignore")
    return [next(records([line], separator)) for line in re.split("\r\n?|\n", tail)[1:][-20:]]


def _refuse_if_cut_short(tail: list[list[str]], name: str) -> None:
    """A file that stops in the middle of a row has lost an unknown number of rows."""
    widths = set(map(len, tail[-5:-1]))
    if len(tail) < 4 or len(widths) > 1:
        return
    last, (width,) = tail[-1], widths
    if len(last) < width and any(map(parse_either, last)):
        raise PcaReportError(say("error.truncated", file=name, cells=len(last), width=width))
