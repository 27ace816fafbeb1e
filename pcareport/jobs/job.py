"""Read a job file. Users keep these, so a key that has once worked must always work."""

import datetime
import glob
import os
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path
from typing import Any

from pcareport.errors import PcaReportError, unknown
from pcareport.options import Options, many
from pcareport.options import path as as_path
from pcareport.read.textfile import read_text

JOB_KEYS = ("data", "output", "history", "split", "index", "fail_on_change")
BLANK = "(blank)"  # how an empty cell in the split column is shown
STORED = "[0-9][0-9][0-9][0-9]-[0-9][0-9].json"  # a period's file in a history
_PATH_OPTIONS = ("labels", "baseline", "figures", "logo", "css", "templates")
_PATHS = ("data", "output", "history", "index", *_PATH_OPTIONS)
_PLACEHOLDERS = ("period", "year", "month", "split")
_PLACEHOLDER = re.compile(r"[{｛]\s*(\w+)\s*[}｝]")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|index)(\..*)?", re.IGNORECASE)
_BACKSLASH = "Write paths with /, or put them in 'single quotes'."
# What a line that is not TOML most often holds, and the way out.
_SLIPS = {
    r"[“”„‘’＂＇「」]": "Use straight quotes.",
    r"[\u3000\xa0]": "It has a full-width or no-break space. Use plain spaces.",
    r"[＝，、［］＃｛｝]": "It has full-width punctuation. Type = , [ ] { } and # in half-width.",
    r"\\": f"A backslash starts an escape. {_BACKSLASH}",
    r"=\s*(True|TRUE|False|FALSE)\b": "Write true and false in lower case.",
}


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
        shown = BLANK if value == "" else value
        given = {
            key: self._path(entry, file_name)
            if key in _PATHS and isinstance(entry, str)
            else self._filled(entry, shown or "")
            for key, entry in self.keys.items()
            if key not in JOB_KEYS
        }
        subject = None if "split" in _placeholders(self.keys.get("title")) else shown
        options = Options(subject=subject, progress=self.progress).updated(given, self.path)
        # The folder's name depends on the value alone, whatever other values come and go.
        history = self._history("" if value is None else safe_name(value, always_marked=True))
        outputs = [self._path(pattern, file_name) for pattern in self.patterns]
        return Task(self.period, shown, options, outputs, history)

    def last_histories(self) -> dict[Path, str]:
        """The groups that the latest earlier period had: each one's history, and its name."""
        if not (template := self._history("\0")):
            return {}
        pattern = glob.escape(str(template)).replace("\0", "*")
        stored = map(Path, glob.glob(f"{pattern}/{STORED}"))  # noqa: PTH207
        earlier = sorted(path for path in stored if path.stem < self.period)
        latest = max((path.stem for path in earlier), default=None)
        name = re.compile(re.escape(str(template)).replace("\0", "(.+)-[0-9a-f]{8}"))
        found = (name.match(str(path)) for path in earlier if path.stem == latest)
        return {Path(each[0]): each[1] for each in found if each}

    def _history(self, own: str) -> Path | None:
        if "history" not in self.keys:
            return None
        folder = self._path(self.keys["history"], own)
        return folder if "split" in _placeholders(self.keys["history"]) else folder / own

    def _path(self, pattern: str, split: str = "") -> Path:
        return self.path.parent / as_path(self._filled(pattern.strip().replace("\\", "/"), split))

    def _filled(self, entry: Any, split: str) -> Any:
        if isinstance(entry, list):
            return [self._filled(each, split) for each in entry]
        if isinstance(entry, dict):
            return {key: self._filled(each, split) for key, each in entry.items()}
        if not isinstance(entry, str):
            return entry
        year, month = self.period.split("-")
        values = {"period": self.period, "year": year, "month": month, "split": split}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), entry)


def _placeholders(entry: Any) -> set[str]:
    return set(_PLACEHOLDER.findall(str(entry)))


def read_job(path: Path, period: str | None, overrides: Mapping[str, Any], progress: bool) -> Job:
    keys = {key.replace("-", "_"): value for key, value in _parsed(path).items()}
    for key, value in overrides.items():  # a path on the command line starts where it was typed
        keys[key] = str(as_path(value).absolute()) if key in _PATHS else value
    for key, value in keys.items():
        _check_value(key, value, path)
        _check_placeholders(key, value, "split" in keys, path)
    if "data" not in keys:
        raise PcaReportError(
            f'{path} does not name its table. Add a line such as: data = "sales.csv"'
        )
    return Job(path, parse_period(period), keys, progress)


