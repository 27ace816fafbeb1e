"""Types: clusters of rows on the kept components, where the table has any or the user asks."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.model import Model
from pcareport.analysis.parts import Rows
from pcareport.analysis.profiles import FEWEST_UNSEEN, Marks, Profile, profile_of, weights_of
from pcareport.errors import PcaReportError
from pcareport.stats import Array
from pcareport.stats.clusters import (
    Codes,
    cost,
    k_means,
    nearest,
    persistence,
    refined,
    silhouette,
    squared_distances,
)
from pcareport.stats.valleys import ValleyTest
from pcareport.text import say

Sharpness = Literal["distinct", "gradual", "untested"]

LETTERS = ascii_uppercase[:12]
_FEWEST_JUDGED = 20  # rows; with fewer, failing the test says nothing
_CARRIED_COST = 1.15  # last period's types are kept while they fit nearly as well as new ones
_PERSISTENT = 0.3


@dataclass(frozen=True)
class Types:
    count: int
    letters: tuple[str, ...]  # a type keeps its letter from one period to the next
    sizes: list[int]  # in all the rows, of a large table too
    shares: Array  # weighted
    centres: Array  # types × kept components, unrotated
    sharpness: Sharpness
    silhouette: float
    marks: tuple[Marks, ...]  # as stored; `profile` has them exactly
    asked: bool = False  # whether the number was the user's
    carried: bool = False  # whether the letters follow an earlier period's
    # Of the rows held. None of these is stored.
    codes: Codes | None = None
    members: tuple[Codes, ...] = ()  # each type's rows, from its centre outwards
    profile: Profile | None = None

    @property
    def distinct(self) -> bool:
        return self.sharpness == "distinct"

    @property
    def slots(self) -> list[int]:
        """Each type's place in a list of colours."""
        return [LETTERS.index(letter) for letter in self.letters]

    def letters_of(self, scores: Array) -> NDArray[np.object_]:
        """The type with the nearest centre, by unrotated scores; None for a row without scores."""
        points = scores[:, : self.centres.shape[1]]
        codes = np.where(np.isnan(points).any(axis=1), -1, nearest(points, self.centres))
        return np.array([*self.letters, None], object)[codes]

    def margins(self, scores: Array) -> Array:
        """How firmly each row is of its type: 0 on a border, 1 at the centre."""
        squares = squared_distances(scores[:, : self.centres.shape[1]], self.centres)
        own, second = np.sqrt(np.sort(squares, axis=0)[:2])
        return 1 - own / second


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
    points, weights = model.fit.scores(rows.values, model.k), weights_of(rows)
    test = ValleyTest(model.fit.scaled(rows.values), model.fit.vectors[:, : model.k])
    before = _on_our_axes(model, baseline, earlier) if baseline and earlier else None
    if isinstance(wanted, int):
        centres = _so_many(points, weights, wanted, before)
        sharpness = _sharpness(test, rows, points, centres)
    elif (found := _distinct(test, rows, points, before)) is not None:
        centres, sharpness = found, "distinct"
    else:
        return None

    centres = _coarse_if_telling(points, centres)
    if earlier and before is not None:
        letters = _inherited(centres, before, earlier.letters)
    else:
        letters = _by_size(points, centres, weights)
    centres = centres[np.argsort(letters)]
    codes, count = nearest(points, centres), len(centres)
    sizes, shares = _counted(model, every_row, centres)
    profile = profile_of(model.variables, rows, codes, count)
    outwards = np.argsort(squared_distances(points, centres).min(axis=0).round(9), kind="stable")
    return Types(
        count,
        tuple(sorted(letters)),
        sizes,
        shares,
        centres,
        sharpness,
        silhouette(points, centres, weights),
        profile.rough_marks,
        asked=isinstance(wanted, int),
        carried=before is not None,
        codes=codes,
        members=tuple(outwards[codes[outwards] == code] for code in range(count)),
        profile=profile,
    )


def _so_many(points: Array, weights: Array, count: int, before: Array | None) -> Array:
    centres = refined(points, k_means(points, count, weights), weights)
    if (filled := _occupied(points, centres)) < count:
        raise PcaReportError(say("error.too_many_types", count=count, most=filled))
    if before is None or len(before) != count:
        return centres
    carried = refined(points, before, weights)
    fits = cost(points, carried, weights) <= _CARRIED_COST * cost(points, centres, weights)
    return carried if fits and _occupied(points, carried) == count else centres


def _distinct(test: ValleyTest, rows: Rows, points: Array, before: Array | None) -> Array | None:
    """The centres of types with valleys between them. A few stray rows join the nearest."""
    weights = weights_of(rows)
    passed = []
    if before is not None and test.passes(carried := refined(points, before, weights)):
        passed.append(carried)
    if (fresh := test.clusters()) is not None:
        passed.append(refined(points, fresh, weights))
    if not passed:
        return None
    centres = test.without_strays(max(passed, key=test.count))
    return None if len(centres) < 2 or _is_a_series(rows, points, centres) else centres


def _sharpness(test: ValleyTest, rows: Rows, points: Array, centres: Array) -> Sharpness:
    if test.passes(centres):
        return "untested" if _is_a_series(rows, points, centres) else "distinct"
    return "gradual" if len(points) >= _FEWEST_JUDGED and test.count(centres) > 1 else "untested"


def _is_a_series(rows: Rows, points: Array, centres: Array) -> bool:
    """A series lingers here and there, and so leaves clumps that the test would take for types."""
    if persistence(points, nearest(points, centres)) < _PERSISTENT:
        return False
    steps = np.diff(rows.original, axis=0)
    is_sorted = ~(steps < 0).any(axis=0) | ~(steps > 0).any(axis=0)
    return rows.dated or not is_sorted.any()


def _occupied(points: Array, centres: Array) -> int:
    return len(np.unique(nearest(points, centres)))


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


def _counted(model: Model, batches: Iterable[Rows], centres: Array) -> tuple[list[int], Array]:
    sizes, weights = np.zeros(len(centres), int), np.zeros(len(centres))
    for batch in batches:
        codes = nearest(model.fit.scores(batch.values, model.k), centres)
        sizes += np.bincount(codes, minlength=len(centres))
        weights += np.bincount(codes, batch.weights, len(centres))
    return sizes.tolist(), weights / weights.sum()
