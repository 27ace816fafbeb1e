"""Types: clusters of rows on the kept components, where the table has any or the user asks."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.cuts import Distance, Sharpness, best_cut
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import FEWEST_UNSEEN, Marks, Portrait, portrait_of, weights_of
from pcareport.stats import Array
from pcareport.stats.clusters import (
    Codes,
    nearest,
    silhouette,
    squared_distances,
)

LETTERS = ascii_uppercase[:12]


@dataclass(frozen=True)
class Types:
    count: int
    letters: tuple[str, ...]  # a type keeps its letter from one period to the next
    sizes: list[int]  # in all the rows, of a large table too
    shares: Array  # weighted
    centres: Array  # types × kept components, unrotated
    distance: Distance
    metric: Array  # distances are measured between scores @ metric
    sharpness: Sharpness
    silhouette: float
    marks: tuple[Marks, ...]  # as stored; `portrait` has them exactly
    asked: bool = False  # whether the number was the user's
    carried: bool = False  # whether the letters follow an earlier period's
    # Of the rows held. None of these is stored.
    codes: Codes | None = None
    members: tuple[Codes, ...] = ()  # each type's rows, from its centre outwards
    portrait: Portrait | None = None

    @property
    def distinct(self) -> bool:
        return self.sharpness == "distinct"

    @property
    def slots(self) -> list[int]:
        """Each type's place in a list of colours."""
        return [LETTERS.index(letter) for letter in self.letters]

    def letters_of(self, scores: Array) -> NDArray[np.object_]:
        """The type with the nearest centre, by unrotated scores; None for a row without scores."""
        codes = np.where(np.isnan(scores).any(axis=1), -1, self._squares(scores).argmin(axis=0))
        return np.array([*self.letters, None], object)[codes]

    def margins(self, scores: Array) -> Array:
        """How firmly each row is of its type: 0 on a border, 1 at the centre."""
        own, second = np.sqrt(np.sort(self._squares(scores), axis=0)[:2])
        return 1 - own / second

    def _squares(self, scores: Array) -> Array:
        points = scores[:, : len(self.metric)] @ self.metric
        return squared_distances(points, self.centres @ self.metric)


def find_types(
    model: Model,
    rows: Rows,
    every_row: Iterable[Rows],
    wanted: int | str,
    baseline: Model | None = None,
    earlier: Types | None = None,
) -> Types | None:
    """`wanted` is a number, "auto" or "none". `earlier` are the types of the baseline."""
    if wanted == "none" or (wanted == "auto" and (rows.groups or rows.scales)):
        return None
    before = _on_our_axes(model, baseline, earlier) if baseline and earlier else None
    asked = wanted if isinstance(wanted, int) else None
    cut = best_cut(model, rows, asked, before, earlier.distance if earlier else "scores")
    if cut is None:
        return None

    points, metric, weights = cut.space.points, cut.space.metric, weights_of(rows)
    centres = _coarse_if_telling(points, cut.centres)
    if earlier and before is not None:
        letters = _inherited(centres, before @ metric, earlier.letters)
    else:
        letters = _by_size(points, centres, weights)
    centres = centres[np.argsort(letters)]
    codes, count = nearest(points, centres), len(centres)
    sizes, shares = _counted(model, every_row, centres, metric)
    portrait = portrait_of(model.variables, rows, codes, count)
    outwards = np.argsort(squared_distances(points, centres).min(axis=0).round(9), kind="stable")
    return Types(
        count,
        tuple(sorted(letters)),
        sizes,
        shares,
        centres @ np.linalg.inv(metric),
        cut.space.distance,
        metric,
        cut.sharpness,
        silhouette(points, centres, weights),
        portrait.rough_marks,
        asked=asked is not None,
        carried=before is not None,
        codes=codes,
        members=tuple(outwards[codes[outwards] == code] for code in range(count)),
        portrait=portrait,
    )


def _on_our_axes(model: Model, baseline: Model, earlier: Types) -> Array | None:
    """The baseline's centres, each as far from this period's mean as it was from its own."""
    theirs = {name: at for at, name in enumerate(baseline.variables)}
    ours = [at for at, name in enumerate(model.variables) if name in theirs]
    if 2 * len(ours) < len(model.variables):
        return None
    shared = [theirs[model.variables[at]] for at in ours]
    scaled = earlier.centres @ baseline.fit.vectors[shared, : earlier.centres.shape[1]].T
    scaled *= model.fit.spread[ours] / baseline.fit.spread[shared]
    return scaled @ model.fit.vectors[ours, : model.k]


def _inherited(centres: Array, before: Array, letters: tuple[str, ...]) -> list[str]:
    """The closest pairs share a letter. A type left over gets one that was not in use."""
    distances, given = squared_distances(before, centres), {}
    for _ in range(min(distances.shape)):
        ours, theirs = divmod(int(distances.argmin()), len(before))
        given[ours] = letters[theirs]
        distances[ours], distances[:, theirs] = np.inf, np.inf
    unused = (letter for letter in LETTERS if letter not in letters)
    return [given.get(at) or next(unused) for at in range(len(centres))]


def _by_size(points: Array, centres: Array, weights: Array) -> list[str]:
    sizes = np.bincount(nearest(points, centres), weights, len(centres))
    largest_first = np.lexsort((centres[:, 0], -sizes.round(9)))
    return [LETTERS[place] for place in np.argsort(largest_first)]


def _coarse_if_telling(points: Array, centres: Array) -> Array:
    """The centre of a type of one is that row. It follows from the others, so all are rounded."""
    codes = nearest(points, centres)
    if np.bincount(codes).min() >= FEWEST_UNSEEN:
        return centres
    step = points.std(axis=0) / 4
    while True:  # no coarser than leaves every row in its type
        step = step / 2
        coarse = np.round(centres / step) * step
        if np.array_equal(nearest(points, coarse), codes):
            return coarse


def _counted(
    model: Model, batches: Iterable[Rows], centres: Array, metric: Array
) -> tuple[list[int], Array]:
    sizes, weights = np.zeros(len(centres), int), np.zeros(len(centres))
    for batch in batches:
        codes = nearest(model.fit.scores(batch.values, model.k) @ metric, centres)
        sizes += np.bincount(codes, minlength=len(centres))
        weights += np.bincount(codes, batch.weights, len(centres))
    return sizes.tolist(), weights / weights.sum()
