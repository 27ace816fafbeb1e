"""Numbers that date, count or name rows. Each rule is a function, whose name is its reason."""

from collections.abc import Callable

import numpy as np

from pcareport.detect.evidence import Evidence, Guess
from pcareport.detect.layout import is_padded
from pcareport.prepare.cells import Numbers
from pcareport.prepare.recipe import Kind

MOST_GROUPS = 12  # for a column to be taken as the group unasked
_YEARS, _MONTHS, _DAYS = (1800, 2200), (190001, 210012), (19000101, 21001231)
SERIALS, _UNIX, _UNIX_MS = (20_000, 60_000), (9e8, 4.2e9), (9e11, 4.2e12)  # Excel's, and Unix time
_CALENDAR_UNITS = {"month": 12, "day": 31, "quarter": 4, "week": 53}
Rule = Callable[[Evidence, int], Kind | None]


def _within(seen: Evidence, column: int, *ranges: tuple[float, float]) -> bool:
    low, high = seen.profile.low[column], seen.profile.high[column]
    return any(first <= low and high <= last for first, last in ranges)


def serial_date(seen: Evidence, column: int) -> Kind | None:
    is_date = _within(seen, column, SERIALS, _UNIX, _UNIX_MS) and seen.is_called(column, "date")
    return "date" if is_date else None


def saved_row_names(seen: Evidence, column: int) -> Kind | None:
    """R and pandas save row names as a first column with no name, again at each saving."""
    profile, unnamed = seen.profile, seen.grid.layout.unnamed
    leads = column == 0 or (column == 1 and (0 in unnamed or not profile.count[0]))
    if not leads or column not in unnamed or profile.low[column] < 0:
        return None
    if profile.whole[column]:
        return "year" if _within(seen, column, _YEARS) else "index"
    return "date" if _within(seen, column, _YEARS) else None


def years(seen: Evidence, column: int) -> Kind | None:
    if _within(seen, column, _YEARS):
        counted = seen.profile.text(column).units == ["年"] or column in seen.counters
        return "year" if counted or seen.is_called(column, "year") else None
    is_of_an_era = seen.profile.high[column] <= 99 and seen.grid.names[column].endswith("年度")
    return "year" if is_of_an_era and seen.is_called(column, "year") else None


def dates(seen: Evidence, column: int) -> Kind | None:
    if _within(seen, column, _MONTHS, _DAYS, _UNIX):
        is_named = any(seen.is_called(column, words) for words in ("date", "period", "year"))
        return "date" if is_named or _are_days(seen.profile.sample(column)) else None
    for unit, most in _CALENDAR_UNITS.items():
        if seen.profile.high[column] <= most and seen.is_called(column, unit):
            return "date"
    return None


def _are_days(values: Numbers) -> bool:
    """Whether all read as yyyymmdd, which other numbers do not for long."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    valid = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day < 32)
    return len(values) >= 3 and bool(valid.all())


def named_flag(seen: Evidence, column: int) -> Kind | None:
    return "flag" if seen.is_called(column, "flag") else None


def named_rank(seen: Evidence, column: int) -> Kind | None:
    spans_rows = (
        seen.profile.low[column] >= 1 and seen.profile.high[column] >= seen.profile.rows / 2
    )
    return "rank" if spans_rows and seen.is_called(column, "rank") else None


def named_code(seen: Evidence, column: int) -> Kind | None:
    return "identifier" if seen.is_called(column, "identifier") else None


def named_class(seen: Evidence, column: int) -> Kind | None:
    few = 0 < seen.profile.high[column] - seen.profile.low[column] < MOST_GROUPS
    return "identifier" if few and seen.is_called(column, "class") else None


def numbers_rows(seen: Evidence, column: int) -> Kind | None:
    """A name that might as well be a measurement's, which the values bear out."""
    if not seen.is_called(column, "maybe_identifier"):
        return None
    profile, low = seen.profile, seen.profile.low[column]
    if low >= 1e7:  # as long as a phone number or a bar code
        return "identifier"
    if low < 0 or seen.grid.names[column].lower() == "jan":
        return None
    steps, sample = np.diff(profile.sample(column, None)), profile.sample(column)
    climbs = 3 * np.sum(steps < 0) < np.sum(steps > 0)  # a measurement falls as often as it rises
    is_dense = profile.high[column] - low < 1.5 * profile.rows
    is_distinct = len(set(sample)) == len(sample) and (is_dense or column == 0)
    return "identifier" if climbs or is_distinct else None


