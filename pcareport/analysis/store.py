"""The JSON form of an analysis. Users keep these files, so version 1 must always load."""

import json
import os
from dataclasses import fields, is_dataclass, replace
from typing import Any, get_origin

import numpy as np

from pcareport.analysis.parts import Travel
from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError
from pcareport.options import path as as_path
from pcareport.stats import Array
from pcareport.version import __version__

SCHEMA_VERSION = 1
_IN_MEMORY_ONLY = ("rows", "source")
# Derived from the fields on saving, for readers of the file, and ignored on loading.
_DERIVED = (
    "n", "k", "criteria", "eigenvalues", "ratios", "cumulative", "loadings", "eigenvectors",
    "communalities", "contributions", "cos2", "rotated_loadings", "kmo", "bartlett", "outliers",
)  # fmt: skip


class DamagedAnalysis(PcaReportError):
    def worded(self, language: str) -> str:
        return (
            f"{self.args[0]} is damaged, or is not an analysis saved by pcareport. "
            "Make it again with: pcareport report DATA -o FILE.json"
        )


def to_json(analysis: Analysis, with_positions: bool = False) -> str:
    """Only a job's history keeps the scores of named rows; other files hold nothing per row."""
    analysis = analysis if with_positions else _without_positions(analysis)
    stored = [field.name for field in fields(analysis) if field.name not in _IN_MEMORY_ONLY]
    content = {"schema_version": SCHEMA_VERSION, "pcareport_version": __version__}
    content |= {name: getattr(analysis, name) for name in [*_DERIVED, *stored]}
    encode = json.JSONEncoder(default=_plain, ensure_ascii=False, allow_nan=False).encode
    lines = (f" {encode(name)}: {encode(value)}" for name, value in content.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _without_positions(analysis: Analysis) -> Analysis:
    """Where every component is kept, a row's exact scores are as good as its values."""
    groups, comparison = analysis.groups, analysis.comparison
    if groups:  # a group of one is a row: keep no more than a picture shows of it
        step = np.sqrt(analysis.fit.eigenvalues[: analysis.shown]) / 10
        rough = np.round(groups.effects.means / np.where(step > 0, step, 1)) * step
        means = np.where(np.equal(groups.effects.sizes, 1)[:, None], rough, groups.effects.means)
        groups = replace(groups, effects=replace(groups.effects, means=means))
    if comparison:
        moves = (
            Travel(r.name, np.zeros_like(r.after), r.after - r.before) for r in comparison.rows
        )
        comparison = replace(comparison, rows=tuple(moves))
    return replace(analysis, groups=groups, comparison=comparison, positions={})


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return np.asarray(value).tolist()


def load(path: str | os.PathLike[str]) -> Analysis:
    """Restore an analysis from a `.json` output."""
    import cattrs

    try:
        content = json.loads(as_path(path).read_bytes())
        version = int(content["schema_version"])
    except OSError as error:
        raise PcaReportError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise DamagedAnalysis(path) from None
    if version > SCHEMA_VERSION:
        raise PcaReportError(
            f"{path} has format version {version}, newer than this pcareport reads "
            f"({SCHEMA_VERSION}). Upgrade pcareport."
        )
    converter = cattrs.BaseConverter()
    converter.register_structure_hook_func(
        lambda kind: kind == Array or get_origin(kind) is np.ndarray,
        lambda value, _: np.asarray_chkfinite(value, float),
    )
    converter.register_structure_hook(int | str, lambda value, _: value)
    try:
        stored = {name: value for name, value in content.items() if name not in _IN_MEMORY_ONLY}
        analysis = converter.structure(stored, Analysis)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DamagedAnalysis(path) from None
    if not _sizes_agree(analysis):
        raise DamagedAnalysis(path)
    return analysis


def _sizes_agree(analysis: Analysis) -> bool:
    fit = analysis.fit
    by_variable = fit.mean, fit.sd, fit.divisor, analysis.shape.kurtosis
    return (
        {values.shape for values in by_variable} == {(len(analysis.variables),)}
        and fit.vectors.shape[:-1] == fit.mean.shape
        and analysis.shown <= fit.vectors.shape[1] <= fit.eigenvalues.size
    )
