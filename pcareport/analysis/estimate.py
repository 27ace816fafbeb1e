"""The matrix that is decomposed, with gaps, weights and the kind of correlation allowed for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pcareport.analysis.digest import HELD_CELLS, Digest
from pcareport.analysis.intake import Intake
from pcareport.analysis.parts import Shape
from pcareport.errors import PcaReportError, examples
from pcareport.options import Options
from pcareport.prepare.batch import Batch
from pcareport.prepare.dataset import Dataset
from pcareport.stats import Array
from pcareport.stats.adequacy import Adequacy, assess_adequacy
from pcareport.stats.imputation import Imputer, fit_imputer, largest_change, paired_share
from pcareport.stats.moments import Moments
from pcareport.stats.noise import persistence_of
from pcareport.stats.polychoric import MOST_LEVELS, Polychoric, fit_polychoric
from pcareport.stats.ranks import RankScale
from pcareport.stats.resampling import Resamples
from pcareport.text import say

_MOST_PASSES = 5
_MOST_POLYCHORIC = 300  # variables


@dataclass(frozen=True)
class Estimate:
    moments: Moments  # of the values
    analysed: Moments  # the same, with the kind of correlation that was asked for
    effective_n: float
    shape: Shape
    # The rest need rows.
    values: Array | None = None  # the held rows or their ranks; NaN in gaps
    weights: Array | None = None
    persistence: float | None = None  # only where the rows are a series whose neighbours are alike
    imputer: Imputer | None = None
    ranks: RankScale | None = None
    polychoric: Polychoric | None = None

    def adequacy(self) -> Adequacy | None:
        """Polychoric correlations are too noisy for Bartlett's test, so it takes Pearson's."""
        return assess_adequacy(self.moments if self.polychoric else self.analysed, self.effective_n)

    def resampled(self, values: Array, resamples: Resamples) -> Iterator[Moments]:
        if self.polychoric:
            return resamples.polychoric(self.polychoric, self.weights, self.analysed)
        if self.imputer and self.analysed.is_wide:
            ranked = fit_imputer(values, self.weights) if self.ranks else self.imputer
            values = ranked.completed(values)
        return resamples.moments(values, self.weights, self.analysed)


def estimate_from(intake: Intake, options: Options) -> Estimate:
    kind = options.correlation
    if kind != "pearson" and options.scale == "none":
        raise PcaReportError(say("error.correlation_unscaled", kind=kind))
    if intake.dataset is None or intake.digest is None:
        if kind != "pearson" or intake.moments is None:
            raise PcaReportError(say("error.correlation_needs_rows", kind=kind))
        matrix = intake.moments
        return Estimate(matrix, matrix, matrix.n, Shape.normal(len(matrix.mean)))
    values = intake.digest.sample.values
    if kind != "pearson" and len(values) < intake.digest.n:
        raise PcaReportError(say("error.correlation_too_large", kind=kind, cells=HELD_CELLS))
    found = _pearson(intake.dataset, intake.digest)
    if kind == "polychoric":
        return _polychoric(found, values, intake.recipe.variables)
    return _spearman(found, values) if kind == "spearman" else found


def _pearson(dataset: Dataset, digest: Digest) -> Estimate:
    values, weights = digest.sample.values, digest.sample.weights
    imputer, moments = (None, digest.moments) if digest.moments else _with_gaps(dataset, digest)
    if weights is not None and moments.effective_n < 2:
        raise PcaReportError(say("error.uneven_weights", count=moments.effective_n))
    # Random residuals already make a wide table's noise that of all its rows.
    paired = paired_share(values) if imputer and not moments.is_wide else 1
    filled = imputer.fill(values) if imputer else values
    return Estimate(
        moments,
        moments,
        max(moments.effective_n * paired, 2),
        Shape.of(moments, filled, digest.low),
        values,
        weights,
        persistence_of(filled) if dataset.recipe.dated else None,
        imputer,
    )


def _with_gaps(dataset: Dataset, digest: Digest) -> tuple[Imputer, Moments]:
    """EM settles on a sample. Passes over all rows then go on while they still matter."""
    sample = digest.sample
    imputer, gap_share = fit_imputer(sample.values, sample.weights), np.isnan(sample.values).mean()
    for _ in range(_MOST_PASSES):
        summary = partial(_expected, imputer=imputer)
        moments = summary(sample) if len(sample) == digest.n else dataset.summarise(summary)
        if imputer.residual is not None:
            break
        # Each pass leaves about the share of its change that rests on gaps.
        left = 2 * gap_share * largest_change(imputer.mean, imputer.covariance, moments)
        imputer = Imputer.of(moments, gap_share)
        if left < moments.n**-0.5:
            break
    return imputer, moments


def _expected(batch: Batch, imputer: Imputer) -> Moments:
    return imputer.moments(batch.values, batch.weights)


def _spearman(found: Estimate, values: Array) -> Estimate:
    scale = RankScale.of(values, found.weights)
    ranks = scale.standardised(values)
    summary = fit_imputer(ranks, found.weights).moments if found.imputer else Moments.of
    analysed = found.moments.with_correlations_of(summary(ranks, found.weights))
    return replace(found, analysed=analysed, values=ranks, ranks=scale.thinned())


def _polychoric(found: Estimate, values: Array, variables: tuple[str, ...]) -> Estimate:
    if len(variables) > _MOST_POLYCHORIC:
        raise PcaReportError(say("error.polychoric_variables", most=_MOST_POLYCHORIC))
    measured = [
        name
        for name, column in zip(variables, values.T, strict=True)
        if len(np.unique(column[~np.isnan(column)])) > MOST_LEVELS
    ]
    if measured:
        raise PcaReportError(
            say("error.polychoric_levels", columns=examples(measured, 5), most=MOST_LEVELS)
        )
    fitted = fit_polychoric(values, found.weights)
    analysed = found.moments.with_correlation(fitted.correlation)
    return replace(found, analysed=analysed, polychoric=fitted)
