"""The rows in the order of their scores on one component."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.analysis.model import Model, component_names
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import weights_of
from pcareport.errors import PcaReportError, examples
from pcareport.stats import Array
from pcareport.text import say

_KEPT_AT_EACH_END = 2_500
_PULLS = 2  # kept for a row, in each direction
_LEAST_PULL = 0.05  # in points of the standard score: less would print as 0.0


@dataclass(frozen=True)
class Pull:
    """What one variable adds to a row's standard score. Those of all add up to the score − 50."""

    variable: int
    high: bool  # whether the row is above the mean of the variable
    points: float


@dataclass(frozen=True)
class Placed:
    label: str | int
    rank: int
    tied: int  # so many others have the same score
    score: float
    standard: float  # of mean 50 and SD 10
    lifts: tuple[Pull, ...]
    lowers: tuple[Pull, ...]
    highlighted: bool


@dataclass(frozen=True)
class Ranking:
    component: str  # such as PC1 or RC2
    mean: float = 0
    sd: float = 1
    # In order: all rows, or both ends of a large table and those highlighted. Never stored.
    rows: tuple[Placed, ...] = ()

    @property
    def prefix(self) -> str:
        return self.component[:2]

    @property
    def index(self) -> int:
        return int(self.component[2:]) - 1

    def axis(self, model: Model, scores: Array) -> Array:
        """The ranked component, from unrotated scores."""
        return (model.rotated(scores) if self.prefix == "RC" else scores)[:, self.index]


def ranks(scores: Array, among: Array) -> pd.arrays.IntegerArray:
    """1 for the highest of `among`, which is sorted. Ties share the better rank; NaN has none."""
    known = among[: np.searchsorted(among, np.nan)]
    rounding = 1e-11 * (known[-1] - known[0]) if len(known) else 0
    higher = len(known) - np.searchsorted(known, scores + rounding, side="right")
    return pd.arrays.IntegerArray(higher + 1, np.isnan(scores))


def rank_rows(
    model: Model, every_row: Iterable[Rows], component: str | None, highlight: Sequence[str]
) -> Ranking | None:
    if component is None:
        return None
    _check(model, component)
    coefficients = Ranking(component).axis(model, model.fit.vectors[:, : model.shown])
    names, scaled, scores, weights = _gathered(model, every_row, coefficients, highlight)
    mean = float(np.average(scores, weights=weights))
    sd = float(np.sqrt(np.cov(scores, aweights=weights)))

    own = scaled @ coefficients
    places = ranks(own, np.sort(scores)).to_numpy(int)
    tied = len(scores) + 1 - places - ranks(-own, np.sort(-scores)).to_numpy(int)
    points, is_high = 10 * scaled * coefficients / sd, scaled > 0
    placed = (
        Placed(
            names[at],
            int(places[at]),
            int(tied[at]),
            float(own[at]),
            float(50 + 10 * (own[at] - mean) / sd),
            _pulls(points[at], is_high[at], 1),
            _pulls(points[at], is_high[at], -1),
            str(names[at]) in highlight,
        )
        for at in np.argsort(places, kind="stable")
    )
    return Ranking(component, mean, sd, tuple(placed))


def _check(model: Model, component: str) -> None:
    offered = component_names(min(model.shown, model.fit.rank))
    if model.rotation:
        offered += component_names(model.k, "RC")
    if component not in offered:
        key = "error.rank_unrotated" if "RC" in component and not model.rotation else "error.rank"
        raise PcaReportError(say(key, component=component, offered=examples(offered, 16)))


def _gathered(
    model: Model, batches: Iterable[Rows], coefficients: Array, highlight: Sequence[str]
) -> tuple[NDArray[np.object_], Array, Array, Array]:
    """The names and scaled values of the rows that are listed; the scores and weights of all."""
    names, scaled = np.empty(0, object), np.empty((0, len(coefficients)))
    scores, weights = [], []
    for batch in batches:
        new = model.fit.scaled(batch.values)
        scores.append(new @ coefficients)
        weights.append(weights_of(batch))
        names, scaled = np.concatenate([names, batch.names]), np.vstack([scaled, new])
        order = np.argsort(-(scaled @ coefficients), kind="stable")
        listed = np.isin(names.astype(str), highlight) if highlight else np.zeros(len(names), bool)
        listed[order[:_KEPT_AT_EACH_END]] = listed[order[-_KEPT_AT_EACH_END:]] = True
        names, scaled = names[listed], scaled[listed]
    return names, scaled, np.concatenate(scores), np.concatenate(weights)


def _pulls(points: Array, is_high: NDArray[np.bool_], direction: int) -> tuple[Pull, ...]:
    largest = np.argsort(-direction * points, kind="stable")[:_PULLS].tolist()
    return tuple(
        Pull(at, bool(is_high[at]), float(points[at]))
        for at in largest
        if direction * points[at] >= _LEAST_PULL
    )
