"""Read new rows for an earlier analysis, whose variables are found by name."""

from dataclasses import replace
from typing import Any

from pcareport.errors import PcaReportError, listed
from pcareport.options import Options
from pcareport.read.account import describe
from pcareport.read.record import Reading
from pcareport.read.roles import check_units
from pcareport.read.source import Pass, Source
from pcareport.read.table import Table


def open_for_scoring(
    table: Table, options: Options, variables: list[str], label: list[str]
) -> tuple[Source, Reading]:
    """Every data row is delivered, gaps and all, and no variable is dropped for being constant."""
    name = table.origins[0].name
    if absent := [variable for variable in variables if table.find(variable) is None]:
        raise PcaReportError(
            f"{name} lacks columns that the analysis needs: {listed(absent)}. "
            f"It has: {listed(table.names)}."
        )
    if options.id is None and len(label) == 1 and table.find(label[0]) is not None:
        options = replace(options, id=label[0])
    logged = tuple(column for column in options.log if column in variables)
    options = replace(options, columns=tuple(variables), log=logged)
    result: Pass[Any]
    source, result = Source.of(table, options).settle(None)
    if not result.survey.rows:
        raise PcaReportError(f"{name} has no rows of numbers to score.")
    columns, plan = table.columns(options.columns), source.sieve.plan
    check_units(table, result.survey, columns)
    kinds = tuple("variable" if at in columns else kind for at, kind in enumerate(plan.kinds))
    source = source.with_plan(replace(plan, variables=columns, keeps_gaps=True, kinds=kinds))
    reading = describe(source, result)
    left_out = tuple(entry for entry in reading.left_out if entry.reason != "missing")
    return source, replace(reading, rows=result.survey.rows, left_out=left_out)
