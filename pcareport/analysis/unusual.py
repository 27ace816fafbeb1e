"""Find the unusual rows, and see how the result moves without them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.digest import Digest, joined, picked
from pcareport.analysis.parts import Dominant, Unusual, UnusualRow
from pcareport.analysis.result import Analysis
from pcareport.read.source import Source
from pcareport.stats import Array
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.outliers import Screen, fit_screen, flagged_rows, sample_size
from pcareport.stats.pca import decompose

DETAILED = 6
_DOMINANT_SHARE = 0.33


def with_unusual_rows(analysis: Analysis, digest: Digest, source: Source) -> Analysis:
    rows = analysis.rows
    assert rows is not None
    held, sample = digest.sample, digest.sample.values
    if len(sample) < analysis.n:
        held = joined([held, picked(digest.extremes, ~np.isin(digest.extremes.rows, held.rows))])
    names = source.row_names(held)
    analysis = replace(analysis, dominant=_dominant(analysis, held.values, names))
    screen = fit_screen(sample, analysis.k, analysis.settings.scale)
    if screen is None:
        return analysis
    excess = screen.excess(screen.distances(held.values))
    flagged = flagged_rows(excess)
    details = tuple(
        UnusualRow(names[at], *excess[at].tolist(), *_culprits(analysis, screen, held.values[at]))
        for at in flagged[:DETAILED]
    )
    ratios, congruence = _without(analysis, digest, held.values, flagged)
    on_sample = sample_size(len(analysis.variables)) < analysis.n
    return replace(
        analysis,
        screen=screen,
        unusual=Unusual(len(excess), on_sample, tuple(names[flagged]), details, ratios, congruence),
        rows=replace(rows, excess=excess, screened=names),
    )


def _dominant(
    analysis: Analysis, values: Array, names: NDArray[np.object_]
) -> tuple[Dominant, ...]:
    fit, k = analysis.fit, analysis.k
    shares = fit.scores(values, k) ** 2 / ((fit.n - 1) * fit.eigenvalues[:k])
    return tuple(
        Dominant(component, names[at], float(shares[at, component]))
        for component, at in enumerate(shares.argmax(axis=0))
        if shares[at, component] > max(_DOMINANT_SHARE, 8 / fit.n)
    )


def _culprits(analysis: Analysis, screen: Screen, row: Array) -> list[tuple[str, ...]]:
    blame = screen.blame(row)
    top = [at for at in np.argsort(-np.abs(blame))[:3] if abs(blame[at]) > np.abs(blame).max() / 2]
    return [tuple(analysis.variables[at] for at in top if side * blame[at] > 0) for side in (1, -1)]


def _without(
    analysis: Analysis, digest: Digest, values: Array, flagged: NDArray[np.intp]
) -> tuple[Array | None, Array | None]:
    """The kept components' ratios, and their likeness to the present ones, without those rows."""
    if not len(flagged) or digest.moments is None:
        return None, None
    rest = Moments.of(np.delete(values, flagged, axis=0))
    if len(values) < analysis.n and not digest.moments.is_wide:
        exact = digest.moments - Moments.of(values[flagged])
        if (exact.sd > 1e-5 * digest.moments.sd).all():  # or a gigantic value took every digit
            rest = exact
    fit, k = decompose(rest, analysis.settings.scale), analysis.k
    if fit.rank < k:
        return None, None
    pairs = match(analysis.fit.vectors[:, :k], fit.vectors[:, : k + 2])
    return fit.ratios[[pair.other for pair in pairs]], np.abs([pair.congruence for pair in pairs])
