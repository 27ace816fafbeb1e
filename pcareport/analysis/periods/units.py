"""What became of single rows: who jumped, rose or fell, who came and who went."""

from dataclasses import replace

import numpy as np

from pcareport.analysis.comparison import RowMove
from pcareport.analysis.periods.sides import Pairs, Sides
from pcareport.analysis.result import Analysis
from pcareport.stats import Array
from pcareport.stats.periods.levels import Flags, growth

LISTED = 6
_STANDS_OUT = 3  # robust z
_LEAST_GROWTH, _LEAST_SHIFT = 0.005, 0.05  # less would print as nothing


def jumps(sides: Sides, pairs: Pairs) -> tuple[RowMove, ...]:
    """The first few, each told by all its variables if most took part, or else by the furthest."""
    overall, moves = _overall(pairs), []
    for row in pairs.jumps.rows[: 2 * LISTED]:
        scores = pairs.jumps.scores[row]
        at = int(np.abs(scores).argmax())
        took_part = scores * np.sign(scores[at]) > _STANDS_OUT
        before, after = pairs.before[row, at], pairs.after[row, at]
        if pairs.are_scores:
            moves.append(RowMove(pairs.labels[row], None, None, _shifts(pairs)[row, at]))
        elif took_part.mean() > 0.5:
            moves.append(_overall_move(pairs, row, overall[row]))
        else:
            ratio = after / before - 1 if pairs.amounts[at] and before > 0 else None
            shift = _shifts(pairs)[row, at]
            moves.append(RowMove(pairs.labels[row], sides.variables[at], ratio, shift))
    return tuple(moves)


def rises_and_falls(
    pairs: Pairs, in_new_units: Flags
) -> tuple[tuple[RowMove, ...], tuple[RowMove, ...]]:
    if pairs.are_scores:
        return (), ()
    pairs = replace(pairs, known=pairs.known & ~in_new_units)
    overall, least = _overall(pairs), _LEAST_GROWTH if _in_per_cent(pairs) else _LEAST_SHIFT
    rises, falls = (
        tuple(
            _overall_move(pairs, row, overall[row])
            for row in np.argsort(-sign * overall, kind="stable")[:LISTED]
            if sign * overall[row] >= least
        )
        for sign in (1, -1)
    )
    return rises, falls


def absent(first: Analysis, second: Analysis) -> list[str]:
    """The named rows of one period that the other lacks. A row left out for a gap is not absent."""
    left_out = [entry for entry in second.reading.left_out if entry.reason == "missing"]
    present = {*second.positions, *(label for entry in left_out for label in entry.labels)}
    if second.rows:
        present.update(map(str, second.rows.names))
    lacking = [label for label in first.positions if label not in present]
    unnamed = sum(entry.count - len(entry.labels) for entry in left_out)
    return lacking if len(lacking) > unnamed else []


def _in_per_cent(pairs: Pairs) -> bool:
    return bool(pairs.amounts.mean() > 0.5)


def _shifts(pairs: Pairs) -> Array:
    return (pairs.after - pairs.before) / np.maximum(pairs.before.std(axis=0, ddof=1), 1e-300)


def _overall(pairs: Pairs) -> Array:
    """Each row's mean change over the variables: its growth, or else its shift in SDs."""
    counted, changes = pairs.known, _shifts(pairs)
    if _in_per_cent(pairs):
        counted = counted & pairs.amounts & (pairs.before + pairs.after > 0)
        changes = growth(pairs.before, pairs.after)
    return (changes * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)


def _overall_move(pairs: Pairs, row: int, change: float) -> RowMove:
    has_ratio = _in_per_cent(pairs) and change < 2  # 2 is a rise from nothing
    ratio = 2 * change / (2 - change) if has_ratio else None
    return RowMove(pairs.labels[row], None, ratio, float(_shifts(pairs)[row].mean()))
