"""Recognise rows that summarise other rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pcareport.read import vocabulary
from pcareport.read.cells import Cells
from pcareport.read.survey import Survey, Vector

_FEW_CATEGORIES = 10  # among so few, "Average" is a rating and 全国 a kind of chain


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
    row, values = survey.last
    is_mean = _is_mean(values, survey, variables, 0.002)
    is_worked_out = np.any(values[variables] % 1 != 0)  # unlike the middle of a rating scale
    return Totals(rows=frozenset([row] if is_mean and is_worked_out else []))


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
    matches = np.sum((np.abs(2 * ours - total) <= 5e-4 * np.abs(total)) & (total != 0))
    return bool(matches >= max(2, len(variables) / 2))
