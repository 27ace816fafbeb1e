"""Open any input as one grid. The content decides the format, not the extension."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from pcareport.detect.dialect import open_delimited
from pcareport.detect.ditto import filled_down, written_once
from pcareport.detect.layout import find_layout, first_full_line
from pcareport.errors import PcaReportError, examples
from pcareport.formats.files import InputFile, input_files, input_paths
from pcareport.formats.frames import as_frame, open_frame
from pcareport.formats.numbers import parse_either
from pcareport.formats.parquet import open_parquet
from pcareport.formats.source import Bounds, Origin, Source
from pcareport.formats.statistical import open_statistical, package_of
from pcareport.options import Options
from pcareport.prepare.grid import SOURCE_BITS, Block, Grid, Kept, Layout, Part, frame_part
from pcareport.text import say
from pcareport.words import folded

_FRAME = Origin("DataFrame", "frame")


def open_as_it_is(data: Any, options: Options, expected: Sequence[str] = ()) -> Grid:
    """Before any reshaping. A line that holds the `expected` names is the header."""
    if type(data).__module__.startswith("dask"):
        return _open_partitions(data, options)
    if paths := input_paths(data):
        files = tuple(file for path in paths for file in input_files(path))
        sources = [_source(file, options, is_alone=len(files) == 1) for file in files]
        grid = _as_grid(sources, options, expected)
        on_cluster = options.scheduler is not None
        return replace(grid, files=files, on_cluster=on_cluster, scheduler=options.scheduler)
    frame = as_frame(data)
    grid = _as_grid([open_frame(frame, _FRAME)], options, expected)
    return replace(grid, index=frame.index[max(grid.layout.bounds.start - 1, 0) :])


def _open_partitions(frame: Any, options: Options) -> Grid:
    from pcareport.formats.cluster import partitions

    top, parts = partitions(frame, options.scheduler, frame_part)
    grid = _as_grid([open_frame(top, _FRAME)], options)
    return replace(grid, parts=parts, on_cluster=True, scheduler=options.scheduler)


def _source(file: InputFile, options: Options, is_alone: bool) -> Source:
    signature = file.signature()
    if package := package_of(signature):
        return open_statistical(file.path, file.name, package)
    if signature.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        source = _sheet(file, options.sheet, is_alone)
        if is_alone:
            return source
    elif signature.startswith(b"PAR1"):
        source = open_parquet(file.path, file.name)
    else:
        source = open_delimited(file.path, file.name, options)
    return replace(source, rows=partial(file.unchanged, source.rows))


def _sheet(file: InputFile, wanted: str | None, is_alone: bool) -> Source:
    from pcareport.formats.workbook import open_sheets

    sheets = open_sheets(file.path, file.name, wanted, hold=is_alone)
    tables = [sheet for sheet in sheets if _holds_numbers(sheet)]
    if len(tables) > 1:
        titles = examples((sheet.origin.sheet for sheet in tables), 40)
        raise PcaReportError(say("error.sheets", file=file.name, count=len(tables), sheets=titles))
    if not sheets:
        raise PcaReportError(say("error.empty_file", file=file.name))
    return tables[0] if tables else max(sheets, key=lambda sheet: sum(map(len, sheet.head)))


def _holds_numbers(sheet: Source) -> bool:
    rows = [row for row in sheet.head if len(list(filter(parse_either, row[:50]))) >= 2]
    return len(rows) >= 3


def _as_grid(sources: list[Source], options: Options, expected: Sequence[str] = ()) -> Grid:
    """One table from sources with the same column names, in any order."""
    layouts = [find_layout(each, options, _header(each, options, expected)) for each in sources]
    first, names = sources[0], layouts[0].names
    parts: list[Part] = []
    for number, (source, layout) in enumerate(zip(sources, layouts, strict=True)):
        if odd := set(names) ^ set(layout.names):
            files = {"first": first.origin.name, "other": source.origin.name}
            raise PcaReportError(say("error.other_columns", **files, columns=examples(sorted(odd))))
        keys = _keys(layout, options)
        order = None if layout.names == names else pd.Index(layout.names).get_indexer(names)
        bounds = replace(layout.bounds, text_columns=layout.bounds.text_columns | keys)
        rows = source.rows
        if options.pivot and (sparse := written_once(source.head[bounds.start :], keys)):
            rows = partial(filled_down, rows, sparse)
        parts.append(partial(_blocks, rows, bounds, order, number))
    if len(parts) == 1:
        parts = [Kept(parts[0])]
    return Grid(
        origins=tuple(source.origin for source in sources),
        layout=layouts[0],
        first=parts[0],
        parts=tuple(parts),
        categories=first.categories,
        captions=first.captions or _questions(first, layouts[0]),
        value_labels=first.value_labels,
    )


def _questions(source: Source, layout: Layout) -> dict[str, str]:
    """Qualtrics writes each column's question under its name, and then a line of its own codes."""
    if len(source.head) < 3 or not "".join(source.head[2][:1]).startswith('{"ImportId"'):
        return {}
    pairs = zip(layout.names, source.head[1], strict=False)
    return {name: question for name, question in pairs if question not in ("", name)}


def _header(source: Source, options: Options, expected: Sequence[str]) -> tuple[int, ...]:
    """The header's lines, where what stands under them needs no guessing."""
    if options.header is not None:
        return options.header if options.transpose or options.n or expected else ()
    wanted = set(map(folded, expected))
    for line, cells in enumerate(source.head if wanted else [], 1):
        if wanted <= set(map(folded, cells)):
            return (line,)
    if not source.head or not (options.transpose or options.n):
        return ()
    line = first_full_line(source.head)
    is_a_row_of_the_matrix = options.n and any(
        "." in cell for cell in source.head[line - 1][1:] if parse_either(cell)
    )
    return () if is_a_row_of_the_matrix else (line,)


def _keys(layout: Layout, options: Options) -> set[int]:
    """Columns that the options use as names, in which 1.10 is not 1.1."""
    compared = (re.split("!?=", each)[0] for each in options.where if not re.search("[<>]", each))
    ledger = re.split("[,、，]", ",".join(options.pivot))[:2]
    wanted = {folded(name) for name in (options.id, *options.group, *compared, *ledger) if name}
    return {at for at, name in enumerate(layout.names) if wanted and folded(name) in wanted}


def _blocks(
    rows: Callable[[Bounds], Iterator[pd.DataFrame]], bounds: Bounds, order: Any, source: int
) -> Iterator[Block]:
    for frame in rows(bounds):
        if order is not None:
            frame = frame[order].set_axis(range(len(order)), axis=1)
        frame = frame.loc[: bounds.last_line] if bounds.last_line else frame
        yield Block(frame, (source << SOURCE_BITS) - bounds.start, bounds.decimal)
