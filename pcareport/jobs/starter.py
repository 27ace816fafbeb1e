"""Write a first job file for a table."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pcareport.detect.account import reading_of
from pcareport.detect.checks import check
from pcareport.detect.reshaping import open_grid
from pcareport.detect.settle import Settled, settle
from pcareport.errors import PcaReportError, examples
from pcareport.jobs.names import relative
from pcareport.options import Options
from pcareport.prepare.rows import select
from pcareport.text import Voice, catalogue, say
from pcareport.write.files import all_or_nothing
from pcareport.write.html import fill_template

# A month with no day after it: next month's day could not be told.
_PERIOD = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.年]?)(0[1-9]|1[0-2])(?![-_.月]?\d)")
_MONTH = re.compile(r"((?:19|20)\d\d)[-/.年]?(1[0-2]|0?[1-9])")


def write_starter(data: Path, job: Path, given: Mapping[str, Any]) -> str | None:
    """The options in `given` become keys. Returns the period, if the data's name holds one."""
    if job.exists():
        raise PcaReportError(say("error.job_exists", path=str(job)))
    if str(data) == "-":
        raise PcaReportError(say("error.job_from_stream"))
    options = Options().updated(given)
    settled = settle(open_grid(data, options), options)
    reading = reading_of(settled)
    check(settled, reading)

    pattern, period = _with_placeholders(relative(data, job.parent))
    keys: dict[str, Any] = {"data": pattern, "lang": options.lang, **given}
    if period is None and "where" not in given and (found := _column_of_months(settled)):
        column, period = found
        keys["where"] = [f"{column}={{period}}"]
    text = fill_template(
        options,
        "job.toml",
        written={key: json.dumps(value, ensure_ascii=False) for key, value in keys.items()},
        variables=Voice.of("en").inline(examples(reading.named("variable"), 20)),
        lines=catalogue("en"),
        declared=Options.declared().values(),
    )
    with all_or_nothing() as batch:
        batch.write(job, text.encode(errors="surrogateescape"))
    return period


def _column_of_months(settled: Settled) -> tuple[str, str] | None:
    """In one growing file: the column whose dates span several months, and the last of them."""
    grid, recipe = settled.dataset.grid, settled.dataset.recipe
    cells = select(settled.first, grid, recipe)[0]
    for name, kind in recipe.kinds.items():
        if kind in ("text", "date"):
            column = grid.column(name)
            dates = [_MONTH.match(text) for text in cells.text(column)]
            months = Counter(f"{date[1]}-{int(date[2]):02}" for date in dates if date)
            if months.total() == len(cells) and 1 < len(months) <= len(cells) / 10:
                return name, max(months)
    return None


def _with_placeholders(path: str) -> tuple[str, str | None]:
    """The last month in the path is the period. Another, as in since-2019-04/, is just a name."""
    months = [f"{date[1]}-{date[3]}" for date in _PERIOD.finditer(path)]

    def placeholder(date: re.Match[str]) -> str:
        if f"{date[1]}-{date[3]}" != months[-1]:
            return date[0]
        return "{period}" if date[2] == "-" else f"{{year}}{date[2]}{{month}}"

    return _PERIOD.sub(placeholder, path), months[-1] if months else None
