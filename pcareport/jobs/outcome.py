"""What came of one report, small enough to send between processes."""

from dataclasses import dataclass
from pathlib import Path

from pcareport.analysis.result import Analysis
from pcareport.compose.document import Document
from pcareport.compose.summary import cautions
from pcareport.compose.verdict import doubts
from pcareport.errors import listed
from pcareport.text import Phrase


@dataclass(frozen=True)
class Outcome:
    value: str | None
    error: str | None = None
    n: int = 0
    p: int = 0
    k: int = 0
    kept: float = 0
    compared: bool = False
    identical: bool = False
    blunt: bool = False
    doubts: tuple[Phrase, ...] = ()
    structure_changed: bool = False
    changes: tuple[str, ...] = ()
    cautions: int = 0
    written: tuple[Path, ...] = ()


def outcome_of(
    value: str | None, analysis: Analysis, document: Document, written: list[Path]
) -> Outcome:
    comparison = analysis.comparison
    changes = {}
    if comparison:
        changes = {
            "structure changed": comparison.moved,
            "level shifted": comparison.shifted,
            "spread changed": tuple(comparison.stretched),
            "new variables": comparison.added,
            "variables gone": comparison.removed,
        }
    return Outcome(
        value,
        n=analysis.n,
        p=len(analysis.variables),
        k=analysis.k,
        kept=float(analysis.fit.cumulative[analysis.k - 1]),
        compared=comparison is not None,
        identical=bool(comparison and comparison.identical),
        blunt=bool(comparison and comparison.is_blunt),
        doubts=tuple(doubts(analysis)),
        structure_changed=bool(comparison and comparison.changed),
        changes=tuple(f"{what} ({listed(names, 4)})" for what, names in changes.items() if names),
        cautions=len(cautions(document.sections)),
        written=tuple(written),
    )
