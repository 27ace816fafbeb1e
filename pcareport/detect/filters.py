"""Read the entries of --where against the columns of a grid."""

import re
from itertools import islice

from pcareport.detect.profile import Profile
from pcareport.errors import PcaReportError
from pcareport.formats.numbers import parse
from pcareport.prepare.conditions import ORDERS, Condition
from pcareport.prepare.dates import YEAR_LAST, span_of
from pcareport.prepare.grid import Grid
from pcareport.text import say
from pcareport.values import COMPARISON
from pcareport.words import pattern


def conditions_of(entries: list[str], grid: Grid, opening: Profile) -> tuple[Condition, ...]:
    found = []
    for entry in entries:
        column, sign, value = split_condition(entry, grid)
        at = grid.column(column)
        as_typed = opening.text(at).distinct
        day_first = _day_first([*as_typed, value])
        span = span_of(value, day_first)
        if sign in ORDERS and not (span or _is_number(value)):
            raise PcaReportError(say("error.unordered", condition=entry))
        dates = [cell for cell in islice(as_typed, 50) if pattern("cells.date").fullmatch(cell)]
        needs_dates = span and dates and (sign in ORDERS or value not in as_typed)
        if needs_dates and not any(span_of(cell, day_first) for cell in dates):
            raise PcaReportError(say("error.unclear_dates", column=column, example=dates[0]))
        is_literal = value in as_typed or bool(as_typed and re.fullmatch(r"\d+\.\d+0", value))
        is_literal = is_literal and _is_fraction(value)
        found.append(Condition(grid.names[at], sign, value, is_literal, day_first))
    return tuple(found)


def _day_first(cells: list[str]) -> bool | None:
    """In dates such as 01/02/2026, as told by any number above 12."""
    dates = list(filter(None, map(YEAR_LAST.match, cells)))
    in_first, in_second = (any(int(date[part]) > 12 for date in dates) for part in (1, 2))
    return None if in_first == in_second else in_first


def _is_number(text: str) -> bool:
    return parse(re.sub("月度?$", "", text)) is not None


def _is_fraction(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d*\.\d*[1-9]0*", text))


def split_condition(entry: str, grid: Grid) -> tuple[str, str, str]:
    """A column's name may itself hold = or <."""
    signs = list(COMPARISON.finditer(entry))
    sign = next((s for s in signs if grid.find(entry[: s.start()]) is not None), signs[0])
    return entry[: sign.start()].strip(), sign[0], entry[sign.end() :].strip()
