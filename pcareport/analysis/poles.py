"""What lies at each end of a component, and what may truthfully be said about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.parts import Rows
from pcareport.stats import Array

SALIENT = 0.4
_NEAR_PEAK = 0.6  # of the strongest variable, where none is salient
_OPPOSED = 0.55  # the weaker end of a contrast, against the stronger
_NEARLY_ALL = 0.75  # of the variables
_CANDIDATES = 3  # a sentence speaks only of so many variables and subjects at an end
_HIGH_ROW, _HIGH_GROUP = 0.2, 0.1  # SDs above the mean
_BEYOND_CHANCE = 3  # standard errors, for a group's mean score
_NOTICEABLE, _MARKED = 0.03, 0.1  # shares of the variance that lie between groups

Kind = Literal["contrast", "side", "size"]


@dataclass(frozen=True)
class Poles:
    """The variables that are high at each end, the strongest first."""

    low: list[int]
    high: list[int]
    kind: Kind
    main: int  # the end with the strongest variable: −1 or 1
    is_faint: bool  # they are high only relative to the others

    @classmethod
    def of(cls, strength: Array, correlations: Array, ordered: bool = False) -> "Poles":
        """Of ordered variables, each end has the run around its peak, in order."""
        peak = int(np.abs(strength).round(12).argmax())
        main, largest = (1 if strength[peak] >= 0 else -1), abs(strength[peak])
        cut = SALIENT if largest >= SALIENT else max(_NEAR_PEAK * largest, 1e-12)
        along = main * strength
        is_size = np.mean(along >= SALIENT) >= _NEARLY_ALL and np.mean(along < 0) <= 0.1
        kind: Kind = "side"
        if is_size and len(strength) > 2:
            kind = "size"
        elif -along.min() >= max(cut, _OPPOSED * largest):
            kind = "contrast"
        low, high = ((_run if ordered else _strongest)(end * strength, cut) for end in (-1, 1))
        return cls(low, high, kind, main, bool(abs(correlations[peak]) < SALIENT))

    def variables(self, end: int) -> list[int]:
        return self.high if end > 0 else self.low


def _strongest(pulls: Array, cut: float) -> list[int]:
    return np.argsort(-pulls.round(12), kind="stable")[: np.sum(pulls >= cut)].tolist()


def _run(pulls: Array, cut: float) -> list[int]:
    if pulls.max() < cut:
        return []
    peak, weak = int(pulls.argmax()), np.flatnonzero(pulls < max(cut, _NEAR_PEAK * pulls.max()))
    return list(
        range(weak[weak < peak].max(initial=-1) + 1, weak[weak > peak].min(initial=len(pulls)))
    )


@dataclass(frozen=True)
class Claim:
    """Each of these subjects is high, or each is low, in each of these variables."""

    variables: list[int]
    subjects: list[int]


@dataclass(frozen=True)
class Subjects:
    """The rows, or the groups, that a sentence may name."""

    rows: Rows
    scores: Array  # subjects × components
    members: list[NDArray[np.intp]] | None  # each group's rows
    stands_out: NDArray[np.bool_]  # subjects × components: not at the centre by chance
    separation: float = 1  # the share of the first two components' variance that lies between them

    @classmethod
    def of_rows(cls, rows: Rows, scores: Array) -> "Subjects":
        return cls(rows, scores, None, np.abs(scores) > 1e-9 * np.abs(scores).max())

    @classmethod
    def of_groups(
        cls, rows: Rows, scores: Array, codes: NDArray[np.intp], count: int
    ) -> "Subjects":
        """Every group has rows."""
        members = [np.flatnonzero(codes == code) for code in range(count)]
        means = np.array([_mean(scores, rows, group) for group in members])
        sizes = np.array([len(group) for group in members])[:, None]
        distance = np.abs(means) / np.maximum(scores.std(axis=0), 1e-300)
        errors = np.sqrt(np.maximum(1 / sizes - 1 / len(scores), 0))
        # A few rows can never be three standard errors out, but they can be far out.
        stands_out = distance > np.clip(_BEYOND_CHANCE * errors, _HIGH_GROUP, 0.8 + 1 / sizes)
        between, total = (sizes * means**2).sum(axis=0), np.maximum((scores**2).sum(axis=0), 1e-300)
        stands_out &= between >= _NOTICEABLE * total
        return cls(rows, means, members, stands_out, float(between[:2].sum() / total[:2].sum()))

    def displace(self, named_rows: bool) -> bool:
        """Whether these groups, rather than the rows or the variables, are the story."""
        is_positioning = not named_rows and len(self.scores) > 2
        needed = _NOTICEABLE if is_positioning else _MARKED
        return bool(self.stands_out[:, :2].any() and self.separation >= needed)

    def at_end(self, component: int, end: int) -> list[int]:
        """The few furthest out."""
        reach = end * self.scores[:, component]
        furthest = np.argsort(-reach, kind="stable")[:_CANDIDATES].tolist()
        return [at for at in furthest if reach[at] > 0 and self.stands_out[at, component]]

    def are(self, way: int, subject: int, variables: Sequence[int]) -> bool:
        """Whether the subject is high (1) or low (−1) in all these variables, as measured."""
        values, gaps = self.rows.values[:, variables], self.rows.gaps
        members = np.array([subject]) if self.members is None else self.members[subject]
        if gaps is not None and (gaps[members][:, variables].mean(axis=0) > 0.5).any():
            return False
        mean, sd = _mean(values, self.rows, np.arange(len(values))), values.std(axis=0)
        if self.members is not None:
            return bool((way * (_mean(values, self.rows, members) - mean) > _HIGH_GROUP * sd).all())
        own = values[subject]
        past_median = way * (own - np.median(values, axis=0)) >= 0
        return bool((past_median & (way * (own - mean) > _HIGH_ROW * sd)).all())

    def claim(
        self, component: int, end: int, way: int, variables: list[int], together: bool
    ) -> Claim | None:
        """The most that is true of the furthest one or two. A run is claimed only whole."""
        furthest = self.at_end(component, end)
        parts = [variables] if together else [[one] for one in variables[:_CANDIDATES]]
        for subjects in filter(None, [furthest[:2], *([one] for one in furthest)]):
            true = [part for part in parts if all(self.are(way, one, part) for one in subjects)]
            if true:
                return Claim([one for part in true[:2] for one in part], subjects)
        return None


def _mean(values: Array, rows: Rows, chosen: NDArray[np.intp]) -> Array:
    weights = None if rows.weights is None else rows.weights[chosen]
    return np.average(values[chosen], axis=0, weights=weights)
