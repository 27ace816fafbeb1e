"""What became of single rows: who jumped, rose or fell, who came and who went."""

import numpy as np

from pcareport.analysis.comparison import RowMove
from pcareport.analysis.periods.sides import Pairs, Sides
from pcareport.analysis.result import Analysis
from pcareport.prepare.transforms import mixes_variables
from pcareport.stats import Array
from pcareport.stats.periods.levels import growth

LISTED = 6
_STANDS_OUT = 3  # robust z
_LEAST_GROWTH, _LEAST_SHIFT = 0.005, 0.05  # less would print as nothing


def jumps(sides: Sides, pairs: Pairs) -> tuple[RowMove, ...]:
    """The first few, each told by all its variables if most took part, or else by the furthest."""
    overall, moves = _overall(sides, pairs), []
    for row in pairs.jumps.rows[: 2 * LISTED]:
        scores = pairs.jumps.scores[row]
        at = int(np.abs(scores).argmax())
        took_part = scores * np.sign(scores[at]) > _STANDS_OUT
        before, after = pairs.converted[row, at], pairs.after[row, at]
        if pairs.are_scores:
            moves.append(RowMove(pairs.labels[row], None, None, _shifts(pairs)[row, at]))
        elif took_part.mean() > 0.5 and not _are_relative(sides):
            moves.append(_overall_move(pairs, row, overall[row]))
        else:
            ratio = after / before - 1 if pairs.amounts[at] and before > 0 else None
            shift = _shifts(pairs)[row, at]
            moves.append(RowMove(pairs.labels[row], sides.variables[at], ratio, shift))
    return tuple(moves)


def rises_and_falls(sides: Sides, pairs: Pairs) -> tuple[tuple[RowMove, ...], tuple[RowMove, ...]]:
    if pairs.are_scores or _are_relative(sides):
        return (), ()
    overall, least = _overall(sides, pairs), _LEAST_GROWTH if _in_per_cent(pairs) else _LEAST_SHIFT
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
    return (pairs.after - pairs.converted) / np.maximum(pairs.converted.std(axis=0, ddof=1), 1e-300)


def _are_relative(sides: Sides) -> bool:
    """Shares and the like cannot all rise, so their mean change says nothing."""
    return mixes_variables(sides.now.recipe.transform)


def _overall(sides: Sides, pairs: Pairs) -> Array:
    """The growth of each row's total; or else its mean growth, or its mean shift in SDs."""
    counted, changes = pairs.known, _shifts(pairs)
    if sides.now.recipe.adds_up and _in_per_cent(pairs):
        return growth(*((each * counted).sum(axis=1) for each in (pairs.converted, pairs.after)))
    if _in_per_cent(pairs):
        counted = counted & pairs.amounts & (pairs.converted + pairs.after > 0)
        changes = growth(pairs.converted, pairs.after)
    return (changes * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)


def _overall_move(pairs: Pairs, row: int, change: float) -> RowMove:
    has_ratio = _in_per_cent(pairs) and change < 2  # 2 is a rise from nothing
    ratio = 2 * change / (2 - change) if has_ratio else None
    return RowMove(pairs.labels[row], None, ratio, float(_shifts(pairs)[row].mean()))
