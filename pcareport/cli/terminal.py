"""What the commands print. The sentences are the report's own, in English."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pcareport.analysis.naming import is_component
from pcareport.analysis.result import Analysis
from pcareport.compose import source
from pcareport.compose.build import findings
from pcareport.compose.choice import decision
from pcareport.compose.summary import cautions
from pcareport.compose.verdict import verdict
from pcareport.compose.view import View
from pcareport.errors import listed
from pcareport.read.record import Column, Reading
from pcareport.text import Voice, display_width, format_number, say, shortened

if TYPE_CHECKING:
    from pcareport.jobs.outcome import Outcome

_ENGLISH = Voice.of("en").inline


def summary(analysis: Analysis, written: list[Path], title: str | None) -> Iterator[str]:
    view, reading = View(analysis), analysis.reading
    yield f"{analysis.n:,} rows × {view.p:,} variables"
    for entries in filter(None, (source.how_read(reading), source.column_entries(reading, 6))):
        yield "  " + " | ".join(line.strip() for line in _indented(entries))
    yield from _indented(source.row_entries(reading, 12))
    kept = format_number(view.kept, "pct1")
    yield f"k = {analysis.k}, keeping {kept} of the variance. {_ENGLISH(decision(view))}"
    if analysis.comparison:
        yield _ENGLISH(verdict(view))
    for caution in cautions(findings(view)):
        yield f"Caution: {_ENGLISH(caution)}"
    if unused := _unused_labels(analysis, title):
        yield f"Note: --labels names no column, group or row with: {listed(unused, 5)}"
    yield f"Wrote {listed(written, 100, 1000)}"


def _unused_labels(analysis: Analysis, title: str | None) -> list[str]:
    rows = analysis.rows
    some_names_unseen = rows and rows.labelled and len(rows.names) < analysis.n
    if not analysis.labels or some_names_unseen:
        return []
    known = {title, *(column.name for column in analysis.reading.columns)}
    known.update(analysis.groups.names if analysis.groups else ())
    known.update(rows.names if rows else ())
    return [name for name in analysis.labels if name not in known and not is_component(name)]


def _indented(entries: list[source.Entry]) -> list[str]:
    return [f"  {_ENGLISH(item)}: {shortened(_ENGLISH(detail), 200)}" for item, detail in entries]


def inspection(reading: Reading) -> Iterator[str]:
    yield f"{reading.rows:,} rows × {len(reading.named('variable')):,} variables"
    yield from _indented(source.how_read(reading) + source.row_entries(reading, 30))
    yield ""
    room = min(40, max((display_width(column.name) for column in reading.columns), default=0))
    for column in reading.columns:
        yield f"{column.name}{' ' * (room - display_width(column.name))}  {_about(column)}"


def _about(column: Column) -> str:
    used = column.role in source.USED
    facts = [column.role if used else f"left out: {_ENGLISH(say(f'role.{column.role}'))}"]
    facts += [f"{column.missing:,} missing"] * bool(column.missing)
    facts += [_ENGLISH(say(f"form.{form}")) for form in column.forms]
    facts += [f"“{stray.text}” on line {stray.line} is not a number" for stray in column.strays[:3]]
    return "; ".join(facts)


def scoring_notes(reading: Reading, filled: bool) -> Iterator[str]:
    yield f"{reading.rows:,} rows read"
    yield from _indented(source.row_entries(reading, 12))
    if reading.gaps:
        effect = "were filled" if filled else "leave their rows without scores"
        yield f"  Missing values in {listed(reading.gaps)} {effect}."


def failures(column: str | None, outcomes: list["Outcome"]) -> Iterator[str]:
    """One message a cause, however many groups it stopped."""
    for error in dict.fromkeys(outcome.error for outcome in outcomes if outcome.error):
        values = (outcome.value for outcome in outcomes if outcome.error == error)
        yield f"{column} = {listed(values)}: {error}"


def log_line(period: str, outcomes: list["Outcome"], index: Path | None) -> str:
    if index:
        failed = sum(bool(outcome.error) for outcome in outcomes)
        done = len(outcomes) - failed
        counts = f"{done} report{'s' * (done != 1)}" + f", {failed} failed" * bool(failed)
        changed = listed(outcome.value for outcome in outcomes if outcome.changes)
        news = f"changed: {changed}" if changed else _calm(outcomes)
        return f"{period}: {counts}; {news}; wrote {index}"
    (outcome,) = outcomes
    news = "; ".join(outcome.changes) or _calm(outcomes)
    size = f"{outcome.n:,} rows × {outcome.p:,} variables, k = {outcome.k}"
    news += "".join(f"; {_ENGLISH(doubt).rstrip('.')}" for doubt in outcome.doubts)
    notes = f"; cautions: {outcome.cautions}" * bool(outcome.cautions)
    return f"{period}: {size}; {news}{notes}; wrote {listed(outcome.written, 100, 1000)}"


def _calm(outcomes: list["Outcome"]) -> str:
    compared = [outcome for outcome in outcomes if outcome.compared]
    if not compared:
        return "nothing to compare with"
    if all(each.blunt for each in compared):
        return "too few rows to compare"
    return "identical to the baseline" if all(each.identical for each in compared) else "no change"
