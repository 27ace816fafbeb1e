"""Write an analysis as JSON."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pcareport.analysis.comparison import Travel
from pcareport.analysis.result import Analysis
from pcareport.store.schema import SCHEMA_VERSION, encoded, root
from pcareport.version import __version__

_AT_ONCE = 2_000  # items
_encode = json.JSONEncoder(default=np.ndarray.tolist, ensure_ascii=False, allow_nan=False).encode


def to_json(analysis: Analysis, with_positions: bool = False) -> str:
    """Only a job's history keeps the scores of named rows; other files hold nothing per row."""
    return b"".join(in_pieces(to_content(analysis, with_positions))).decode()


def to_content(analysis: Analysis, with_positions: bool = False) -> dict[str, object]:
    analysis = analysis if with_positions else _without_positions(analysis)
    own = {
        "schema_version": SCHEMA_VERSION,
        "pcareport_version": __version__,
        "outliers": list(analysis.unusual.labels) if analysis.unusual else [],
    }
    return {
        key: own[key] if key in own else encoded(getattr(analysis, key), schema)
        for key, schema in root()["properties"].items()
    }


def in_pieces(content: dict[str, object]) -> Iterator[bytes]:
    """A key a line."""
    for at, (key, value) in enumerate(content.items()):
        yield f"{',' if at else '{'}\n {_encode(key)}: ".encode()
        yield from map(str.encode, _pieces(value))
    yield b"\n}\n"


def _pieces(value: object) -> Iterator[str]:
    """Encoded at once, the numbers of a wide table would take ten times the room of their text."""
    if isinstance(value, dict) and 0 < len(value) <= _AT_ONCE:
        for at, (key, each) in enumerate(value.items()):
            yield f"{', ' if at else '{'}{_encode(key)}: "
            yield from _pieces(each)
        yield "}"
    elif isinstance(value, list | np.ndarray) and len(value) > _AT_ONCE:
        for at in range(0, len(value), _AT_ONCE):
            yield (", " if at else "[") + _encode(value[at : at + _AT_ONCE])[1:-1]
        yield "]"
    else:
        yield _encode(value)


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
    return replace(analysis, groups=groups, comparison=comparison, positions={}, memory=None)
