"""Recognise rows that summarise other rows."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pcareport.read import vocabulary
from pcareport.read.cells import Cells
from pcareport.read.survey import Survey, Vector

_FEW_CATEGORIES = 10  # among so few, "Average" is a rating and 全国 a kind of chain
_MOST_LEVELS = 3  # of subtotals
_ROUNDING = 5e-4  # by which a sum may be off


@dataclass(frozen=True)
class Totals:
    labels: frozenset[tuple[int, str]] = frozenset()  # column and text
    rows: frozenset[int] = frozenset()

    def __or__(self, other: "Totals") -> "Totals":
        return Totals(self.labels | other.labels, self.rows | other.rows)

    def among(self, cells: Cells) -> NDArray[np.bool_]:
        found = np.isin(cells.rows, list(self.rows))
        for column, text in self.labels:
            if words := cells.words.get(column):
                found |= (words.texts == text)[words.codes]
        return found


def find_totals(survey: Survey, variables: list[int]) -> Totals:
    """Totals by their label; once those are gone, by arithmetic alone."""
    labels = _by_label(survey, variables)
    if labels or survey.rows < 6 or len(variables) < 2:
        return Totals(labels=labels)
    # In a sparse column of small counts, one row can hold half of the sum by chance.
    sparse = survey.whole & (survey.low >= 0) & (survey.total < 2 * survey.rows)
    telling = np.compress(~sparse[variables], variables).tolist()
    for row, values in (survey.largest, survey.last):
        if _adds_up(values, survey, variables, telling):
            return Totals(rows=frozenset([row]))
    if subtotals := _subtotals(survey, variables):
        return Totals(rows=subtotals)
    row, values = survey.last
    is_mean = _is_mean(values, survey, variables, 0.002)
    is_worked_out = np.any(values[variables] % 1 != 0)  # unlike the middle of a rating scale
    return Totals(rows=frozenset([row] if is_mean and is_worked_out else []))


def _subtotals(survey: Survey, variables: list[int]) -> frozenset[int]:
    """Rows that each head or each close a group, as in a pivot table, whatever their labels."""
    coarse = survey.whole & (survey.high - survey.low < 20)  # ratings add up by chance
    telling = np.compress(~coarse[variables], variables)
    needed = _enough(variables)
    if not survey.texts or len(survey.first) < survey.rows or len(telling) < needed:
        return frozenset()
    values = np.nan_to_num(survey.first[:, telling])
    steps = np.diff(values, axis=0)
    if ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)).any():
        return frozenset()  # in a ranking, small rows may add up to larger ones by chance
    for direction, start, depth in product((1, -1), (0, 1), range(1, _MOST_LEVELS + 1)):
        heads = _group_heads(values[::direction][start:], depth, needed)
        # Equal rows, as in repeated measures, would pass for groups with one member a level.
        if len(heads) >= 2 and survey.rows >= max(8, (depth + 1.5) * len(heads)):
            return frozenset(survey.first_rows[::direction][start:][heads].tolist())
    return frozenset()


def _group_heads(values: NDArray[np.float64], depth: int, needed: int) -> list[int]:
    """Empty, unless the rows fall into groups that add up in the same `needed` columns.

    One may be left over, for a grand total. Under a head with `depth` levels below it,
    every amount is counted that many times.
    """
    running = np.cumsum(values, axis=0)
    heads: list[int] = []
    at, worst = 0, np.zeros(values.shape[1])
    while at < len(values) - 1:
        whole = depth * values[at]
        gaps = np.abs(running[at + 1 :] - running[at] - whole)
        errors = np.maximum(worst, gaps / np.maximum(np.abs(whole), 1e-100))
        fit = np.partition(errors, needed - 1)[:, needed - 1]
        if fit.min() > 2 * _ROUNDING:
            return []
        last = np.flatnonzero(fit == fit.min())[-1]
        heads, at, worst = [*heads, at], at + int(last) + 2, errors[last]
    # The fewer the groups, the more exactly they must add up to rule out chance.
    is_sure = np.sort(worst)[needed - 1] ** len(heads) <= 1e-12
    return heads if is_sure else []


def _by_label(survey: Survey, variables: list[int]) -> frozenset[tuple[int, str]]:
    suspects = {key: seen for key, seen in survey.labelled.items() if seen[0] < survey.rows}
    found = {key for key in suspects if _is_summary(key, survey, variables)}
    for column in {column for column, _ in suspects}:
        own = {key: vocabulary.bare_label(key[1]) for key in suspects if key[0] == column}
        if found & own.keys():  # Max and SD, beside Mean
            lone = (key for key in own if suspects[key][0] == 1)
            found |= {key for key in lone if vocabulary.STATISTIC.fullmatch(own[key])}
            continue
        parts = [key for key in own if vocabulary.MAYBE_SUMMARY.fullmatch(own[key])]
        sums = np.sum([suspects[key][1] for key in parts], axis=0)
        if parts and _adds_up(sums, survey, variables, variables):  # 東日本計 and 西日本計
            found.update(parts)
    return frozenset(found)


def _is_summary(key: tuple[int, str], survey: Survey, variables: list[int]) -> bool:
    (column, text), (count, sums) = key, survey.labelled[key]
    label, texts = vocabulary.bare_label(text), survey.text(column)
    if _adds_up(sums, survey, variables, variables):
        return True
    if not vocabulary.SUMMARY.fullmatch(label):
        return False
    is_category = texts.variety <= min(_FEW_CATEGORIES, texts.strays / 2) and texts.strays > count
    if not is_category or label.endswith("計"):
        return True
    if count == 1 and any(_equal(sums, row) for row in (survey.first[0], survey.last[1])):
        return True
    once_a_period = texts.variety >= 3 and count * texts.variety == survey.rows
    if once_a_period and vocabulary.WHOLE.fullmatch(label):
        return True
    return _is_mean(sums / count, survey, variables, 0.005 / np.sqrt(count))


def _equal(sums: Vector, row: Vector) -> bool:
    return bool(np.array_equal(sums, np.nan_to_num(row)))


def _is_mean(values: Vector, survey: Survey, variables: list[int], tolerance: float) -> bool:
    mean = survey.total[variables] / survey.count[variables]
    spread = (survey.high - survey.low)[variables]
    return bool(np.all(np.abs(values[variables] - mean) <= tolerance * spread))


def _adds_up(sums: Vector, survey: Survey, variables: list[int], telling: list[int]) -> bool:
    """Whether these rows equal all the other rows together, in half the variables or more."""
    ours, total = sums[telling], survey.total[telling]
    matches = np.sum((np.abs(2 * ours - total) <= _ROUNDING * np.abs(total)) & (total != 0))
    return bool(matches >= _enough(variables))


def _enough(variables: list[int]) -> int:
    """How many must add up. The rest may be rates or means."""
    return max(2, math.ceil(len(variables) / 2))
