"""The conditions of --where, and whether a cell meets them however it was typed."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pcareport.formats.numbers import Quantity, parse
from pcareport.prepare.dates import span_of
from pcareport.words import folded

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str  # =, != or one of ORDERS
    value: str
    literal: bool = False  # cells are spelt just so, and 1.10 is not 1.1
    day_first: bool | None = None  # in the column's dates, where the year comes last

    def holds(self, cell: str) -> bool:
        if self.sign in ORDERS:
            return self._is_in_order(cell)
        return self._is_same(cell) == (self.sign == "=")

    def _is_same(self, cell: str) -> bool:
        if folded(cell) == folded(self.value):
            return True
        if numbers := self._numbers(cell):
            return not self.literal and numbers[0] == numbers[1]
        own, wanted = span_of(cell, self.day_first), span_of(self.value, self.day_first)
        return bool(own and wanted and wanted[0] <= own[0] and own[1] <= wanted[1])

    def _is_in_order(self, cell: str) -> bool:
        if numbers := self._numbers(cell):
            return bool(ORDERS[self.sign](*numbers))
        own, wanted = span_of(cell, self.day_first), span_of(self.value, self.day_first)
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
