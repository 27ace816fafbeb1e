"""A job's period: a month, a quarter, a year or an ISO week."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, Self

from pcareport.errors import PcaReportError
from pcareport.text import say

Every = Literal["month", "quarter", "year", "week"]
_FORMS: dict[Every, str] = {
    "year": r"(\d{4})()(?:年度?)?",
    "month": r"(\d{4})[-/.年]?(0?[1-9]|1[0-2])月?",
    "quarter": r"(\d{4})[-/.年 ]?(?:Q|第)([1-4])(?:四半期)?",
    "week": r"(\d{4})[-/.年 ]?(?:W|第)(0?[1-9]|[1-4]\d|5[0-3])週?",
}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True, order=True)
class Period:
    every: Every
    year: int
    number: int = 1  # within the year

    @classmethod
    def read(cls, text: str) -> Self | None:
        typed = unicodedata.normalize("NFKC", text).strip().upper()
        for every, form in _FORMS.items():
            if parts := re.fullmatch(form, typed, re.ASCII):
                period = cls(every, int(parts[1]), int(parts[2] or 1))
                return period if period.exists else None
        return None

    @classmethod
    def holding(cls, day: datetime.date, every: Every) -> Self:
        if every == "week":
            return cls(every, *day.isocalendar()[:2])
        return cls(every, day.year, (day.month - 1) // _MONTHS[every] + 1)

    @property
    def exists(self) -> bool:
        if not 1000 <= self.year < 9999:
            return False
        return self.number < 53 or datetime.date(self.year, 12, 28).isocalendar().week == 53

    @property
    def first_day(self) -> datetime.date:
        if self.every == "week":
            return datetime.date.fromisocalendar(self.year, self.number, 1)
        return datetime.date(self.year, (self.number - 1) * _MONTHS[self.every] + 1, 1)

    @property
    def previous(self) -> Self:
        return self.holding(self.first_day - datetime.timedelta(days=1), self.every)

    @property
    def year_ago(self) -> Self:
        return type(self)(self.every, self.year - 1, min(self.number, 52))

    @property
    def placeholders(self) -> dict[str, str]:
        """A longer period stands for its first month and week; a week for its Thursday's month."""
        day = self.first_day + datetime.timedelta(days=3)
        return {
            "period": str(self),
            "year": str(self.year),
            "quarter": str((day.month + 2) // 3),
            "month": f"{day.month:02}",
            "week": f"{day.isocalendar().week:02}",
        }

    def __str__(self) -> str:
        part = {"month": "-{:02}", "quarter": "-Q{}", "week": "-W{:02}", "year": ""}[self.every]
        return f"{self.year}{part.format(self.number)}"


def parse_period(text: str | None, every: Every | None = None) -> Period:
    """Without a text, the last full period."""
    last = Period.holding(datetime.date.today(), every or "month").previous
    if text is None:
        return last
    period = Period.read(text)
    if period is None:
        raise PcaReportError(say("error.period", text=text))
    if every and period.every != every:
        raise PcaReportError(say("error.period_kind", text=text, every=every, example=str(last)))
    return period
