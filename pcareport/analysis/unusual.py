"""Find the unusual rows, and see how the result moves without them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.digest import Digest
from pcareport.analysis.intake import Dataset
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Dominant, Unusual, UnusualRow
from pcareport.prepare.batch import Batch
from pcareport.stats import Array
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.outliers import Screen, fit_screen, flagged_rows, sample_size
from pcareport.stats.pca import decompose

DETAILED = 6
_DOMINANT_SHARE = 0.33


@dataclass(frozen=True)
class Screening:
    dominant: tuple[Dominant, ...]
    screen: Screen | None = None
    unusual: Unusual | None = None


def screen_rows(model: Model, digest: Digest, dataset: Dataset) -> Screening:
    held, sample = digest.sample, digest.sample.values
    if len(sample) < model.n:
        held = Batch.joined([held, digest.extremes.only(~np.isin(digest.extremes.rows, held.rows))])
    names = dataset.names(held)
    dominant = _dominant(model, held.values, names)
    screen = fit_screen(sample, model.k, model.settings.scale)
    if screen is None:
        return Screening(dominant)
    excess = screen.excess(screen.distances(held.values))
    flagged = flagged_rows(excess)
    details = tuple(
        UnusualRow(names[at], *excess[at].tolist(), *_culprits(model, screen, held.values[at]))
        for at in flagged[:DETAILED]
    )
    ratios, congruence = _without(model, digest, held.values, flagged)
    unusual = Unusual(
        screened=len(excess),
        fitted_on_sample=sample_size(len(model.variables)) < model.n,
        labels=tuple(names[flagged]),
        details=details,
        ratios_without=ratios,
        congruence_without=congruence,
        keys=tuple(dataset.keys(held.only(flagged)).tolist()),
        excess=excess,
        names=names,
    )
    return Screening(dominant, screen, unusual)


def _dominant(model: Model, values: Array, names: NDArray[np.object_]) -> tuple[Dominant, ...]:
    fit, k = model.fit, model.k
    shares = fit.scores(values, k) ** 2 / ((fit.n - 1) * fit.eigenvalues[:k])
    return tuple(
        Dominant(component, names[at], float(shares[at, component]))
        for component, at in enumerate(shares.argmax(axis=0))
        if shares[at, component] > max(_DOMINANT_SHARE, 8 / fit.n)
    )


def _culprits(model: Model, screen: Screen, row: Array) -> list[tuple[str, ...]]:
    blame = screen.blame(row)
    top = [at for at in np.argsort(-np.abs(blame))[:3] if abs(blame[at]) > np.abs(blame).max() / 2]
    return [tuple(model.variables[at] for at in top if side * blame[at] > 0) for side in (1, -1)]


def _without(
    model: Model, digest: Digest, values: Array, flagged: NDArray[np.intp]
) -> tuple[Array | None, Array | None]:
    """The kept components' ratios, and their likeness to the present ones, without those rows."""
    if not len(flagged) or digest.moments is None:
        return None, None
    rest = Moments.of(np.delete(values, flagged, axis=0))
    if len(values) < model.n and not digest.moments.is_wide:
        exact = digest.moments - Moments.of(values[flagged])
        if (exact.sd > 1e-5 * digest.moments.sd).all():  # or a gigantic value took every digit
            rest = exact
    fit, k = decompose(rest, model.settings.scale), model.k
    if fit.rank < k:
        return None, None
    pairs = match(model.fit.vectors[:, :k], fit.vectors[:, : k + 2])
    return fit.ratios[[pair.other for pair in pairs]], np.abs([pair.congruence for pair in pairs])
