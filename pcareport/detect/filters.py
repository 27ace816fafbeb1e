"""Read the entries of --where against the columns of a grid."""

import re

from pcareport.detect.profile import Profile
from pcareport.errors import PcaReportError
from pcareport.formats.numbers import parse
from pcareport.prepare.conditions import ORDERS, Condition, span_of
from pcareport.prepare.grid import Grid
from pcareport.text import say
from pcareport.values import COMPARISON


def conditions_of(entries: list[str], grid: Grid, opening: Profile) -> tuple[Condition, ...]:
    found = []
    for entry in entries:
        column, sign, value = split_condition(entry, grid)
        at = grid.column(column)
        if sign in ORDERS and not (span_of(value) or _is_number(value)):
            raise PcaReportError(say("error.unordered", condition=entry))
        as_typed = opening.text(at).distinct
        is_literal = value in as_typed or bool(as_typed and re.fullmatch(r"\d+\.\d+0", value))
        found.append(Condition(grid.names[at], sign, value, is_literal and _is_fraction(value)))
    return tuple(found)


def _is_number(text: str) -> bool:
    return parse(re.sub("月度?$", "", text)) is not None


def _is_fraction(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d*\.\d*[1-9]0*", text))


def split_condition(entry: str, grid: Grid) -> tuple[str, str, str]:
    """A column's name may itself hold = or <."""
    signs = list(COMPARISON.finditer(entry))
    sign = next((s for s in signs if grid.find(entry[: s.start()]) is not None), signs[0])
    return entry[: sign.start()].strip(), sign[0], entry[sign.end() :].strip()
