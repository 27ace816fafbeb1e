"""The finished analysis, as users and reports see it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcareport.analysis import scoring
from pcareport.analysis.argument import Argument, argue
from pcareport.analysis.checks import Checks, judge
from pcareport.analysis.comparison import Anchor, Comparison, Core
from pcareport.analysis.memory import Memory
from pcareport.analysis.model import Model, component_names
from pcareport.analysis.new_rows import open_new_rows
from pcareport.analysis.outline import Outline
from pcareport.analysis.parts import Association, Dominant, Groups, Labels, Rows, Shape, Unusual
from pcareport.analysis.portraits import Portrait
from pcareport.analysis.ranking import Ranking
from pcareport.analysis.rebuilding import rebuilt
from pcareport.analysis.reliability import Reliability
from pcareport.analysis.types import Types
from pcareport.errors import PcaReportError
from pcareport.keywords import NewRowKeywords
from pcareport.options import Options
from pcareport.prepare.dataset import Dataset
from pcareport.prepare.reading import Reading
from pcareport.stats import Array
from pcareport.stats.adequacy import Adequacy
from pcareport.stats.moments import Moments
from pcareport.stats.outliers import Screen
from pcareport.stats.stability import Stability
from pcareport.text import Voice, say


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis(Model):
    """A principal component analysis. Get one from `pcareport.analyze` or `pcareport.load`."""

    reading: Reading
    shape: Shape
    adequacy: Adequacy | None = None
    stability: Stability | None = None
    persistence: float | None = None  # of a time series: how like its neighbour a row is
    screen: Screen | None = None
    unusual: Unusual | None = None
    dominant: tuple[Dominant, ...] = ()
    reliability: tuple[Reliability, ...] = ()
    groups: Groups | None = None
    other_groups: tuple[Groups, ...] = ()
    scales: dict[str, Association] = field(default_factory=dict)  # numeric groups
    portraits: dict[str, Portrait] = field(default_factory=dict)  # of groups; never stored
    types: Types | None = None
    ranking: Ranking | None = None
    supplements: dict[str, Array] = field(default_factory=dict)  # correlations with components
    labels: Labels = field(default_factory=dict)
    anchor: Anchor | None = None
    period: str | None = None
    comparison: Comparison | None = None
    positions: dict[str, Array] = field(default_factory=dict)  # named rows' scores, for a history
    memory: Memory | None = None  # likewise
    outline: Outline | None = None
    core: Core | None = None
    rows: Rows | None = None  # these two are never stored
    dataset: Dataset | None = None
    look: dict[str, object] = field(default_factory=dict)  # given to `analyze`, for a report

    @cached_property
    def argument(self) -> Argument:
        return argue(self)

    @cached_property
    def checks(self) -> Checks:
        findings = self.adequacy, self.stability, self.unusual, self.dominant, self.persistence
        return judge(self, *findings, self.shape.skewness if self.reading.is_survey else None)

    @property
    def groupings(self) -> tuple[Groups, ...]:
        return (self.groups, *self.other_groups) if self.groups else ()

    @property
    def criteria(self) -> dict[str, int | None]:
        return dict(self.retention.votes)

    @property
    def eigenvalues(self) -> pd.Series:
        return self._by_component(self.fit.eigenvalues, "eigenvalue")

    @property
    def ratios(self) -> pd.Series:
        return self._by_component(self.fit.ratios, "ratio")

    @property
    def cumulative(self) -> pd.Series:
        return self._by_component(self.fit.cumulative, "cumulative")

    @property
    def loadings(self) -> pd.DataFrame:
        """√eigenvalue × eigenvector: on the default scale, a correlation with the component."""
        return self._by_variable(self.fit.loadings(self.shown))

    @property
    def eigenvectors(self) -> pd.DataFrame:
        return self._by_variable(self.fit.vectors[:, : self.shown])

    @property
    def communalities(self) -> pd.Series:
        return pd.Series(self.fit.communalities(self.k), self.variables, name="communality")

    @property
    def contributions(self) -> pd.DataFrame:
        """Each variable's share of each component."""
        return self.eigenvectors**2

    @property
    def cos2(self) -> pd.DataFrame:
        """Each component's share of each variable."""
        return self._by_variable(self.fit.correlations(self.shown) ** 2)

    @property
    def rotated_loadings(self) -> pd.DataFrame | None:
        return self.rotation and self._by_variable(self.rotation.loadings, "RC")

    @property
    def structure(self) -> pd.DataFrame | None:
        """On the default scale, each variable's correlation with each rotated component."""
        return self.rotation and self._by_variable(self.rotation.structure, "RC")

    @property
    def component_correlations(self) -> pd.DataFrame | None:
        names = component_names(self.k, "RC")
        return self.rotation and pd.DataFrame(self.rotation.correlations, names, names)

    @property
    def supplementary(self) -> pd.DataFrame:
        return pd.DataFrame(self.supplements, component_names(self.shown)).T

    @property
    def kmo(self) -> float | None:
        return self.adequacy.kmo if self.adequacy else None

    @property
    def bartlett(self) -> dict[str, float] | None:
        test = self.adequacy
        return {"chi2": test.chi2, "df": test.df, "p": test.p} if test else None

    @property
    def outliers(self) -> list[Any]:
        """The most unusual first, by the keys that index `scores`."""
        return list(self.unusual.keys or self.unusual.labels) if self.unusual else []

    @property
    def scores(self) -> pd.DataFrame:
        """With the columns `type` and `rank` where a number of types or a ranking was asked for."""
        return self.score_table[[*component_names(self.shown), *self._asked_columns]]

    @property
    def _asked_columns(self) -> list[str]:
        asked = {"type": isinstance(self.settings.types, int), "rank": self.ranking is not None}
        return [name for name, is_asked in asked.items() if is_asked]

    @property
    def rotated_scores(self) -> pd.DataFrame | None:
        return self.rotation and self.score_table[component_names(self.k, "RC")]

    @cached_property
    def score_table(self) -> pd.DataFrame:
        """As in the scores' CSV: with the rotated scores, the type, the rank and the groups."""
        return pd.concat(self.score_blocks())

    def score_blocks(self, quality: bool = False) -> Iterator[pd.DataFrame]:
        """Every row's scores, a block at a time; with `quality`, contributions and cos² too."""
        if self.dataset is None:
            raise PcaReportError(say("error.holds_no_rows"))
        return scoring.score_blocks(self, self.dataset, self.types, self.ranking, quality)

    def transform(self, data: Any, **options: Unpack[NewRowKeywords]) -> pd.DataFrame:
        """Scores for each of the rows given. Columns are matched by name."""
        new = open_new_rows(self, data, Options().updated(options))
        if new.doubts:
            warnings.warn(Voice.of("en").inline(new.doubts), stacklevel=2)
        scores = pd.concat(scoring.score_blocks(self, new.dataset, self.types, self.ranking))
        rotated = component_names(self.k, "RC") if self.rotation else []
        return scores[[*component_names(self.shown), *rotated, *self._asked_columns]]

    def inverse_transform(self, scores: pd.DataFrame | ArrayLike) -> pd.DataFrame:
        """The rows that these scores stand for. Of the transforms, only logarithms are undone."""
        return rebuilt(self, scores)

    def correlation(self, chosen: list[int]) -> Array | None:
        """Among the chosen variables; None for a very wide analysis that was loaded from a file."""
        fit = self.fit
        if fit.vectors.shape[1] == len(fit.eigenvalues):
            loadings = fit.correlations(fit.vectors.shape[1])[chosen]
            return np.clip(loadings @ loadings.T, -1, 1)
        if self.rows is None:
            return None
        return Moments.of(fit.scaled(self.rows.values)[:, chosen], self.rows.weights).correlation

    def _by_component(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, component_names(len(values)), name=name)

    def _by_variable(self, values: Array, prefix: str = "PC") -> pd.DataFrame:
        return pd.DataFrame(values, self.variables, component_names(values.shape[1], prefix))

    def figure(self, name: str, **options: object) -> Any:
        """A figure of the report, such as "map", "biplot" or "scree", as a matplotlib Figure.

        The options are those of a report's look: `lang`, `highlight` and `accent`.
        """
        return _notebook().figure(self, name, options)

    def __repr__(self) -> str:
        kept = self.fit.cumulative[self.k - 1]
        size = f"{self.n:,} rows × {len(self.variables):,} variables"
        return f"<Analysis: {size}, k = {self.k}, {kept:.1%} of the variance>"

    def _repr_html_(self) -> str:
        variance = pd.concat([self.eigenvalues, self.ratios, self.cumulative], axis=1)
        tables = {
            "Components by criterion": pd.DataFrame([self.criteria], ["k"]).fillna("–"),
            "Variance": variance.head(self.k + 3),
            "Loadings": self.loadings.assign(communality=self.communalities),
        }
        opening = f"<p><b>{repr(self)[1:-1]}</b></p>{_notebook().opening(self)}"
        return opening + "".join(
            f"<p>{title}</p>{table.to_html(max_rows=30, float_format='{:.3f}'.format)}"
            for title, table in tables.items()
        )


def _notebook() -> ModuleType:
    """Loaded by name, on first use: drawing needs the layers above this one, and matplotlib."""
    return import_module("pcareport.write.notebook")
