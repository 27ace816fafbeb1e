"""Tables that are not yet rows of measurements: ledgers, matrices, workings, turned tables."""

import re
from itertools import permutations

import numpy as np
import pandas as pd

from pcareport.detect.commands import command
from pcareport.detect.decide import Decision
from pcareport.detect.evidence import Evidence
from pcareport.detect.matrix import matrix_in
from pcareport.errors import PcaReportError
from pcareport.prepare import rows
from pcareport.prepare.cells import Cells, Numbers
from pcareport.prepare.variables import numbers_in
from pcareport.text import say
from pcareport.words import folded, pattern

_MOST_AMOUNTS = 4  # columns of numbers in a ledger
_MOST_CATEGORIES = 1_000
_NUMBERED = re.compile(r"(?!.*(19|20)\d\d$)[^\W\d].*\d[a-zA-Z]?")  # but not by year


def refuse_other_shapes(every: Cells, seen: Evidence, decision: Decision) -> None:
    grid, options = seen.grid, seen.options
    if grid.is_reshaped:
        return
    data = rows.select(every, grid, decision.recipe)[0]
    if (matrix := matrix_in(every, grid)) and len(matrix.names) > 2:
        whole = command(grid, options, n="N").replace("'N'", "N")
        raise PcaReportError(say(f"error.{matrix.kind}_matrix", file=grid.name, command=whole))
    if not (options.columns or options.dummies) and (ledger := _ledger(data, seen, decision)):
        whole = command(grid, options, **ledger)
        raise PcaReportError(say("error.ledger", file=grid.name, command=whole))
    if not options.last_line and (line := _end_of_data(every, data, seen, decision)):
        whole = command(grid, options, last_line=line)
        raise PcaReportError(say("error.workings", file=grid.name, line=str(line), command=whole))


def _ledger(cells: Cells, seen: Evidence, decision: Decision) -> dict[str, object] | None:
    """The options for a table in which two keys cross, and hardly anything is measured."""
    grid, recipe = seen.grid, decision.recipe
    amounts = [grid.places[name] for name in recipe.inputs]
    if not 1 <= len(amounts) <= _MOST_AMOUNTS or recipe.notation.answers:
        return None
    codes = {
        column: pd.factorize(cells.text(column))[0]
        for name, kind in list(recipe.kinds.items())[:30]
        if kind in ("text", "identifier", "private", "year", "date")
        for column in [grid.places[name]]
    }
    sizes = {column: int(own.max(initial=0)) + 1 for column, own in codes.items()}
    keys = [column for column in codes if 2 <= sizes[column] <= len(cells) / 1.5]
    in_time = {column for column in keys if _is_in_time(cells, column, seen, decision)}
    named = [at for at in amounts if seen.is_called(at, "ledger_amount")]
    are_named = all(at in named or seen.is_called(at, "ledger_other") for at in amounts)

    def is_a_ledger(row: int, column: int) -> bool:
        pairs = len(np.unique(codes[row] * sizes[column] + codes[column]))
        crosses = pairs >= 1.5 * max(sizes[row], sizes[column]) and sizes[row] >= 3
        if not crosses or sizes[column] > _MOST_CATEGORIES:
            return False
        if len(amounts) == 1:
            return True
        if row in in_time or column in in_time or sizes[column] < 3:
            return False
        is_telling = seen.is_called(column, "ledger_column") and (are_named or len(amounts) == 2)
        return sizes[row] >= 5 and (is_telling or (are_named and len(amounts) < _MOST_AMOUNTS))

    def preference(pair: tuple[int, int]) -> tuple[object, ...]:
        row, column = pair
        names = seen.is_called(column, "ledger_column"), seen.is_called(row, "ledger_row")
        are_words = [recipe.kinds[grid.names[at]] == "text" for at in pair]  # rather than codes
        return column not in in_time, *names, row not in in_time, *map(sizes.get, pair), *are_words

    pairs = [pair for pair in permutations(keys, 2) if is_a_ledger(*pair)]
    if not pairs:
        return None
    row, column = max(pairs, key=preference)
    amount = (named or amounts)[0]
    found: dict[str, object] = {"pivot": [grid.names[at] for at in (row, column, amount)]}
    is_complete = (
        len(set(zip(codes[row], codes[column], strict=True))) == sizes[row] * sizes[column]
    )
    if seen.is_called(amount, "ledger_additive") and not is_complete:
        found["missing"] = "zero"
    return found


