"""A grid with its recipe: batches of rows, as often as they are needed."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from pcareport.prepare import rows, variables
from pcareport.prepare.batch import Batch
from pcareport.prepare.cells import Cells, Mask, Numbers, Texts, read_cells
from pcareport.prepare.grid import Block, Grid, plus, total
from pcareport.prepare.reading import LeftOut, Reason
from pcareport.prepare.recipe import Recipe
from pcareport.words import pattern

T = TypeVar("T")


@dataclass(frozen=True)
class Prepared:
    """One block at each stage."""

    every: Cells
    data: Cells  # without blank lines, notes and totals
    batch: Batch  # without incomplete rows, if they are dropped
    left_out: list[LeftOut]


@dataclass(frozen=True)
class Dataset:
    grid: Grid
    recipe: Recipe

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.grid.files]

    def batches(self) -> Iterator[Batch]:
        return (each.batch for each in self.prepared(self.grid.blocks()))

    def summarise(self, summary: Callable[[Batch], T]) -> T:
        """One more pass, on the cluster if there is one: the sum of `summary` over the batches."""
        return self.grid.fold(partial(self.without_data()._summarised, summary), plus)

    def _summarised(self, summary: Callable[[Batch], T], blocks: Iterable[Block]) -> T | None:
        return total(summary(each.batch) for each in self.prepared(blocks) if len(each.batch))

    def without_data(self) -> "Dataset":
        return replace(self, grid=self.grid.without_data()) if self.grid.on_cluster else self

    def names(self, batch: Batch) -> Texts:
        """What the report calls each row: its label, or else its number."""
        if batch.labels is None:
            return rows.numbering(batch.rows, self.grid)
        names, blank = batch.labels.copy(), batch.labels == ""
        names[blank] = rows.numbering(batch.rows[blank], self.grid).astype(str).tolist()
        return names

    def keys(self, batch: Batch) -> pd.Index:
        """What indexes the scores: the labels, or a frame's own index if that is the better key."""
        own, label = self.grid.index, self.recipe.label
        if own is not None:
            is_labelled_by_index = {self.grid.column(name) for name in label} <= set(
                range(own.nlevels)
            ) and not (own.name is None and pd.api.types.is_integer_dtype(own.dtype))
            if not label or is_labelled_by_index:
                return own[batch.rows - 1]
        return pd.Index(self.names(batch).tolist(), name=" ".join(label) or "row")

    def prepared(self, blocks: Iterable[Block]) -> Iterator[Prepared]:
        grid, recipe = self.grid, self.recipe
        before: Numbers | None = None  # the last row so far, from which a difference is taken
        for block in blocks:
            every = read_cells(block, grid, recipe.notation)
            data, left_out = rows.select(every, grid, recipe)
            original = variables.inputs(data, grid, recipe)
            if recipe.transform == "diff":
                levels = variables.transformed(
                    original, data, grid, replace(recipe, transform=None)
                )
                values = np.diff(levels, axis=0, prepend=np.nan if before is None else before)
                before = levels[-1:] if len(levels) else before
            else:
                values = variables.transformed(original, data, grid, recipe)
            batch, lost = self._batch(data, original, values)
            yield Prepared(every, data, batch, left_out + lost)

    def _batch(
        self, data: Cells, original: Numbers, values: Numbers
    ) -> tuple[Batch, list[LeftOut]]:
        grid, recipe = self.grid, self.recipe
        is_transformed = values is not original
        if recipe.candidates:
            chosen = pd.Index(recipe.candidates).get_indexer(recipe.variables)
            original, values = original[:, chosen], values[:, chosen]
        supplementary = variables.numbers_in(data, grid, recipe.supplementary)
        groups = np.empty((len(data), len(recipe.groups)), object)
        for at, name in enumerate(recipe.groups):
            groups[:, at] = self._group_names(data, name)
        batch = Batch(
            rows=data.rows,
            values=values,
            untransformed=original if is_transformed else None,
            weights=self._weights(data),
            supplementary=variables.with_logs(supplementary, recipe.supplementary, data, recipe),
            labels=rows.labels(data, grid, recipe),
            groups=groups,
            scales=variables.numbers_in(data, grid, recipe.scales),
        )
        if recipe.selection.every_row:
            return batch, []
        kept, lost = rows.without(data, grid, recipe, self._losses(batch))
        return batch.only(np.isin(data.rows, kept.rows)) if lost else batch, lost

    def _losses(self, batch: Batch) -> dict[Reason, Mask]:
        gaps = np.isnan(batch.values)
        lost = np.asarray(gaps.all(axis=1) if self.recipe.missing == "impute" else gaps.any(axis=1))
        losses: dict[Reason, Mask] = {}
        if batch.weights is not None:
            losses["no_weight"] = ~(batch.weights > 0)
        if self.recipe.transform and batch.untransformed is not None:
            was_complete = ~np.isnan(batch.untransformed).any(axis=1)
            losses["transform"] = np.asarray(gaps.all(axis=1) & was_complete)
        return losses | {"missing": lost}

    def _weights(self, data: Cells) -> Numbers | None:
        if self.recipe.weight is None:
            return None
        weights = variables.numbers_in(data, self.grid, [self.recipe.weight])
        variables.refuse("weight", weights < 0, weights, [self.recipe.weight], data)
        return weights[:, 0]

    def _group_names(self, data: Cells, name: str) -> Texts:
        words = data.as_words(self.grid.column(name))
        no_group, na = pattern("cells.no_group"), self.recipe.notation.na
        shown = [
            "" if text in na or no_group.fullmatch(unicodedata.normalize("NFKC", text)) else text
            for text in words.texts.tolist()
        ]
        return np.array(shown, object)[words.codes]
