"""Refuse what cannot be analysed as asked, and numbers whose meaning is in doubt."""

from collections.abc import Iterable

import numpy as np

from pcareport.detect.answers import unknown_answers
from pcareport.detect.commands import command
from pcareport.detect.profile import Profile
from pcareport.detect.ratings import batteries
from pcareport.detect.settle import Settled
from pcareport.errors import PcaReportError, examples
from pcareport.prepare.grid import Grid
from pcareport.prepare.reading import Reading
from pcareport.text import say

FEWEST_ROWS = 3
_MISSING_CODES = {sign * nines for sign in (1, -1) for nines in (99, 999, 999.9, 9999, 99999)}


def check(settled: Settled, reading: Reading) -> None:
    check_rows(settled)
    _check_answers(settled)
    _check_columns(settled)
    _check_size(reading)
    _check_codes(settled)


def check_rows(settled: Settled) -> None:
    """What is wrong for the table as a whole, and so for every branch of a split job."""
    grid, options, scan = settled.evidence.grid, settled.evidence.options, settled.scan
    if scan.heading and scan.heading.has_rows:
        line = scan.heading.line
        whole = command(grid, options, last_line=line - 1)
        raise PcaReportError(say("error.second_table", line=str(line), command=whole))
    conditions = settled.decision.recipe.selection.conditions
    if not scan.profile.rows and any(entry.reason == "where" for entry in scan.left_out):
        column = conditions[0].column
        present = examples(dict.fromkeys(filter(None, settled.first.text(grid.column(column)))))
        raise PcaReportError(
            say(
                "error.no_row_matches", conditions=list(options.where), column=column, found=present
            )
        )
    for name in options.keep_row + options.drop_row:
        if name not in scan.met:
            raise PcaReportError(say("error.no_such_row", name=name))


def _check_answers(settled: Settled) -> None:
    seen, recipe = settled.evidence, settled.decision.recipe
    for scale in recipe.notation.answers:
        if scale.kind == "worded" and set(scale.columns) & set(recipe.inputs):
            texts, columns = unknown_answers(seen, scale)
            if texts:
                known = [text for text, value in scale.values.items() if value is not None]
                found = {"answers": examples(texts, 5), "columns": examples(columns, 3)}
                raise PcaReportError(say("error.unknown_answers", known=",".join(known), **found))


def _check_columns(settled: Settled) -> None:
    seen, recipe = settled.evidence, settled.decision.recipe
    grid, options, profile = seen.grid, seen.options, seen.profile
    named = (*options.columns, *options.log, *recipe.supplementary, recipe.weight, recipe.per)
    for column in set(grid.columns(filter(None, named))) - set(grid.columns(options.dummies)):
        if profile.rows and not profile.count[column]:
            raise PcaReportError(say("error.no_numbers_in", column=grid.names[column]))
    check_units(grid, profile, [*recipe.inputs, *recipe.supplementary])
    if recipe.transform == "diff" and len(recipe.label) > 1:
        raise PcaReportError(say("error.diff_in_panel", column=recipe.label[0]))
    sizes = np.fmax(np.abs(settled.scan.low), np.abs(settled.scan.high))
    if (unsafe := (sizes > 1e100) | ((sizes > 0) & (sizes < 1e-100))).any():
        at = int(unsafe.argmax())
        raise PcaReportError(
            say("error.extreme", column=recipe.variables[at], size=f"{sizes[at]:g}")
        )


def check_units(grid: Grid, profile: Profile, names: Iterable[str]) -> None:
    for column in profile.texts.keys() & set(map(grid.find, names)):
        texts = profile.text(column)
        units: list[object] = [*texts.units]
        some_bare = texts.forms["=%"] < profile.count[column]
        if units == ["%"] and some_bare and 0 < abs(profile.low[column]) < 1 < profile.high[column]:
            units.append(say("error.fractions"))
        if len(units) > 1:
            name = grid.names[column]
            raise PcaReportError(say("error.mixed_units", column=name, units=tuple(units[:10])))


def _check_codes(settled: Settled) -> None:
    seen, recipe = settled.evidence, settled.decision.recipe
    grid, profile = seen.grid, seen.profile
    if "none" in seen.options.na or recipe.pivot:
        return
    columns = [grid.places[name] for name in recipe.variables if name in grid.places]
    for battery in batteries(seen, columns):
        off = {at: battery.codes_off(profile.levels[at]) for at in battery.columns}
        if codes := sorted({code for own in off.values() for code in own}):
            raise PcaReportError(
                say(
                    "error.off_scale",
                    columns=examples((grid.names[at] for at in off if off[at]), 3),
                    codes=[str(code) for code in codes],
                    low=str(battery.low),
                    high=str(battery.high),
                    options=" ".join(f"--na={code}" for code in codes),
                )
            )
    for column in columns:
        if code := _missing_code(profile, column):
            raise PcaReportError(say("error.far_code", column=grid.names[column], code=f"{code:g}"))


def _missing_code(profile: Profile, column: int) -> float | None:
    """Such as 99 among heights in metres."""
    for code in _MISSING_CODES & {profile.low[column], profile.high[column]}:
        values = profile.first[:, column]
        others = values[~np.isin(values, list(_MISSING_CODES)) & ~np.isnan(values)]
        if len(others) < 10 or profile.text(column).units or not np.ptp(others):
            continue
        # The first rows of a long, sorted table say nothing of the rest.
        drift = abs(profile.total[column] / profile.count[column] - np.nanmean(values))
        gap = np.abs(others - code).min()
        if gap > max(5 * np.ptp(others), abs(code) / 2, 20 * drift):
            return float(code)
    return None


def _check_size(reading: Reading) -> None:
    name, lost = reading.origins[0].name, reading.lost("missing")
    variables, rows = reading.named("variable"), reading.rows + lost
    if not rows and reading.lost("no_numbers"):
        columns = examples(column.name for column in reading.columns)
        raise PcaReportError(say("error.no_numeric_columns", file=name, columns=columns))
    if rows < FEWEST_ROWS:
        raise PcaReportError(say("error.few_rows", file=name, rows=rows, fewest=FEWEST_ROWS))
    if len(variables) < 2:
        others = tuple(
            say("list.because", name=column.name, reason=say(f"role.{column.role}"))
            for column in reading.columns
            if column.role != "variable"
        )
        has = say("error.only", name=variables[0]) if variables else say("error.none")
        unused = others[:10] or say("error.nothing")
        raise PcaReportError(say("error.few_columns", file=name, has=has, unused=unused))
    if 2 * lost > rows or reading.rows < FEWEST_ROWS:
        gaps = examples((f"{column} ({count:,})" for column, count in reading.gaps.items()), 5)
        stray = next((stray for column in reading.columns for stray in column.strays), None)
        sentences = [say("error.few_complete", complete=reading.rows, rows=rows)]
        if stray and stray.line:
            sentences.append(say("error.stray", text=stray.text, line=str(stray.line)))
        raise PcaReportError(*sentences, say("error.gaps_in", columns=gaps))
