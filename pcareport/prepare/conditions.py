"""The conditions of --where, and whether a cell meets them however it was typed."""

import datetime
import operator
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pcareport.formats.numbers import Quantity, parse
from pcareport.words import folded

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)[.\d]*)? ?(?P<half>[ap]m)?"
_DATES = [
    re.compile(_YEAR + form, re.IGNORECASE)
    for form in (
        r"(?:年度?)?",
        r"[-/ ]?q(?P<quarter>[1-4])",
        r"-?w(?P<week>\d\d?)",
        r"(?P<month>\d\d)(?P<day>\d\d)?",
        r"[-/.年] ?(?P<month>\d\d?)(?:月[度分期]?)?",
        rf"[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日? ?(?:\(\w+\))?"
        rf"(?:[ t]*(?P<early>午[前後])? ?{_TIME} ?(?:z|utc|jst|(?:gmt)?[-+][\d:]+)?)?",
    )
]
Span = tuple[datetime.datetime, datetime.datetime]  # the first moment, and the first one after


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str  # =, != or one of ORDERS
    value: str
    literal: bool = False  # cells are spelt just so, and 1.10 is not 1.1

    def holds(self, cell: str) -> bool:
        if self.sign in ORDERS:
            return self._is_in_order(cell)
        return self._is_same(cell) == (self.sign == "=")

    def _is_same(self, cell: str) -> bool:
        if folded(cell) == folded(self.value):
            return True
        if numbers := self._numbers(cell):
            return not self.literal and numbers[0] == numbers[1]
        own, wanted = span_of(cell), span_of(self.value)
        return bool(own and wanted and wanted[0] <= own[0] and own[1] <= wanted[1])

    def _is_in_order(self, cell: str) -> bool:
        if numbers := self._numbers(cell):
            return bool(ORDERS[self.sign](*numbers))
        own, wanted = span_of(cell), span_of(self.value)
        if not own or not wanted:
            return False
        # After December means from January; before December, up to November.
        edge = wanted[1] if self.sign in (">", "<=") else wanted[0]
        return own[0] >= edge if self.sign.startswith(">") else own[0] < edge

    def _numbers(self, cell: str) -> tuple[float, float] | None:
        """Both as numbers, if they are in one unit or the condition names none."""
        own: Quantity | None = parse(re.sub("月度?$", "", cell))
        wanted = parse(re.sub("月度?$", "", self.value))
        if own and wanted and wanted.unit in ("", own.unit):
            return own.value, wanted.value
        return None


def span_of(text: str) -> Span | None:
    """The time that a year, a quarter, a week, a month, a day or a moment covers."""
    text = unicodedata.normalize("NFKC", text[:50]).strip()
    found = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    try:
        return found and _span({name: part for name, part in found.groupdict().items() if part})
    except ValueError:  # such as a 13th month
        return None


def _span(parts: dict[str, str]) -> Span:
    number = {name: int(part) for name, part in parts.items() if part.isdecimal()}
    year = number["year"]
    if "week" in number:
        start = datetime.datetime.fromisocalendar(year, number["week"], 1)
        return start, start + datetime.timedelta(weeks=1)
    if "day" not in number:
        months = 3 if "quarter" in number else 1 if "month" in number else 12
        first = number.get("month", 3 * number.get("quarter", 1) - 2)
        years, after = divmod(first - 1 + months, 12)
        return datetime.datetime(year, first, 1), datetime.datetime(year + years, after + 1, 1)
    day = datetime.datetime(year, number["month"], number["day"])
    if "hour" not in number:
        return day, day + datetime.timedelta(days=1)
    hour, half = number["hour"], parts.get("half", parts.get("early", "")).lower()
    if half:
        hour = hour % 12 + (12 if half in ("pm", "午後") else 0)
    start = day + datetime.timedelta(
        hours=hour, minutes=number["minute"], seconds=number.get("second", 0)
    )
    return start, start + datetime.timedelta(seconds=1 if "second" in number else 60)
