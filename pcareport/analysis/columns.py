"""Columns that are not what they were: in another unit, or under another name."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import numpy as np

from pcareport.analysis.model import Model
from pcareport.analysis.outline import is_logged
from pcareport.stats import Array

_NEW_UNIT = 8  # times as large, or as small
_NEW_UNIT_IN_FEW_ROWS, _FEW = 300, 10  # one shop can well be a tenth of the mean
_ALIKE = 0.75  # in SDs: how far a renamed column's mean and spread may have moved together


def changed_units(model: Model, values: Array) -> dict[str, float]:
    """The factor by which a variable seems to have been multiplied. `values` may have gaps."""
    found = {}
    by_variable = model.variables, values.T, model.fit.mean, model.fit.sd, is_logged(model)
    for name, column, mean, sd, logged in zip(*by_variable, strict=True):
        column = column[~np.isnan(column)]
        if not len(column) or not (factor := _factor(column, mean, sd, logged)):
            continue
        least = _NEW_UNIT if len(column) >= _FEW else _NEW_UNIT_IN_FEW_ROWS
        if max(factor, 1 / factor) >= least:
            power = 10.0 ** round(np.log10(factor))
            found[name] = power if 0.7 < factor / power < 1.4 else float(f"{factor:.2g}")
    return found


def _factor(column: Array, mean: float, sd: float, logged: bool) -> float | None:
    """A new unit scales the mean and the SD alike. One wild value scales neither's middle."""
    if logged:
        return float(np.exp(np.clip(column.mean() - mean, -50, 50)))
    if len(column) >= 2 * _FEW:
        column = np.delete(column, np.abs(column).argmax())
    size, usual = np.sqrt((column**2).mean()), np.hypot(mean, sd)
    if len(column) < _FEW:
        return float(size / usual)
    of_size, of_spread = np.abs(column).mean() / max(abs(mean), 0.8 * sd), column.std(ddof=1) / sd
    if not of_spread or not 1 / 3 < of_size / of_spread < 3:
        return None
    is_amount = column.min() >= 0 and mean > 0
    return float(column.mean() / mean if is_amount else size / usual)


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
