"""What is kept of each batch: exact moments, and the rows themselves or a seeded sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pcareport.errors import PcaReportError
from pcareport.prepare.batch import Batch
from pcareport.stats import SEED, Array
from pcareport.stats.moments import Moments
from pcareport.text import say

HELD_CELLS = 4_000_000  # up to here, every row is held
MAX_COMPONENTS = 5_000


@dataclass(frozen=True)
class Digest:
    n: int
    moments: Moments | None  # None where there are gaps
    low: Array
    high: Array
    sample: Batch
    extremes: Batch  # rows that hold a variable's lowest or highest value, which a sample misses

    @classmethod
    def of(cls, batch: Batch) -> "Digest":
        values = batch.values
        moments = Moments.of(values, batch.weights)
        has_gaps = bool(np.isnan(moments.mean).any())
        return cls(
            len(values),
            None if has_gaps else moments,
            np.fmin.reduce(values, axis=0),
            np.fmax.reduce(values, axis=0),
            batch,
            _extremes(batch),
        )

    def __add__(self, other: "Digest") -> "Digest":
        n, p = self.n + other.n, len(self.low)
        if min(n, p) > MAX_COMPONENTS:
            raise PcaReportError(say("error.too_many_of_both", most=MAX_COMPONENTS))
        size = n if n * p <= HELD_CELLS else min(10_000, max(2_000, 1_000_000 // p))
        return Digest(
            n,
            self.moments + other.moments if self.moments and other.moments else None,
            np.fmin(self.low, other.low),
            np.fmax(self.high, other.high),
            _drawn([self.sample, other.sample], size),
            _extremes(Batch.joined([self.extremes, other.extremes])),
        )


def _lots(rows: NDArray[np.int64]) -> NDArray[np.uint64]:
    """A fixed random number for each row (SplitMix64), so that any split draws the same sample."""
    lots = (rows + SEED).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ (lots >> np.uint64(shift))) * np.uint64(factor)
    return lots ^ (lots >> np.uint64(31))


def _drawn(batches: list[Batch], size: int) -> Batch:
    lots = [_lots(batch.rows) for batch in batches]
    if sum(map(len, lots)) <= size:
        return Batch.joined(batches)
    cut = np.partition(np.concatenate(lots), size - 1)[size - 1]
    return Batch.joined([batch.only(own <= cut) for batch, own in zip(batches, lots, strict=True)])


def _extremes(batch: Batch) -> Batch:
    values = batch.values[:, :500]
    lowest, highest = values.argmin(axis=0), values.argmax(axis=0)
    if np.isnan(values[lowest, np.arange(len(lowest))]).any():  # these stop at the first gap
        gaps = np.isnan(values)
        lowest = np.where(gaps, np.inf, values).argmin(axis=0)
        highest = np.where(gaps, -np.inf, values).argmax(axis=0)
    return batch.only(np.unique([lowest, highest]))
