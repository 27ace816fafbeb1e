"""From an open table to an `Analysis`, which is built once from finished parts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pcareport.analysis.attributes import groupings_of, scales_of, supplements_of
from pcareport.analysis.estimate import estimate_from
from pcareport.analysis.fitting import fit_model, stability_of, turned
from pcareport.analysis.intake import take
from pcareport.analysis.labels import read_labels
from pcareport.analysis.memory import positions_of, remember
from pcareport.analysis.model import Model
from pcareport.analysis.naming import follow_signs, names_for
from pcareport.analysis.outline import outline_of
from pcareport.analysis.parts import Rows
from pcareport.analysis.periods.spelling import respelt
from pcareport.analysis.portraits import group_portraits
from pcareport.analysis.ranking import rank_rows
from pcareport.analysis.reliability import reliability_of
from pcareport.analysis.result import Analysis
from pcareport.analysis.types import find_types
from pcareport.analysis.unusual import screen_rows
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.prepare.batch import Batch
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.grid import Grid
from pcareport.text import say


def run(
    grid: Grid,
    options: Options,
    baseline: Analysis | None = None,
    period: str | None = None,
    with_types: Analysis | None = None,
) -> Analysis:
    """The recipe, the signs and the names follow the baseline. Comparing is a later step.

    So do the types' letters, unless another analysis is given for them.
    """
    given_labels = read_labels(options.labels)
    intake = take(grid, options, baseline.recipe if baseline else None)
    dataset, digest, estimate = intake.dataset, intake.digest, estimate_from(intake, options)
    model = fit_model(intake.recipe, estimate, options)
    baseline = baseline and respelt(baseline, model, {})
    model = turned(follow_signs(model, baseline) if baseline else model)
    labels, anchor = names_for(model, intake.labels | given_labels, baseline)
    common: dict[str, Any] = vars(model) | {
        "reading": intake.reading,
        "shape": estimate.shape,
        "adequacy": estimate.adequacy(),
        "labels": labels,
        "anchor": anchor,
        "period": period,
    }
    if dataset is None or digest is None:
        if options.rank or isinstance(options.types, int):
            option = "--rank" if options.rank else "--types"
            raise PcaReportError(say("error.no_rows_for", option=option))
        return Analysis(**common)

    rows = _rows(model, dataset, digest.sample)
    scores = model.fit.scores(rows.values, model.shown)
    screening = screen_rows(model, estimate.moments, digest, dataset)
    groupings = groupings_of(model, rows, scores)
    earlier = respelt(with_types, model, {}) if with_types else baseline
    earlier_types = earlier.types if earlier else None
    return Analysis(
        **common,
        stability=stability_of(model, estimate),
        persistence=estimate.persistence,
        screen=screening.screen,
        unusual=screening.unusual,
        dominant=screening.dominant,
        reliability=reliability_of(model, estimate.moments, digest.sample.values),
        groups=groupings[0] if groupings else None,
        other_groups=groupings[1:],
        scales=scales_of(model, rows, scores),
        portraits=group_portraits(model.variables, rows, groupings),
        supplements=supplements_of(model, rows, digest.sample.supplementary, scores),
        outline=outline_of(model, rows),
        positions=positions_of(model, rows),
        memory=remember(model, rows),
        types=find_types(
            model, rows, _every_row(model, dataset, rows), options.types, earlier, earlier_types
        ),
        ranking=rank_rows(model, _every_row(model, dataset, rows), options.rank, options.highlight),
        rows=rows,
        dataset=dataset,
    )


def _rows(model: Model, dataset: Dataset, batch: Batch) -> Rows:
    recipe, values = dataset.recipe, model.filled(batch.values)
    return Rows(
        names=dataset.names(batch),
        values=values,
        original=values if batch.untransformed is None else batch.untransformed,
        weights=batch.weights,
        groups=dict(zip(recipe.groups, batch.groups.T, strict=True)),
        scales=dict(zip(recipe.scales, batch.scales.T, strict=True)),
        labelled=batch.labels is not None,
        dated=recipe.dated,
        gaps=np.isnan(batch.values) if model.imputer else None,
    )


def _every_row(model: Model, dataset: Dataset, held: Rows) -> Iterator[Rows]:
    """A large table is read again, and only by whoever goes through this."""
    if len(held.values) == model.n:
        yield held
    else:
        yield from (_rows(model, dataset, batch) for batch in dataset.batches())
