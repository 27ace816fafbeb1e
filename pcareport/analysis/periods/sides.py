"""Two periods side by side: their common variables, their outlines, and their rows in pairs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pcareport.analysis.columns import changed_units
from pcareport.analysis.comparison import in_common
from pcareport.analysis.memory import places_by_label
from pcareport.analysis.outline import (
    Outline,
    is_logged,
    sketch,
    unlogged,
)
from pcareport.analysis.parts import Rows
from pcareport.analysis.portraits import weights_of
from pcareport.analysis.result import Analysis
from pcareport.stats import Array
from pcareport.stats.periods.jumps import FEWEST_PAIRS, Jumps, find_jumps
from pcareport.stats.periods.levels import Distribution, Flags
from pcareport.stats.periods.movement import normal_scores
from pcareport.stats.periods.serial import looks_serial

_PERSISTENT = 0.5  # a correlation between the periods that no reused numbering gives


@dataclass(frozen=True)
class Pairs:
    """The same units in both periods, in the order of their labels."""

    labels: list[str]
    places: list[int]  # among this period's rows
    weights: Array
    # The common variables, with logarithms undone; or scores, where a history has no more.
    before: Array
    after: Array
    are_scores: bool
    amounts: Flags
    known: NDArray[np.bool_]  # neither value was filled in
    units: Array | float = 1  # by which each variable seems to have been multiplied

    @cached_property
    def converted(self) -> Array:
        """The earlier values in the present units."""
        return self.before * self.units

    @cached_property
    def jumps(self) -> Jumps:
        return find_jumps(self.converted, self.after, self.amounts, self.known)

    @cached_property
    def steady(self) -> Flags:
        """The rows that did not jump, which alone speak for the whole."""
        return ~np.isin(np.arange(len(self.labels)), self.jumps.rows)


@dataclass(frozen=True)
class Sides:
    now: Analysis
    then: Analysis

    @cached_property
    def ours(self) -> list[int]:
        return in_common(self.now.variables, self.then.variables)[0]

    @cached_property
    def theirs(self) -> list[int]:
        return in_common(self.now.variables, self.then.variables)[1]

    @cached_property
    def variables(self) -> list[str]:
        return [self.now.variables[at] for at in self.ours]

    @cached_property
    def before(self) -> Outline:
        if self.then.outline and self.now.outline:
            return self.then.outline
        outline = _from_fit(self.then)  # its rows are taken to be as dependent as the present ones
        inflation = outline.mean_inflation.copy()
        inflation[self.theirs] = self.after.mean_inflation[self.ours]
        return replace(
            outline, mean_inflation=inflation, product_inflation=self.after.product_inflation
        )

    @cached_property
    def after(self) -> Outline:
        if self.then.outline and self.now.outline:
            return self.now.outline
        outline = _from_fit(self.now)
        if self.now.rows is None:
            return outline
        return replace(sketch(self.now, self.now.rows, ranked=False), means=outline.means)

    @cached_property
    def amounts(self) -> Flags:
        return np.array(self.before.amounts)[self.theirs] & np.array(self.after.amounts)[self.ours]

    @cached_property
    def units(self) -> dict[str, float]:
        if self.now.rows is None:
            return {}
        in_their_order = np.full((len(self.now.rows.values), len(self.then.variables)), np.nan)
        in_their_order[:, self.theirs] = self.now.rows.values[:, self.ours]
        return changed_units(self.then, in_their_order)

    @cached_property
    def places(self) -> dict[str, int]:
        """This period's rows that the baseline has too."""
        places = places_by_label(self.now, self.now.rows) if self.now.rows else {}
        return {label: places[label] for label in sorted(places) if label in self.then.positions}

    @cached_property
    def pairs(self) -> Pairs | None:
        rows = self.now.rows
        enough = max(FEWEST_PAIRS, min(self.now.n, self.then.n) / 2)
        if rows is None or rows.dated or len(self.places) < enough:
            return None
        pairs = self._paired_values(rows) or self._paired_scores(rows)
        return pairs if pairs and _are_the_same_units(pairs.before, pairs.after) else None

    def on_baseline_axes(self, values: Array) -> Array | None:
        """This period's values as the baseline's scores; None if one of its variables is gone."""
        order = in_common(self.then.variables, self.now.variables)[1]
        if len(order) < len(self.then.variables):
            return None
        return self.then.fit.scores(values[:, order], self.then.shown)

    def _paired_values(self, rows: Rows) -> Pairs | None:
        labels, places = list(self.places), list(self.places.values())
        earlier, present = self.then.memory, self.now.memory
        if not earlier or not present or not all(label in earlier.rows for label in labels):
            return None
        before = unlogged(self.then, np.array([earlier.rows[label] for label in labels]))
        before = before[:, self.theirs]
        after = unlogged(self.now, rows.values[places])[:, self.ours]
        known = _known(labels, earlier.filled, len(self.then.variables))[:, self.theirs]
        known &= _known(labels, present.filled, len(self.now.variables))[:, self.ours]
        amounts = np.where(known, np.minimum(before, after), 0).min(axis=0) >= 0
        weights = weights_of(rows)[places]
        units = np.array([self.units.get(name, 1) for name in self.variables])
        return Pairs(labels, places, weights, before, after, False, amounts, known, units)

    def _paired_scores(self, rows: Rows) -> Pairs | None:
        labels, places = list(self.places), list(self.places.values())
        after = self.on_baseline_axes(rows.values[places])
        if after is None:
            return None
        before = np.array([self.then.positions[label] for label in labels])
        amounts, known = np.zeros(after.shape[1], bool), np.ones(after.shape, bool)
        return Pairs(labels, places, weights_of(rows)[places], before, after, True, amounts, known)


def _known(labels: list[str], filled: dict[str, list[int]], p: int) -> NDArray[np.bool_]:
    known = np.ones((len(labels), p), bool)
    for row, label in enumerate(labels):
        known[row, filled.get(label, [])] = False
    return known


def _are_the_same_units(before: Array, after: Array) -> bool:
    """Respondent 7 is someone else each month. A shop resembles itself."""
    then, now = normal_scores(before), normal_scores(after)
    likeness = (then * now).sum() / max(np.sqrt((then**2).sum() * (now**2).sum()), 1e-300)
    beyond_chance = likeness * np.sqrt(len(then)) > 2 and not looks_serial(now)
    return bool(likeness > _PERSISTENT or beyond_chance)


def _from_fit(analysis: Analysis) -> Outline:
    """All that version 1, a matrix or a very wide table gives. Logs give a geometric mean."""
    core, p = analysis.core, len(analysis.variables)
    fit, kurtosis = (core.fit, core.kurtosis) if core else (analysis.fit, analysis.shape.kurtosis)
    return Outline(
        n=fit.effective_n,
        set_aside=analysis.n - fit.n,
        product_inflation=1,
        mean_inflation=np.ones(p),
        means=unlogged(analysis, analysis.fit.mean),
        amounts=(is_logged(analysis) | analysis.shape.positive).tolist(),
        skewed=[False] * p,
        plain=Distribution(fit.mean, fit.sd, kurtosis),
        roots=None,
        loadings=fit.correlations(fit.vectors.shape[1]),
    )
