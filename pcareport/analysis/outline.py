"""A period without its rows: what a later one is tested against where rows cannot be paired."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.analysis.model import Model
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import weights_of
from pcareport.stats import Array, generator
from pcareport.stats.periods import serial
from pcareport.stats.periods.levels import Distribution, wild_rows
from pcareport.stats.periods.movement import Structure, normal_scores

MOST_VARIABLES = 200  # a wider table is compared on its fit alone
_MOST_ROWS = 2_500  # enough to find any change that is large enough to report
_SKEWED = 0.75


@dataclass(frozen=True)
class Outline:
    """By variable, but for the first three. A few wild rows are left out of all but `means`."""

    n: float  # the effective number of rows
    set_aside: int
    product_inflation: float  # rows that are worth one independent row, for correlations
    mean_inflation: Array  # and for means
    means: Array  # with logarithms undone
    amounts: list[bool]  # never negative, so that a change in per cent makes sense
    skewed: list[bool]
    plain: Distribution
    roots: Distribution | None  # of cube roots; None where this stands for a fit alone
    loadings: Array  # of normal scores, unless this stands for a fit alone


@dataclass(frozen=True)
class Drawn:
    """The rows behind an outline."""

    values: Array
    weights: Array
    places: NDArray[np.intp]  # among the rows held
    set_aside: int


def draw(rows: Rows) -> Drawn:
    places = np.arange(len(rows.values))
    if len(places) > _MOST_ROWS:
        places = np.sort(generator().choice(places, _MOST_ROWS, replace=False))
    values = rows.values[places]
    # On roots, a large shop is not wild, though a slip of the keyboard still is.
    wild = wild_rows(np.where(values.min(axis=0) >= 0, np.cbrt(values), values))
    places = places[~wild]
    return Drawn(values[~wild], weights_of(rows)[places], places, int(wild.sum()))


def outline_of(model: Model, rows: Rows) -> Outline | None:
    return sketch(model, rows, ranked=True) if len(model.variables) <= MOST_VARIABLES else None


def sketch(model: Model, rows: Rows, ranked: bool) -> Outline:
    """Unranked, it can be set against a baseline that has only its fit."""
    drawn = draw(rows)
    values, weights = drawn.values, drawn.weights
    n = float(weights.sum() ** 2 / (weights @ weights))
    scores = normal_scores(values) if ranked else values
    mean_inflation, product_inflation = _inflation(rows, drawn, scores)
    plain = Distribution.of(values, weights)
    standard = (values - plain.mean) / plain.sd
    skewness = np.average(standard * standard * standard, axis=0, weights=weights)
    logged, never_negative = is_logged(model), values.min(axis=0) >= 0
    means = model.fit.mean
    if logged.any():
        natural = np.average(unlogged(model, rows.values), axis=0, weights=rows.weights)
        means = np.where(logged, natural, means)
    return Outline(
        n=n,
        set_aside=drawn.set_aside,
        product_inflation=product_inflation,
        mean_inflation=mean_inflation,
        means=means,
        amounts=(logged | never_negative).tolist(),
        skewed=(never_negative & (skewness > _SKEWED)).tolist(),
        plain=plain,
        roots=Distribution.of(np.cbrt(values), weights) if ranked else None,
        loadings=Structure.of(scores, weights, n).loadings,
    )


def _inflation(rows: Rows, drawn: Drawn, scores: Array) -> tuple[Array, float]:
    if rows.dated:
        return serial.inflation(scores)
    # Times that were not recognised as such still have digits. The names of places have none.
    may_be_times = all(re.search(r"\d", str(name)) for name in rows.names[:20])
    if may_be_times and serial.looks_serial(scores):
        for texts in rows.groups.values():  # a table sorted by group is no series
            by_group = pd.DataFrame(scores).groupby(texts[drawn.places])
            scores = scores - by_group.transform("mean").to_numpy()
        if serial.looks_serial(scores):
            return serial.inflation(scores)
    return np.ones(scores.shape[1]), 1.0


def is_logged(model: Model) -> NDArray[np.bool_]:
    every = model.recipe.transform in ("log", "log1p")
    return np.array([every or name in model.recipe.logged for name in model.variables])


def unlogged(model: Model, values: Array) -> Array:
    """Analysed values in the units that a reader knows."""
    logged = is_logged(model)
    if not logged.any():
        return values
    undo = np.expm1 if model.recipe.transform == "log1p" else np.exp
    return np.where(logged, undo(np.where(logged, values, 0)), values)
