"""The JSON form of an analysis. Users keep these files, so version 1 must always load."""

import json
import os
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, get_origin

import numpy as np

from pcareport.analysis.result import Analysis
from pcareport.errors import PcaReportError
from pcareport.stats import Array
from pcareport.version import __version__

SCHEMA_VERSION = 1
_IN_MEMORY_ONLY = ("rows", "source")
# Derived from the fields on saving, for readers of the file, and ignored on loading.
_DERIVED = (
    "n k criteria eigenvalues ratios cumulative loadings eigenvectors communalities contributions "
    "cos2 rotated_loadings kmo bartlett outliers"
).split()


def to_json(analysis: Analysis, with_positions: bool = False) -> str:
    """Only a job's history keeps the scores of named rows; other files hold nothing per row."""
    analysis = analysis if with_positions else replace(analysis, positions={})
    stored = [field.name for field in fields(analysis) if field.name not in _IN_MEMORY_ONLY]
    content = {"schema_version": SCHEMA_VERSION, "pcareport_version": __version__}
    content |= {name: getattr(analysis, name) for name in [*_DERIVED, *stored]}
    lines = (
        f" {json.dumps(name)}: {json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False)}"
        for name, value in content.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return np.asarray(value).tolist()


def load(path: str | os.PathLike[str]) -> Analysis:
    """Restore an analysis from a `.json` output."""
    import cattrs

    try:
        content = json.loads(Path(path).expanduser().read_bytes())
        version = int(content["schema_version"])
    except OSError as error:
        raise PcaReportError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise _not_an_analysis(path) from None
    if version > SCHEMA_VERSION:
        raise PcaReportError(
            f"{path} has format version {version}, newer than this pcareport reads "
            f"({SCHEMA_VERSION}). Upgrade pcareport."
        )
    converter = cattrs.BaseConverter()
    converter.register_structure_hook_func(
        lambda kind: kind == Array or get_origin(kind) is np.ndarray,
        lambda value, _: np.array(value, float),
    )
    converter.register_structure_hook(int | str, lambda value, _: value)
    try:
        stored = {name: value for name, value in content.items() if name not in _IN_MEMORY_ONLY}
        return converter.structure(stored, Analysis)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise _not_an_analysis(path) from None


def _not_an_analysis(path: object) -> PcaReportError:
    return PcaReportError(
        f"{path} is damaged, or is not an analysis saved by pcareport. "
        "Make it again with: pcareport report DATA -o FILE.json"
    )
