"""From scores back to the variables."""

import re

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcareport.analysis.model import Model, component_names
from pcareport.errors import PcaReportError
from pcareport.stats import Array
from pcareport.text import say

_UNDONE: dict[str | None, np.ufunc] = {None: np.positive, "log": np.exp, "log1p": np.expm1}


def rebuilt(model: Model, scores: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    try:
        table = pd.DataFrame(scores if isinstance(scores, pd.DataFrame) else np.atleast_2d(scores))
        scaled = _scaled(model, table)
    except (ValueError, TypeError, KeyError):
        raise PcaReportError(say("error.not_scores", most=model.fit.vectors.shape[1])) from None
    values = pd.DataFrame(model.fit.unscaled(scaled), table.index, model.variables)
    if undo := _UNDONE.get(model.recipe.transform):
        values[:] = undo(values)
        logged = values.columns.intersection(model.recipe.logged)
        values[logged] = np.exp(values[logged])
    return values


def _scaled(model: Model, table: pd.DataFrame) -> Array:
    vectors = pd.DataFrame(model.fit.vectors.T, component_names(model.fit.vectors.shape[1]))
    if named := [name for name in table if re.fullmatch(r"PC\d+", str(name))]:
        return table[named].to_numpy(float) @ vectors.loc[named].to_numpy()
    if model.rotation and "RC1" in table:
        return table[component_names(model.k, "RC")].to_numpy(float) @ model.rotation.loadings.T
    if set(table) & set(model.variables):
        raise ValueError("these are rows, not scores")
    return table.to_numpy(float) @ vectors.to_numpy()[: table.shape[1]]
