"""What only a job's history keeps of a period. No output and no attachment holds any of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcareport.analysis.model import Model
from pcareport.analysis.outline import MOST_VARIABLES
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import weights_of
from pcareport.stats import Array

_MOST_ROWS, _MOST_CELLS = 20_000, 1_000_000
_MOST_GROUPS = 12


@dataclass(frozen=True)
class Memory:
    """Values are as analysed."""

    rows: dict[str, Array]  # by label
    filled: dict[str, list[int]]  # the variables whose value was a gap, by label
    groups: dict[str, Array]  # the means of the first group column's groups


def places_by_label(model: Model, rows: Rows) -> dict[str, int]:
    """The rows whose label is theirs alone, so that they can be found again."""
    if not rows.labelled or not len(rows.values) == model.n <= _MOST_ROWS:
        return {}
    labels = pd.Index([str(name) for name in rows.names])
    alone = ~labels.duplicated(keep=False) & (labels != "")
    return dict(zip(labels[alone], np.flatnonzero(alone).tolist(), strict=True))


def positions_of(model: Model, rows: Rows) -> dict[str, Array]:
    places = places_by_label(model, rows)
    return dict(zip(places, model.project(rows.values[list(places.values())]), strict=True))


def remember(model: Model, rows: Rows) -> Memory:
    can_pair = not rows.dated and rows.values.size <= _MOST_CELLS
    places = places_by_label(model, rows) if can_pair else {}
    filled = {}
    if rows.gaps is not None:
        gaps = {label: np.flatnonzero(rows.gaps[at]).tolist() for label, at in places.items()}
        filled = {label: columns for label, columns in gaps.items() if columns}
    return Memory(
        {label: rows.values[at] for label, at in places.items()},
        filled,
        _group_means(rows) if len(model.variables) <= MOST_VARIABLES else {},
    )


def _group_means(rows: Rows) -> dict[str, Array]:
    if not rows.groups:
        return {}
    codes, names = pd.factorize(next(iter(rows.groups.values())), sort=True)
    if len(names) > _MOST_GROUPS + 1:
        return {}
    weights = (codes == np.arange(len(names))[:, None]) * weights_of(rows)
    means = weights @ rows.values / weights.sum(axis=1, keepdims=True)
    return {name: mean for name, mean in zip(names, means, strict=True) if name}
