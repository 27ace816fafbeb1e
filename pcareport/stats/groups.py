"""How far groups of rows differ: on all components at once, then on each, then in pairs.

No test assumes that the groups are alike in size or spread.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr

from pcareport.stats import Array, Positions

ALPHA = 0.05
MOST_COMPARED = 12  # the largest groups are compared in pairs
_TINY = 1e-12  # a variance this far below the component's is rounding error


@dataclass(frozen=True)
class FTest:
    f: float
    df1: float
    df2: float
    p: float


@dataclass(frozen=True)
class GroupEffects:
    sizes: list[int]
    means: Array  # groups × components
    between: Array  # η², the share of each component's variance that lies between groups
    p: Array  # of each component's test; 1 where there is none
    differing: list[list[tuple[int, int]]]  # per component: (higher group, lower group)
    pairs_tested: int
    tests: tuple[FTest, ...] = ()  # Welch's, a component each; none if the groups are too small
    overall: FTest | None = None  # on all the components at once
    tested: int = 0  # groups large enough to enter the tests
    significant: tuple[int, ...] = ()  # components on which the groups differ, clearest first

    @property
    def differ(self) -> bool:
        return self.overall is not None and self.overall.p < ALPHA


@dataclass(frozen=True)
class _Samples:
    """Each group's effective size, mean, and the covariance of that mean."""

    sizes: Array
    means: Array
    errors: Array

    def only(self, groups: Positions) -> "_Samples":
        return _Samples(self.sizes[groups], self.means[groups], self.errors[groups])


def compare_groups(scores: Array, codes: Positions, weights: Array | None = None) -> GroupEffects:
    weights = np.ones(len(codes)) if weights is None else weights
    sizes, totals = np.bincount(codes), np.bincount(codes, weights)
    centre = weights @ scores / weights.sum()
    sd = np.sqrt(weights @ (scores - centre) ** 2 / weights.sum())
    samples = _summarised((scores - centre) / np.where(sd > 0, sd, 1), codes, weights)
    between = np.minimum(totals @ samples.means**2 / totals.sum(), 1)

    # The variance of two rows is too wild to weight a mean by, unless there is nothing better.
    tested = np.flatnonzero(samples.sizes > (2.5 if np.sum(samples.sizes > 2.5) > 1 else 1.5))
    tests, overall, p, passed = [], None, np.ones(len(sd)), []
    if len(tested) > 1:
        tests = [_welch(samples.only(tested), at) for at in range(len(sd))]
        overall, p = _overall(samples.only(tested)), np.array([test.p for test in tests])
        passed = np.flatnonzero(p < ALPHA).tolist() if overall.p < ALPHA else []

    paired = np.sort(tested[np.argsort(-sizes[tested], kind="stable")[:MOST_COMPARED]])
    return GroupEffects(
        sizes.tolist(),
        samples.means * sd + centre,
        between,
        p,
        [_pairs(samples, paired, at) if at in passed else [] for at in range(len(sd))],
        len(paired) * (len(paired) - 1) // 2,
        tuple(tests),
        overall,
        len(tested),
        tuple(sorted(passed, key=lambda at: -between[at])),
    )


def _summarised(scores: Array, codes: Positions, weights: Array) -> _Samples:
    totals = np.bincount(codes, weights)
    shares = weights / totals[codes]
    sizes = 1 / np.bincount(codes, shares**2)  # Kish's
    means = np.column_stack([np.bincount(codes, shares * column) for column in scores.T])
    off = (scores - means[codes]) * np.sqrt(shares)[:, None]
    members = np.split(off[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
    scatter = np.array([own.T @ own for own in members]) + _TINY * np.eye(scores.shape[1])
    return _Samples(
        sizes, means.astype(float), scatter / np.maximum(sizes - 1, _TINY)[:, None, None]
    )


def _welch(samples: _Samples, at: int) -> FTest:
    """Welch's (1951) analysis of variance."""
    means, precisions = samples.means[:, at], 1 / samples.errors[:, at, at]
    shares, count = precisions / precisions.sum(), len(means)
    doubt = ((1 - shares) ** 2 / (samples.sizes - 1)).sum() / (count**2 - 1)
    f = precisions @ (means - shares @ means) ** 2 / (count - 1) / (1 + 2 * (count - 2) * doubt)
    return _f_test(f, count - 1, 1 / (3 * doubt))


def _overall(samples: _Samples) -> FTest:
    """Brown and Forsythe's (1974) F, summed over the components, with Box's (1954) freedom.

    Such an ANOVA-type statistic (Brunner, Dette and Munk, 1997) inverts no covariance matrix, so
    it holds for groups of a few rows too.
    """
    sizes, errors = samples.sizes, samples.errors
    shares = sizes / sizes.sum()
    between = sizes @ ((samples.means - shares @ samples.means) ** 2).sum(axis=1)
    traces, squares = np.einsum("gaa->g", errors), np.einsum("gab,gab->g", errors, errors)
    own = sizes * (1 - shares)
    expected = own @ traces
    pooled = np.einsum("g,gab->ab", sizes * shares, errors)
    across = (pooled**2).sum() - (sizes * shares) ** 2 @ squares
    # A sample's squared covariances are too large by about this much (Bai and Saranadasa, 1996).
    fair = np.maximum((squares - traces**2 / (sizes - 1)) * (sizes - 1) / sizes, squares / sizes)
    df1 = min(expected**2 / (own**2 @ fair + across), (len(sizes) - 1) * len(pooled))
    return _f_test(between / expected, df1, expected**2 / (own**2 @ (squares / (sizes - 1))))


def _f_test(f: float, df1: float, df2: float) -> FTest:
    return FTest(float(f), float(df1), float(df2), float(fdtrc(df1, df2, f)))


def _pairs(samples: _Samples, groups: Positions, at: int) -> list[tuple[int, int]]:
    """Welch's t-tests."""
    first, second = (groups[side] for side in np.triu_indices(len(groups), 1))
    errors, freedom = samples.errors[:, at, at], samples.sizes - 1
    gap, error = (
        samples.means[first, at] - samples.means[second, at],
        errors[first] + errors[second],
    )
    parts = sum((errors[side] / error) ** 2 / freedom[side] for side in (first, second))
    chance = 2 * stdtr(1 / parts, -np.abs(gap) / np.sqrt(error))
    higher, lower = np.where(gap > 0, [first, second], [second, first]).tolist()
    return [(higher[pair], lower[pair]) for pair in _holm(chance)]


def _holm(p: Array) -> Positions:
    """The tests that pass Holm's (1979) correction, the strongest first."""
    order = np.argsort(p, kind="stable")
    return order[np.logical_and.accumulate(p[order] * np.arange(len(p), 0, -1) < ALPHA)]
