"""From the cells of data rows to the values that are analysed."""

from collections.abc import Sequence

import numpy as np

from pcareport.errors import PcaReportError
from pcareport.formats.numbers import is_marker
from pcareport.prepare.cells import Cells, Mask, Numbers
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Dummies, Recipe
from pcareport.prepare.transforms import TRANSFORMS
from pcareport.text import say
from pcareport.words import as_key


def numbers_in(cells: Cells, grid: Grid, names: Sequence[str]) -> Numbers:
    if tuple(names) == grid.names:
        return cells.numbers
    return cells.numbers[:, [grid.column(name) for name in names]]


def inputs(cells: Cells, grid: Grid, recipe: Recipe) -> Numbers:
    """The variables in their own units."""
    if not recipe.dummies:
        values = numbers_in(cells, grid, recipe.inputs)
    else:
        made = {
            name: indicator
            for dummies in recipe.dummies
            for name, indicator in zip(
                dummies.names, _indicators(cells, grid, dummies), strict=True
            )
        }
        values = np.column_stack(
            [made[n] if n in made else cells.numbers[:, grid.column(n)] for n in recipe.inputs]
        )
    return np.nan_to_num(values) if recipe.missing == "zero" else values


def answers_in(cell: str, separator: str | None) -> list[str]:
    if is_marker(cell) and not cell.isalpha():  # "None" and なし are answers here
        return []
    return [part.strip() for part in cell.split(separator) if part.strip()] if separator else [cell]


def _indicators(cells: Cells, grid: Grid, dummies: Dummies) -> Numbers:
    """Answers × rows. A blank is no tick where several may be given, and otherwise a gap."""
    words = cells.as_words(grid.column(dummies.column))

    def spelt(text: str) -> str:
        return "\0".join(["", *map(as_key, answers_in(text, dummies.separator)), ""])

    answers = list(map(spelt, dummies.answers))
    table = np.zeros((len(words.texts), len(answers)))
    for row, text in zip(table, words.texts, strict=True):
        given = spelt(text)
        row[:] = [answer in given for answer in answers]
        if not dummies.separator and not row.any() and is_marker(text):
            row[:] = np.nan
    return table[words.codes].T


def transformed(values: Numbers, cells: Cells, grid: Grid, recipe: Recipe) -> Numbers:
    """After --per, --log and --transform, in that order."""
    if recipe.per:
        divisor = numbers_in(cells, grid, [recipe.per])
        refuse("per", divisor <= 0, divisor, [recipe.per], cells)
        values = values / divisor
    values = with_logs(values, recipe.inputs, cells, recipe)
    if recipe.transform:
        transform = TRANSFORMS[recipe.transform]
        if transform.refuses:
            refuse(recipe.transform, transform.refuses(values), values, recipe.inputs, cells)
        values = transform(values)
    return values


def with_logs(values: Numbers, names: Sequence[str], cells: Cells, recipe: Recipe) -> Numbers:
    if not recipe.logged:
        return values
    wanted = set(recipe.logged)
    logged = np.array([name in wanted for name in names], bool)
    refuse("logged", (values <= 0) & logged, values, names, cells)
    return np.log(values, where=logged, out=values.copy())


def refuse(step: str, bad: Mask, values: Numbers, names: Sequence[str], cells: Cells) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        found = say(
            "error.found_value",
            column=names[column],
            value=f"{values[row, column]:g}",
            line=str(cells.lines[row]),
        )
        raise PcaReportError(say(f"refused.{step}", found=found))
