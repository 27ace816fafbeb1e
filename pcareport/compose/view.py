"""An analysis as the sections see it: which variables, components and rows there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pcareport.analysis.result import Analysis
from pcareport.compose.nouns import noun_of
from pcareport.figures.cloud import Cloud
from pcareport.figures.map import Map, MapAxis
from pcareport.figures.scores import Axis
from pcareport.figures.style import MARKERS
from pcareport.stats import Array
from pcareport.text import Component, Name, Number, Phrase, names, say

SALIENT = 0.4
_ALL_VARIABLES_UP_TO, _OTHERWISE = 45, 30
_MOST_COMPONENTS = 8
_MOST_POINTS = 10_000


@dataclass(frozen=True)
class Axes:
    """A set of components, rotated or not, so that one piece of code describes either."""

    prefix: str
    shares: Array
    loadings: Array
    standardised: Array  # loadings ÷ each variable's SD: unless oblique, correlations
    scores: Array | None

    def component(self, index: int) -> Component:
        return Component(index, self.prefix)

    def titles(self, plane: tuple[int, int]) -> list[Axis]:
        return [(self.component(at), self.shares[at]) for at in plane]


@dataclass(frozen=True)
class View:
    analysis: Analysis
    style: str = "business"
    bilingual: bool = False
    complete: bool = False  # for a spreadsheet, which has room for everything

    @property
    def p(self) -> int:
        return len(self.analysis.variables)

    @property
    def kept(self) -> float:
        return float(self.analysis.fit.cumulative[self.analysis.k - 1])

    @cached_property
    def noun(self) -> Phrase:
        """What the rows are, in the plural."""
        return noun_of(self.analysis)

    def counted(self, count: int) -> Phrase:
        """ "47 prefectures", or "150 rows"."""
        return say(self.noun.key.replace("noun.", "counted."), count=count, **self.noun.values)

    @property
    def unscaled(self) -> bool:
        return self.analysis.settings.scale == "none"

    @property
    def decimals(self) -> str:
        return "f3" if self.style == "paper" else "f2"

    @property
    def percent(self) -> str:
        return "pct2" if self.style == "paper" else "pct1"

    @cached_property
    def unrotated(self) -> Axes:
        fit, shown, rows = self.analysis.fit, self.analysis.shown, self.analysis.rows
        scores = None if rows is None else fit.scores(rows.values, shown)
        return Axes("PC", fit.ratios, fit.loadings(shown), fit.correlations(shown), scores)

    @cached_property
    def final(self) -> Axes:
        """The rotated components, if there are any."""
        fit, rotation, scores = self.analysis.fit, self.analysis.rotation, self.unrotated.scores
        if rotation is None:
            return self.unrotated
        return Axes(
            "RC",
            rotation.sums_of_squares / fit.eigenvalues.sum(),
            rotation.loadings,
            rotation.loadings / fit.spread[:, None],
            None if scores is None else self.analysis.rotated(scores),
        )

    @property
    def correlations(self) -> Array:
        return self.unrotated.standardised

    @cached_property
    def listed(self) -> list[int]:
        """The variables that tables show."""
        if self.complete or self.p <= _ALL_VARIABLES_UP_TO:
            return list(range(self.p))
        return most_telling(self.correlations[:, : self.component_count()], _OTHERWISE)

    def component_count(self, most: int = _MOST_COMPONENTS) -> int:
        return self.analysis.k if self.complete else min(self.analysis.k, most)

    def name(self, variable: int) -> Name:
        return Name(self.analysis.variables[variable])

    @property
    def prepared(self) -> list[Phrase]:
        """Notes without which a table would mislead when read alone."""
        logged = self.analysis.settings.logged
        notes = [say("note.logged", columns=names(logged, 8))] * bool(logged)
        return notes + [say("note.imputed")] * bool(self.analysis.imputer)

    def omitted(self, variables: int, components: int | None = None) -> list[Phrase]:
        """Notes for a table or figure that shows only so many."""
        notes = [say("note.variables", shown=variables, p=self.p)] * (variables < self.p)
        if components is not None and components < self.analysis.k:
            notes.append(say("note.components", shown=components, k=self.analysis.k))
        return notes + [say("note.export")] * bool(notes)

    def correlation(self, value: float) -> Number:
        return Number(value, self.decimals, strong=bool(abs(value) >= SALIENT))

    def loading(self, axes: Axes, variable: int, component: int) -> Number:
        """In bold by its standardised size, which under --scale none is not its own."""
        style = self._loading_style if self.unscaled else self.decimals
        salient = abs(axes.standardised[variable, component]) >= SALIENT
        return Number(axes.loadings[variable, component], style, strong=bool(salient))

    @cached_property
    def _loading_style(self) -> str:
        return common_style(self.unrotated.loadings)

    def cloud(self, points: Array, most: int = _MOST_POINTS) -> Cloud:
        """The held rows at these coordinates, with their names and groups."""
        rows, groups = self.analysis.rows, self.analysis.groups
        assert rows is not None
        drawn = np.arange(len(points))
        if len(points) > most:
            drawn = np.sort(np.random.default_rng(0).choice(len(points), most, replace=False))
        codes, shown = np.full(len(drawn), -1), []
        if groups:
            room = len(MARKERS) if len(groups.names) <= len(MARKERS) else 7
            largest = np.sort(np.argsort(np.negative(groups.effects.sizes), kind="stable")[:room])
            shown = [groups.names[at] for at in largest]
            codes = pd.Index(shown).get_indexer(rows.groups[groups.column][drawn])
        row_names = [str(name) for name in rows.names[drawn]] if rows.labelled else []
        return Cloud(points[drawn], row_names, [Name(name) for name in shown], codes)

    def map(self) -> Map | None:
        """The rows on all the kept components, rotated if they were."""
        axes, variables = self.final, self.analysis.variables
        if axes.scores is None:
            return None
        captions = [
            map_axis(axes.component(at), axes.shares[at], loadings, variables)
            for at, loadings in enumerate(axes.standardised.T)
        ]
        return Map(self.cloud(axes.scores, 3_000), captions)

    def sampled(self, drawn: int) -> list[Phrase]:
        return [say("note.sample", count=drawn, n=self.analysis.n)] * (drawn < self.analysis.n)


def map_axis(
    component: Component, share: float, correlations: Array, variables: Sequence[str]
) -> MapAxis:
    """An axis whose ends name the variables that are high there."""

    def caption(pulls: Array) -> Phrase | None:
        strongest = [at for at in np.argsort(-pulls)[:2] if pulls[at] >= SALIENT]
        named = tuple(Name(variables[at]) for at in strongest)
        return say("list.plain", items=named) if named else None

    return MapAxis(component, share, caption(-correlations), caption(correlations))


def most_telling(loadings: Array, count: int) -> list[int]:
    """The variables with the largest loadings, from each end of each component in turn."""
    ends = np.stack([loadings, -loadings], axis=2).reshape(len(loadings), -1)
    ranked = np.argsort(-ends, axis=0, kind="stable")[:count]
    # An end with nothing on it, as in a size component, gives up its turns.
    peaks = np.abs(ends).max(axis=0)
    strong = np.take_along_axis(ends, ranked, axis=0) >= 0.6 * peaks
    rest = np.argsort(-np.abs(loadings).max(axis=1), kind="stable")[:count]
    return sorted(list(dict.fromkeys([*ranked[strong].tolist(), *rest.tolist()]))[:count])


def row_name(label: str | int) -> Name | Phrase:
    return Name(label) if isinstance(label, str) else say("name.row", number=str(label))


def common_style(values: Array) -> str:
    """One number of decimals for a column, so that its digits line up."""
    largest = float(np.abs(values).max())
    if not 1e-3 <= largest < 1e12:
        return "num"
    return f"f{int(np.clip(3 - np.floor(np.log10(largest)), 0, 6))}"
