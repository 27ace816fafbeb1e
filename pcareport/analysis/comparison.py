"""What a comparison with an earlier period finds, and what it needs stored."""

from dataclasses import dataclass, field

import numpy as np

from pcareport.analysis.parts import Labels
from pcareport.stats import Array
from pcareport.stats.change import Movement
from pcareport.stats.matching import Match
from pcareport.stats.pca import Fit


@dataclass(frozen=True)
class Core:
    """The table without its few wild rows. Periods are compared on this."""

    fit: Fit
    kurtosis: Array


@dataclass(frozen=True)
class Anchor:
    """The user's names for components, and the loadings for which they were meant."""

    labels: Labels
    variables: tuple[str, ...]
    loadings: dict[str, Array]  # "PC" and, if rotated, "RC": variables × components


@dataclass(frozen=True)
class Point:
    """One period in the trend."""

    period: str
    n: int
    k: int
    ratios: tuple[float, ...]  # the first few
    changed: bool | None


@dataclass(frozen=True)
class Travel:
    """A row or group on the baseline's axes, in the baseline's standard deviations."""

    name: str
    before: Array
    after: Array


@dataclass(frozen=True)
class Misfits:
    count: int
    screened: int
    baseline_share: float  # of the baseline's own rows past the same limits
    labels: tuple[str | int, ...]  # the first few


@dataclass(frozen=True)
class Comparison:
    changed: bool  # the verdict on structure
    identical: bool
    variables: tuple[str, ...]  # those in both periods, to which the arrays below refer
    added: tuple[str, ...]
    removed: tuple[str, ...]
    movement: Movement
    moved: tuple[str, ...]
    partners: dict[str, tuple[tuple[str, ...], tuple[str, ...]]]  # closest before, and now
    matches: tuple[Match, ...]  # this period's components to the baseline's
    loadings_before: Array
    shifted: tuple[str, ...]  # variables whose level moved
    means_before: Array
    shifts: Array  # in the baseline's standard deviations
    centre: Array | None  # of this period on the baseline's axes; None if variables went
    groups: tuple[Travel, ...]
    rows: tuple[Travel, ...]  # those that moved furthest
    misfits: Misfits | None
    baseline: Point
    trend: tuple[Point, ...]  # the earlier periods
    ratios_before: Array
    stretched: dict[str, float] = field(
        default_factory=dict
    )  # SD now ÷ SD before, where it changed
    set_aside: tuple[int, int] = (0, 0)  # wild rows, before and now
    repeated: int = 0  # named rows whose values are still the baseline's

    @property
    def anything(self) -> bool:
        return bool(self.changed or self.shifted or self.stretched or self.added or self.removed)

    @property
    def is_blunt(self) -> bool:
        """Whether sampling noise would hide all but a very large change of structure."""
        return not self.changed and float(np.median(self.movement.noise)) > 0.8
