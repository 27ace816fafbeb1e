"""Find the unusual rows, and see how the result moves without them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.digest import Digest
from pcareport.analysis.model import Model
from pcareport.analysis.parts import Dominant, Unusual, UnusualRow
from pcareport.prepare.batch import Batch
from pcareport.prepare.dataset import Dataset
from pcareport.stats import Array, Positions
from pcareport.stats.matching import match
from pcareport.stats.moments import Moments
from pcareport.stats.outliers import Screen, fit_screen, flagged_rows, sample_size
from pcareport.stats.pca import Fit, decompose

DETAILED = 6
_DOMINANT_SHARE = 0.33


@dataclass(frozen=True)
class Screening:
    dominant: tuple[Dominant, ...]
    screen: Screen | None = None
    unusual: Unusual | None = None


def screen_rows(model: Model, moments: Moments, digest: Digest, dataset: Dataset) -> Screening:
    held = digest.sample
    if len(held) < model.n:
        held = Batch.joined([held, digest.extremes.only(~np.isin(digest.extremes.rows, held.rows))])
    held, names = replace(held, values=model.filled(held.values)), dataset.names(held)
    dominant = _dominant(model, moments, held, names)
    gaps = np.isnan(digest.sample.values) if model.imputer else None
    screen = fit_screen(held.values[: len(digest.sample)], model.k, model.settings.scale, gaps)
    if screen is None:
        return Screening(dominant)
    excess = screen.excess(screen.distances(held.values))
    flagged = flagged_rows(excess)
    details = tuple(
        UnusualRow(names[at], *excess[at].tolist(), *_culprits(model, screen, held.values[at]))
        for at in flagged[:DETAILED]
    )
    ratios, congruence = _without(model, moments, held, flagged)
    unusual = Unusual(
        screened=len(excess),
        fitted_on_sample=sample_size(len(model.variables)) < model.n,
        labels=tuple(names[flagged]),
        details=details,
        ratios_without=ratios,
        congruence_without=congruence,
        together=_lie_together(screen, held.values[flagged], len(held)),
        keys=tuple(dataset.keys(held.only(flagged)).tolist()),
        excess=excess,
        names=names,
    )
    return Screening(dominant, screen, unusual)


def _dominant(
    model: Model, moments: Moments, held: Batch, names: NDArray[np.object_]
) -> tuple[Dominant, ...]:
    fit, k = model.fit, model.k
    shares = fit.scores(held.values, k) ** 2 / (moments.freedom * fit.eigenvalues[:k])
    if held.weights is not None:
        shares *= held.weights[:, None]
    return tuple(
        Dominant(component, names[at], float(min(shares[at, component], 1)))
        for component, at in enumerate(shares.argmax(axis=0))
        if shares[at, component] > max(_DOMINANT_SHARE, 8 / fit.n)
    )


def _culprits(model: Model, screen: Screen, row: Array) -> list[tuple[str, ...]]:
    blame = screen.blame(row)
    top = [at for at in np.argsort(-np.abs(blame))[:3] if abs(blame[at]) > np.abs(blame).max() / 2]
    return [tuple(model.variables[at] for at in top if side * blame[at] > 0) for side in (1, -1)]


def _lie_together(screen: Screen, flagged: Array, screened: int) -> bool:
    """Whether they are a segment of their own: many, and all off in one direction."""
    if len(flagged) < max(5, 0.03 * screened):
        return False
    scaled = screen.scaled(flagged)
    directions = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    return bool(np.linalg.norm(directions.mean(axis=0)) > 0.8)


def _without(
    model: Model, moments: Moments, held: Batch, flagged: Positions
) -> tuple[Array | None, Array | None]:
    """The kept components' ratios, and their likeness to the present ones, without those rows."""
    if not len(flagged):
        return None, None
    k, scale = model.k, model.settings.scale

    def of(rows: Batch) -> Moments:
        values = model.fit.scaled(rows.values) if model.fit.ranks else rows.values
        return Moments.of(values, rows.weights)

    rest, before = of(held.only(np.delete(np.arange(len(held)), flagged))), model.fit
    if len(held) < model.n and not moments.is_wide:
        exact = moments - of(held.only(flagged))
        if (exact.sd > 1e-5 * moments.sd).all():  # or a gigantic value took every digit
            rest = exact
    elif model.imputer or model.settings.correlation == "polychoric":
        before = decompose(of(held), scale)  # estimated as plainly as the rest is
    after = decompose(rest, scale)
    if min(before.rank, after.rank) < k:
        return None, None
    change, congruence = _change(before, after, k)
    return np.clip(model.fit.ratios[:k] + change, 0, 1), congruence


def _change(before: Fit, after: Fit, k: int) -> tuple[Array, Array]:
    pairs = match(before.vectors[:, :k], after.vectors[:, : k + 2])
    ratios = after.ratios[[pair.other for pair in pairs]]
    return ratios - before.ratios[:k], np.abs([pair.congruence for pair in pairs])
