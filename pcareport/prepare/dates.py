"""Dates and periods, as people and programs write them."""

import datetime
import re
import unicodedata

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
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?P<year>\d{4})")
# The year before each era's first.
_ERAS = {"S": 1925, "昭": 1925, "H": 1988, "平": 1988, "R": 2018, "令": 2018}
_ERA = re.compile(r"(?P<era>[SHR]|昭和|平成|令和)(?P<year>\d\d?|元)(?=年|[./]\d\d?[./]\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY_AND_NAME = re.compile(rf"(?P<day>\d\d?)[- ]{_NAME}[- ](?P<year>\d{{4}}|\d\d)", re.IGNORECASE)
_NAME_AND_DAY = re.compile(rf"{_NAME} (?P<day>\d\d?),? (?P<year>\d{{4}})", re.IGNORECASE)
Span = tuple[datetime.datetime, datetime.datetime]  # the first moment, and the first one after


def span_of(text: str, day_first: bool | None = None) -> Span | None:
    """The time that a year, a quarter, a week, a month, a day or a moment covers.

    01/02/2026 is read only if `day_first` says how.
    """
    text = _year_first(unicodedata.normalize("NFKC", text[:50]).strip(), day_first)
    found = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    try:
        return found and _span({name: part for name, part in found.groupdict().items() if part})
    except ValueError:  # such as a 13th month
        return None


def _year_first(text: str, day_first: bool | None) -> str:
    if era := _ERA.match(text):
        year = _ERAS[era["era"][0].upper()] + (1 if era["year"] == "元" else int(era["year"]))
        return f"{year}{text[era.end() :]}"
    if day_first is not None and (date := YEAR_LAST.match(text)):
        day, month = (date[1], date[2]) if day_first else (date[2], date[1])
    elif date := _DAY_AND_NAME.match(text) or _NAME_AND_DAY.match(text):
        day, month = date["day"], str(_MONTHS.index(date["month"].lower()) + 1)
    else:
        return text
    return f"{date['year'].rjust(3, '0').rjust(4, '2')}-{month}-{day}{text[date.end() :]}"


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
