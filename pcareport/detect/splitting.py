"""Divide a table by the values of one column, without holding it in memory."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from pcareport.detect.account import reading_of
from pcareport.detect.checks import check, check_rows
from pcareport.detect.filters import split_condition
from pcareport.detect.opening import open_as_it_is
from pcareport.detect.reshaping import check_combination, in_shape, ledger_recipe
from pcareport.detect.settle import checksums_of, settle
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.prepare import pivot, rows
from pcareport.prepare.cells import read_cells
from pcareport.prepare.grid import Block, Grid
from pcareport.prepare.recipe import Recipe
from pcareport.text import say
from pcareport.words import natural_order

MOST_BRANCHES = 5_000


@dataclass(frozen=True)
class Branch:
    """The rows for one value, waiting on disk. Small enough to send to another process."""

    grid: Grid
    named: frozenset[str]  # which of the rows in keep_row and drop_row are here
    where: tuple[str, ...]  # without the conditions that chose among the branches

    def opened(self, options: Options) -> tuple[Grid, Options]:
        """With options that name no other branch, nor any of its rows."""
        keep = tuple(name for name in options.keep_row if name in self.named)
        drop = tuple(name for name in options.drop_row if name in self.named)
        options = replace(options, keep_row=keep, drop_row=drop, where=self.where)
        return in_shape(self.grid, options), options


def split(data: Any, options: Options, name: str, folder: Path) -> dict[str, Branch]:
    check_combination(options)
    grid = open_as_it_is(data, replace(options, group=(*options.group, name)))  # read as typed
    is_ledger = bool(options.pivot) and grid.find(name) is not None
    if is_ledger:
        recipe, earlier = ledger_recipe(grid, options)[0], None
        recipe = replace(recipe, label=recipe.pivot[:1])
    else:
        grid = in_shape(grid, options)
        recipe = _recipe_of_the_whole(grid, options)
        # Each branch finds its own label, group and gaps, as it would under --where.
        earlier = replace(recipe, label=(), groups=(), missing="auto", selection=Recipe().selection)
    choose = pivot.entries if is_ledger else rows.select
    column = grid.column(name)
    paths: dict[str, Path] = {}
    named: dict[str, set[str]] = defaultdict(set)
    for block in grid.blocks():
        cells = read_cells(block, grid, recipe.notation)
        # Only a value with a data row counts: a total or a footnote is no branch.
        for value in pd.unique(choose(cells, grid, recipe)[0].text(column)):
            paths.setdefault(value, folder / str(len(paths)))
        if len(paths) > MOST_BRANCHES:
            raise PcaReportError(say("error.many_branches", column=name, most=MOST_BRANCHES))
        values = cells.text(column)
        for row in options.keep_row + options.drop_row:
            for value in values[rows.named(cells, grid, recipe, [row])]:
                named[value].add(row)
        for value, own in block.frame.groupby(values):
            if value in paths:
                with paths[value].open("ab") as stream:
                    pickle.dump(Block(own, block.offset, block.decimal), stream)
    if not paths:
        in_shape(grid, options)  # it says why no line counts
    shared = replace(
        grid.without_data(), checksums=checksums_of(grid), earlier=earlier, on_cluster=False
    )
    where = tuple(e for e in options.where if grid.find(split_condition(e, grid)[0]) != column)
    parts = {value: partial(_stored, paths[value]) for value in sorted(paths, key=natural_order)}
    return {
        value: Branch(replace(shared, first=part, parts=(part,)), frozenset(named[value]), where)
        for value, part in parts.items()
    }


def _recipe_of_the_whole(grid: Grid, options: Options) -> Recipe:
    """Refuse only what is wrong for every branch. A bad cell fails its own branch, later."""
    grid.columns(options.log)
    settled = settle(grid, replace(options, log=(), transform=None, top=None))
    check_rows(settled)
    if not settled.scan.profile.rows:
        check(settled, reading_of(settled))
    return settled.decision.recipe


def _stored(path: Path) -> Iterator[Block]:
    with path.open("rb") as stream:
        while stream.peek(1):
            yield pickle.load(stream)
