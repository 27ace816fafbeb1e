"""The order of a table's variables and rows, where it means something."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pcareport.analysis.model import Model
from pcareport.stats import Array

_FEWEST = 6
_STEP = re.compile(r"\d|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_ALIKE = 0.8  # the usual correlation of neighbours; a questionnaire's numbered items stay below
_SMOOTH = 0.5  # von Neumann's ratio of the loadings, halved: 1 in a random order


def are_ordered(model: Model) -> bool:
    """Whether the variables are steps along one scale, such as wavelengths or maturities.

    They are numbered, each resembles the next, and it does so more than the others.
    """
    if len(model.variables) < _FEWEST or not all(map(_STEP.search, model.variables)):
        return False
    loadings = model.fit.correlations(10)
    neighbours = (loadings[1:] * loadings[:-1]).sum(axis=1)
    roughness = (np.diff(loadings, axis=0) ** 2).sum(axis=1).mean() / 2
    return bool(
        np.median(neighbours) >= _ALIKE and roughness < _SMOOTH * loadings.var(axis=0).sum()
    )


def runs_backwards(dates: Sequence[object]) -> bool:
    """Whether the latest comes first. Most steps decide, as a new era or year breaks the rule."""
    numbers = [[int(part) for part in re.findall(r"\d{1,9}", str(date))] for date in dates[:200]]
    steps = list(pairwise(numbers))
    return sum(b < a for a, b in steps) > sum(b > a for a, b in steps)


def by_component(loadings: Array, belongs: ArrayLike) -> list[list[int]]:
    """The variables in blocks: those closest to each component, largest first; then the rest."""
    sizes = np.abs(loadings).round(12)
    home = np.where(belongs, sizes.argmax(axis=1), sizes.shape[1])
    order = np.argsort(-sizes.max(axis=1), kind="stable")
    return [order[home[order] == at].tolist() for at in range(sizes.shape[1] + 1)]
