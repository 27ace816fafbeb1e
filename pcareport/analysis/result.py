"""The finished analysis, as users and reports see it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcareport.analysis.digest import filled
from pcareport.analysis.parts import (
    Anchor,
    Comparison,
    Core,
    Dominant,
    Groups,
    Labels,
    Rows,
    Settings,
    Shape,
    Unusual,
)
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.read.record import Reading
from pcareport.read.scoring import open_for_scoring
from pcareport.read.source import Chunk, Source
from pcareport.read.table import open_table
from pcareport.stats import Array
from pcareport.stats.adequacy import Adequacy
from pcareport.stats.imputation import Imputer
from pcareport.stats.outliers import Screen
from pcareport.stats.pca import Fit
from pcareport.stats.retention import Retention
from pcareport.stats.rotation import Rotation
from pcareport.stats.stability import Stability


def component_names(count: int, prefix: str = "PC") -> list[str]:
    return [f"{prefix}{number + 1}" for number in range(count)]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A principal component analysis. Get one from `pcareport.analyze` or `pcareport.load`."""

    variables: list[str]
    reading: Reading
    settings: Settings
    fit: Fit
    retention: Retention
    shape: Shape
    adequacy: Adequacy | None = None
    stability: Stability | None = None
    screen: Screen | None = None
    unusual: Unusual | None = None
    dominant: tuple[Dominant, ...] = ()
    groups: Groups | None = None
    rotation: Rotation | None = None
    imputer: Imputer | None = None
    supplements: dict[str, Array] = field(default_factory=dict)  # correlations with components
    labels: Labels = field(default_factory=dict)
    anchor: Anchor | None = None
    period: str | None = None
    comparison: Comparison | None = None
    positions: dict[str, Array] = field(default_factory=dict)  # named rows' scores, for a history
    core: Core | None = None
    rows: Rows | None = None  # these two are never stored
    source: Source | None = None

    @property
    def n(self) -> int:
        return self.fit.n

    @property
    def k(self) -> int:
        return self.retention.k

    @property
    def shown(self) -> int:
        """Components in tables of loadings and scores: a picture needs two even where k is 1."""
        return max(self.k, 2)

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
    def outliers(self) -> list[str | int]:
        return list(self.unusual.labels) if self.unusual else []

    @property
    def scores(self) -> pd.DataFrame:
        return self._all_scores.filter(regex="^PC")

    @property
    def rotated_scores(self) -> pd.DataFrame | None:
        return self.rotation and self._all_scores.filter(regex="^RC")

    @cached_property
    def _all_scores(self) -> pd.DataFrame:
        return pd.concat(self.score_blocks())

    def score_blocks(self, quality: bool = False) -> Iterator[pd.DataFrame]:
        """Every row's scores, a block at a time; with `quality`, contributions and cos² too."""
        if self.source is None:
            raise PcaReportError(
                "A saved analysis holds no rows. Score a table with its transform() method, "
                "or with: pcareport apply"
            )
        return self.scores_of(self.source, quality)

    def transform(self, data: Any, **options: Any) -> pd.DataFrame:
        """Score new rows on these components. Columns are matched by name."""
        source, _ = self.open_new_rows(data, Options().updated(options))
        return pd.concat(self.scores_of(source))

    def open_new_rows(self, data: Any, options: Options) -> tuple[Source, Reading]:
        if isinstance(data, np.ndarray) and np.atleast_2d(data).shape[1:] == (len(self.variables),):
            data = pd.DataFrame(np.atleast_2d(data), columns=self.variables)
        na = self.settings.na + options.na
        options = replace(options, na=na, log=self.settings.logged)
        label = self.reading.named("label")
        if isinstance(data, pd.DataFrame):  # labels that were an index stay that index
            label = [name for name in label if name in data.columns]
        return open_for_scoring(open_table(data, options), options, self.variables, label)

    def scores_of(self, source: Source, quality: bool = False) -> Iterator[pd.DataFrame]:
        for chunk in source.chunks():
            yield self._scored(filled(chunk, self.imputer), source, quality)

    def correlation(self, chosen: list[int]) -> Array | None:
        """Among the chosen variables; None for a very wide analysis that was loaded from a file."""
        fit = self.fit
        if fit.vectors.shape[1] == len(fit.eigenvalues):
            loadings = fit.correlations(fit.vectors.shape[1])[chosen]
            return np.clip(loadings @ loadings.T, -1, 1)
        if self.rows is None:
            return None
        centred = self.rows.values[:, chosen] - self.rows.values[:, chosen].mean(axis=0)
        unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
        return unit.T @ unit

    def rotated(self, scores: Array) -> Array:
        assert self.rotation is not None
        return self.rotation.scores(scores[:, : self.k] / np.sqrt(self.fit.eigenvalues[: self.k]))

    def _scored(self, chunk: Chunk, source: Source, quality: bool) -> pd.DataFrame:
        scores = self.fit.scores(chunk.values, self.shown)
        tables = {"PC": scores}
        if self.rotation:
            tables["RC"] = self.rotated(scores)
        if quality:
            squares = (self.n - 1) * self.fit.eigenvalues[: self.shown]
            lengths = (self.fit.scaled(chunk.values) ** 2).sum(axis=1, keepdims=True)
            tables["contribution_PC"] = scores**2 / np.where(squares > 0, squares, np.inf)
            tables["cos2_PC"] = scores**2 / np.where(lengths > 0, lengths, np.inf)
        names = [n for key, table in tables.items() for n in component_names(table.shape[1], key)]
        return pd.DataFrame(np.hstack(list(tables.values())), source.row_index(chunk), names)

    def _by_component(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, component_names(len(values)), name=name)

    def _by_variable(self, values: Array, prefix: str = "PC") -> pd.DataFrame:
        return pd.DataFrame(values, self.variables, component_names(values.shape[1], prefix))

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
        return f"<p><b>{repr(self)[1:-1]}</b></p>" + "".join(
            f"<p>{title}</p>{table.to_html(max_rows=30, float_format='{:.3f}'.format)}"
            for title, table in tables.items()
        )
