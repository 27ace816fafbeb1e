"""Choose the data rows of a block, and note those that are left out."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.formats.numbers import parse
from pcareport.prepare.cells import Cells, Mask, Texts
from pcareport.prepare.conditions import ORDERS, Condition
from pcareport.prepare.grid import SOURCE_BITS, Grid
from pcareport.prepare.reading import MOST_LABELS, MOST_LINES, LeftOut, Reason
from pcareport.prepare.recipe import Recipe
from pcareport.words import bare_label, folded, pattern


def select(cells: Cells, grid: Grid, recipe: Recipe) -> tuple[Cells, list[LeftOut]]:
    """The rows that are not blank, notes, filtered out, dropped or totals."""
    selection = recipe.selection
    reasons: dict[Reason, Mask] = {}
    if not selection.every_row:
        reasons["empty"] = blank(cells)
        reasons["no_numbers"] = numberless(cells, grid, recipe) | _header_again(cells, grid, recipe)
    reasons["where"] = ~meeting(cells, grid, selection.conditions)
    reasons["dropped"] = named(cells, grid, recipe, selection.drop)
    reasons["total"] = _totals(cells, grid, recipe) & ~named(cells, grid, recipe, selection.keep)
    return without(cells, grid, recipe, reasons)


def without(
    cells: Cells, grid: Grid, recipe: Recipe, reasons: dict[Reason, Mask]
) -> tuple[Cells, list[LeftOut]]:
    """A row is left out for the first reason that it gives."""
    remaining, left_out = np.ones(len(cells), bool), []
    for reason, chosen in reasons.items():
        if (chosen := chosen & remaining).any():
            left_out.append(noted(reason, cells, chosen, grid, recipe))
            remaining &= ~chosen
    return cells.only(remaining), left_out


def noted(reason: Reason, cells: Cells, chosen: Mask, grid: Grid, recipe: Recipe) -> LeftOut:
    if reason in ("where", "empty"):
        return LeftOut(reason, int(chosen.sum()))
    first = cells.only(chosen & (np.cumsum(chosen) <= MOST_LABELS))
    names = labels(first, grid, recipe)
    if names is None:
        names = np.full(len(first), "", object)
    if reason in ("total", "no_numbers"):
        # The word 合計, or a note, may stand in any column. Other text could be anyone's.
        for texts in map(first.text, first.words):
            telling = np.array([_is_summary_or_note(text) for text in texts])
            names = np.where((names == "") & telling, texts, names)
    lines = () if grid.is_reshaped else tuple(cells.lines[chosen][:MOST_LINES].tolist())
    return LeftOut(reason, int(chosen.sum()), lines, tuple(names))


def _is_summary_or_note(text: str) -> bool:
    label = bare_label(text)
    summaries = map(pattern, ("rows.summary", "rows.statistic"))
    return any(words.fullmatch(label) for words in summaries) or _is_note(text)


def _is_note(text: str) -> bool:
    return bool(pattern("rows.note").fullmatch(folded(text)))


def labels(cells: Cells, grid: Grid, recipe: Recipe) -> Texts | None:
    if not recipe.label:
        return None
    names, *more = (cells.text(grid.column(name)) for name in recipe.label)
    for texts in more:
        names = names + " " + texts
    return names


def numbering(rows: NDArray[np.int64], grid: Grid) -> Texts:
    """What rows are called without labels: as in a frame's index, or by number and file."""
    if grid.index is not None and pd.api.types.is_integer_dtype(grid.index.dtype):
        return np.array(grid.index[rows - 1].tolist(), object)
    if len(grid.origins) == 1 or grid.is_reshaped:
        return rows.astype(object)
    places = (divmod(row, 1 << SOURCE_BITS) for row in rows.tolist())
    return np.array([f"{grid.origins[source].name}:{row}" for source, row in places], object)


def blank(cells: Cells) -> Mask:
    if len(cells.words) < cells.numbers.shape[1]:
        plain = np.ones(cells.numbers.shape[1], bool)
        plain[list(cells.words)] = False
        found = _are_gaps(cells.numbers, np.flatnonzero(plain))
    else:
        found = np.ones(len(cells), bool)
    for words in cells.words.values():
        found &= (words.texts == "")[words.codes]
    return found


