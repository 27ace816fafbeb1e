"""Columns that are not what they were: in another unit, or under another name."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from pcareport.analysis.model import Model
from pcareport.analysis.outline import is_logged
from pcareport.stats import Array

_NEW_UNIT = 50  # times as large, or as small. Sales can really fall to a fifth
_NEW_UNIT_IN_FEW_ROWS, _FEW = 300, 10  # one shop can well be a hundredth of the mean
_WILD = 10  # times the next largest value
_ALIKE = 0.75  # in SDs: how far a renamed column's mean and spread may have moved together


def changed_units(model: Model, values: Array) -> dict[str, float]:
    """The factor by which a variable seems to have been multiplied. `values` may have gaps."""
    found = {}
    by_variable = model.variables, values.T, model.fit.mean, model.fit.sd, is_logged(model)
    for name, column, mean, sd, logged in zip(*by_variable, strict=True):
        column = column[~np.isnan(column)]
        if not len(column) or not (factor := _factor(column, mean, sd, logged)):
            continue
        times, power = max(factor, 1 / factor), 10.0 ** round(np.log10(factor))
        if len(column) < _FEW:
            is_new = times >= _NEW_UNIT_IN_FEW_ROWS
        else:
            is_new = times >= _NEW_UNIT or 9 < times < 11
        if is_new:
            found[name] = power if 0.7 < factor / power < 1.4 else float(f"{factor:.2g}")
    return found


def _factor(column: Array, mean: float, sd: float, logged: bool) -> float | None:
    """A new unit scales the mean and the SD alike, as a slip in one cell does not."""
    if logged:
        return float(np.exp(np.clip(column.mean() - mean, -50, 50)))
    of_size = float(np.sqrt((column**2).mean()) / np.hypot(mean, sd))
    if len(column) < _FEW:
        return of_size
    second, largest = np.sort(np.abs(column))[-2:]
    if largest > _WILD * second or not of_size / 3 < column.std(ddof=1) / sd < 3 * of_size:
        return None
    return float(column.mean() / mean) if column.min() >= 0 and mean > 0 else of_size


def renamed(model: Model, gone: Sequence[str], new: Mapping[str, Array]) -> dict[str, str]:
    """Old name → new name, where a new column looks like a variable that is gone."""
    candidates = []
    for old in gone:
        at = model.variables.index(old)
        for name, column in new.items():
            known = column[~np.isnan(column)]
            gap = _unlikeness(known, model.fit.mean[at], model.fit.sd[at])
            spelling = SequenceMatcher(None, old.casefold(), name.casefold()).ratio()
            if gap < _ALIKE:
                candidates.append((gap - spelling, old, name))
    found: dict[str, str] = {}
    for _, old, name in sorted(candidates):
        if old not in found and name not in found.values():
            found[old] = name
    return found


def _unlikeness(column: Array, mean: float, sd: float) -> float:
    if not len(column):
        return np.inf
    if len(column) < _FEW:
        return float(abs(column.mean() - mean) / sd / 4)
    return float((abs(column.mean() - mean) + 2 * abs(column.std(ddof=1) - sd)) / sd)
