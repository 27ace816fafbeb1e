"""One pass over a table under a recipe: what its columns hold, and what became of its rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from pcareport.detect.profile import Profile, profile_of
from pcareport.formats.numbers import parse_either
from pcareport.prepare import rows, variables
from pcareport.prepare.batch import Batch
from pcareport.prepare.cells import Cells, Numbers
from pcareport.prepare.dataset import Dataset, Prepared
from pcareport.prepare.grid import SOURCE_BITS, Block, Grid, plus
from pcareport.prepare.reading import LeftOut, by_reason
from pcareport.prepare.recipe import Recipe

Summarise = Callable[[Batch], Any]  # to something that can be added up


@dataclass(frozen=True)
class LateHeader:
    """A line under the data that looks like a new header. With no numbers below, it is a note."""

    line: int
    source: int
    has_rows: bool


@dataclass(frozen=True)
class Scan:
    profile: Profile
    left_out: tuple[LeftOut, ...]
    incomplete: int  # rows with a gap
    met: frozenset[str]  # of the rows that the user named
    heading: LateHeader | None
    analysed: int  # rows
    low: Numbers  # of each variable, as analysed
    high: Numbers
    summary: Any

    def __add__(self, other: "Scan") -> "Scan":
        heading = self.heading
        if heading and heading.source in other.profile.first_rows[:1] >> SOURCE_BITS:
            heading = replace(heading, has_rows=True)
        return Scan(
            self.profile + other.profile,
            by_reason(*self.left_out, *other.left_out),
            self.incomplete + other.incomplete,
            self.met | other.met,
            heading if heading and heading.has_rows else other.heading or heading,
            self.analysed + other.analysed,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
            plus(self.summary, other.summary),
        )


def scan(
    dataset: Dataset, summarise: Summarise | None, begun: Iterable[Block] | None = None
) -> Scan:
    return dataset.grid.fold(partial(_scanned, dataset.without_data(), summarise), add, begun)


def no_rows(grid: Grid) -> Block:
    return Block(pd.DataFrame(np.empty((0, len(grid.names)))))


def _scanned(dataset: Dataset, summarise: Summarise | None, blocks: Iterable[Block]) -> Scan:
    scans = (_of_block(each, dataset, summarise) for each in dataset.prepared(blocks))
    if (first := next(scans, None)) is None:
        return _scanned(dataset, None, [no_rows(dataset.grid)])
    return reduce(add, scans, first)


def _of_block(block: Prepared, dataset: Dataset, summarise: Summarise | None) -> Scan:
    grid, recipe, batch = dataset.grid, dataset.recipe, block.batch
    named = (*recipe.selection.keep, *recipe.selection.drop)
    profile = profile_of(block.data)
    return Scan(
        profile=profile,
        left_out=by_reason(*block.left_out, *_unmatched(block.data, grid, recipe)),
        incomplete=incomplete_rows(block.data, profile, grid, recipe),
        met=frozenset(n for n in named if rows.named(block.every, grid, recipe, [n]).any()),
        heading=_heading(block.every, grid, recipe),
        analysed=len(batch),
        low=np.fmin.reduce(batch.values, axis=0, initial=np.nan),
        high=np.fmax.reduce(batch.values, axis=0, initial=np.nan),
        summary=summarise(batch) if summarise and len(batch) and recipe.variables else None,
    )


def incomplete_rows(cells: Cells, profile: Profile, grid: Grid, recipe: Recipe) -> int:
    columns = list(map(grid.column, recipe.needed))
    if not recipe.dummies and (profile.count[columns] == profile.rows).all():
        return 0
    return int(np.isnan(variables.inputs(cells, grid, recipe)).any(axis=1).sum())


def _unmatched(cells: Cells, grid: Grid, recipe: Recipe) -> list[LeftOut]:
    if not grid.attached:
        return []
    blank = np.logical_and.reduce([cells.text(column) == "" for column in grid.attached])
    return [rows.noted("unmatched", cells, blank, grid, recipe)] if blank.any() else []


def _heading(cells: Cells, grid: Grid, recipe: Recipe) -> LateHeader | None:
    columns = cells.words.keys() & {grid.places.get(name) for name in recipe.inputs}
    if not columns or recipe.selection.every_row:
        return None
    wordy = rows.numberless(cells, grid, recipe)
    for at in np.flatnonzero(wordy).tolist():
        found = {
            column: words.texts[words.codes[at]]
            for column, words in cells.words.items()
            if column in columns and words.stray[words.codes[at]]
        }
        repeats_header = all(text in grid.names[column] for column, text in found.items())
        distinct = {text for text in found.values() if not parse_either(text)}
        is_under_data = not wordy[:at].all() or cells.rows[0] > 1
        if (
            len(distinct) >= max(2, 0.6 * len(recipe.inputs))
            and is_under_data
            and not repeats_header
        ):
            source = int(cells.rows[at]) >> SOURCE_BITS
            return LateHeader(int(cells.lines[at]), source, has_rows=not wordy[at:].all())
    return None
