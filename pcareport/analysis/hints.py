"""Signs that the table would say more if it were prepared otherwise."""

import numpy as np

from pcareport.analysis.result import Analysis
from pcareport.words import pattern

_MERE_SIZE = 0.6  # PC1's share of the variance
_SKEWED = 1.0


def divisor_for_size(analysis: Analysis) -> str | None:
    """Where PC1 only tells large rows from small ones, the variable that best stands for size."""
    recipe, shape, fit = analysis.recipe, analysis.shape, analysis.fit
    if (
        recipe.per
        or recipe.transform
        or recipe.logged
        or recipe.dated
        or analysis.reading.is_survey
    ):
        return None
    correlations = fit.correlations(1)[:, 0]
    correlations = correlations * np.sign(correlations.sum())
    rise_together = fit.ratios[0] >= _MERE_SIZE and np.mean(correlations > 0.7) >= 0.75
    are_amounts = np.mean(shape.positive) >= 0.75 and np.median(fit.sd / np.abs(fit.mean)) > 0.3
    is_plain = np.median(shape.skewness) > _SKEWED or fit.ratios[0] >= 0.8
    if len(correlations) < 4 or not (rise_together and are_amounts and is_plain):
        return None
    is_size = [bool(pattern("columns.size").search(name)) for name in analysis.variables]
    best = max(
        np.flatnonzero(shape.positive),
        key=lambda at: (is_size[at], round(correlations[at], 1), -at),
    )
    return analysis.variables[best]
