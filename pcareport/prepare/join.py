"""Add a second table's columns to the rows that have its keys."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pcareport.formats.cell import cell_texts
from pcareport.prepare.cells import distinct_cells
from pcareport.prepare.grid import Block, Grid, Part
from pcareport.words import as_key


def joined(grid: Grid, column: int, attributes: pd.DataFrame, source: str) -> Grid:
    """`attributes` is indexed by `as_key`. A row that it lacks gets blanks."""
    width = len(grid.names)
    added = attributes.set_axis(range(width, width + attributes.shape[1]), axis=1)

    def widened(part: Part) -> Part:
        return partial(_widened, part, column, added)

    return replace(
        grid,
        layout=replace(grid.layout, names=(*grid.names, *attributes.columns)),
        first=widened(grid.first),
        parts=tuple(map(widened, grid.parts)),
        attached=frozenset(added.columns),
        joined=source,
    )


def _widened(part: Part, column: int, added: pd.DataFrame) -> Iterator[Block]:
    for block in part():
        codes, cells = distinct_cells(block.frame.iloc[:, column])
        keys = np.array(list(map(as_key, cell_texts(cells))), object)[codes]
        own = added.reindex(keys).set_axis(block.frame.index)
        yield Block(pd.concat([block.frame, own], axis=1), block.offset, block.decimal)
