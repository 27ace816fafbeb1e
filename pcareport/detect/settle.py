"""Decide from the first block, then scan until the whole table agrees with the recipe.

A tidy table takes one pass. A total in the last row of a huge file takes a second.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from pcareport.detect import shapes
from pcareport.detect.decide import Decision, decide
from pcareport.detect.evidence import Evidence
from pcareport.detect.filters import conditions_of
from pcareport.detect.profile import Profile, profile_of
from pcareport.detect.scan import Scan, Summarise, incomplete_rows, no_rows, scan
from pcareport.options import Options
from pcareport.prepare import rows
from pcareport.prepare.batch import Batch
from pcareport.prepare.cells import Cells, Numbers, read_cells
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.grid import Block, Grid
from pcareport.prepare.recipe import Notation, Recipe, Selection

_MOST_PASSES = 8


@dataclass(frozen=True)
class Settled:
    evidence: Evidence
    decision: Decision
    scan: Scan
    first: Cells  # every row of the first block

    @property
    def dataset(self) -> Dataset:
        return Dataset(self.evidence.grid, self.decision.recipe)


def settle(
    grid: Grid, options: Options, summarise: Summarise | None = None, earlier: Recipe | None = None
) -> Settled:
    """`earlier` is last period's recipe, whose columns keep their roles."""
    with ThreadPoolExecutor(1) as pool:  # hashing releases the interpreter lock
        checksums = pool.submit(checksums_of, grid)
        settled = _settled(grid, options, summarise, earlier or grid.earlier)
        grid = replace(grid, checksums=checksums.result())
    return replace(settled, evidence=replace(settled.evidence, grid=grid))


def checksums_of(grid: Grid) -> tuple[str, ...]:
    return grid.checksums or tuple(file.checksum() for file in grid.files)


def begin(grid: Grid, notation: Notation) -> tuple[list[Block], Iterator[Block], Profile]:
    """The first block or two, all the first part's blocks, and the profile of the first."""
    rest = grid.first()
    top = list(islice(rest, 2)) or [no_rows(grid)]
    return top, chain(top, rest), profile_of(read_cells(top[0], grid, notation))


def first_recipe(grid: Grid, options: Options, opening: Profile) -> Recipe:
    """What the options say of rows and cells, before anything is guessed."""
    conditions = conditions_of([e for e in options.where if e not in grid.applied], grid, opening)
    selection = Selection(conditions, keep=options.keep_row, drop=options.drop_row)
    return replace(grid.recipe, notation=Notation(options.na), selection=selection)


def _settled(
    grid: Grid, options: Options, summarise: Summarise | None, earlier: Recipe | None
) -> Settled:
    top, blocks, opening = begin(grid, Notation(options.na))
    start = first_recipe(grid, options, opening)
    if options.drop_row:  # without a row that the user drops, its total would no longer add up
        plain = replace(options, drop_row=(), log=(), transform=None, per=None, top=None)
        totals = _settled(grid, plain, None, earlier).decision.recipe.selection
        start = replace(start, selection=replace(totals, drop=options.drop_row))
    seen = Evidence(grid, options, earlier, opening, opening, start)
    seen, decision = _from_one_block(seen, top[0])
    first = read_cells(top[0], grid, decision.recipe.notation)
    shapes.refuse_other_shapes(first, seen, decision)
    if len(top) > 1 or len(grid.parts) > 1:  # a row may add up in the first block by chance
        decision = replace(decision, recipe=replace(decision.recipe, selection=start.selection))

    if options.top:
        seen, decision, _ = _from_every_block(seen, decision, None, blocks)
        seen = replace(seen, top=_most_varied(Dataset(grid, decision.recipe), options.top, earlier))
        return Settled(*_from_every_block(seen, decide(seen), summarise, None), first)
    return Settled(*_from_every_block(seen, decision, summarise, blocks), first)


def _from_one_block(seen: Evidence, block: Block) -> tuple[Evidence, Decision]:
    decision = decide(seen)
    for _ in range(_MOST_PASSES):
        grid, recipe = seen.grid, decision.recipe
        cells = rows.select(read_cells(block, grid, recipe.notation), grid, recipe)[0]
        if not len(cells):  # all filtered out, so the rows that are there must do
            break
        profile = profile_of(cells)
        incomplete = incomplete_rows(cells, profile, grid, recipe)
        seen = replace(seen, profile=profile, known=recipe, incomplete=incomplete)
        decision = decide(seen)
        if decision.recipe == recipe:
            break
    return seen, decision


def _from_every_block(
    seen: Evidence, decision: Decision, summarise: Summarise | None, begun: Iterator[Block] | None
) -> tuple[Evidence, Decision, Scan]:
    for _ in range(_MOST_PASSES):
        recipe = decision.recipe
        found = scan(Dataset(seen.grid, recipe), summarise, begun)
        is_flat = (found.low == found.high) & (found.analysed > 2)
        flat = seen.flat | set(np.array(recipe.variables, object)[is_flat])
        seen = replace(seen, profile=found.profile, known=recipe, incomplete=found.incomplete)
        better, begun = decide(seen), None
        if better.recipe == recipe and flat != seen.flat:
            seen = replace(seen, flat=flat)
            better = decide(seen)
        if better.recipe == recipe:
            return seen, better, found
        decision = better
    return seen, decision, scan(Dataset(seen.grid, decision.recipe), summarise)


@dataclass(frozen=True)
class _Spread:
    """Each variable's weighted count, mean and sum of squares, over the rows that have it."""

    count: Numbers
    mean: Numbers
    squares: Numbers

    @classmethod
    def of(cls, batch: Batch) -> "_Spread":
        weights = np.ones(len(batch)) if batch.weights is None else batch.weights
        count = np.maximum(weights @ ~np.isnan(batch.values), 1e-300)
        mean = weights @ np.nan_to_num(batch.values) / count
        return cls(count, mean, weights @ np.nan_to_num(batch.values - mean) ** 2)

    def __add__(self, other: "_Spread") -> "_Spread":
        count, shift = self.count + other.count, other.mean - self.mean
        between = shift**2 * self.count * other.count / count
        mean = self.mean + shift * other.count / count
        return _Spread(count, mean, self.squares + other.squares + between)


def _most_varied(dataset: Dataset, top: int, earlier: Recipe | None) -> frozenset[str]:
    names = dataset.recipe.variables
    if earlier and len(earlier.variables) == top and set(earlier.variables) <= set(names):
        return frozenset(earlier.variables)
    if len(names) <= top or (spread := dataset.summarise(_Spread.of)) is None:
        return frozenset(names)
    order = np.argsort(-spread.squares / spread.count, kind="stable")
    return frozenset(names[at] for at in order[:top])
