"""An analysis as the sections see it: which variables, components and rows there is room for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.analysis.order import are_ordered, by_component
from pcareport.analysis.poles import SALIENT, Poles
from pcareport.analysis.result import Analysis
from pcareport.compose.nouns import are_named, noun_of
from pcareport.shortening import shared_question
from pcareport.stats import Array
from pcareport.text import Component, Name, Number, Phrase, Text, names, say

_ALL_VARIABLES_UP_TO, _OTHERWISE = 40, 24
_MOST_COMPONENTS = 8


@dataclass(frozen=True)
class Axes:
    """A set of components, rotated or not, so that one piece of code describes either."""

    prefix: str
    shares: Array
    loadings: Array
    standardised: Array  # loadings ÷ each variable's SD: unless oblique, correlations
    correlations: Array
    scores: Array | None
    unscaled: bool
    ordered: bool

    def component(self, index: int) -> Component:
        return Component(index, self.prefix)

    @cached_property
    def strength(self) -> Array:
        """The one measure by which variables are chosen, described and set in bold.

        Unscaled variables count by their loadings, as a share of the component's largest.
        """
        if not self.unscaled:
            return self.standardised
        return self.loadings / np.maximum(np.abs(self.loadings).max(axis=0), 1e-300)

    @cached_property
    def poles(self) -> list[Poles]:
        columns = zip(self.strength.T, self.correlations.T, strict=True)
        return [
            Poles.of(strength, correlations, self.ordered) for strength, correlations in columns
        ]

    def blocks(self, k: int) -> list[list[int]]:
        """The variables by the component that they are closest to; last, those close to none."""
        is_close = (np.abs(self.strength[:, :k]) >= SALIENT).any(axis=1)
        # Every item of a rotated questionnaire belongs to a scale.
        return by_component(self.loadings[:, :k], is_close | (self.prefix == "RC"))


@dataclass(frozen=True)
class View:
    analysis: Analysis
    style: str = "business"
    bilingual: bool = False
    complete: bool = False  # for a spreadsheet, which has room for everything
    highlight: tuple[str, ...] = ()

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

    @cached_property
    def rows_named(self) -> bool:
        return are_named(self.analysis)

    def counted(self, count: int) -> Phrase:
        """As in "47 prefectures" or "150 rows"."""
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

    @property
    def is_thorough(self) -> bool:
        """Whether tables that only a reviewer needs are wanted."""
        return self.style == "paper" or self.complete

    @cached_property
    def ordered(self) -> bool:
        return are_ordered(self.analysis)

    @cached_property
    def unrotated(self) -> Axes:
        fit, shown, rows = self.analysis.fit, self.analysis.shown, self.analysis.rows
        scores = None if rows is None else fit.scores(rows.values, shown)
        loadings, correlations = fit.loadings(shown), fit.correlations(shown)
        return Axes(
            "PC",
            fit.ratios,
            loadings,
            correlations,
            correlations,
            scores,
            self.unscaled,
            self.ordered,
        )

    @cached_property
    def final(self) -> Axes:
        """The rotated components, if there are any."""
        fit, rotation, scores = self.analysis.fit, self.analysis.rotation, self.unrotated.scores
        if rotation is None:
            return self.unrotated
        standardised = rotation.loadings / fit.spread[:, None]
        return Axes(
            "RC",
            rotation.sums_of_squares / fit.eigenvalues.sum(),
            rotation.loadings,
            standardised,
            standardised @ rotation.correlations,
            None if scores is None else self.analysis.rotated(scores),
            self.unscaled,
            self.ordered,
        )

    @cached_property
    def sought(self) -> dict[str, Array]:
        """The final scores of highlighted rows that a large table's sample does not hold."""
        analysis, rows = self.analysis, self.analysis.rows
        if not self.highlight or rows is None or not rows.labelled or len(rows.names) == analysis.n:
            return {}
        groups = (name for grouping in analysis.groupings for name in grouping.names)
        wanted = set(self.highlight).difference(map(str, rows.names), groups)
        found: dict[str, Array] = {}
        for block in analysis.score_blocks() if wanted else ():
            hits = block[block.index.astype(str).isin(wanted)]
            scores = hits.filter(regex=rf"^{self.final.prefix}\d+$").dropna()
            found |= zip(scores.index.astype(str), scores.to_numpy(), strict=True)
        return found

    @property
    def correlations(self) -> Array:
        return self.unrotated.standardised

    @cached_property
    def listed(self) -> list[int]:
        """The variables that tables show."""
        if self.complete or self.p <= _ALL_VARIABLES_UP_TO:
            return list(range(self.p))
        return self.chosen(_OTHERWISE)

    def chosen(self, count: int) -> list[int]:
        """So many variables: evenly spaced if they are ordered, or else the most telling."""
        if self.ordered:
            return np.linspace(0, self.p - 1, count).round().astype(int).tolist()
        return most_telling(self.final.strength[:, : self.component_count()], count)

    def blocks(self, axes: Axes) -> list[list[int]]:
        """The listed variables as a table of loadings has them. Ordered ones keep their order."""
        if self.ordered:
            return [self.listed]
        listed = set(self.listed)
        return [[at for at in block if at in listed] for block in axes.blocks(self.analysis.k)]

    def component_count(self, most: int = _MOST_COMPONENTS) -> int:
        return self.analysis.k if self.complete else min(self.analysis.k, most)

    def name(self, variable: int) -> Name:
        return Name(self.analysis.variables[variable])

    def rated(self, variables: list[Name | Phrase]) -> list[Name | Phrase]:
        """In Japanese it is the rating of 料理の温度 that is low, not the temperature."""
        if not (variables and self.analysis.reading.is_survey):
            return variables
        return [*variables[:-1], say("list.rated", items=variables[-1])]

    def titles(self, variables: list[int]) -> tuple[dict[int, Text], list[Phrase]]:
        """The variables' names down a table, and a note that says a grid's question once."""
        question = None if self.complete else shared_question(self.analysis.variables)
        if question is None:
            return {at: self.name(at) for at in variables}, []
        items: dict[int, Text] = {at: say("list.plain", items=self.name(at)) for at in variables}
        return items, [say("note.question", question=Name(question))]

    @property
    def prepared(self) -> list[Phrase]:
        """Notes without which a table would mislead when read alone."""
        logged = self.analysis.settings.logged
        notes = [say("note.logged", columns=names(logged, 8))] if logged else []
        recipe = self.analysis.recipe
        if recipe.per:
            notes.append(say("note.per", column=Name(recipe.per)))
        if recipe.transform:
            notes.append(say("note.transformed"))
        notes += self.weighted
        if self.analysis.imputer:
            notes.append(say("note.imputed"))
        return notes

    @property
    def weighted(self) -> list[Phrase]:
        weight = self.analysis.recipe.weight
        return [say("note.weighted", column=Name(weight))] if weight else []

    def omitted(self, variables: int, components: int | None = None) -> list[Phrase]:
        """Notes for a table or figure that shows only so many."""
        notes = []
        if variables < self.p:
            key = "note.spaced" if self.ordered else "note.variables"
            notes.append(say(key, shown=variables, p=self.p))
        if components is not None and components < self.analysis.k:
            notes.append(say("note.components", shown=components, k=self.analysis.k))
        return notes

    def correlation(self, value: float) -> Number:
        return Number(value, self.decimals, bool(abs(value) >= SALIENT), float(value))

    def loading(self, axes: Axes, variable: int, component: int) -> Number:
        strength = float(axes.strength[variable, component])
        value = axes.loadings[variable, component]
        return Number(value, self.loading_style, abs(strength) >= SALIENT, strength)

    @cached_property
    def loading_style(self) -> str:
        return common_style(self.unrotated.loadings) if self.unscaled else self.decimals

    def sampled(self, drawn: int) -> list[Phrase]:
        n = self.analysis.n
        return [say("note.sample", count=drawn, n=n)] if drawn < n else []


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
