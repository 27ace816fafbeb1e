"""A job for one period, and the reports that it asks for."""

import os
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from pcareport.jobs.history import Compare, History, groups_before
from pcareport.jobs.names import history_names
from pcareport.jobs.period import Period
from pcareport.options import Options
from pcareport.values import many
from pcareport.values import path as as_path

JOB_KEYS = ("data", "output", "history", "split", "index", "fail_on_change", "compare", "every")
PATH_OPTIONS = ("labels", "baseline", "join", "figures", "logo", "css", "templates")
PATHS = ("data", "output", "history", "index", *PATH_OPTIONS)
BLANK = "(blank)"  # how an empty cell in the split column is shown
_PLACEHOLDER = re.compile(r"[{｛]\s*(\w+)\s*[}｝]")
_ANY_GROUP = "\0"


@dataclass(frozen=True)
class Task:
    """One report, with every placeholder filled."""

    period: Period
    value: str | None  # of the split column
    options: Options
    outputs: list[Path]
    history: History | None
    compare: Compare


@dataclass(frozen=True)
class Job:
    path: Path
    period: Period
    keys: dict[str, Any]  # as TOML gives them
    progress: bool

    @property
    def split(self) -> str | None:
        return self.keys.get("split")

    @property
    def fail_on_change(self) -> bool:
        return bool(self.keys.get("fail_on_change"))

    @property
    def data(self) -> list[Path]:
        return [self._path(entry) for entry in many(self.keys["data"])]

    @property
    def patterns(self) -> tuple[str, ...]:
        default = "out/{period}/{split}.pdf" if self.split else "out/{period}.pdf"
        return many(self.keys.get("output", default))

    @property
    def index(self) -> Path:
        if "index" in self.keys:
            return self._path(self.keys["index"])
        return self._path(self.patterns[0], "index").with_suffix(".html")

    @property
    def history_root(self) -> Path | None:
        """The folder that holds every group's history."""
        folder = self._history(_ANY_GROUP)
        return folder and Path(*takewhile(lambda part: _ANY_GROUP not in part, folder.parts))

    def task(self, value: str | None = None, file_name: str = "") -> Task:
        shown = BLANK if value == "" else value
        given = {
            key: self._path(entry, file_name)
            if key in PATHS and isinstance(entry, str)
            else self._filled(entry, shown or "")
            for key, entry in self.keys.items()
            if key not in JOB_KEYS
        }
        subject = None if "split" in placeholders_in(self.keys.get("title")) else shown
        options = Options(subject=subject, progress=self.progress).updated(given, self.path)
        folders = [
            self._history(name) for name in ([""] if value is None else history_names(value))
        ]
        folder = next((each for each in folders if each and os.path.lexists(each)), folders[-1])
        outputs = [self._path(pattern, file_name) for pattern in self.patterns]
        history = History(folder, self.period) if folder else None
        return Task(
            self.period, shown, options, outputs, history, self.keys.get("compare", "previous")
        )

    def last_groups(self) -> dict[Path, str]:
        """The groups that the latest earlier period had: each one's history, and its name."""
        template = self._history(_ANY_GROUP)
        return groups_before(str(template).split(_ANY_GROUP), self.period) if template else {}

    def _history(self, own: str) -> Path | None:
        if "history" not in self.keys:
            return None
        folder = self._path(self.keys["history"], own)
        return folder if "split" in placeholders_in(self.keys["history"]) else folder / own

    def _path(self, pattern: str, split: str = "") -> Path:
        return self.path.parent / as_path(self._filled(pattern.strip().replace("\\", "/"), split))

    def _filled(self, entry: Any, split: str) -> Any:
        if isinstance(entry, list):
            return [self._filled(each, split) for each in entry]
        if isinstance(entry, dict):
            return {key: self._filled(each, split) for key, each in entry.items()}
        if not isinstance(entry, str):
            return entry
        values = self.period.placeholders | {"split": split}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), entry)


def placeholders_in(entry: object) -> set[str]:
    return set(_PLACEHOLDER.findall(str(entry)))
