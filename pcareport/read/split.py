"""Divide a table by the values of one column, without holding it in memory."""

import pickle
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.read import account, rows
from pcareport.read.grid import Origin
from pcareport.read.layout import Layout
from pcareport.read.source import Pass, Source
from pcareport.read.table import Part, Table

MOST_PIECES = 5_000


@dataclass(frozen=True)
class Piece:
    """The rows for one value, waiting on disk. Small enough to send to another process."""

    origins: tuple[Origin, ...]
    layout: Layout
    checksums: list[str]
    parts: tuple[Part, ...]
    named: frozenset[str]  # which of the rows in keep_row and drop_row are here

    def narrowed(self, options: Options) -> Options:
        """Without the rows that belong to other pieces, which would be taken for misspelt."""
        keep = tuple(name for name in options.keep_row if name in self.named)
        drop = tuple(name for name in options.drop_row if name in self.named)
        return replace(options, keep_row=keep, drop_row=drop)

    def table(self) -> Table:
        checksums: Future[list[str]] = Future()
        checksums.set_result(self.checksums)
        return Table(self.origins, self.layout, self.parts[0], self.parts, checksums)


def split(table: Table, options: Options, name: str, folder: Path) -> dict[str, Piece]:
    column = table.column(name)
    source = _settled(table, options)
    sieve, plan = source.sieve, source.sieve.plan
    paths: dict[str, dict[tuple[int, int], Path]] = defaultdict(dict)
    named: dict[str, set[str]] = defaultdict(set)
    wanted: set[str] = set()  # values with a data row: a total or a footnote is no branch
    numbered = all(plan.kinds[at] == "text" for at in plan.label)
    serial = count()
    for block, part in source.blocks():
        cells = sieve.cells(block, part)
        values = cells.text(column)
        wanted.update(sieve.select(cells)[0].text(column))
        if len(wanted) > MOST_PIECES:
            raise PcaReportError(
                f"{name} has more than {MOST_PIECES:,} values, which is the limit for split."
            )
        for row in options.keep_row + options.drop_row:
            for value in values[rows.named(cells, row, plan.label, numbered)]:
                named[value].add(row)
        codes, distinct = pd.factorize(values)
        for value, (_, own) in zip(distinct, block.groupby(codes), strict=True):
            if value in wanted:
                path = paths[value].setdefault(
                    (part.number, part.start), folder / str(next(serial))
                )
                with path.open("ab") as stream:
                    pickle.dump(own, stream)
    checksums = table.checksums.result() if table.checksums else []
    return {
        value: Piece(
            table.origins,
            table.layout,
            checksums,
            tuple(Part(*key, partial(_stored_blocks, path)) for key, path in paths[value].items()),
            frozenset(named[value]),
        )
        for value in sorted(paths, key=_in_natural_order)
    }


def _settled(table: Table, options: Options) -> Source:
    """Refuse only what is wrong for every piece. A bad cell fails its own piece, later."""
    table.columns(options.log)
    result: Pass[Any]
    source, result = Source.of(table, replace(options, log=())).settle(None)
    if not result.survey.rows or {*options.keep_row, *options.drop_row} - result.tally.met:
        account.accept(source, result)
    return source


def _in_natural_order(value: str) -> list[str]:
    """Branch 2 comes before branch 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", value)]


def _stored_blocks(path: Path) -> Iterator[pd.DataFrame]:
    with path.open("rb") as stream:
        while stream.peek(1):
            yield pickle.load(stream)
