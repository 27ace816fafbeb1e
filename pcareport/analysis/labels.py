"""Display names for variables, groups and components."""

import csv
import io
import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pcareport.analysis.parts import Labels
from pcareport.errors import PcaReportError
from pcareport.read.grid import cell_text, cell_texts
from pcareport.read.textfile import read_text

LANGUAGES = ("ja", "en")
_SECTIONS = ("variables", "groups", "components", "rows", "types")
_FORM = "Write a CSV file with the header name,ja,en and one name a line."


def read_labels(source: Any) -> Labels:
    """From a mapping, or a CSV, TOML or JSON file."""
    if source is None:
        return {}
    entries = _from_file(source) if isinstance(source, Path) else source
    if not isinstance(entries, Mapping):
        raise PcaReportError(f"The labels are not a table of names. {_FORM}")
    labels: Labels = {}
    for name, entry in entries.items():
        if name in _SECTIONS and isinstance(entry, Mapping) and not set(entry) & set(LANGUAGES):
            labels |= read_labels(entry)
            continue
        texts = dict.fromkeys(LANGUAGES, entry) if isinstance(entry, str) else entry
        if not isinstance(texts, Mapping) or not set(texts) <= set(LANGUAGES):
            raise PcaReportError(f"The label for '{name}' must give ja, en or both. {_FORM}")
        shown = {language: cell_text(text) for language, text in texts.items()}
        labels[cell_text(name)] = {language: text for language, text in shown.items() if text}
    return labels


def _from_file(path: Path) -> Any:
    text = read_text(path)
    try:
        if path.suffix.lower() == ".toml":
            return tomllib.loads(text)
        if path.suffix.lower() == ".json":
            return json.loads(text)
    except ValueError as error:
        raise PcaReportError(f"Cannot read the labels in {path}: {error}.") from None
    for separator in ",;\t|":
        rows = [cell_texts(row) for row in _split(text, separator, path)]
        for line, row in enumerate(rows):
            if len(row) > 1 and {cell.lower() for cell in row} & set(LANGUAGES):
                return _from_rows(rows, line, path)
    raise PcaReportError(f"{path} has no column headed ja or en. {_FORM}")


def _split(text: str, separator: str, path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise PcaReportError(f"Cannot read the labels in {path}: {error}.") from None


def _from_rows(rows: list[list[str]], header: int, path: Path) -> dict[str, dict[str, str]]:
    names = [cell.lower() for cell in rows[header]]
    languages = {at: name for at, name in enumerate(names) if name in LANGUAGES}
    others = [at for at in range(len(names)) if at not in languages]
    if not others:
        raise PcaReportError(f"{path} has no column of names. {_FORM}")
    key = min(others, key=lambda at: (names[at] != "name", not names[at]))
    entries = {}
    for line, row in enumerate(rows[header + 1 :], header + 2):
        if any(row[len(names) :]) and row[key]:
            raise PcaReportError(
                f"Line {line} of {path} has more cells than the header. "
                "Put quotes around a name that holds a comma."
            )
        texts = {language: row[at] for at, language in languages.items() if at < len(row)}
        if key < len(row) and row[key].strip(":-") and any(texts.values()):
            entries[row[key]] = texts
    return entries
