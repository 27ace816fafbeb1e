"""Divide a table by the values of one column, in one pass and without holding it."""

import pickle
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.read.account import check_request
from pcareport.read.grid import Origin
from pcareport.read.layout import Layout
from pcareport.read.source import Source
from pcareport.read.table import Part, Table

MOST_PIECES = 5_000


@dataclass(frozen=True)
class Piece:
    """The rows for one value, waiting on disk. Small enough to send to another process."""

    origins: tuple[Origin, ...]
    layout: Layout
    checksums: list[str]
    parts: tuple[Part, ...]

    def table(self) -> Table:
        checksums: Future[list[str]] = Future()
        checksums.set_result(self.checksums)
        return Table(self.origins, self.layout, self.parts[0], self.parts, checksums)


def split(source: Source, name: str, folder: Path) -> dict[str, Piece]:
    table, column = source.table, source.table.column(name)
    source, result = source.settle(None)
    check_request(source, result)
    # A total that is labelled in this column is no branch. Other totals stay, to be reported.
    totals = {text for at, text in source.sieve.plan.totals.labels if at == column}
    totals -= set(source.sieve.options.keep_row)
    paths: dict[str, dict[tuple[int, int], Path]] = {}
    serial = count()
    for block, part in source.blocks():
        cells = source.sieve.cells(block, part)
        wanted = set(source.sieve.select(cells)[0].text(column)) | paths.keys()
        for value, rows in block.groupby(cells.text(column), sort=False):
            if value in wanted - totals:
                own = paths.setdefault(value, {})
                path = own.setdefault((part.number, part.start), folder / str(next(serial)))
                with path.open("ab") as stream:
                    pickle.dump(rows, stream)
        if len(paths) > MOST_PIECES:
            raise PcaReportError(
                f"{name} has more than {MOST_PIECES:,} values, which is the limit for split."
            )
    checksums = table.checksums.result() if table.checksums else []
    return {
        value: Piece(
            table.origins,
            table.layout,
            checksums,
            tuple(Part(*key, partial(_stored_blocks, path)) for key, path in paths[value].items()),
        )
        for value in sorted(paths)
    }


def _stored_blocks(path: Path) -> Iterator[pd.DataFrame]:
    with path.open("rb") as stream:
        while stream.peek(1):
            yield pickle.load(stream)
