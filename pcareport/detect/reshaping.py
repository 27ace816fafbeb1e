"""Open an input and bring it into shape: --pivot or --transpose, then --join."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcareport.detect.filters import split_condition
from pcareport.detect.header import made_unique
from pcareport.detect.joining import with_attributes
from pcareport.detect.opening import open_as_it_is
from pcareport.detect.profile import units_in
from pcareport.detect.settle import begin, first_recipe
from pcareport.errors import PcaReportError, examples
from pcareport.options import Options, flag
from pcareport.prepare import pivot
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Notation, Recipe
from pcareport.prepare.transpose import turned
from pcareport.text import say
from pcareport.words import bare_label, pattern

_LINES_OF_ATTRIBUTES = 10  # at the top of a turned table; numbers further down are measurements
_NOT_TOGETHER = {
    "n": (
        "pivot", "transpose", "join", "weight", "per", "log", "transform", "top", "dummies",
        "levels", "where", "group", "supplementary", "rank", "keep_row", "drop_row",
    ),
    "pivot": ("transpose",),
    "dummies": ("per", "transform"),
    "log": ("transform",),
}  # fmt: skip


def open_grid(data: Any, options: Options) -> Grid:
    check_combination(options)
    return in_shape(open_as_it_is(data, options), options)


def check_combination(options: Options) -> None:
    for first, others in _NOT_TOGETHER.items():
        for other in others:
            is_harmless = (first, options.transform) == ("log", "diff")  # returns on logarithms
            if getattr(options, first) and getattr(options, other) and not is_harmless:
                raise PcaReportError(say("error.not_together", a=flag(first), b=flag(other)))
    if options.aggregate != "sum" and not options.pivot:
        raise PcaReportError(say("error.aggregate_alone"))
    if options.top == 1 or (options.n or 3) < 3:
        raise PcaReportError(say("error.top_too_small" if options.top else "error.n_too_small"))


def in_shape(grid: Grid, options: Options) -> Grid:
    if options.pivot and not grid.is_reshaped:
        grid = _pivoted(grid, options)
    if options.transpose and not grid.is_reshaped:
        grid = _transposed(grid, options)
    if options.transform == "diff" and grid.on_cluster:
        raise PcaReportError(say("error.diff_on_cluster"))
    return grid if options.join is None or grid.joined else with_attributes(grid, options)


def ledger_recipe(grid: Grid, options: Options) -> tuple[Recipe, list[str]]:
    """How to read a ledger's lines; and the conditions of --where that are about them."""
    columns = grid.columns(options.pivot)
    if len(columns) != 3:
        raise PcaReportError(say("error.pivot_needs_three", columns=examples(grid.names)))
    later = [each for each in options.where if grid.find(split_condition(each, grid)[0]) is None]
    where = [each for each in options.where if options.join is None or each not in later]
    opening = begin(grid, Notation(options.na))[2]
    recipe = first_recipe(grid, replace(options, where=tuple(where)), opening)
    names = tuple(grid.names[column] for column in columns)
    return replace(recipe, pivot=names, aggregate=options.aggregate), where


def _pivoted(grid: Grid, options: Options) -> Grid:
    recipe, where = ledger_recipe(grid, options)
    wanted = (options.id, options.weight, options.per, *options.group, *options.supplementary)
    found = (
        grid.find(name) for entry in filter(None, wanted) for name in (entry, *entry.split(","))
    )
    names = dict.fromkeys(grid.names[column] for column in found if column is not None)
    sums = pivot.gather(grid, recipe, [name for name in names if name not in recipe.pivot])
    if sums is None or not len(sums.rows):
        if where:
            raise PcaReportError(say("error.no_line_matches", conditions=tuple(where)))
        raise PcaReportError(say("error.no_amounts", column=recipe.pivot[2]))
    if len(units := units_in(sums.forms)) > 1:
        raise PcaReportError(
            say("error.mixed_units", column=recipe.pivot[2], units=examples(units))
        )
    table = _without_total_columns(pivot.as_table(sums, recipe))
    attributes = pivot.attributes_of(sums, table.index)
    leading = [recipe.pivot[0], *attributes.columns]
    frame = pd.concat([table.index.to_series(), attributes, table], axis=1, ignore_index=True)
    return grid.reshaped(
        frame.reset_index(drop=True),
        made_unique([*leading, *table.columns]),
        measured=frozenset(range(len(leading), frame.shape[1])),
        recipe=Recipe(pivot=recipe.pivot, aggregate=recipe.aggregate),
        applied=tuple(where),
        left_out=sums.left_out,
        ledger_lines=int(sums.counts.sum()),
    )


def _without_total_columns(table: pd.DataFrame) -> pd.DataFrame:
    """A ledger's lines of subtotals would make a column. Their label alone may be a brand's."""
    totals = []
    for name in table.columns:
        label = bare_label(name)
        if pattern("rows.any_summary").fullmatch(label):
            adds_up = np.allclose(2 * table[name].fillna(0), table.sum(axis=1), rtol=1e-3)
            if adds_up or pattern("rows.plain_summary").fullmatch(label):
                totals.append(name)
    return table.drop(columns=totals)


def _transposed(grid: Grid, options: Options) -> Grid:
    notation = Notation(options.na)
    opening = begin(grid, notation)[2]
    samples = [at for at, count in enumerate(opening.count) if count > opening.text(at).strays]
    if 0 in samples and (0 in grid.layout.unnamed or _lists_names(grid, opening.sample(0, None))):
        samples.remove(0)
    others = [at for at in range(len(grid.names)) if at not in samples]
    heading = max(others, key=lambda at: opening.text(at).variety, default=None)
    samples = [at for at in samples if not pattern("columns.annotation").search(grid.names[at])]
    if not samples:
        raise PcaReportError(say("error.no_samples", file=grid.name))
    frame, names = turned(grid, notation, heading, samples)
    corner = "" if heading is None or heading in grid.layout.unnamed else grid.names[heading]
    is_about_rows = not corner or pattern("columns.feature").search(corner)
    frame.insert(0, -1, [grid.names[at] for at in samples])
    names = ["sample" if is_about_rows else corner, *names]
    return grid.reshaped(
        frame,
        made_unique([name or f"X{at}" for at, name in enumerate(names)]),
        measured=frozenset(range(1 + _LINES_OF_ATTRIBUTES, len(names))),
        recipe=Recipe(transposed=True),
    )


def _lists_names(grid: Grid, values: np.ndarray) -> bool:
    """A first column of numbers that name the lines: wavelengths in order, or genes' numbers."""
    steps = np.diff(values)
    is_named = any(pattern(f"columns.{n}").search(grid.names[0]) for n in ("identifier", "feature"))
    return is_named or (len(steps) > 5 and bool((steps > 0).all() or (steps < 0).all()))
