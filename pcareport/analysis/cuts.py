"""The search for types: where to cut the cloud of scores, and how sharp the cut is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.analysis.model import Model
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import weights_of
from pcareport.errors import PcaReportError
from pcareport.stats import Array, canonical_sample
from pcareport.stats.clusters import cost, k_means, nearest, persistence, refined, within_metric
from pcareport.stats.valleys import MOST_TESTED, ValleyTest
from pcareport.text import say

Sharpness = Literal["distinct", "gradual", "untested"]
Distance = Literal["scores", "standardised", "within"]

_FEWEST_JUDGED = 20  # rows; with fewer, failing the test says nothing
_CARRIED_COST = 1.15  # earlier types are kept while they fit nearly as well as new ones
_PERSISTENT = 0.3


@dataclass(frozen=True)
class Space:
    """The scores as distances are measured in them."""

    distance: Distance
    metric: Array  # scores @ metric are the points
    points: Array
    rows: Rows
    test: ValleyTest


@dataclass(frozen=True)
class Cut:
    space: Space
    centres: Array  # in that space
    sharpness: Sharpness


def best_cut(
    model: Model, rows: Rows, count: int | None, before: Array | None, preferred: Distance
) -> Cut | None:
    """Into `count` types, or else as many distinct ones as there are.

    `before` are an earlier period's centres, as scores. On the scores as they are, k-means cuts
    across the longest axis, and misses types that lie side by side along it, as shops of two kinds
    and all sizes do. So it is run on standardised scores too, and then, where it found types, with
    distances measured by the spread within them.
    """
    scaled, vectors = model.fit.scaled(rows.values), model.fit.vectors[:, : model.k]
    scores, sample = scaled @ vectors, canonical_sample(scaled, MOST_TESTED)

    def space(distance: Distance, metric: Array) -> Space:
        return Space(distance, metric, scores @ metric, rows, ValleyTest(sample, vectors @ metric))

    def is_preferred(cut: Cut) -> bool:
        return cut.space.distance == preferred

    spaces = [space("scores", np.eye(model.k))]
    if model.k > 1:
        spaces.append(space("standardised", np.diag(model.fit.eigenvalues[: model.k] ** -0.5)))
    found = [cut for each in spaces if (cut := _distinct_cut(each, before))]
    if found and model.k > 1:
        finest = max(found, key=lambda cut: len(cut.centres))
        codes = nearest(finest.space.points, finest.centres)
        spaces.append(space("within", within_metric(scores, codes)))
        if cut := _distinct_cut(spaces[-1], before):
            found.append(cut)
    if count is None:
        return max(found, key=lambda cut: (len(cut.centres), is_preferred(cut)), default=None)
    cuts = [_cut_into(each, count, before) for each in spaces]
    return max(cuts, key=lambda cut: (cut.sharpness == "distinct", is_preferred(cut)))


def _cut_into(space: Space, count: int, before: Array | None) -> Cut:
    points, weights = space.points, weights_of(space.rows)
    centres = refined(points, k_means(points, count, weights), weights)
    if (filled := _occupied(points, centres)) < count:
        raise PcaReportError(say("error.too_many_types", count=count, most=filled))
    if before is not None and len(before) == count:
        carried = refined(points, before @ space.metric, weights)
        fits = cost(points, carried, weights) <= _CARRIED_COST * cost(points, centres, weights)
        if fits and _occupied(points, carried) == count:
            centres = carried
    return Cut(space, centres, _sharpness(space, centres))


def _distinct_cut(space: Space, before: Array | None) -> Cut | None:
    """Types with valleys between them, if there are any. A few stray rows join the nearest."""
    points, weights, test = space.points, weights_of(space.rows), space.test
    passed = []
    if before is not None and test.passes(
        carried := refined(points, before @ space.metric, weights)
    ):
        passed.append(carried)
    if (fresh := test.clusters()) is not None:
        passed.append(refined(points, fresh, weights))
    if not passed:
        return None
    centres = test.without_strays(max(passed, key=test.count))
    if len(centres) < 2 or _is_a_series(space, centres):
        return None
    return Cut(space, centres, "distinct")


def _sharpness(space: Space, centres: Array) -> Sharpness:
    if space.test.passes(centres):
        return "untested" if _is_a_series(space, centres) else "distinct"
    can_judge = len(space.points) >= _FEWEST_JUDGED and space.test.count(centres) > 1
    return "gradual" if can_judge else "untested"


def _is_a_series(space: Space, centres: Array) -> bool:
    """A series lingers here and there, and so leaves clumps that the test would take for types."""
    points = space.points
    if space.rows.dated:
        return persistence(points, np.zeros(len(points), np.intp)) >= _PERSISTENT
    # Without dates, rows may resemble their neighbours by being sorted: by type, or by a variable.
    if persistence(points, nearest(points, centres)) < _PERSISTENT:
        return False
    steps = np.diff(space.rows.original, axis=0)
    is_sorted = ~(steps < 0).any(axis=0) | ~(steps > 0).any(axis=0)
    return not is_sorted.any()


def _occupied(points: Array, centres: Array) -> int:
    return len(np.unique(nearest(points, centres)))
