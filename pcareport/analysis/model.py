"""The components themselves: all that is needed to score a row."""

from dataclasses import dataclass

import numpy as np

from pcareport.analysis.parts import Settings
from pcareport.prepare.recipe import Recipe
from pcareport.stats import Array
from pcareport.stats.imputation import Imputer
from pcareport.stats.pca import Fit
from pcareport.stats.retention import Retention
from pcareport.stats.rotation import Rotation


def component_names(count: int, prefix: str = "PC") -> list[str]:
    return [f"{prefix}{number + 1}" for number in range(count)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model:
    variables: list[str]
    recipe: Recipe
    settings: Settings
    fit: Fit
    retention: Retention
    rotation: Rotation | None = None
    imputer: Imputer | None = None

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

    def filled(self, values: Array) -> Array:
        """Gaps stay gaps unless the analysis had some of its own."""
        return self.imputer.fill(values) if self.imputer else values

    def project(self, values: Array) -> Array:
        """The scores of prepared rows on the shown components."""
        return self.fit.scores(self.filled(values), self.shown)

    def rotated(self, scores: Array) -> Array:
        """The rotated scores; or the same ones, if nothing was rotated."""
        if self.rotation is None:
            return scores
        return self.rotation.scores(scores[:, : self.k] / np.sqrt(self.fit.eigenvalues[: self.k]))
