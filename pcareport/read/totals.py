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
    row, values = survey.largest
    # In a sparse column of small counts, one row can hold half of the sum by chance.
    telling = [column for column in variables if abs(survey.total[column]) >= 2 * survey.rows]
    if _adds_up(values, survey, variables, telling):
        return Totals(rows=frozenset([row]))
    row, values = survey.last
    mean = survey.total[variables] / survey.count[variables]
    spread = (survey.high - survey.low)[variables]
    is_mean = np.all(np.abs(values[variables] - mean) <= 0.002 * spread)
    is_worked_out = np.any(values[variables] % 1 != 0)  # unlike the middle of a rating scale
    return Totals(rows=frozenset([row] if is_mean and is_worked_out else []))


def _by_label(survey: Survey, variables: list[int]) -> frozenset[tuple[int, str]]:
    suspects = {key: seen for key, seen in survey.labelled.items() if seen[0] < survey.rows}
    found = set()
    for (column, text), (count, sums) in suspects.items():
        plain = vocabulary.SUMMARY.fullmatch(vocabulary.bare_label(text))
        only_text = survey.text(column).strays == count and not survey.count[column]
        is_label = count == 1 or only_text or survey.text(column).variety > _FEW_CATEGORIES
        is_subtotal = plain and text.endswith("計")
        if (plain and is_label) or is_subtotal or _adds_up(sums, survey, variables, variables):
            found.add((column, text))
    if found:
        return frozenset(found)
    for column in {column for column, _ in suspects}:  # 東日本計 and 西日本計 add up together
        keys = [key for key in suspects if key[0] == column]
        if _adds_up(np.sum([suspects[key][1] for key in keys], 0), survey, variables, variables):
            found.update(keys)
    return frozenset(found)


def _adds_up(sums: Vector, survey: Survey, variables: list[int], telling: list[int]) -> bool:
    """Whether these rows equal all the other rows together, in half the variables or more."""
    ours, total = sums[telling], survey.total[telling]
    matches = np.sum((np.abs(2 * ours - total) <= 5e-4 * np.abs(total)) & (total != 0))
    return bool(matches >= max(2, len(variables) / 2))
