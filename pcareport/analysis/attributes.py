"""How the columns that were not analysed bear on the components: groups, and further numbers."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from pcareport.analysis.model import Model
from pcareport.analysis.parts import Association, Groups, Rows
from pcareport.errors import PcaReportError
from pcareport.stats import Array
from pcareport.stats.groups import ALPHA, compare_groups
from pcareport.stats.moments import Moments
from pcareport.text import say


def groupings_of(model: Model, rows: Rows, scores: Array) -> tuple[Groups, ...]:
    found = []
    for column, texts in rows.groups.items():
        known = texts != ""
        codes, names = pd.factorize(texts[known], sort=True)
        if not 2 <= len(names) < known.sum():
            continue
        own, weights = scores[known], None if rows.weights is None else rows.weights[known]
        rotated = compare_groups(model.rotated(own), codes, weights) if model.rotation else None
        found.append(Groups(column, tuple(names), compare_groups(own, codes, weights), rotated))
    return tuple(found)


def scales_of(model: Model, rows: Rows, scores: Array) -> dict[str, Association]:
    found = {}
    for column, values in rows.scales.items():
        if moments := _beside(values, model.rotated(scores), rows.weights):
            correlations, freedom = moments.correlation[0, 1:], max(moments.effective_n - 2, 1)
            t = np.abs(correlations) * np.sqrt(freedom / np.maximum(1 - correlations**2, 1e-15))
            p = 2 * stdtr(freedom, -t)
            clearest = int(t.argmax()) if p.min() * len(p) < ALPHA else None
            found[column] = Association(correlations, p, clearest)
    return found


def supplements_of(model: Model, rows: Rows, columns: Array, scores: Array) -> dict[str, Array]:
    found = {}
    for name, values in zip(model.recipe.supplementary, columns.T, strict=True):
        if (moments := _beside(values, scores, rows.weights)) is None:
            raise PcaReportError(say("error.constant_supplementary", name=name))
        found[name] = moments.correlation[0, 1:]
    return found


def _beside(values: Array, scores: Array, weights: Array | None) -> Moments | None:
    """Of a column and the scores, over the rows where it has a value; None if it does not vary."""
    known = ~np.isnan(values)
    if known.sum() < 3 or np.ptp(values[known]) == 0:
        return None
    together = np.column_stack([values, scores])[known]
    return Moments.of(together, None if weights is None else weights[known])
