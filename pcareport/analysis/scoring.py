"""Tables of scores: of the analysed rows, or of new ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcareport.analysis.intake import Dataset
from pcareport.analysis.model import Model, component_names
from pcareport.options import Options
from pcareport.read.record import Reading
from pcareport.read.scoring import open_for_scoring
from pcareport.read.table import open_table


def open_new_rows(model: Model, data: Any, options: Options) -> tuple[Dataset, Reading]:
    variables, recipe = model.variables, model.recipe
    if isinstance(data, np.ndarray) and np.atleast_2d(data).shape[1:] == (len(variables),):
        data = pd.DataFrame(np.atleast_2d(data), columns=variables)
    options = replace(options, na=recipe.na + options.na, log=recipe.logged)
    label = list(recipe.label)
    if isinstance(data, pd.DataFrame):  # labels that were an index stay that index
        label = [name for name in label if name in data.columns]
    source, reading = open_for_scoring(open_table(data, options), options, variables, label)
    return Dataset(source, recipe), reading


def score_blocks(model: Model, dataset: Dataset, quality: bool = False) -> Iterator[pd.DataFrame]:
    """A block at a time; with `quality`, each row's contributions and cos² too."""
    for batch in dataset.batches():
        scores = model.project(batch.values)
        tables = {"PC": scores}
        if model.rotation:
            tables["RC"] = model.rotated(scores)
        if quality:
            values = model.imputer.fill(batch.values) if model.imputer else batch.values
            squares = (model.n - 1) * model.fit.eigenvalues[: model.shown]
            lengths = (model.fit.scaled(values) ** 2).sum(axis=1, keepdims=True)
            tables["contribution_PC"] = scores**2 / np.where(squares > 0, squares, np.inf)
            tables["cos2_PC"] = scores**2 / np.where(lengths > 0, lengths, np.inf)
        names = [n for key, table in tables.items() for n in component_names(table.shape[1], key)]
        yield pd.DataFrame(np.hstack(list(tables.values())), dataset.keys(batch), names)
