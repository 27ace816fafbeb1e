"""From an open table to an `Analysis`, which is built once from finished parts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pcareport.analysis.compare import core_of, follow_signs, remember
from pcareport.analysis.digest import Digest, filled
from pcareport.analysis.intake import Dataset, Intake, take
from pcareport.analysis.labels import read_labels
from pcareport.analysis.model import Model
from pcareport.analysis.naming import names_for
from pcareport.analysis.parts import Groups, Rows, Settings, Shape
from pcareport.analysis.ranking import rank_rows
from pcareport.analysis.result import Analysis
from pcareport.analysis.types import find_types
from pcareport.analysis.unusual import screen_rows
from pcareport.errors import PcaReportError
from pcareport.options import COLUMNS, READING, RESHAPING, Options
from pcareport.prepare.batch import Batch
from pcareport.prepare.recipe import Recipe
from pcareport.read.table import Table
from pcareport.stats import Array
from pcareport.stats.adequacy import assess_adequacy
from pcareport.stats.groups import compare_groups
from pcareport.stats.imputation import Imputer, fit_imputer
from pcareport.stats.moments import Moments
from pcareport.stats.noise import noise_eigenvalues
from pcareport.stats.pca import Fit, decompose
from pcareport.stats.retention import Retention, retain
from pcareport.stats.rotation import Rotation, rotate
from pcareport.stats.stability import Stability, assess_stability
from pcareport.text import say
from pcareport.values import as_typed

_ALL_VECTORS_UP_TO = 200  # variables; beyond, only the leading eigenvectors are held
_MOST_ROTATED = 30


def run(
    table: Table, options: Options, baseline: Analysis | None = None, period: str | None = None
) -> Analysis:
    """The recipe, the signs and the names follow the baseline. Comparing is a later step."""
    given_labels = read_labels(options.labels)
    intake = take(table, options, baseline.recipe if baseline else None)
    dataset, digest, imputer = intake.dataset, intake.digest, None
    if dataset and digest and digest.moments is None:
        imputer = fit_imputer(digest.sample.values)
        digest = dataset.summarise(partial(Digest.of, imputer=imputer))
    moments = digest.moments if digest else intake.moments
    assert moments is not None
    model = _model(intake, moments, imputer, options)
    if baseline:
        model = follow_signs(model, baseline)
    labels, anchor = names_for(model, intake.labels | given_labels, baseline)
    common = vars(model) | {
        "reading": intake.reading,
        "adequacy": assess_adequacy(moments),
        "labels": labels,
        "anchor": anchor,
        "period": period,
    }
    if dataset is None or digest is None:
        if options.rank or isinstance(options.types, int):
            option = "--rank" if options.rank else "--types"
            raise PcaReportError(say("error.no_rows_for", option=option))
        return Analysis(**common, shape=Shape.normal(len(model.variables)))

    rows = _rows(dataset, digest.sample)
    scores = model.project(rows.values)
    shape = Shape.of(model.fit, rows.values, digest.low)
    screening = screen_rows(model, digest, dataset)
    groupings = _groupings(rows, scores)
    every_row = partial(_every_row, model, dataset, rows)
    earlier_types = baseline.types if baseline else None
    return Analysis(
        **common,
        shape=shape,
        stability=_stability(model, rows, moments),
        screen=screening.screen,
        unusual=screening.unusual,
        dominant=screening.dominant,
        groups=groupings[0] if groupings else None,
        other_groups=groupings[1:],
        supplements=_supplements(model.recipe, digest.sample, scores),
        positions=remember(model, rows),
        core=core_of(model, rows, shape),
        types=find_types(model, rows, every_row(), options.types, baseline, earlier_types),
        ranking=rank_rows(model, every_row(), options.rank, options.highlight),
        rows=rows,
        dataset=dataset,
    )


def _model(intake: Intake, moments: Moments, imputer: Imputer | None, options: Options) -> Model:
    fit = decompose(moments, options.scale)
    retention = _retain(fit, options)
    if len(fit.mean) > _ALL_VECTORS_UP_TO:
        fit = replace(fit, vectors=fit.vectors[:, : max(20, retention.k + 2)].copy())
    rotates = options.rotate if retention.k > 1 else None
    return Model(
        variables=list(intake.recipe.variables),
        recipe=intake.recipe,
        settings=_settings(intake.recipe, options),
        fit=fit,
        retention=retention,
        rotation=_rotated(fit, retention.k, rotates) if rotates else None,
        imputer=imputer,
    )


def _rows(dataset: Dataset, sample: Batch) -> Rows:
    recipe = dataset.recipe
    return Rows(
        names=dataset.names(sample),
        values=sample.values,
        original=sample.values if sample.untransformed is None else sample.untransformed,
        weights=sample.weights,
        groups=dict(zip(recipe.groups, sample.groups.T, strict=True)),
        scales=dict(zip(recipe.scales, sample.scales.T, strict=True)),
        labelled=sample.labels is not None,
        dated=recipe.dated,
    )


def _every_row(model: Model, dataset: Dataset, held: Rows) -> Iterator[Rows]:
    """A large table is read again, and only by whoever goes through this."""
    if len(held.values) == model.n:
        yield held
    else:
        yield from (_rows(dataset, filled(batch, model.imputer)) for batch in dataset.batches())


def _stability(model: Model, rows: Rows, moments: Moments) -> Stability | None:
    settings, retention = model.settings, model.retention

    def picks_same_k(eigenvalues: Array) -> bool:
        return retain(eigenvalues, retention.noise, settings.threshold, settings.k).k == model.k

    revote = None if isinstance(settings.k, int) else picks_same_k
    return assess_stability(rows.values, moments, model.fit, settings.scale, model.shown, revote)


def _retain(fit: Fit, options: Options) -> Retention:
    if isinstance(options.k, int) and options.k > fit.rank:
        raise PcaReportError(
            f"--k {options.k} is too many: this table has {fit.rank} components with any variance."
        )
    if options.k == "parallel" and options.scale == "none":
        raise PcaReportError(
            "Parallel analysis does not apply under --scale none. Choose another --k or --scale."
        )
    noise = None
    if options.scale != "none":
        noise = noise_eigenvalues(fit.n, len(fit.mean)) * fit.spread[0] ** 2
    retention = retain(fit.eigenvalues, noise, options.threshold, options.k)
    return replace(retention, k=min(retention.k, fit.rank))


def _rotated(fit: Fit, k: int, method: str) -> Rotation:
    if k > _MOST_ROTATED:
        raise PcaReportError(f"At most {_MOST_ROTATED} components can be rotated. Set --k.")
    if (rotation := rotate(fit.loadings(k), method)) is None:
        raise PcaReportError(
            f"Promax cannot tell these {k} components apart. "
            "Use --rotate varimax, a smaller --k, or --scale standard."
        )
    return rotation


def _settings(recipe: Recipe, options: Options) -> Settings:
    given = {
        name: as_typed(value)
        for name, entry in Options.declared().items()
        if entry.metadata["group"] in (READING, COLUMNS, RESHAPING)
        if (value := getattr(options, name)) != entry.default
        if name not in ("scheduler", "missing")
    }
    return Settings(
        options.scale,
        options.k,
        options.threshold,
        options.missing,
        options.rotate,
        recipe.logged,
        options.na,
        options.where,
        given,
    )


def _groupings(rows: Rows, scores: Array) -> tuple[Groups, ...]:
    found = []
    for column, texts in rows.groups.items():
        known = texts != ""
        codes, names = pd.factorize(texts[known], sort=True)
        if 2 <= len(names) < known.sum():
            found.append(Groups(column, tuple(names), compare_groups(scores[known], codes)))
    return tuple(found)


def _supplements(recipe: Recipe, sample: Batch, scores: Array) -> dict[str, Array]:
    found = {}
    for name, values in zip(recipe.supplementary, sample.supplementary.T, strict=True):
        known = ~np.isnan(values)
        if known.sum() < 3 or np.ptp(values[known]) == 0:
            raise PcaReportError(
                f"{name} does not vary in the analysed rows. Take it out of --supplementary."
            )
        own, theirs = values[known] - values[known].mean(), scores[known] - scores[known].mean(0)
        lengths = np.linalg.norm(own) * np.linalg.norm(theirs, axis=0)
        found[name] = own @ theirs / np.where(lengths > 0, lengths, np.inf)
    return found
