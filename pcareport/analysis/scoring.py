"""Tables of scores: of the analysed rows, or of new ones."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcareport.analysis.model import Model, component_names
from pcareport.analysis.ranking import Ranking, ranks
from pcareport.analysis.types import Types
from pcareport.prepare.batch import Batch
from pcareport.prepare.dataset import Dataset
from pcareport.stats import Array


def score_blocks(
    model: Model,
    dataset: Dataset,
    types: Types | None = None,
    ranking: Ranking | None = None,
    quality: bool = False,
) -> Iterator[pd.DataFrame]:
    """A block at a time: scores, type, rank and groups. `quality` adds contributions and cos²."""
    weight = dataset.summarise(_weight) if quality and dataset.recipe.weight else model.n
    among = _ranked_scores(model, dataset, ranking)
    for batch in dataset.batches():
        values = model.filled(batch.values)
        scores = model.fit.scores(values, model.shown)
        tables = {"PC": scores}
        if model.rotation:
            tables["RC"] = model.rotated(scores)
        if quality:
            tables |= _quality(model, values, scores, _shares(model, batch, weight))
        names = [n for key, table in tables.items() for n in component_names(table.shape[1], key)]
        frame = pd.DataFrame(np.hstack(list(tables.values())), dataset.keys(batch), names)
        frame[np.isnan(batch.values).all(axis=1)] = np.nan  # nothing is known of such a row
        if types:
            frame["type"] = types.letters_of(frame.iloc[:, : model.shown].to_numpy())
        if ranking:
            frame["rank"] = ranks(
                ranking.axis(model, frame.iloc[:, : model.shown].to_numpy()), among
            )
        yield _with_groups(frame, batch, dataset)


def _ranked_scores(model: Model, dataset: Dataset, ranking: Ranking | None) -> Array:
    if ranking is None:
        return np.empty(0)
    known = (each.values[~np.isnan(each.values).all(axis=1)] for each in dataset.batches())
    return np.sort(np.concatenate([ranking.axis(model, model.project(rows)) for rows in known]))


def _shares(model: Model, batch: Batch, weight: float) -> Array:
    if batch.weights is None:
        return np.full((len(batch), 1), 1 / (model.n - 1))
    return batch.weights[:, None] / weight / (1 - 1 / model.fit.effective_n)


def _weight(batch: Batch) -> float:
    return len(batch) if batch.weights is None else float(batch.weights.sum())


def _quality(model: Model, values: Array, scores: Array, shares: Array) -> dict[str, Array]:
    """`shares` are each row's part in a variance."""
    variances = model.fit.eigenvalues[: model.shown]
    lengths = (model.fit.scaled(values) ** 2).sum(axis=1, keepdims=True)
    return {
        "contribution_PC": shares * scores**2 / np.where(variances > 0, variances, np.inf),
        "cos2_PC": scores**2 / np.where(lengths > 0, lengths, np.inf),
    }


def _with_groups(frame: pd.DataFrame, batch: Batch, dataset: Dataset) -> pd.DataFrame:
    recipe = dataset.recipe
    columns = zip((*recipe.groups, *recipe.scales), (*batch.groups.T, *batch.scales.T), strict=True)
    for name, cells in columns:
        if (name,) != recipe.label:
            frame[f"{name} (2)" if name in frame else name] = cells
    return frame
