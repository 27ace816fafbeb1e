"""After the last pass: write the record of the reading, and refuse what cannot be analysed."""

from dataclasses import replace
from typing import Any

import numpy as np

from pcareport.errors import PcaReportError, listed
from pcareport.read.cells import PART_BITS
from pcareport.read.record import Column, LeftOut, Reading, Stray
from pcareport.read.roles import check_units
from pcareport.read.source import Pass, Source
from pcareport.read.survey import Survey

FEWEST_ROWS = 3
_MISSING_CODES = {sign * nines for sign in (1, -1) for nines in (99, 999, 999.9, 9999, 99999)}


def describe(source: Source, result: Pass[Any]) -> Reading:
    table, plan, survey = source.table, source.sieve.plan, result.survey
    roles = list(plan.kinds)
    used = {"supplementary": plan.supplementary, "label": plan.label, "group": [plan.group]}
    for role, columns in used.items():
        for column in columns:
            if column is not None:
                roles[column] = role
    left_out = result.tally.left_out
    columns_seen = (
        _column(source, survey, column, role)
        for column, role in enumerate(roles)
        if role != "empty" or column not in table.layout.unnamed
    )
    return Reading(
        origins=table.origins,
        checksums=tuple(table.checksums.result() if table.checksums else ()),
        decimal=table.layout.shape.decimal,
        header_lines=table.layout.header_lines,
        skipped_lines=table.layout.skipped_lines,
        repeated_names=table.layout.repeated_names,
        rows=survey.rows - sum(entry.count for entry in left_out if entry.reason == "missing"),
        columns=tuple(columns_seen),
        left_out=tuple(map(_with_few_examples, left_out)),
    )


def _with_few_examples(entry: LeftOut) -> LeftOut:
    """Where not all the labels can be given, a few serve better than a wall of them."""
    return entry if len(entry.labels) == entry.count else replace(entry, labels=entry.labels[:5])


def _column(source: Source, survey: Survey, column: int, role: str) -> Column:
    name, texts = source.table.names[column], survey.text(column)
    missing = survey.rows - int(survey.count[column])
    if role not in ("variable", "supplementary"):
        return Column(name, role, missing if role in ("mostly_empty", "incomplete") else 0)
    origins = source.table.origins
    return Column(
        name,
        role,
        missing,
        forms=tuple(sorted(form for form in texts.forms if not form.startswith("="))),
        stray_count=texts.strays,
        strays=tuple(
            Stray(origins[row >> PART_BITS].name, line, text[:40])
            for row, line, text in texts.places
        ),
    )


def accept(source: Source, result: Pass[Any]) -> Reading:
    """The record of a table that can be analysed as asked."""
    check_request(source, result)
    reading = describe(source, result)
    check_size(reading)
    return reading


def check_request(source: Source, result: Pass[Any]) -> None:
    """Refuse options that the table cannot honour, and numbers whose meaning is in doubt."""
    table, plan, options = source.table, source.sieve.plan, source.sieve.options
    survey = result.survey
    if not survey.rows and any(entry.reason == "where" for entry in result.tally.left_out):
        column = next(iter(source.sieve.where))
        block, part = next(source.blocks())
        present = dict.fromkeys(filter(None, source.sieve.cells(block, part).text(column)))
        raise PcaReportError(
            f"No row matches --where {' and '.join(options.where)}. "
            f"{table.names[column]} holds values such as {listed(present)}."
        )
    for name in options.keep_row + options.drop_row:
        if name not in result.tally.met:
            raise PcaReportError(f"No row is labelled or numbered '{name}'. Check its spelling.")
    for column in (*table.columns(options.columns), *plan.supplementary, *source.sieve.logged):
        if survey.rows and plan.kinds[column] in ("text", "empty"):
            raise PcaReportError(
                f"The column {table.names[column]} holds no numbers, so it cannot be a variable. "
                "A text column can label rows (--id) or colour them (--group)."
            )
    check_units(table, survey, plan.variables + plan.supplementary)
    for column in plan.variables:
        if "none" not in options.na and (code := _missing_code(survey, column)):
            raise PcaReportError(
                f"The column {table.names[column]} holds {code:g}, far from all its other values. "
                f"If {code:g} means missing, in every column, add --na={code:g}; "
                "if it is a value, --na none."
            )
        size = max(abs(survey.low[column]), abs(survey.high[column]))
        if not 1e-100 < size < 1e100:
            raise PcaReportError(
                f"The column {table.names[column]} has values near {size:g}, beyond what can be "
                "squared safely. Rescale it, or mark that value as missing with --na."
            )


def _missing_code(survey: Survey, column: int) -> float | None:
    """Such as 99 among ratings from 1 to 5."""
    for code in _MISSING_CODES & {survey.low[column], survey.high[column]}:
        values = survey.first[:, column]
        others = values[~np.isin(values, list(_MISSING_CODES)) & ~np.isnan(values)]
        if len(others) < 10 or survey.text(column).units or not np.ptp(others):
            continue
        # The first rows of a long, sorted table say nothing of the rest.
        drift = abs(survey.total[column] / survey.count[column] - np.nanmean(values))
        gap = np.abs(others - code).min()
        if gap > max(5 * np.ptp(others), abs(code) / 2, 20 * drift):
            return float(code)
    return None


def check_size(reading: Reading) -> None:
    """Refuse a table that has too little left for an analysis."""
    name, lost = reading.origins[0].name, reading.lost("missing")
    variables, rows = reading.named("variable"), reading.rows + lost
    if not rows and reading.lost("no_numbers"):
        raise PcaReportError(
            f"No numeric columns were found in {name}. Its columns are: "
            f"{listed(column.name for column in reading.columns)}. "
            "A number with words attached, such as 4 agree or 60 ± 3, is text. "
            "If the file was split wrongly, set --sep or --header."
        )
    if rows < FEWEST_ROWS:
        raise PcaReportError(
            f"{name} has only {rows} data row{'s' * (rows != 1)}; "
            f"at least {FEWEST_ROWS} are needed."
        )
    if len(variables) < 2:
        others = (f"{c.name} ({c.role})" for c in reading.columns if c.role != "variable")
        raise PcaReportError(
            f"At least 2 numeric columns are needed, but {name} has "
            f"{'only ' + variables[0] if variables else 'none'}. Not used: "
            f"{listed(others).replace('mostly_empty', 'mostly empty') or 'nothing'}. "
            "Name the variables with --columns, or check --sep and --decimal."
        )
    if 2 * lost > rows or reading.rows < FEWEST_ROWS:
        gaps = (f"{column} ({count:,})" for column, count in reading.gaps.items())
        strays = [stray for column in reading.columns for stray in column.strays]
        cause = "".join(f'"{s.text}" on line {s.line} is not a number. ' for s in strays[:1])
        raise PcaReportError(
            f"Only {reading.rows:,} of {rows:,} rows are complete. {cause}Values are missing in "
            f"{listed(gaps, 5)}. Use --missing drop-columns to keep the complete columns, "
            "--missing impute to fill the gaps, or --exclude to leave columns out."
        )
