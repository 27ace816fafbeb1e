"""What the commands print. Most of the sentences are the report's own."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pcareport.analysis.naming import is_component
from pcareport.analysis.result import Analysis
from pcareport.analysis.types import LETTERS
from pcareport.compose import source
from pcareport.compose.choice import decision
from pcareport.compose.nouns import OWN_NOUN
from pcareport.compose.types import label_keys
from pcareport.compose.verdict import verdict
from pcareport.compose.view import View
from pcareport.errors import examples
from pcareport.prepare.reading import USED, Column, Reading
from pcareport.shortening import display_width, shortened
from pcareport.text import Text, Voice, say
from pcareport.write.outputs import Material


def summary(material: Material, written: list[Path], language: str) -> Iterator[Text]:
    analysis, document = material.analysis, material.document
    view, reading = View(analysis), analysis.reading
    words = Voice.of(language, analysis.labels, document.numbers, analysis.variables).inline
    yield say("terminal.size", rows=analysis.n, variables=view.p)
    for entries in (source.how_read(reading), source.column_entries(reading, 6)):
        if entries:
            yield "  " + " | ".join(shortened(words(_entry(each)), 240) for each in entries)
    yield from _indented(source.row_entries(reading, 12))
    yield words([say("terminal.kept", k=analysis.k, kept=view.kept), decision(view)])
    if analysis.comparison:
        yield words(verdict(view))
    yield from (words(say("terminal.caution", text=text)) for text in document.cautions)
    yield from (words(say("terminal.advice", text=text)) for text in document.advice)
    if unused := _unused_labels(analysis, material.options.title):
        yield say("terminal.unused_labels", names=examples(unused, 5))
    yield wrote(written)


def wrote(paths: Sequence[Path]) -> Text:
    return say("terminal.wrote", paths=tuple(map(str, paths)))


def _unused_labels(analysis: Analysis, title: str | None) -> list[str]:
    rows = analysis.rows
    some_names_unseen = rows and rows.labelled and len(rows.names) < analysis.n
    if not analysis.labels or some_names_unseen:
        return []
    columns = (column.name for column in analysis.reading.columns)
    known = {title, OWN_NOUN, *analysis.variables, *analysis.recipe.pivot, *columns}
    known.update(key for letter in LETTERS for key in label_keys(letter))
    if rows:
        known.update(rows.names, *rows.groups.values())
    return [name for name in analysis.labels if name not in known and not is_component(name)]


def _entry(entry: source.Entry) -> Text:
    return say("terminal.entry", item=entry[0], detail=entry[1])


def _indented(entries: list[source.Entry]) -> list[Text]:
    return [say("terminal.indented", text=_entry(entry)) for entry in entries]


def inspection(reading: Reading) -> Iterator[Text]:
    yield say("terminal.size", rows=reading.rows, variables=len(reading.named("variable")))
    yield from _indented(source.how_read(reading) + source.row_entries(reading, 30))
    yield ""
    room = min(40, max((display_width(column.name) for column in reading.columns), default=0))
    for column in reading.columns:
        line: Text = column.name + " " * (room - display_width(column.name))
        first, *rest = _facts(column)
        line = say("terminal.column", name=line, fact=first)
        for fact in rest:
            line = say("terminal.further", line=line, fact=fact)
        yield line


def _facts(column: Column) -> Iterator[Text]:
    if column.role in USED:
        yield say(f"use.{column.role}")
    else:
        yield say("terminal.left_out", reason=say(f"role.{column.role}"))
    if column.rule:
        yield say(f"because.{column.rule}")
    if column.missing:
        yield say("terminal.missing", count=column.missing)
    yield from (say(f"form.{form}") for form in column.forms)
    for stray in column.strays[:3]:
        yield say("terminal.stray", text=stray.text, line=str(stray.line or "–"))


def scoring_notes(reading: Reading, analysis: Analysis) -> Iterator[Text]:
    yield say("terminal.rows_read", count=reading.rows)
    yield from _indented(source.row_entries(reading, 12))
    if reading.gaps and analysis.recipe.missing != "zero":
        key = "terminal.gaps_filled" if analysis.imputer else "terminal.gaps_unscored"
        yield say("terminal.indented", text=say(key, columns=examples(reading.gaps)))
