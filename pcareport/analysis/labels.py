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
from pcareport.formats.cell import cell_text, cell_texts
from pcareport.formats.textfile import read_text
from pcareport.text import say

LANGUAGES = ("ja", "en")
_SECTIONS = ("variables", "groups", "components", "rows", "types")
_FORM = say("error.labels_form")


def read_labels(source: Any) -> Labels:
    """From a mapping, or a CSV, TOML or JSON file."""
    if source is None:
        return {}
    entries = _from_file(source) if isinstance(source, Path) else source
    if not isinstance(entries, Mapping):
        raise PcaReportError(say("error.labels_not_a_table"), _FORM)
    labels: Labels = {}
    for name, entry in entries.items():
        if name in _SECTIONS and isinstance(entry, Mapping) and not set(entry) & set(LANGUAGES):
            labels |= read_labels(entry)
            continue
        texts = dict.fromkeys(LANGUAGES, entry) if isinstance(entry, str) else entry
        if not isinstance(texts, Mapping) or not set(texts) <= set(LANGUAGES):
            raise PcaReportError(say("error.label_language", name=str(name)), _FORM)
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
        raise PcaReportError(
            say("error.labels_unreadable", file=str(path), cause=str(error))
        ) from None
    for separator in ",;\t|":
        rows = [cell_texts(row) for row in _split(text, separator, path)]
        for line, row in enumerate(rows):
            if len(row) > 1 and {cell.lower() for cell in row} & set(LANGUAGES):
                return _from_rows(rows, line, path)
    raise PcaReportError(say("error.labels_no_language", file=str(path)), _FORM)


def _split(text: str, separator: str, path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise PcaReportError(
            say("error.labels_unreadable", file=str(path), cause=str(error))
        ) from None


def _from_rows(rows: list[list[str]], header: int, path: Path) -> dict[str, dict[str, str]]:
    names = [cell.lower() for cell in rows[header]]
    languages = {at: name for at, name in enumerate(names) if name in LANGUAGES}
    others = [at for at in range(len(names)) if at not in languages]
    if not others:
        raise PcaReportError(say("error.labels_no_names", file=str(path)), _FORM)
    key = min(others, key=lambda at: (names[at] != "name", not names[at]))
    entries = {}
    for line, row in enumerate(rows[header + 1 :], header + 2):
        if any(row[len(names) :]) and row[key]:
            raise PcaReportError(say("error.labels_cells", line=str(line), file=str(path)))
        texts = {language: row[at] for at, language in languages.items() if at < len(row)}
        if key < len(row) and row[key].strip(":-") and any(texts.values()):
            entries[row[key]] = texts
    return entries
