"""What a comparison with an earlier period finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pcareport.analysis.parts import Labels
from pcareport.stats import Array
from pcareport.stats.matching import Match
from pcareport.stats.pca import Fit
from pcareport.stats.periods.movement import Movement

Verdict = Literal["changed", "unchanged", "unknown"]
_ODD_SIZE = 1.6  # times as many rows as before, or as few
SAME_COMPONENT = 0.8  # the congruence below which two components are not the same one


def in_common(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[int], list[int]]:
    """Where the names that both have stand in each."""
    place = {name: at for at, name in enumerate(theirs)}
    shared = [at for at, name in enumerate(ours) if name in place]
    return shared, [place[ours[at]] for at in shared]


@dataclass(frozen=True)
class Core:
    """A table without its few wild rows, as version 1 stored it."""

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
    means: dict[str, float] = field(default_factory=dict)  # with logarithms undone


@dataclass(frozen=True)
class Level:
    """A variable's mean in two periods, with logarithms undone; over the pairs, if any."""

    name: str
    before: float
    after: float
    growth: float | None  # after ÷ before − 1; None where values can be negative
    shift: float  # in the baseline's standard deviations
    rose: int  # paired rows
    fell: int

    @property
    def way(self) -> Literal["rose", "fell"]:
        return "rose" if self.after > self.before else "fell"

    @property
    def size(self) -> float:
        """For putting the largest first. One standard deviation ranks with 25 %."""
        if self.growth is None:
            return abs(self.shift) / 4
        return abs(self.growth) / (1 + self.growth / 2)


@dataclass(frozen=True)
class RowMove:
    name: str
    variable: str | None  # None for the mean over all variables
    growth: float | None
    shift: float  # in standard deviations between the rows


@dataclass(frozen=True)
class RankMove:
    name: str
    before: int
    after: int


@dataclass(frozen=True)
class TypeMove:
    name: str
    before: str  # letters
    after: str


@dataclass(frozen=True)
class Travel:
    """A row or group on the baseline's axes, in the baseline's standard deviations."""

    name: str
    before: Array
    after: Array


@dataclass(frozen=True)
class Tracks:
    """Every row on the baseline's first two axes, for the map. Never stored."""

    before: Array  # NaN for a new row
    after: Array
    gone: dict[str, Array]  # where the baseline's other rows stood
    prefix: str  # PC or RC
    numbers: list[int]  # of the present components that match the two
    shares: Array
    loadings: Array
    variables: list[str]


@dataclass(frozen=True)
class Misfits:
    count: int
    screened: int
    baseline_share: float  # of the baseline's own rows past the same limits
    labels: tuple[str | int, ...]  # the first few


@dataclass(frozen=True)
class YearAgo:
    period: str
    levels: tuple[Level, ...]
    shifted: tuple[str, ...]


@dataclass(frozen=True)
class Drift:
    """What has added up since an older period, though no single step showed it."""

    period: str
    levels: tuple[Level, ...] = ()
    moved: tuple[str, ...] = ()  # in the structure


@dataclass(frozen=True)
class GroupTrend:
    name: str
    periods: tuple[str, ...]
    scores: Array  # periods × 2: means on the present axes, in their standard deviations


@dataclass(frozen=True)
class Comparison:
    """The schema describes each field."""

    changed: bool  # in structure alone
    identical: bool
    variables: tuple[str, ...]  # those in both periods, to which the arrays refer
    added: tuple[str, ...]
    removed: tuple[str, ...]
    movement: Movement
    moved: tuple[str, ...]
    partners: dict[str, tuple[tuple[str, ...], tuple[str, ...]]]  # lost, and gained
    matches: tuple[Match, ...]  # this period's components to the baseline's
    loadings_before: Array
    shifted: tuple[str, ...]
    means_before: Array
    shifts: Array
    centre: Array | None
    groups: tuple[Travel, ...]
    rows: tuple[Travel, ...]
    misfits: Misfits | None
    baseline: Point
    trend: tuple[Point, ...]
    ratios_before: Array
    stretched: dict[str, float] = field(default_factory=dict)
    set_aside: tuple[int, int] = (0, 0)
    repeated: int = 0

    levels: tuple[Level, ...] = ()
    unsure: tuple[str, ...] = ()
    units: dict[str, float] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    paired: int = 0
    lost_pairing: bool = False
    serial: bool = False
    rows_jumped: list[str] = field(default_factory=list)
    rows_gone: list[str] = field(default_factory=list)
    rows_new: list[str] = field(default_factory=list)
    jumps: tuple[RowMove, ...] = ()
    rises: tuple[RowMove, ...] = ()
    falls: tuple[RowMove, ...] = ()
    ranks: tuple[RankMove, ...] = ()
    types: tuple[TypeMove, ...] = ()
    tracks: Tracks | None = None

    # These need a history.
    year_ago: YearAgo | None = None
    seasonal: tuple[str, ...] = ()
    drifts: tuple[Drift, ...] = ()
    group_trends: tuple[GroupTrend, ...] = ()
    wanted_period: str | None = None

    @property
    def anything(self) -> bool:
        return bool(self.shifted or self.stretched or self._beyond_levels)

    @property
    def is_only_seasonal(self) -> bool:
        all_repeat = bool(self.shifted) and set(self.shifted) == set(self.seasonal)
        return all_repeat and not self.stretched_beyond_level and not self._beyond_levels

    @property
    def _beyond_levels(self) -> bool:
        in_columns = self.units or self.added or self.removed
        return bool(self.changed or in_columns or self.rows_jumped or self.rows_gone)

    @property
    def verdict(self) -> Verdict:
        """The one verdict, behind page 1, the log, the index and the exit status."""
        if self.anything:
            return "changed"
        is_open = self.movement.is_blunt or self.unsure or self.lost_pairing
        return "unknown" if is_open and not self.identical else "unchanged"

    @property
    def stretched_beyond_level(self) -> dict[str, float]:
        """Halving every value halves the SD too, which is no news of its own."""
        scaled = {
            level.name: 1 + level.growth
            for level in self.levels_of(self.shifted)
            if level.growth is not None
        }
        return {
            name: times
            for name, times in self.stretched.items()
            if name not in self.units and not 2 / 3 < scaled.get(name, 1) / times < 3 / 2
        }

    @property
    def total_growth(self) -> float | None:
        """Of all the variables together, which means something only for a ledger's sums."""
        before = sum(level.before for level in self.levels)
        is_whole = self.levels and before > 0 and not self.units
        return sum(level.after for level in self.levels) / before - 1 if is_whole else None

    @property
    def largest_levels(self) -> list[Level]:
        """Those behind the verdict come first."""
        by_size = [level.name for level in sorted(self.levels, key=lambda level: -level.size)]
        first = (*self.shifted, *self.unsure, *self.moved[:1])
        return self.levels_of(list(dict.fromkeys([*first, *by_size])))

    def is_odd_size(self, n: int) -> bool:
        return max(n / self.baseline.n, self.baseline.n / n) > _ODD_SIZE

    def is_stale(self, n: int) -> bool:
        return self.repeated >= n / 2

    def levels_of(self, variables: Sequence[str]) -> list[Level]:
        each = {level.name: level for level in self.levels}
        return [each[name] for name in variables]
