"""The findings that an analysis is made of. All but `Rows` are stored in the JSON."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pcareport.stats import Array
from pcareport.stats.groups import GroupEffects
from pcareport.stats.moments import Moments

Labels = dict[str, dict[str, str]]  # name → language → display name


@dataclass(frozen=True)
class Settings:
    """The options that shaped the numbers."""

    scale: str
    k: int | str
    threshold: float
    missing: str
    rotate: str | None
    logged: tuple[str, ...]
    na: tuple[str, ...]
    where: tuple[str, ...]
    given: dict[str, str]  # the reading and column options that the user set
    correlation: str = "pearson"
    positive: tuple[str, ...] = ()  # such as PC1=sales
    types: int | str = "auto"


@dataclass(frozen=True)
class Shape:
    """Each variable's distribution, over the rows that were held."""

    rows: int
    skewness: Array
    kurtosis: Array
    positive: list[bool]

    @classmethod
    def of(cls, moments: Moments, values: Array, low: Array) -> "Shape":
        standard = (values - moments.mean) / np.where(moments.sd > 0, moments.sd, 1)
        squares = standard * standard
        rows = len(standard)
        variance = np.maximum(squares.mean(axis=0), 1e-12)
        return cls(
            rows,
            np.einsum("ij,ij->j", squares, standard) / rows / variance**1.5,
            np.maximum(np.einsum("ij,ij->j", squares, squares) / rows / variance**2, 1),
            (low > 0).tolist(),
        )

    @classmethod
    def normal(cls, p: int) -> "Shape":
        """What is assumed where there are no rows."""
        return cls(0, np.zeros(p), np.full(p, 3.0), [False] * p)


@dataclass(frozen=True)
class UnusualRow:
    label: str | int
    within: float  # T² as a multiple of its limit
    off: float  # Q likewise
    above: tuple[str, ...]  # the variables responsible
    below: tuple[str, ...]


@dataclass(frozen=True)
class Unusual:
    screened: int  # rows looked at
    fitted_on_sample: bool
    labels: tuple[str | int, ...]  # most unusual first
    details: tuple[UnusualRow, ...]  # of the first few
    ratios_without: Array | None
    congruence_without: Array | None
    together: bool = False  # they lie in one direction, like a segment of their own
    # These are never stored.
    keys: tuple[object, ...] | None = None  # the same rows, as the scores are indexed
    excess: Array | None = None  # T² and Q of each row screened, as multiples of their limits
    names: NDArray[np.object_] | None = None  # of the rows screened


@dataclass(frozen=True)
class Dominant:
    """One row that makes up much of a component by itself."""

    component: int
    label: str | int
    share: float


@dataclass(frozen=True)
class Groups:
    column: str
    names: tuple[str, ...]
    effects: GroupEffects  # on the shown components
    rotated: GroupEffects | None = None

    @property
    def final(self) -> GroupEffects:
        return self.rotated or self.effects


@dataclass(frozen=True)
class Association:
    """Of a numeric group with the rotated components, or else the shown ones."""

    correlations: Array
    p: Array
    clearest: int | None  # None unless it is significant, allowing for the number of components


@dataclass(frozen=True)
class Rows:
    """The rows behind the pictures: all of them, or a sample of a large table."""

    names: NDArray[np.object_]  # labels, or else numbers
    values: Array  # as analysed
    original: Array  # before logarithms, --per and --transform; gaps are NaN where these differ
    weights: Array | None
    groups: dict[str, NDArray[np.object_]]  # by column; "" where a row is in none
    scales: dict[str, Array]  # numeric groups, by column
    labelled: bool  # the names are labels, which may be printed
    dated: bool  # the rows are in time order, either way
    gaps: NDArray[np.bool_] | None = None  # the values that were filled in
