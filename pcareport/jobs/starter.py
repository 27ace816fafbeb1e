"""Write a first job file for a table."""

import datetime
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median

from pcareport.detect.account import reading_of
from pcareport.detect.checks import check
from pcareport.detect.matrix import read_matrix
from pcareport.detect.opening import open_as_it_is
from pcareport.detect.reshaping import open_grid
from pcareport.detect.settle import settle
from pcareport.errors import PcaReportError, examples
from pcareport.jobs.names import relative
from pcareport.jobs.period import Every, Period
from pcareport.options import Options
from pcareport.prepare.cells import read_cells
from pcareport.prepare.dates import span_of
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Notation
from pcareport.text import Text, Voice, say
from pcareport.write.files import all_or_nothing
from pcareport.write.html import fill_template

# With no day after a month: next month's day could not be told.
_IN_A_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_.年]?)(0[1-9]|1[0-2]|Q[1-4]|W[0-5]\d)(?![-_.月]?\d)"
)
_YEAR_COLUMN = re.compile(r"(fiscal[ _])?year|fy|年度?", re.IGNORECASE)
_EVERY_BY_DAYS: dict[int, Every] = {
    7: "week",
    90: "quarter",
    91: "quarter",
    92: "quarter",
    365: "year",
    366: "year",
}
_FEWEST_ROWS = 10  # a period, on average


def write_starter(data: Path, job: Path, given: Mapping[str, object]) -> Period | None:
    """The options in `given` become keys. Returns the period, if the data tell one."""
    if job.exists():
        raise PcaReportError(say("error.job_exists", path=str(job)))
    if str(data) == "-":
        raise PcaReportError(say("error.job_from_stream"))
    options = Options(command="init").updated(given)
    pattern, period = _with_placeholders(relative(data, job.parent))
    keys: dict[str, object] = {"data": pattern, "lang": options.lang}
    keys |= {name: _as_key(getattr(options, name), job.parent) for name in given}
    if period is None and (found := _column_of_periods(open_as_it_is(data, options), options)):
        column, period = found
        keys["where"] = [*options.where, f"{column}={{period}}"]
        options = replace(options, where=(*options.where, f"{column}={period}"))
    if period and period.every != "month":
        keys["every"] = period.every
    variables = examples(_variables(open_grid(data, options), options), 20)

    voice = Voice.of("ja" if options.lang == "ja" else "en")

    def comment(key: str, **values: Text) -> str:
        return re.sub(r"[\x00-\x1f\x7f]", " ", voice.inline(say(key, **values)))

    text = fill_template(
        options,
        "job.toml",
        written={key: json.dumps(value, ensure_ascii=False) for key, value in keys.items()},
        variables=comment("list.plain", items=variables),
        words=comment,
        declared=Options.declared().values(),
    )
    with all_or_nothing([data]) as publication:
        publication.write(job, text.encode(errors="surrogateescape"))
    return period


def _variables(grid: Grid, options: Options) -> list[str]:
    """Reading the table now shows whether the job will."""
    if options.n:
        return list(read_matrix(grid, options).names)
    settled = settle(grid, options)
    reading = reading_of(settled)
    check(settled, reading)
    return reading.named("variable")


def _as_key(value: object, folder: Path) -> object:
    """A parsed option in a form that JSON and TOML write alike."""
    return relative(value, folder) if isinstance(value, Path) else value


def _column_of_periods(grid: Grid, options: Options) -> tuple[str, Period] | None:
    """In one growing file: the column that tells the periods apart, and the last full one."""
    taken = " ".join([*options.where, options.id or ""])
    for column, name in enumerate(grid.names):
        if name in taken or column in grid.columns(options.pivot)[:2] or options.transpose:
            continue
        rows = _rows_by_period(grid, column, Notation(options.na))
        if len(rows) > 1 and rows.total() >= _FEWEST_ROWS * len(rows):
            usual = median(rows.values())
            return name, max(period for period, count in rows.items() if count >= usual / 2)
    return None


def _rows_by_period(grid: Grid, column: int, notation: Notation) -> Counter[Period]:
    """Nothing, unless nearly every cell of the column is a date or a period."""
    rows, others = Counter[Period](), 0
    may_be_years = bool(_YEAR_COLUMN.fullmatch(grid.names[column]))
    for block in grid.blocks():
        cells = read_cells(block, grid, notation)
        for text, count in Counter(cells.text(column)).items():
            period = _period_holding(text)
            is_amount = re.fullmatch(r"\d+\.\d+", text) or (text.isdecimal() and len(text) == 4)
            if period and (may_be_years or not is_amount):
                rows[period] += count
            elif (others := others + count) > (rows.total() + len(cells)) / _FEWEST_ROWS:
                return Counter()
    return rows if len({period.every for period in rows}) == 1 else Counter()


def _period_holding(text: str) -> Period | None:
    if not (span := span_of(text)):
        return None
    start, end = span
    days = (end - start) // datetime.timedelta(days=1)
    return Period.holding(start.date(), _EVERY_BY_DAYS.get(days, "month"))


def _with_placeholders(path: str) -> tuple[str, Period | None]:
    """The last period in the path is the one. Another, as in since-2019-04/, is just a name."""
    periods = [Period.read(f"{date[1]}-{date[3]}") for date in _IN_A_NAME.finditer(path)]
    period = periods[-1] if periods else None

    def placeholder(date: re.Match[str]) -> str:
        if period is None or f"{date[1]}-{date[3]}" != str(period):
            return date[0]
        part = {"quarter": "Q{quarter}", "week": "W{week}"}.get(period.every, "{month}")
        return "{period}" if date[2] == "-" else f"{{year}}{date[2]}{part}"

    return _IN_A_NAME.sub(placeholder, path), period
