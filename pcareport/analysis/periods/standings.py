"""Rows that changed their place in the ranking, or their type."""

import numpy as np

from pcareport.analysis.comparison import RankMove, TypeMove
from pcareport.analysis.periods.sides import Pairs, Sides
from pcareport.analysis.periods.units import LISTED
from pcareport.analysis.ranking import ranks
from pcareport.analysis.result import Analysis
from pcareport.stats import Array

_FIRM = 0.1  # nearer to a border, a row changes type by chance
_NOTABLE = 0.05  # of the ranking's length
_SAME_AXIS = 0.5  # the least correlation between two periods' ranks


def rank_moves(sides: Sides, pairs: Pairs) -> tuple[RankMove, ...]:
    """The largest moves in either direction."""
    before, after = _ranks(sides.then, pairs), _ranks(sides.now, pairs)
    if before is None or after is None or np.corrcoef(before, after)[0, 1] < _SAME_AXIS:
        return ()
    furthest = np.argsort(-np.abs(after - before), kind="stable")[:LISTED]
    return tuple(
        RankMove(pairs.labels[row], int(before[row]), int(after[row]))
        for row in furthest
        if abs(after[row] - before[row]) > _NOTABLE * len(before)
    )


def type_moves(sides: Sides, pairs: Pairs) -> tuple[TypeMove, ...]:
    """The firmest first."""
    earlier, present = sides.then.types, sides.now.types
    if not earlier or not present or not present.carried:
        return ()
    then, now = _scores(sides.then, pairs), _scores(sides.now, pairs)
    before, after = earlier.letters_of(then), present.letters_of(now)
    firmness = (earlier.margins(then) + present.margins(now)) / 2
    return tuple(
        TypeMove(pairs.labels[row], before[row], after[row])
        for row in np.argsort(-firmness, kind="stable")
        if before[row] != after[row] and firmness[row] > _FIRM
    )


def _scores(analysis: Analysis, pairs: Pairs) -> Array:
    return np.array([analysis.positions[label] for label in pairs.labels])


def _ranks(analysis: Analysis, pairs: Pairs) -> Array | None:
    """As that period's report printed them."""
    if analysis.ranking is None:
        return None
    everyone = analysis.ranking.axis(analysis, np.array(list(analysis.positions.values())))
    own = analysis.ranking.axis(analysis, _scores(analysis, pairs))
    return ranks(own, np.sort(everyone)).to_numpy(float)
