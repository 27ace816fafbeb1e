"""From the estimated matrix to a `Model`: decompose, choose k, rotate, turn, and resample."""

from dataclasses import replace

import numpy as np

from pcareport.analysis.estimate import Estimate
from pcareport.analysis.model import Model, component_names
from pcareport.analysis.parts import Settings
from pcareport.errors import PcaReportError, unknown
from pcareport.options import COLUMNS, READING, RESHAPING, Options
from pcareport.prepare.recipe import Recipe
from pcareport.stats import Array
from pcareport.stats.noise import Noise, has_long_tails, normal_noise, shifted_noise, shuffled_noise
from pcareport.stats.pca import Fit, decompose
from pcareport.stats.polychoric import latent_scores
from pcareport.stats.resampling import Resamples
from pcareport.stats.retention import Retention, retain
from pcareport.stats.rotation import Rotation, rotate
from pcareport.stats.stability import Stability, assess_stability
from pcareport.text import say
from pcareport.values import as_typed

_ALL_VECTORS_UP_TO = 200  # variables; beyond, only the leading eigenvectors are held
_MOST_ROTATED = 30


def fit_model(recipe: Recipe, estimate: Estimate, options: Options) -> Model:
    fit = decompose(estimate.analysed, options.scale)
    equivalent = None if estimate.effective_n == fit.n else estimate.effective_n
    fit = replace(fit, equivalent_rows=equivalent, ranks=estimate.ranks)
    retention = _retain(fit, None if options.scale == "none" else _noise(estimate), options)
    if len(fit.mean) > _ALL_VECTORS_UP_TO:
        fit = replace(fit, vectors=fit.vectors[:, : max(20, retention.k + 2)].copy())
    method = options.rotate if retention.k > 1 else None
    return Model(
        variables=list(recipe.variables),
        recipe=recipe,
        settings=_settings(recipe, options),
        fit=fit,
        retention=retention,
        rotation=_rotated(fit, retention.k, method) if method else None,
        imputer=estimate.imputer,
    )


def turned(model: Model) -> Model:
    """With each axis that --positive names pointing the way of its variable."""
    fit, rotation = model.fit, model.rotation
    for axis, variable in (wish.split("=", 1) for wish in model.settings.positive):
        if variable not in model.variables:
            raise unknown(say("kind.positive_variable"), variable, model.variables)
        own, at = model.variables.index(variable), int(axis[2:]) - 1
        if axis.startswith("PC") and at < model.shown:
            signs = _signs(fit.vectors[own, : model.shown], at)
            fit = fit.with_signs(signs)
            if rotation:  # the rotated axes stay as they are
                rotation = replace(rotation, matrix=rotation.matrix * signs[:, None])
        elif rotation and axis.startswith("RC") and at < model.k:
            rotation = rotation.with_signs(_signs(rotation.loadings[own], at))
        else:
            axes = component_names(model.shown) + component_names(model.k if rotation else 0, "RC")
            raise PcaReportError(say("error.positive_axis", axis=axis, axes=tuple(axes)))
    return replace(model, fit=fit, rotation=rotation)


def stability_of(model: Model, estimate: Estimate) -> Stability | None:
    values, settings, noise = estimate.values, model.settings, model.retention.noise
    if values is None or not (resamples := Resamples.of(values, model.n, estimate.persistence)):
        return None

    def picks_same_k(eigenvalues: Array) -> bool:
        return retain(eigenvalues, noise, settings.threshold, settings.k).k == model.k

    revote = None if isinstance(settings.k, int) else picks_same_k
    drawn = estimate.resampled(values, resamples)
    return assess_stability(
        resamples, drawn, model.fit, settings.scale, model.shown, model.rotation, revote
    )


def _signs(loadings: Array, at: int) -> Array:
    return np.where((np.arange(len(loadings)) == at) & (loadings < 0), -1.0, 1.0)


def _noise(estimate: Estimate) -> Noise:
    """From the table's own columns wherever normal numbers would set the line too low."""
    values, n, stretch = estimate.values, round(estimate.effective_n), None
    is_series = estimate.persistence is not None
    needs_own = estimate.polychoric or is_series or has_long_tails(estimate.shape.kurtosis, n)
    if values is None or not needs_own:
        return normal_noise(n, len(estimate.moments.mean))
    if estimate.polychoric:
        values, sds = latent_scores(values, estimate.weights)
        stretch = 1 / sds
    elif estimate.imputer:
        values = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    return shifted_noise(values, stretch) if is_series else shuffled_noise(values, n, stretch)


def _retain(fit: Fit, noise: Noise | None, options: Options) -> Retention:
    if isinstance(options.k, int) and options.k > fit.rank:
        raise PcaReportError(say("error.too_many_components", k=options.k, rank=fit.rank))
    if noise is None:
        if options.k == "parallel":
            raise PcaReportError(say("error.parallel_unscaled"))
        retention = retain(fit.eigenvalues, None, options.threshold, options.k)
    else:
        # Fewer effective rows give fewer components: the last one's line stands for the rest.
        line = noise.eigenvalues.take(np.arange(len(fit.eigenvalues)), mode="clip")
        retention = retain(fit.eigenvalues, line * fit.spread[0] ** 2, options.threshold, options.k)
        retention = replace(retention, noise_kind=noise.kind, noise_draws=noise.draws)
    return replace(retention, k=min(retention.k, fit.rank))


def _rotated(fit: Fit, k: int, method: str) -> Rotation:
    if k > _MOST_ROTATED:
        raise PcaReportError(say("error.too_many_rotated", most=_MOST_ROTATED))
    if (rotation := rotate(fit.loadings(k), method)) is None:
        raise PcaReportError(say("error.collapsed_rotation", method=method, k=k))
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
        scale=options.scale,
        k=options.k,
        threshold=options.threshold,
        missing=options.missing,
        rotate=options.rotate,
        logged=recipe.logged,
        na=options.na,
        where=options.where,
        given=given,
        correlation=options.correlation,
        positive=options.positive,
        types=options.types,
    )
