"""The rating scale that a questionnaire's items share, and the codes that lie off it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pcareport.detect.evidence import Evidence

FEWEST_ITEMS = 5
_LONGEST_SCALE = 10
_HIGH_CODES = {8, 9, 66, 77, 88, 96, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999}


@dataclass(frozen=True)
class Battery:
    """Items on one scale."""

    low: int
    high: int
    columns: tuple[int, ...]

    def codes_off(self, levels: Iterable[int]) -> list[int]:
        return sorted(level for level in levels if not self.low <= level <= self.high + 1)


def batteries(seen: Evidence, columns: Iterable[int]) -> list[Battery]:
    """From the shortest scale up, so that five points are not taken for part of seven."""
    spans = {
        column: _span(sorted(levels))
        for column in columns
        if (levels := seen.profile.levels.get(column)) and not seen.is_called(column, "attribute")
    }
    found: list[Battery] = []
    tops = Counter(high for _, high in spans.values() if 2 <= high <= _LONGEST_SCALE)
    free = dict(spans)
    for high in sorted(top for top in tops if _is_a_peak(top, tops)):
        lows = [low for low, top in free.values() if top == high]
        low = min((each for each in lows if each in (0, 1, -high)), default=1)
        items = tuple(at for at, span in free.items() if _fits(span, low, high))
        is_scale = len(items) >= FEWEST_ITEMS and high - low >= 2 and 2 * len(lows) > len(items)
        if is_scale and not (low == 0 and _are_counts(seen, items, high, spans.values(), tops)):
            found.append(Battery(low, high, items))
            free = {at: span for at, span in free.items() if at not in items}
    return found


def _is_a_peak(top: int, tops: Counter[int]) -> bool:
    """A top just under a commoner one belongs to items on which no one chose the last point."""
    return tops[top] > tops[top + 1] or tops[top + 1] < FEWEST_ITEMS <= tops[top]


def _span(levels: list[int]) -> tuple[int, int]:
    """The lowest and the highest value, without codes for no answer."""
    top = len(levels) - 1
    for at in range(1, len(levels)):
        if levels[at] - levels[at - 1] > 1 and _HIGH_CODES.issuperset(levels[at:]):
            top = at - 1
            break
    high = levels[top]
    is_two_sided = -high <= levels[0] <= -2 and levels[0] + 1 in levels and 0 in levels
    kept = [level for level in levels if level >= 0 or is_two_sided] or levels
    return -high if is_two_sided else kept[0], high


def _fits(span: tuple[int, int], low: int, high: int) -> bool:
    """Two values at the foot of a scale are a code, such as sex."""
    own_low, own_high = span
    return low <= own_low and own_high <= high and (own_high - low >= 2 or own_high == high)


def _are_counts(
    seen: Evidence,
    items: tuple[int, ...],
    high: int,
    spans: Iterable[tuple[int, int]],
    tops: Counter[int],
) -> bool:
    """Small counts and cover classes also start at 0, but they tail off, and their tops scatter."""
    pooled = sum((seen.profile.levels[column] for column in items), Counter())
    if high > 4 and pooled[high] < 0.02 * pooled.total() and pooled[high] < pooled[0] / 4:
        return True
    beyond = [top for bottom, top in spans if bottom <= 1 and high < top <= 3 * high]
    beyond = [top for top in beyond if tops[top] < FEWEST_ITEMS]
    return len(beyond) >= 2 or high + 1 in beyond or 2 * tops[high - 1] > tops[high]
