"""Gather a ledger's lines into a table, a block at a time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.errors import PcaReportError, examples
from pcareport.prepare import rows
from pcareport.prepare.cells import Cells, Mask, Numbers, read_cells
from pcareport.prepare.grid import Block, Grid, plus, total
from pcareport.prepare.reading import LeftOut, Reason, by_reason
from pcareport.prepare.recipe import Recipe
from pcareport.text import say
from pcareport.words import natural_order

MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Sums:
    rows: pd.Index
    columns: pd.Index
    totals: Numbers
    counts: Numbers
    attributes: pd.DataFrame  # each distinct combination of a row's key and its attributes
    forms: Counter[str]
    left_out: tuple[LeftOut, ...]

    def __add__(self, other: "Sums") -> "Sums":
        every_row = self.rows.union(other.rows, sort=False)
        every_column = self.columns.union(other.columns, sort=False)
        _check_size(len(every_row), len(every_column))
        totals, counts = np.zeros((2, len(every_row), len(every_column)))
        for part in (self, other):
            place = np.ix_(every_row.get_indexer(part.rows), every_column.get_indexer(part.columns))
            totals[place] += part.totals
            counts[place] += part.counts
        return Sums(
            every_row,
            every_column,
            totals,
            counts,
            pd.concat([self.attributes, other.attributes]).drop_duplicates(),
            self.forms + other.forms,
            by_reason(*self.left_out, *other.left_out),
        )


def gather(grid: Grid, recipe: Recipe, attributes: list[str]) -> Sums | None:
    """Only the columns that matter are read."""
    conditions = (condition.column for condition in recipe.selection.conditions)
    names = tuple(dict.fromkeys([*recipe.pivot, *attributes, *conditions]))
    narrow = replace(grid.without_data(), layout=replace(grid.layout, names=names))
    work = partial(_gathered, narrow, recipe, attributes, list(map(grid.column, names)))
    return grid.fold(work, plus)


def _gathered(
    grid: Grid, recipe: Recipe, attributes: list[str], columns: list[int], blocks: Iterable[Block]
) -> Sums | None:
    narrow = (Block(block.frame.iloc[:, columns], block.offset, block.decimal) for block in blocks)
    every = (read_cells(block, grid, recipe.notation) for block in narrow)
    return total(_sums(cells, grid, recipe, attributes) for cells in every)


def entries(cells: Cells, grid: Grid, recipe: Recipe) -> tuple[Cells, list[LeftOut]]:
    """The lines that count: within the filter, with both keys and an amount."""
    row, column, value = map(grid.column, recipe.pivot)
    reasons: dict[Reason, Mask] = {
        "empty": rows.blank(cells),
        "where": ~rows.meeting(cells, grid, recipe.selection.conditions),
        "no_numbers": np.isnan(cells.numbers[:, value]),
        "no_key": _is_blank(cells, row) | _is_blank(cells, column),
    }
    return rows.without(cells, grid, recipe, reasons)


def _is_blank(cells: Cells, column: int) -> Mask:
    words = cells.as_words(column)
    return (words.texts == "")[words.codes]


def _sums(cells: Cells, grid: Grid, recipe: Recipe, attributes: list[str]) -> Sums:
    cells, left_out = entries(cells, grid, recipe)
    row, column, value = map(grid.column, recipe.pivot)
    (down, row_keys), (across, column_keys) = _keys(cells, row), _keys(cells, column)
    shape = len(row_keys), len(column_keys)
    _check_size(*shape)
    place = down * shape[1] + across
    totals, counts = (
        np.bincount(place, weights, shape[0] * shape[1]).reshape(shape).astype(float)
        for weights in (cells.numbers[:, value], None)
    )
    carried = [recipe.pivot[0], *attributes] if attributes else []
    described = pd.DataFrame({name: cells.text(grid.column(name)) for name in carried})
    forms = cells.words[value].form_counts() if value in cells.words else Counter()
    return Sums(
        row_keys, column_keys, totals, counts, described.drop_duplicates(), forms, tuple(left_out)
    )


def _keys(cells: Cells, column: int) -> tuple[NDArray[np.intp], pd.Index]:
    words = cells.as_words(column)
    codes, used = pd.factorize(words.codes)
    merged, keys = pd.factorize(words.texts[used])  # cells that differed only in their spaces
    return merged[codes], pd.Index(keys, dtype=object)


def _check_size(down: int, across: int) -> None:
    if down * across > MAX_CELLS:
        raise PcaReportError(say("error.large_pivot", rows=down, columns=across, most=MAX_CELLS))


def as_table(sums: Sums, recipe: Recipe) -> pd.DataFrame:
    """Sorted, so that the order of the lines does not matter. An absent pair is a gap."""
    divisor = sums.counts if recipe.aggregate == "mean" else 1
    values = sums.totals / np.where(sums.counts > 0, divisor, np.nan)
    table = pd.DataFrame(values, sums.rows, sums.columns)
    return table.loc[sorted(sums.rows, key=natural_order), sorted(sums.columns, key=natural_order)]


def attributes_of(sums: Sums, keys: pd.Index) -> pd.DataFrame:
    """Each row's attributes, which must be the same on all its lines."""
    if sums.attributes.shape[1] < 2:
        return pd.DataFrame(index=keys)
    key = sums.attributes.columns[0]
    by_key = sums.attributes.where(sums.attributes != "").groupby(key)
    for name, variety in by_key.nunique().items():
        if len(varying := variety.index[variety > 1]):
            shown = examples(varying, 3)
            raise PcaReportError(say("error.varying_attribute", column=name, key=key, rows=shown))
    return by_key.first().reindex(keys)