def counter(seen: Evidence, column: int) -> Kind | None:
    start = seen.counters.get(column)
    if start is None or seen.is_called(column, "quantity"):
        return None
    values = seen.opening.sample(column, None)
    restarts = values[1:][np.diff(values) < -1]
    if column and len(set(restarts)) > 2:
        return None  # such as years of service, in a panel
    spans_rows = (seen.profile.low == 1) & (seen.profile.high == seen.profile.rows)
    if column and len({*np.flatnonzero(spans_rows).tolist()} - seen.counters.keys()) >= 2:
        return None  # rankings, sorted by one of them
    return "index" if start in (0, 1) else "identifier" if start > 100 else None


def shuffled_counter(seen: Evidence, column: int) -> Kind | None:
    """Such as the order of a randomised run."""
    profile = seen.profile
    spans_rows = profile.low[column] == 1 and profile.high[column] == profile.rows
    return "index" if spans_rows and seen.is_called(column, "sequence") else None


def design_code(seen: Evidence, column: int) -> Kind | None:
    """1, 2, 3 and so on: named as in a design, or equally often and in a regular pattern."""
    levels = seen.profile.levels.get(column)
    if not levels or not _are_codes(sorted(levels)) or seen.profile.rows < 2 * len(levels):
        return None
    if seen.is_called(column, "treatment" if 0 in levels else "design"):
        return "design"
    if levels.total() < seen.profile.rows:
        return None
    if len(set(levels.values())) > 1 or seen.is_called(column, "quantity"):
        return None
    first = seen.profile.first
    others = (first[:, at] for at in seen.profile.levels if at != column)
    crossed = (_are_crossed(first[:, column], other) for other in others if _is_regular(other))
    return "design" if _is_regular(first[:, column]) or any(crossed) else None


def _are_codes(levels: list[int]) -> bool:
    is_counted = levels[0] in (0, 1) and levels[-1] - levels[0] == len(levels) - 1
    return len(levels) > 1 and (is_counted or levels in ([-1, 1], [-1, 0, 1]))


def _is_regular(codes: Numbers) -> bool:
    """In runs of one length, which go round the levels in one order."""
    starts = np.flatnonzero(np.diff(codes, prepend=np.nan) != 0)
    order, levels = codes[starts], len(set(codes.tolist()))
    goes_round = np.array_equal(order[levels:], order[:-levels])
    return len(codes) >= 12 and levels > 1 and len(set(np.diff(starts))) == 1 and goes_round


def _are_crossed(ours: Numbers, theirs: Numbers) -> bool:
    """Whether all pairs occur equally often, in so many kinds that chance is ruled out."""
    counts = np.unique(ours + 1j * theirs, return_counts=True)[1]
    every_pair = len(set(ours.tolist())) * len(set(theirs.tolist()))
    return len(counts) == every_pair >= 6 and len(set(counts)) == 1


def zero_padded(seen: Evidence, column: int) -> Kind | None:
    return "identifier" if is_padded(list(seen.opening.text(column).distinct)) else None


def typed_category(seen: Evidence, column: int) -> Kind | None:
    return "identifier" if column in seen.grid.categories or column == seen.grid.key else None


def from_joined_table(seen: Evidence, column: int) -> Kind | None:
    return "attribute" if column in seen.grid.attached else None


_FIRST: list[Rule] = [serial_date, saved_row_names]
_FOR_WHOLE_NUMBERS: list[Rule] = [
    years, dates, named_flag, named_rank, named_code, named_class, numbers_rows,
    counter, shuffled_counter, design_code, zero_padded,
]  # fmt: skip
_LAST: list[Rule] = [typed_category, from_joined_table]
RULES = [*_FIRST, *_FOR_WHOLE_NUMBERS, *_LAST]


def as_code(seen: Evidence, column: int) -> Guess | None:
    for rule in RULES if seen.profile.whole[column] else [*_FIRST, *_LAST]:
        if kind := rule(seen, column):
            return Guess(kind, rule.__name__)
    return None
