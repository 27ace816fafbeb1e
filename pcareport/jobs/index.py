"""The page that lists the reports of a split job."""

import os
from pathlib import Path
from urllib.parse import quote

from pcareport.jobs.job import Job, relative
from pcareport.jobs.outcome import Outcome
from pcareport.options import Options
from pcareport.text import Voice, format_number, say
from pcareport.write.html import fill_template


def to_index(job: Job, options: Options, outcomes: list[Outcome]) -> str:
    voice = Voice.of(options.lang)

    def link(path: Path) -> str:
        return quote(os.fsencode(relative(path, job.index.parent)))

    return fill_template(
        options,
        "index.html",
        job=job,
        language=voice.language,
        words=lambda key: voice.inline(say(key)),
        percent=lambda share: format_number(share, "pct1"),
        link=link,
        outcomes=[(outcome, _status(outcome)) for outcome in outcomes],
    )


def _status(outcome: Outcome) -> str:
    if outcome.error:
        return "failed"
    if outcome.changes:
        return "changed" if outcome.structure_changed else "shifted"
    return "unchanged" if outcome.compared else "first"
