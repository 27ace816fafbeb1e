"""Write a first job file for a table."""

import json
import os
import re
from pathlib import Path

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read import account
from pcareport.read.source import Source
from pcareport.read.table import open_table
from pcareport.write.files import all_or_nothing
from pcareport.write.html import fill_template

_PERIOD = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.年]?)(0[1-9]|1[0-2])(?!\d)")


def write_starter(data: Path, job: Path) -> str | None:
    """Returns the period, if the data's name holds one."""
    if job.exists():
        raise PcaReportError(f"{job} already exists. Delete it, or choose another name with -o.")
    try:
        source, result = Source.of(open_table(data, Options()), Options()).settle(None)
        reading = account.describe(source, result)
        found = listed(reading.named("variable"), 20)
    except PcaReportError as error:
        if not data.is_file():
            raise
        found = f"none yet. {error}"  # the job's keys are the way to settle this

    def placeholder(date: re.Match[str]) -> str:
        return "{period}" if date[2] == "-" else f"{{year}}{date[2]}{{month}}"

    relative = Path(os.path.relpath(data, job.parent)).as_posix()
    date = _PERIOD.search(relative)
    pattern = json.dumps(_PERIOD.sub(placeholder, relative), ensure_ascii=False)
    options = Options.declared().values()
    text = fill_template(Options(), "job.toml", data=pattern, variables=found, declared=options)
    with all_or_nothing() as batch:
        batch.write(job, os.fsencode(text))
    return f"{date[1]}-{date[3]}" if date else None
