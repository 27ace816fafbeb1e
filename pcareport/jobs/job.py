"""Read a job file. Users keep these, so a key that has once worked must always work."""

import datetime
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from pcareport.errors import PcaReportError, unknown
from pcareport.options import Options, many
from pcareport.read.delimited import read_text

JOB_KEYS = ("data", "output", "history", "split", "index", "fail_on_change")
_PATH_OPTIONS = ("labels", "baseline", "figures", "logo", "css", "templates")
_TEXT_OPTIONS = ("title", "author", "note", "footer", "sheet")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|index)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    """One report, with every placeholder filled."""

    period: str
    value: str | None
    options: Options
    outputs: list[Path]
    history: Path | None


@dataclass(frozen=True)
class Job:
    path: Path
    period: str
    keys: dict[str, Any]
    overrides: Mapping[str, Any]  # from the command line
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

    def task(self, value: str | None = None, file_name: str = "") -> Task:
        given = {key: entry for key, entry in self.keys.items() if key not in JOB_KEYS}
        for key, entry in given.items():
            if key in _PATH_OPTIONS and isinstance(entry, str):
                given[key] = self._path(entry, file_name)
            elif key in (*_TEXT_OPTIONS, "where"):
                given[key] = self._filled(entry, value or "")
        options = Options().updated(given).updated(self.overrides)
        history = None
        if "history" in self.keys:
            # The folder's name depends on the value alone, whatever other values come and go.
            own = "" if value is None else safe_name(value, always_marked=True)
            history = self._path(self.keys["history"], own)
            history = history if "{split}" in self.keys["history"] else history / own
        outputs = [self._path(pattern, file_name) for pattern in self.patterns]
        return Task(self.period, value, replace(options, progress=self.progress), outputs, history)

    def _path(self, pattern: str, split: str = "") -> Path:
        if odd := set(re.findall(r"\{(\w+)\}", pattern)) - {"period", "year", "month", "split"}:
            raise unknown("placeholder", odd.pop(), ("period", "year", "month", "split"))
        return self.path.parent / Path(self._filled(pattern, split).replace("\\", "/")).expanduser()

    def _filled(self, entry: Any, split: str) -> Any:
        if isinstance(entry, list):
            return [self._filled(each, split) for each in entry]
        if isinstance(entry, dict):
            return {key: self._filled(each, split) for key, each in entry.items()}
        if not isinstance(entry, str):
            return entry
        values = {"period": self.period, "year": self.period[:4], "month": self.period[5:]}
        values["split"] = split
        return re.sub(r"\{(period|year|month|split)\}", lambda found: values[found[1]], entry)


def read_job(path: Path, period: str | None, overrides: Mapping[str, Any], progress: bool) -> Job:
    try:
        written = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise PcaReportError(
            f'{path} is not valid TOML: {error}. Write one key = "value" a line, with straight '
            "quotes and plain spaces, and with / in paths."
        ) from None
    keys = {key.replace("-", "_"): value for key, value in written.items()}
    known = [*JOB_KEYS, *Options.declared()]
    for key, value in keys.items():
        if key not in known:
            raise unknown(f"key in {path.name} called", key, known)
        _check_value(key, value, path)
    if not keys.get("data"):
        raise PcaReportError(
            f'{path} does not name its table. Add a line such as: data = "sales.csv"'
        )
    job = Job(path, parse_period(period), keys, overrides, progress)
    _check_split(job)
    return job


def _check_value(key: str, value: Any, path: Path) -> None:
    if key == "fail_on_change" and not isinstance(value, bool):
        raise PcaReportError(f"In {path}, fail_on_change must be true or false, without quotes.")
    if key in JOB_KEYS and key != "fail_on_change":
        entries = value if isinstance(value, list) and key in ("data", "output") else [value]
        if not entries or not all(isinstance(entry, str) and entry.strip() for entry in entries):
            raise PcaReportError(f'In {path}, {key} must be text in quotes: {key} = "..."')
    if key in (*JOB_KEYS, *_PATH_OPTIONS) and re.search(r"[\x00-\x1f]", "".join(many(value))):
        raise PcaReportError(f"In {path}, {key} holds a backslash escape. Write paths with /.")


def _check_split(job: Job) -> None:
    patterns = [*job.patterns, *many(job.keys.get("figures", ()))]
    if job.split and not all("{split}" in pattern for pattern in patterns):
        raise PcaReportError(
            "With split, each output needs {split} in its path, or the reports would overwrite "
            'each other: output = "out/{period}/{split}.pdf"'
        )
    if not job.split and any("{split}" in pattern for pattern in patterns):
        raise PcaReportError('An output uses {split}, but the job has no split = "COLUMN".')


def parse_period(text: str | None) -> str:
    if text is None:
        return f"{datetime.date.today().replace(day=1) - datetime.timedelta(days=1):%Y-%m}"
    parts = re.fullmatch(r"(\d{4})[-/.年]?(0?[1-9]|1[0-2])月?", text.strip(), re.ASCII)
    if not parts:
        raise PcaReportError(f"--period cannot be '{text}': write it as 2026-12.")
    return f"{parts[1]}-{int(parts[2]):02}"


def safe_name(value: str, always_marked: bool = False) -> str:
    """A file name for a value. One that had to be altered gets a mark, so that it stays unique."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", value)[:50].strip(". ").lstrip("-~") or "blank"
    if name == value and not always_marked and not _RESERVED.fullmatch(name):
        return name
    return f"{name.replace('.', '_')}-{sha256(value.encode()).hexdigest()[:8]}"


def file_names(values: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case."""
    keys = [unicodedata.normalize("NFKC", safe_name(value)).casefold() for value in values]
    return {
        value: safe_name(value, always_marked=keys.count(key) > 1)
        for value, key in zip(values, keys, strict=True)
    }
