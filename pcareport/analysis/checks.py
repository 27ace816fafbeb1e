"""Verdicts on how far to trust an analysis. They follow from its stored parts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.analysis.model import Model
from pcareport.analysis.parts import Dominant, Unusual
from pcareport.stats import Array
from pcareport.stats.adequacy import Adequacy
from pcareport.stats.moments import Moments
from pcareport.stats.pca import Fit
from pcareport.stats.stability import Stability, too_close

Grade = Literal["good", "fair", "low", "poor"]

_KMO_GRADES: dict[Grade, float] = {"good": 0.8, "fair": 0.6, "low": 0.5, "poor": 0}
_FEW_ROWS, _FEW_ROWS_EACH = 20, 3
_SHAKY_K = 0.5
_DRIFTING = 0.9
_CENTRING = ("share", "clr", "snv")
_MOVES_RATIO, _KEEPS_DIRECTION = 0.05, 0.9


@dataclass(frozen=True)
class Removal:
    """What leaving out the unusual rows does to the first component that it upsets, or to PC1."""

    effect: Literal["harmless", "resizes", "turns"]
    component: int
    before: float  # the ratio
    after: float
    congruence: float


@dataclass(frozen=True)
class Checks:
    no_structure: bool  # not even PC1 beats noise
    is_wide: bool  # no more rows than variables
    few_rows: bool
    is_dependent: bool
    dependent: tuple[str, ...]  # the variables that others determine exactly, where that is known
    kmo_grade: Grade | None
    low_msa: tuple[str, ...]  # the lowest first
    lopsided: int | None  # a kept component that may only tell floors from ceilings
    uncorrelated: bool  # by Bartlett's test
    close: tuple[int, ...]  # kept components that are too like the next kept one
    close_last: bool  # the last kept component is too like the first one dropped
    shaky_k: bool
    loading_margin: float | None  # half the median interval of the final, standardised loadings
    time_order: Literal["serial", "drifting"] | None
    removal: Removal | None
    many_unusual: bool


def judge(
    model: Model,
    adequacy: Adequacy | None,
    stability: Stability | None,
    unusual: Unusual | None,
    dominant: tuple[Dominant, ...],
    persistence: float | None,
    rating_skewness: Array | None,  # None unless the variables are ratings
) -> Checks:
    fit, k, p = model.fit, model.k, len(model.variables)
    close = too_close(fit.eigenvalues, fit.effective_n, k)
    # Each of these transforms, and each column of dummies, makes a sum constant on purpose.
    by_design = len(model.recipe.dummies) + (1 if model.recipe.transform in _CENTRING else 0)
    lacks_rank = fit.rank < min(fit.n - 1, p - by_design)
    # Beside one gigantic value, the other components round to zero without any dependence.
    is_dependent = lacks_rank and all(row.share < 0.9 for row in dominant)
    same_k = stability.same_k if stability else None
    drift: Literal["serial", "drifting"] = (
        "drifting" if (persistence or 0) > _DRIFTING else "serial"
    )
    return Checks(
        no_structure=model.retention.votes["parallel"] == 0,
        is_wide=fit.n <= p,
        few_rows=fit.effective_n < max(_FEW_ROWS, _FEW_ROWS_EACH * p),
        is_dependent=is_dependent,
        dependent=tuple(model.variables[at] for at in _dependent(fit)) if is_dependent else (),
        kmo_grade=_grade(adequacy.kmo) if adequacy else None,
        low_msa=_low_msa(model, adequacy) if adequacy else (),
        lopsided=None if rating_skewness is None else _lopsided(model, rating_skewness),
        uncorrelated=adequacy is not None and adequacy.p >= 0.05,
        close=tuple(at for at in close if at < k - 1),
        close_last=k - 1 in close,
        shaky_k=same_k is not None and same_k < _SHAKY_K,
        loading_margin=_loading_margin(model, stability) if stability else None,
        time_order=None if persistence is None else drift,
        removal=_removal(model, unusual) if unusual else None,
        many_unusual=unusual is not None and len(unusual.labels) > max(10, 0.05 * unusual.screened),
    )


def _grade(kmo: float) -> Grade:
    """Of the figure as printed."""
    return next(grade for grade, floor in _KMO_GRADES.items() if round(kmo, 2) >= floor)


def _low_msa(model: Model, adequacy: Adequacy) -> tuple[str, ...]:
    lowest_first = np.argsort(adequacy.msa)
    return tuple(model.variables[at] for at in lowest_first if _grade(adequacy.msa[at]) == "poor")


def _lopsided(model: Model, skewness: Array) -> int | None:
    """Pearson's correlations are higher between items that lean the same way (Ferguson, 1941)."""
    if model.settings.correlation != "pearson" or model.k < 2:
        return None
    loadings = model.fit.correlations(model.k)
    keys = np.where(loadings[:, :1] < 0, -1, 1)  # as if no item were reversed
    keyed = np.column_stack([skewness, loadings[:, 1:]]) * keys
    follows = np.abs(Moments.of(keyed).correlation[0, 1:])
    leans_both_ways = keyed[:, 0].min() < -1 and keyed[:, 0].max() > 1
    return int(follows.argmax()) + 1 if leans_both_ways and follows.max() > 0.9 else None


def _loading_margin(model: Model, stability: Stability) -> float | None:
    if model.rotation is None:
        return float(np.median(np.diff(stability.correlations[:, :, : model.k], axis=0)) / 2)
    if stability.rotated is None:
        return None
    return float(np.median(np.diff(stability.rotated, axis=0) / model.fit.spread[:, None]) / 2)


def _dependent(fit: Fit) -> list[int]:
    """The variables with a part in some combination that never varies."""
    if fit.vectors.shape[1] < len(fit.mean):
        return []
    span = np.linalg.qr(fit.correlations(fit.rank))[0]
    return np.flatnonzero((span**2).sum(axis=1) < 1 - 1e-9).tolist()


def _removal(model: Model, unusual: Unusual) -> Removal | None:
    after, congruence = unusual.ratios_without, unusual.congruence_without
    if after is None or congruence is None:
        return None
    before = model.fit.ratios[: model.k]
    turns, resizes = congruence < _KEEPS_DIRECTION, np.abs(after - before) > _MOVES_RATIO
    at = int(np.argmax(turns | resizes))
    return Removal(
        "turns" if turns[at] else "resizes" if resizes[at] else "harmless",
        at,
        float(before[at]),
        float(after[at]),
        float(congruence[at]),
    )