def _is_in_time(cells: Cells, column: int, seen: Evidence, decision: Decision) -> bool:
    if decision.recipe.kinds[seen.grid.names[column]] in ("year", "date"):
        return True
    is_named = any(
        seen.is_called(column, words) for words in ("date", "period", "month", "quarter")
    )
    return is_named or bool(pattern("cells.date").fullmatch(cells.text(column)[0]))


def _end_of_data(every: Cells, data: Cells, seen: Evidence, decision: Decision) -> int | None:
    """The last line above a gap, if what stands under it was worked out from the data."""
    grid, recipe = seen.grid, decision.recipe
    names = [name for name in recipe.inputs if name in grid.places]
    gaps = every.lines[rows.numberless(every, grid, recipe)]
    if len(names) < 2 or not len(gaps):
        return None
    section, values = np.searchsorted(gaps, data.lines), numbers_in(data, grid, names)
    words = [at for at, own in data.words.items() if own.stray.any()]
    labels = data.text(words[0]) if words else np.full(len(data), "", object)
    for number in np.unique(section)[1:20]:
        above, below = section < number, section == number
        if above.sum() < 3 or below.sum() < 2:
            continue
        own_labels = pd.Series(labels[above]).drop_duplicates(keep=False)  # unlike a group's name
        known = {*own_labels, *names} - {""}
        has_same_labels = 2 * len(known.intersection(labels[below])) > below.sum()
        last, next_line = data.lines[above][-1], data.lines[below][0]
        between = every.only((every.lines > last) & (every.lines < next_line))
        headings = {*between.text(grid.places[names[-1]])} - {""}
        if headings - {names[-1]}:
            continue  # another table, which is refused as that
        has_header = bool(headings)
        if _are_workings(values[above], values[below], has_same_labels or has_header):
            return int(last)
    return None


def _are_workings(data: Numbers, below: Numbers, is_a_copy: bool) -> bool:
    """Centred where the data are not; or, with their names, of quite another size."""
    ours, theirs = pd.DataFrame(data), pd.DataFrame(below)
    is_centred = (theirs.mean().abs() < 0.1 * theirs.std()) & (ours.mean().abs() > ours.std() / 2)
    ratio = theirs.abs().mean() / ours.abs().mean()
    is_apart = (theirs.max() < ours.min()) | (theirs.min() > ours.max())
    times = np.fmax(ratio, 1 / ratio)
    is_rescaled = (times > 10) | (is_apart & (times > 3))
    # A few rows after an empty one may be centred by chance.
    could_be_scores = is_a_copy or len(below) == len(data) >= 5
    is_standardised = could_be_scores and is_centred.mean() >= 0.8
    return bool(is_standardised or (is_a_copy and is_rescaled.mean() >= 0.6))


def seems_turned(seen: Evidence, decision: Decision) -> bool:
    """Columns that are named like samples and much alike, over rows of very different sizes."""
    grid, names = seen.grid, decision.recipe.inputs
    if grid.is_reshaped or decision.recipe.dummies or not 4 <= len(names) <= 2_000:
        return False
    values = pd.DataFrame(seen.profile.first[:, [grid.places[name] for name in names]]).dropna()
    if len(values) < 5 or decision.recipe.dated:
        return False
    sizes = values.abs().mean(axis=1)
    ranks = values.rank()
    are_alike = ranks.std(axis=1).mean() < 0.4 * ranks.mean(axis=1).std()
    differ_in_size = sizes.quantile(0.95) > 10 * sizes.quantile(0.05)
    numbered = [name for name in names if _NUMBERED.fullmatch(name)]
    samples = [n for n in numbered if not pattern("columns.numbered_variable").search(folded(n))]
    lists_features = seen.is_called(0, "feature")
    are_samples = len(samples) >= max(5, 0.8 * len(names))
    return bool(are_alike and (lists_features or (are_samples and differ_in_size)))
