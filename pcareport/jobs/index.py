"""The page that lists the reports of a split job."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pcareport.jobs.job import Job
from pcareport.jobs.names import relative
from pcareport.jobs.outcome import Outcome, joined
from pcareport.options import Options
from pcareport.text import Phrase, Voice, format_number, say
from pcareport.write.html import fill_template


def to_index(job: Job, options: Options, outcomes: list[Outcome]) -> str:
    voice = Voice.of(options.lang)

    def link(path: Path) -> str:
        return quote(os.fsencode(relative(path, job.index.parent)))

    def worded(outcome: Outcome) -> dict[str, object]:
        error = (say("index.unexpected"),) if outcome.is_unexpected else outcome.error
        news = [*outcome.reasons] if outcome.verdict in ("changed", "unknown") else []
        news += outcome.remarks
        return vars(outcome) | {
            "error": voice.inline(_without_folders(error)) if error else None,
            "news": voice.translators[0](joined(news)) if news else "",
        }

    return fill_template(
        options,
        "index.html",
        job=job,
        language=voice.language,
        words=lambda key: voice.inline(say(key)),
        percent=lambda share: format_number(share, "pct1"),
        link=link,
        outcomes=[(worded(outcome), _status(outcome)) for outcome in outcomes],
    )


def _status(outcome: Outcome) -> str:
    if outcome.error:
        return "failed"
    if outcome.verdict == "changed" and not outcome.structure_changed:
        return "shifted"
    return outcome.verdict or "first"


def _without_folders(text: Any) -> Any:
    """The index is published, and must not tell how the machine's folders are laid out."""
    match text:
        case Phrase():
            return say(text.key, **{key: _without_folders(v) for key, v in text.values.items()})
        case list() | tuple():
            return type(text)(map(_without_folders, text))
        case str() if Path(text).is_absolute() or text.startswith(".."):
            return Path(text).name
    return text
