"""Open new rows under a stored recipe. Only where the header stands is guessed again."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcareport.detect.account import record
from pcareport.detect.checks import check_units
from pcareport.detect.decide import odd_marks
from pcareport.detect.evidence import Guess
from pcareport.detect.opening import open_as_it_is
from pcareport.detect.reshaping import in_shape
from pcareport.detect.scales import extended
from pcareport.detect.scan import scan
from pcareport.detect.settle import begin, first_recipe
from pcareport.errors import PcaReportError, examples
from pcareport.options import Options
from pcareport.prepare.cells import Numbers
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.grid import Grid
from pcareport.prepare.reading import Reading
from pcareport.prepare.recipe import Answers, Notation, Recipe
from pcareport.text import say
from pcareport.words import as_key


class AbsentColumns(PcaReportError):
    """It keeps the other columns' first numbers, which may be the absent ones renamed."""

    absent: list[str]
    others: dict[str, Numbers]


def replay(stored: Recipe, data: Any, options: Options) -> tuple[Dataset, Reading]:
    """A row for each row given, gaps and all."""
    if isinstance(data, np.ndarray) and np.atleast_2d(data).shape[1:] == (len(stored.needed),):
        data = pd.DataFrame(np.atleast_2d(data), columns=stored.needed)
    options = replace(options, na=stored.notation.na + options.na)
    grid = _opened(stored, data, options)
    if absent := [name for name in stored.needed if grid.find(name) is None]:
        error = AbsentColumns(
            say("error.lacks", file=grid.name, absent=examples(absent), found=examples(grid.names))
        )
        first = begin(grid, stored.notation)[2].first
        spare = (name for name in grid.names if name not in stored.needed)
        error.absent, error.others = absent, {name: first[:, grid.places[name]] for name in spare}
        raise error
    dataset = Dataset(grid, _fitted(stored, grid, options))
    found = scan(dataset, None)
    if marks := odd_marks(grid, found.profile, options):
        notation = replace(dataset.recipe.notation, marks=marks)
        dataset = Dataset(grid, replace(dataset.recipe, notation=notation))
        found = scan(dataset, None)
    if not found.analysed:
        raise PcaReportError(say("error.nothing_to_score", file=grid.name))
    check_units(grid, found.profile, stored.needed)
    needed = set(map(grid.find, stored.needed)) - {grid.find(d.column) for d in stored.dummies}
    guesses = [Guess("variable" if at in needed else "excluded") for at in range(len(grid.names))]
    return dataset, record(grid, found, guesses)


def _opened(stored: Recipe, data: Any, options: Options) -> Grid:
    """Rows that are in shape already are taken as they are."""
    expected = () if stored.skips_under_header else stored.pivot or stored.needed
    grid = open_as_it_is(
        data, replace(options, transpose=stored.transposed, pivot=stored.pivot), expected
    )
    is_in_shape = all(grid.find(name) is not None for name in stored.needed)
    if stored.transposed and not is_in_shape:
        options = replace(options, transpose=True)
    if stored.pivot and all(grid.find(name) is not None for name in stored.pivot):
        carried = (*stored.groups, *stored.scales)
        options = replace(options, pivot=stored.pivot, aggregate=stored.aggregate, per=stored.per)
        grid = in_shape(grid, replace(options, group=carried))
        return _with_stored_categories(grid, stored)
    return in_shape(grid, options)


def _with_stored_categories(grid: Grid, stored: Recipe) -> Grid:
    """Where gaps can be scored, a category that the ledger lacks is a gap in every row."""
    absent = {as_key(name): name for name in stored.inputs if grid.find(name) is None}
    if not absent:
        return grid
    frame = pd.concat([block.frame for block in grid.blocks()], ignore_index=True)
    names = [absent.pop(as_key(name), name) for name in grid.names]
    if stored.missing in ("zero", "impute"):
        names += absent.values()
    kept = ("recipe", "applied", "left_out", "ledger_lines", "measured")
    facts = {name: getattr(grid, name) for name in kept}
    return grid.reshaped(frame.reindex(columns=range(len(names))), names, **facts)


def _fitted(stored: Recipe, grid: Grid, options: Options) -> Recipe:
    """The recipe without the columns that scoring can do without, where they are absent."""

    def present(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if grid.find(name) is not None)

    def spelt(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(grid.names[grid.column(name)] for name in present(names))

    label = stored.label if present(stored.label) == stored.label else ()
    if options.id is not None:
        is_none = options.id.lower() == "none" and grid.find(options.id) is None
        label = () if is_none else (grid.names[grid.column(options.id)],)
    opening = begin(grid, Notation(options.na))[2]

    def fitted(scale: Answers) -> Answers:
        columns = spelt(scale.columns)
        texts = {text for name in columns for text in opening.text(grid.places[name]).distinct}
        values = extended(scale.values, texts) if scale.kind == "worded" else scale.values
        return replace(scale, columns=columns, values=values)

    notation = Notation(
        options.na, tuple(map(fitted, stored.notation.answers)), spelt(stored.notation.durations)
    )
    selection = first_recipe(grid, options, opening).selection
    return replace(
        stored,
        notation=notation,
        selection=replace(selection, every_row=True),
        label=label,
        groups=present(stored.groups),
        scales=present(stored.scales),
        supplementary=(),
        weight=None,
    )
