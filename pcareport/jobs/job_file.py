"""Read a job file. Users keep these, so a key that has once worked must always work."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from pcareport.errors import PcaReportError, unknown
from pcareport.formats.textfile import read_text
from pcareport.jobs.history import Compare
from pcareport.jobs.job import JOB_KEYS, PATHS, Job, placeholders_in
from pcareport.jobs.period import Every, parse_period
from pcareport.options import Options
from pcareport.text import say
from pcareport.values import many, typed
from pcareport.values import path as as_path

_WITHIN_A_YEAR = ("period", "quarter", "month", "week")
_PLACEHOLDERS = (*_WITHIN_A_YEAR, "year", "split")
_CHOICES = {"compare": get_args(Compare), "every": get_args(Every)}
# What a line that is not TOML most often holds.
_SLIPS = {
    "slip.quotes": r"[“”„‘’＂＇「」]",
    "slip.space": r"[\u3000\xa0]",
    "slip.punctuation": r"[＝，、［］＃｛｝]",
    "slip.backslash": r"\\",
    "slip.case": r"=\s*(True|TRUE|False|FALSE)\b",
}


def read_job(path: Path, period: str | None, overrides: Mapping[str, Any], progress: bool) -> Job:
    keys = {key.replace("-", "_"): value for key, value in _parsed(path).items()}
    for key, value in overrides.items():  # a path on the command line starts where it was typed
        keys[key] = str(as_path(value).absolute()) if key in PATHS else value
    for key, value in keys.items():
        _check_value(key, value, str(path))
        _check_placeholders(key, value, "split" in keys, str(path))
        if key in _CHOICES:
            keys[key] = _chosen(key, value, str(path))
    if "data" not in keys:
        raise PcaReportError(say("error.job_without_data", file=str(path)))
    if keys.get("compare", "previous") != "previous" and "history" not in keys:
        raise PcaReportError(say("error.job_compare", file=str(path)))
    return Job(path, parse_period(period, keys.get("every")), keys, progress)


def _parsed(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else text.rstrip().count("\n") + 1
        line = text.split("\n")[number - 1]
        advice = say(_slip(line, problem), problem=problem)
        where = {"file": str(path), "number": str(number), "line": line.strip()[:200]}
        raise PcaReportError(say("error.job_not_toml", advice=advice, **where)) from None


def _slip(line: str, problem: str) -> str:
    # Inside a proper string or a comment, any of these characters is harmless.
    bare = re.sub(r""""[^"\\]*"|'[^']*'|#.*""", "", line)
    if "\\" in bare and '"' in bare:  # the string was cut there, and the rest is a path
        return "slip.backslash"
    otherwise = "slip.twice" if "overwrite" in problem else "slip.other"
    return next((key for key, slip in _SLIPS.items() if re.search(slip, bare)), otherwise)


def _chosen(key: str, value: object, file: str) -> str:
    word = re.sub("[_ ]", "-", typed(value))
    if word not in _CHOICES[key]:
        choices = ", ".join(_CHOICES[key])
        raise PcaReportError(
            say("error.job_choice", file=file, key=key, value=str(value), choices=choices)
        )
    return word


def _check_value(key: str, value: object, file: str) -> None:
    if key == "period":
        raise PcaReportError(say("error.job_period", file=file))
    if key not in (known := [*JOB_KEYS, *Options.declared()]):
        if isinstance(value, dict) and set(value) & set(known):
            raise PcaReportError(say("error.job_section", file=file, key=key))
        raise unknown(say("kind.job_key", file=Path(file).name), key, known)
    if key == "fail_on_change" and not isinstance(value, bool):
        raise PcaReportError(say("error.job_switch", file=file, key=key))
    if key in (*PATHS, "split") and not (key == "labels" and isinstance(value, dict)):
        entries = value if isinstance(value, list) and key in ("data", "output") else [value]
        if not entries or not all(isinstance(entry, str) and entry.strip() for entry in entries):
            raise PcaReportError(say("error.job_text", file=file, key=key))
        if re.search(r"[\x00-\x1f]", "".join(map(str, entries))):
            raise PcaReportError(say("error.job_escape", file=file, key=key))


def _check_placeholders(key: str, value: object, is_split: bool, file: str) -> None:
    used = placeholders_in(value)
    for name in sorted(used - set(_PLACEHOLDERS)):
        # In prose, braces may be meant as they stand.
        if key in PATHS or get_close_matches(name.lower(), _PLACEHOLDERS, cutoff=0.75):
            raise unknown(say("kind.placeholder"), name, _PLACEHOLDERS)
    if key == "history" and used.intersection(_WITHIN_A_YEAR):
        raise PcaReportError(say("error.history_moves", file=file))
    if "split" in used and not is_split:
        raise PcaReportError(say("error.split_missing", file=file, key=key))
    if "split" in used and key in ("data", "where", "index"):
        raise PcaReportError(say("error.split_for_all", file=file, key=key))
    is_for_each = is_split and key in ("output", "figures")
    if is_for_each and any("split" not in placeholders_in(entry) for entry in many(value)):
        raise PcaReportError(say("error.split_shared", key=key))