def _are_gaps(numbers: NDArray[np.float64], columns: NDArray[np.intp]) -> Mask:
    """Rows with a gap in all these columns. Most are ruled out by the last one."""
    found = np.isnan(numbers[:, columns[-1]])
    found[found] = np.isnan(numbers[found][:, columns]).all(axis=1)
    return found


def numberless(cells: Cells, grid: Grid, recipe: Recipe) -> Mask:
    found = _are_gaps(cells.numbers, np.arange(cells.numbers.shape[1]))
    for dummies in recipe.dummies:
        found &= cells.text(grid.column(dummies.column)) == ""
    if any(scale.kind == "ticks" for scale in recipe.notation.answers):
        # A blank tick is a 0, so a note under the table seems to have numbers.
        for column, words in cells.words.items():
            suspects = np.flatnonzero(words.stray & (words.counts() == 1))[-MOST_LABELS:]
            among_numbers = np.isnan(cells.numbers[:, column]).mean() < 0.5
            notes = [at for at in suspects if among_numbers or _is_note(words.texts[at])]
            found |= np.isin(words.codes, notes) & (np.nansum(cells.numbers, axis=1) == 0)
    return found


def _header_again(cells: Cells, grid: Grid, recipe: Recipe) -> Mask:
    """Where files were joined, a header of years comes again and looks like a row."""
    found = np.zeros(len(cells), bool)
    first = grid.places.get(recipe.inputs[0]) if recipe.inputs else None
    if first is None or not (number := parse(grid.names[first])):
        return found
    for column, words in cells.words.items():
        found |= ((words.texts == grid.names[column]) & words.stray)[words.codes]
    return found & (cells.numbers[:, first] == number.value)


def meeting(cells: Cells, grid: Grid, conditions: Iterable[Condition]) -> Mask:
    """Rows that meet every condition; but several = on one column are alternatives."""
    found = np.ones(len(cells), bool)
    alternatives: dict[str, list[Mask]] = defaultdict(list)
    for condition in conditions:
        holds = _holds(cells, grid, condition)
        if condition.sign == "=":
            alternatives[condition.column].append(holds)
        else:
            found &= holds
    for masks in alternatives.values():
        found &= np.logical_or.reduce(masks)
    return found


def _holds(cells: Cells, grid: Grid, condition: Condition) -> Mask:
    column, limit = grid.column(condition.column), parse(condition.value)
    numbers = cells.numbers[:, column]
    if limit and not limit.unit and condition.sign in ORDERS and not np.isnan(numbers).all():
        return ORDERS[condition.sign](numbers, limit.value)
    if limit and condition.column in grid.value_labels:
        return (numbers == limit.value) == (condition.sign == "=")
    words = cells.as_words(column)
    return np.array(list(map(condition.holds, words.texts)), bool)[words.codes]


def named(cells: Cells, grid: Grid, recipe: Recipe, names: Iterable[str]) -> Mask:
    """Rows that the user named: by any of their words, or as the report numbers them."""
    found = np.zeros(len(cells), bool)
    if not (wanted := set(map(folded, names))):
        return found
    columns = [cells.text(at) for at, words in cells.words.items() if words.stray.any()]
    if (own := labels(cells, grid, recipe)) is not None:
        columns.append(own)
    # A number is a row's number, unless the labels are numbers themselves.
    if all(recipe.kinds.get(name, "text") == "text" for name in recipe.label):
        numbers = numbering(cells.rows, grid).astype(str)
        found |= np.isin(numbers, [*wanted, *names])
        wanted = {name for name in wanted if not name.isdecimal()}
    for texts in columns:
        codes, distinct = pd.factorize(texts)
        found |= np.array([folded(text) in wanted for text in distinct], bool)[codes]
    return found


def _totals(cells: Cells, grid: Grid, recipe: Recipe) -> Mask:
    found = np.isin(cells.rows, list(recipe.selection.total_rows))
    for name, text in recipe.selection.total_labels:
        if words := cells.words.get(grid.column(name)):
            found |= (words.texts == text)[words.codes]
    return found