def _parsed(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else text.rstrip().count("\n") + 1
        line = text.split("\n")[number - 1]
        # Inside a proper string or a comment, any of these characters is harmless.
        bare = re.sub(r""""[^"\\]*"|'[^']*'|#.*""", "", line)
        if "\\" in bare and '"' in bare:  # the string was cut there, and the rest is a path
            bare = "\\"
        advice = next(
            (advice for slip, advice in _SLIPS.items() if re.search(slip, bare)),
            "That key is already set above. Keep one of the two."
            if "overwrite" in problem
            else f'{problem}. Write one key = "value" a line, with text in quotes.',
        )
        raise PcaReportError(
            f"Line {number} of {path} is not valid TOML. {advice}\n  {line.strip()[:200]}"
        ) from None


def _check_value(key: str, value: Any, path: Path) -> None:
    if key == "period":
        raise PcaReportError(f"The period is not a key of {path}. Give it with --period.")
    if key not in (known := [*JOB_KEYS, *Options.declared()]):
        if isinstance(value, dict) and set(value) & set(known):
            raise PcaReportError(f"A job file has no sections. Delete the line [{key}] in {path}.")
        raise unknown(f"key in {path.name} called", key, known)
    if key == "fail_on_change" and not isinstance(value, bool):
        raise PcaReportError(f"In {path}, fail_on_change must be true or false, without quotes.")
    if key in (*_PATHS, "split") and not (key == "labels" and isinstance(value, dict)):
        entries = value if isinstance(value, list) and key in ("data", "output") else [value]
        if not entries or not all(isinstance(entry, str) and entry.strip() for entry in entries):
            raise PcaReportError(f'In {path}, {key} must be text in quotes: {key} = "..."')
        if re.search(r"[\x00-\x1f]", "".join(entries)):
            raise PcaReportError(f"In {path}, a backslash in {key} made an escape. {_BACKSLASH}")


def _check_placeholders(key: str, value: Any, is_split: bool, path: Path) -> None:
    used = _placeholders(value)
    for name in sorted(used - set(_PLACEHOLDERS)):
        # In prose, braces may be meant as they stand.
        if key in _PATHS or get_close_matches(name.lower(), _PLACEHOLDERS, cutoff=0.75):
            raise unknown("placeholder", name, _PLACEHOLDERS)
    if key == "history" and used & {"period", "month"}:
        raise PcaReportError(
            f"In {path}, history must be the same folder for every period, or nothing would be "
            'compared: history = "history"'
        )
    if "split" in used and not is_split:
        raise PcaReportError(f'In {path}, {key} uses {{split}}, but there is no split = "COLUMN".')
    if "split" in used and key in ("data", "where", "index"):
        raise PcaReportError(f"In {path}, {key} is for all groups, so it cannot use {{split}}.")
    shared = key in ("output", "figures") and any(
        "split" not in _placeholders(entry) for entry in many(value)
    )
    if is_split and shared:
        raise PcaReportError(
            f"With split, each path in {key} needs {{split}}, or the groups would overwrite each "
            'other. For example: output = "out/{period}/{split}.pdf"'
        )


def parse_period(text: str | None) -> str:
    if text is None:
        return f"{datetime.date.today().replace(day=1) - datetime.timedelta(days=1):%Y-%m}"
    parts = re.fullmatch(
        r"(\d{4})[-/.年]?(0?[1-9]|1[0-2])月?", unicodedata.normalize("NFKC", text).strip(), re.ASCII
    )
    if not parts:
        raise PcaReportError(f"--period cannot be '{text}': write it as 2026-12.")
    return f"{parts[1]}-{int(parts[2]):02}"


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve(), folder.resolve()), path.name).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def safe_name(value: str, always_marked: bool = False) -> str:
    """A file name for a value. One that had to be altered gets a mark, so that it stays unique."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", value)[:50].strip(". ").lstrip("-~") or "blank"
    if name == value and not always_marked and not _RESERVED.fullmatch(name):
        return name
    return f"{name.replace('.', '_')}-{sha256(value.encode()).hexdigest()[:8]}"


def file_names(values: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case."""
    keys = [unicodedata.normalize("NFKC", safe_name(value)).casefold() for value in values]
    uses = Counter(keys)
    return {
        value: safe_name(value, always_marked=uses[key] > 1)
        for value, key in zip(values, keys, strict=True)
    }
