"""Ranks in place of values, for Spearman's (1904) correlations."""

from dataclasses import dataclass

import numpy as np

from pcareport.stats import Array

_MOST_KNOTS = 257


@dataclass(frozen=True)
class RankScale:
    """Each variable's standardised rank at some of its values, so that new rows can be ranked."""

    values: tuple[Array, ...]
    ranks: tuple[Array, ...]

    @classmethod
    def of(cls, rows: Array, weights: Array | None = None) -> "RankScale":
        """With every distinct value. Ties share a mid-rank, and gaps take no part."""
        weights = np.ones(len(rows)) if weights is None else weights
        values, ranks = [], []
        for column in rows.T:
            seen = ~np.isnan(column)
            distinct, codes = np.unique(column[seen], return_inverse=True)
            shares = weights[seen] / weights[seen].sum()
            tied = np.bincount(codes, shares)
            centred = np.cumsum(tied) - tied / 2 - 0.5
            values.append(distinct)
            ranks.append(centred / np.sqrt(tied @ centred**2 / (1 - shares @ shares)))
        return cls(tuple(values), tuple(ranks))

    def thinned(self) -> "RankScale":
        """Few enough values to store; ranks between them are interpolated."""
        kept = [
            np.unique(np.searchsorted(own, np.linspace(own[0], own[-1], _MOST_KNOTS)))
            if len(own) > _MOST_KNOTS
            else np.arange(len(own))
            for own in self.ranks
        ]
        return RankScale(
            tuple(own[at] for own, at in zip(self.values, kept, strict=True)),
            tuple(own[at] for own, at in zip(self.ranks, kept, strict=True)),
        )

    def standardised(self, rows: Array) -> Array:
        """A value beyond those seen takes the lowest or the highest rank."""
        return np.column_stack(list(map(np.interp, rows.T, self.values, self.ranks)))

    def original(self, standardised: Array) -> Array:
        return np.column_stack(list(map(np.interp, standardised.T, self.ranks, self.values)))
