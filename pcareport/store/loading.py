"""Restore an analysis from its JSON. Users keep these files, so every version must load."""

import json
import os
from typing import Any, get_origin

import numpy as np

from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError, unreadable
from pcareport.stats import Array
from pcareport.store.migration import migrated
from pcareport.store.schema import SCHEMA_VERSION, root
from pcareport.text import say
from pcareport.values import path as as_path


class DamagedAnalysis(PcaReportError):
    """A history words this in its own way."""


def _damaged(path: object) -> DamagedAnalysis:
    return DamagedAnalysis(say("error.damaged_analysis", file=str(path)))


def as_analysis(baseline: Analysis | os.PathLike[str] | None) -> Analysis | None:
    return baseline if baseline is None or isinstance(baseline, Analysis) else load(baseline)


def load(path: str | os.PathLike[str]) -> Analysis:
    """Restore an analysis from a `.json` output."""
    import cattrs

    try:
        content = json.loads(as_path(path).read_bytes())
        version = int(content["schema_version"])
    except OSError as error:
        raise unreadable(path, error) from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise _damaged(path) from None
    if version > SCHEMA_VERSION:
        raise PcaReportError(
            say("error.newer_format", file=str(path), version=version, known=SCHEMA_VERSION)
        )
    converter = cattrs.BaseConverter()
    converter.register_structure_hook_func(
        lambda kind: kind == Array or get_origin(kind) is np.ndarray,
        lambda value, _: np.asarray_chkfinite(value, float),
    )
    converter.register_structure_hook(int | str, lambda value, _: value)
    try:
        stored = {
            key: value for key, value in migrated(content).items() if key in root()["properties"]
        }
        analysis = converter.structure(stored, Analysis)
    except (ValueError, KeyError, TypeError, AttributeError, ExceptionGroup):
        raise _damaged(path) from None
    if not _sizes_agree(analysis):
        raise _damaged(path)
    return analysis


def _sizes_agree(analysis: Analysis) -> bool:
    fit = analysis.fit
    by_variable = fit.mean, fit.sd, fit.divisor, analysis.shape.kurtosis
    return (
        {values.shape for values in by_variable} == {(len(analysis.variables),)}
        and fit.vectors.shape[:-1] == fit.mean.shape
        and analysis.shown <= fit.vectors.shape[1] <= fit.eigenvalues.size
        and _history_agrees(analysis)
    )


def _history_agrees(analysis: Analysis) -> bool:
    """The parts that only the next period reads, where damage would show a month late."""
    p, memory, outline = len(analysis.variables), analysis.memory, analysis.outline
    if any(scores.shape != (analysis.shown,) for scores in analysis.positions.values()):
        return False
    by_variable: list[Any] = []
    if memory:
        by_variable += [*memory.rows.values(), *memory.groups.values()]
        if not all(0 <= at < p for columns in memory.filled.values() for at in columns):
            return False
    if outline:
        by_variable += [outline.mean_inflation, outline.means, outline.amounts, outline.skewed]
        for distribution in filter(None, (outline.plain, outline.roots)):
            by_variable += vars(distribution).values()
        if outline.loadings.shape[:-1] != (p,):
            return False
    return all(np.shape(values) == (p,) for values in by_variable)
