"""A correlation or covariance matrix, whole or a triangle, as programs and papers print it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.errors import PcaReportError, examples
from pcareport.formats.numbers import parse_either
from pcareport.options import Options
from pcareport.prepare.cells import Cells, Numbers, numbered_answer, read_cells
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Notation
from pcareport.text import say
from pcareport.words import bare_label, folded, pattern

_MOST_VARIABLES = 1_000
_ROUNDING = 0.011  # by which a printed correlation may differ from its mirror image


@dataclass(frozen=True)
class Matrix:
    names: list[str]
    values: Numbers

    @property
    def kind(self) -> Literal["correlation", "covariance"]:
        return "correlation" if np.allclose(np.diag(self.values), 1) else "covariance"


def read_matrix(grid: Grid, options: Options) -> Matrix:
    block = next(grid.blocks(), None)
    matrix = block and matrix_in(read_cells(block, grid, Notation(options.na)), grid)
    if not matrix:
        raise PcaReportError(say("error.no_matrix", file=grid.name, most=_MOST_VARIABLES))
    named = Grid(
        grid.origins, type(grid.layout)(tuple(matrix.names), grid.layout.bounds), grid.first, ()
    )
    excluded = named.columns(options.exclude)
    chosen = [
        at for at in named.columns(options.columns) or range(len(named.names)) if at not in excluded
    ]
    matrix = Matrix([matrix.names[at] for at in chosen], matrix.values[np.ix_(chosen, chosen)])
    if len(chosen) < 2:
        raise PcaReportError(say("error.small_matrix", names=examples(matrix.names)))
    sd = np.sqrt(np.diag(matrix.values))
    if np.linalg.eigvalsh(matrix.values / np.outer(sd, sd))[0] < -_ROUNDING * np.sqrt(len(sd)):
        raise PcaReportError(say("error.impossible_matrix", file=grid.name))
    return matrix


def matrix_in(cells: Cells, grid: Grid) -> Matrix | None:
    """None unless it is symmetric, and could hold correlations or covariances."""
    if len(cells) > 3 * min(_MOST_VARIABLES, len(grid.names)) + 10:  # SPSS adds p and N to each
        return None
    numbers = _without_stars(cells)
    for names, rows, columns in (*_by_labels(cells, numbers, grid), _by_position(numbers, grid)):
        if len(rows) < 2 or len(rows) != len(columns):
            continue
        padded = np.column_stack([numbers, np.full(len(numbers), np.nan)])
        half = padded[np.ix_(rows, columns)]
        if _has_reliabilities(
            half, has_stars=np.isnan(cells.numbers).sum() > np.isnan(numbers).sum()
        ):
            np.fill_diagonal(half, 1)
        if (values := _completed(half)) is not None:
            return Matrix(names, values)
    return None


def _has_reliabilities(half: Numbers, has_stars: bool) -> bool:
    """Papers put each scale's alpha on the diagonal. In brackets, it reads as a negative number."""
    diagonal = np.diag(half)[~np.isnan(np.diag(half))]
    sizes = diagonal if has_stars and (diagonal > 0).all() else -diagonal
    return bool(((sizes > 0.3) & (sizes < 1)).all())


def _without_stars(cells: Cells) -> Numbers:
    numbers = cells.numbers.copy()
    for column, words in cells.words.items():
        for code in np.flatnonzero(words.stray).tolist():
            if words.texts[code][-1] in "*†" and (
                found := parse_either(words.texts[code].rstrip("*† "))
            ):
                numbers[words.codes == code, column] = found.value
    return numbers


Choice = tuple[list[str], list[int], list[int]]  # the variables' names, rows and columns


def _by_labels(cells: Cells, numbers: Numbers, grid: Grid) -> list[Choice]:
    """Rows named as the columns are, or as "2. Worry" is beside a column "2"."""
    choices = []
    for label in [at for at, words in cells.words.items() if words.stray.any()][:2]:
        names, rows, columns = [], [], []
        for row, text in enumerate(cells.text(label)):
            number, name = numbered_answer(text) or (None, text)
            column = grid.find(text) or grid.find(name) or grid.find(str(number))
            is_statistic = not text or pattern("rows.matrix_margin").fullmatch(bare_label(text))
            if column is not None or (np.isfinite(numbers[row]).any() and not is_statistic):
                names.append(text if grid.find(text) else name)
                rows.append(row)
                columns.append(-1 if column is None else column)  # papers omit an empty column
        if columns.count(-1) <= 1 and len({*map(folded, names)}) == len(names):
            choices.append((names, rows, columns))
    return choices


def _by_position(numbers: Numbers, grid: Grid) -> Choice:
    known = np.isfinite(numbers)
    columns = np.flatnonzero(known.any(axis=0)).tolist()
    return [grid.names[at] for at in columns], np.flatnonzero(known.any(axis=1)).tolist(), columns


def _completed(half: Numbers) -> Numbers | None:
    if not np.triu(half, 1).any() or not np.tril(half, -1).any():  # zeros stand for the other half
        half = np.where((half == 0) & (half.T != 0), np.nan, half)
    values = np.where(np.isnan(half), half.T, half)
    diagonal = np.nan_to_num(np.diag(values), nan=1)
    np.fill_diagonal(values, diagonal)
    if np.isnan(values).any() or (diagonal <= 0).any():
        return None
    correlations = values / np.sqrt(np.outer(diagonal, diagonal))
    is_symmetric = np.abs(correlations - correlations.T).max() <= _ROUNDING
    return (values + values.T) / 2 if is_symmetric and np.abs(correlations).max() <= 1.001 else None
