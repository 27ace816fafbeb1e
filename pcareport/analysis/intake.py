"""Read a table in one pass, into a summary that the analysis can work from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.analysis.digest import Digest
from pcareport.analysis.parts import Labels
from pcareport.options import Options
from pcareport.prepare.batch import Batch
from pcareport.prepare.recipe import Recipe
from pcareport.read import account
from pcareport.read.record import Reading
from pcareport.read.source import Source
from pcareport.read.table import Table
from pcareport.stats.moments import Moments


@dataclass(frozen=True)
class Dataset:
    source: Source
    recipe: Recipe

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.source.table.paths

    def summarise(self, summary: Callable[[Batch], Any]) -> Any:
        """One more pass: the sum of `summary` over the batches."""
        return self.source.scan(summary).digest

    def batches(self) -> Iterator[Batch]:
        return self.source.chunks()

    def names(self, batch: Batch) -> NDArray[np.object_]:
        return self.source.row_names(batch)

    def keys(self, batch: Batch) -> pd.Index:
        return self.source.row_index(batch)


@dataclass(frozen=True)
class Intake:
    recipe: Recipe
    reading: Reading
    labels: Labels  # display names that the file itself gives
    # A table of rows has these two. A matrix of correlations or covariances has only the moments.
    dataset: Dataset | None = None
    digest: Digest | None = None
    moments: Moments | None = None


def take(table: Table, options: Options, earlier: Recipe | None = None) -> Intake:
    source = Source.of(table, options)
    while True:
        source, result = source.settle(Digest.of)
        reading = account.accept(source, result)
        digest = result.digest
        assert digest is not None
        flat = np.array(source.sieve.plan.variables)[digest.low == digest.high]
        if not len(flat):
            break
        source = source.without_constants(flat.tolist())  # they varied only in rows left out
    plan = source.sieve.plan

    def names(columns: Any) -> tuple[str, ...]:
        return tuple(table.names[column] for column in columns if column is not None)

    recipe = Recipe(names(plan.variables), names(plan.supplementary), names(plan.label))
    recipe = replace(
        recipe,
        groups=names([plan.group]),
        missing=options.missing.replace("auto", "drop"),
        na=options.na,
        logged=names(source.sieve.logged),
    )
    return Intake(recipe, reading, {}, Dataset(source, recipe), digest)
