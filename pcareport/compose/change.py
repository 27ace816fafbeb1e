"""The section on what changed since the baseline: levels, single rows, groups, structure."""

from dataclasses import replace

import numpy as np

from pcareport.analysis.comparison import Comparison, RowMove
from pcareport.analysis.periods.trends import point
from pcareport.compose import verdict
from pcareport.compose.document import Block, Figure, Heading, Paragraph, Section, Table
from pcareport.compose.moves import level_table, percent, table_by_terms
from pcareport.compose.restructuring import furthest, structure_blocks
from pcareport.compose.view import View, row_name
from pcareport.figures.change import Series, Trend
from pcareport.stats import Array
from pcareport.text import Component, Name, Number, Reference, Text, names, say

_LISTED, _DRAWN, _NAMED = 12, 8, 30
_EACH_WAY = 3


def section(view: View) -> Section | None:
    comparison = view.analysis.comparison
    if comparison is None:
        return None
    how = "paired" if comparison.paired else "serial" if comparison.serial else "whole"
    lead = [
        verdict.conclusion(comparison),
        say(f"change.how_{how}", rows=view.counted(comparison.paired)),
    ]
    blocks = [
        Paragraph(lead, "lead"),
        *_levels(view, comparison),
        *_rows(view, comparison),
        *_groups(view, comparison),
        *structure_blocks(view, comparison),
    ]
    return Section("change", blocks)


def _levels(view: View, comparison: Comparison) -> list[Block]:
    p = len(comparison.variables)
    most = p if view.complete else _LISTED
    notes = [say("note.shifts"), *furthest(min(most, p), p)]
    if any(level.rose + level.fell for level in comparison.levels):
        notes.insert(0, say("note.like_for_like", rows=view.counted(comparison.paired)))
    if comparison.rows_gone or comparison.rows_new:
        notes.append(say("note.four_digits"))
    table = level_table(view, comparison, "means_then", say("caption.means_then"), most)
    reference = Reference(table.name)
    if count := len(comparison.shifted):
        key = "change.all_shifted" if count == p else "change.count_shifted"
        sentences = [say(key, count=count, p=p, table=reference), *verdict.new_units(comparison)]
        sentences += verdict.unsure(view, comparison)
    else:
        jumped = names(comparison.rows_jumped, _EACH_WAY)
        steady = say("change.level_but" if jumped else "change.level", rows=jumped)
        sentences = verdict.unsure(view, comparison) or [steady]
        sentences.append(say("change.means", table=reference))
    blocks: list[Block] = [replace(table, note=notes)]
    if figure := _level_trend(view, comparison):
        count = len(comparison.trend) + 1
        sentences.append(say("change.level_trend", figure=Reference(figure.name), count=count))
        blocks.append(figure)
    return [Heading(say("change.levels")), Paragraph(sentences), *blocks]


def _level_trend(view: View, comparison: Comparison) -> Figure | None:
    points = [*comparison.trend, point(view.analysis)]
    drifted = [level.name for drift in comparison.drifts for level in drift.levels]
    ranked = [*comparison.shifted, *drifted, *(each.name for each in comparison.largest_levels)]
    chosen = list(dict.fromkeys(ranked))[:_DRAWN]
    panels = [
        Series(Name(name), np.array([[each.means.get(name, np.nan)] for each in points]))
        for name in comparison.variables
        if name in chosen and sum(name in each.means for each in points) >= 3
    ]
    if not panels:
        return None
    plot = Trend([each.period for each in points], panels)
    notes = [say("note.level_trend"), *furthest(len(panels), len(comparison.variables))]
    return Figure("level_trend", say("caption.level_trend"), plot, plot.height, note=notes)


def _rows(view: View, comparison: Comparison) -> list[Block]:
    rows = [_row(view, "jumped", move) for move in comparison.jumps]
    for finding, moves in (("rose_most", comparison.rises), ("fell_most", comparison.falls)):
        others = [move for move in moves if move.name not in comparison.rows_jumped]
        rows += [
            _row(view, finding, move) for move in others[: None if view.complete else _EACH_WAY]
        ]
    sentences = verdict.standings(view, comparison, _NAMED)
    sentences += verdict.comings_and_goings(comparison, _NAMED)
    blocks: list[Block] = []
    if rows:
        key = "change.row_moves" if comparison.jumps else "change.no_jumps"
        sentences.insert(0, say(key, noun=view.noun, table=Reference("row_moves")))
        blocks.append(table_by_terms("row_moves", say("caption.row_moves", noun=view.noun), rows))
    if not sentences:
        return []
    return [Heading(say("change.rows", noun=view.noun)), Paragraph(sentences), *blocks]


def _row(view: View, finding: str, move: RowMove) -> dict[str, Text | None]:
    overall = say("term.total" if view.analysis.recipe.adds_up else "term.all_variables")
    return {
        "row_name": Name(move.name),
        "standing": say(f"term.{finding}"),
        "variable": Name(move.variable) if move.variable else overall,
        "growth": percent(move, finding == "jumped"),
        "shift": Number(move.shift, "s2", finding == "jumped"),
    }


def _groups(view: View, comparison: Comparison) -> list[Block]:
    """Trends where a history gives them; else the one step, unless the map has shown it."""
    sentences: list[Text] = []
    blocks: list[Block] = []
    if figure := _group_trend(view, comparison):
        sentences.append(say("change.group_trend", figure=Reference(figure.name)))
        blocks.append(figure)
    if comparison.centre is None:
        sentences.append(say("change.no_axes"))
    elif view.complete or not (figure or (comparison.paired and not comparison.groups)):
        sentences.append(say("change.travels", table=Reference("travels")))
        blocks.append(_travels(view, comparison, comparison.centre))
    if not comparison.paired:
        sentences += _misfits(comparison)
    return [Heading(say("change.groups")), Paragraph(sentences), *blocks] if sentences else []


def _group_trend(view: View, comparison: Comparison) -> Figure | None:
    trends = comparison.group_trends
    periods = sorted({period for trend in trends for period in trend.periods})
    if len(periods) < 3:
        return None
    scores = np.full((2, len(periods), len(trends)), np.nan)
    for at, trend in enumerate(trends):
        scores[:, np.searchsorted(periods, trend.periods), at] = trend.scores.T
    panels = [Series(view.final.component(axis), scores[axis]) for axis in range(2)]
    plot = Trend(periods, panels, [Name(trend.name) for trend in trends])
    note = [say("note.group_trend")]
    return Figure("group_trend", say("caption.group_trend"), plot, plot.height, note=note)


def _travels(view: View, comparison: Comparison, centre: Array) -> Table:
    count = min(len(centre), 6)
    moves: list[tuple[Text, Array]] = [(say("term.all_rows"), centre)]
    for each in comparison.groups:
        moves.append((say("term.mean_of", name=Name(each.name)), each.after - each.before))
    if view.complete:
        moves += [(Name(each.name), each.after - each.before) for each in comparison.rows]
    rows = [[name, *(Number(value, "s2") for value in move[:count])] for name, move in moves]
    axes = [say("term.baseline_axis", component=Component(at)) for at in range(count)]
    header = [say("term.name"), *axes]
    return Table("travels", say("caption.travels"), header, rows, [say("note.travels")])


def _misfits(comparison: Comparison) -> list[Text]:
    misfits = comparison.misfits
    if misfits is None:
        return []
    if not misfits.count:
        return [say("change.all_fit", screened=misfits.screened)]
    count, screened, before = misfits.count, misfits.screened, misfits.baseline_share
    return [
        say(
            "change.misfits", count=count, screened=screened, share=count / screened, before=before
        ),
        say("change.furthest_out", rows=[row_name(label) for label in misfits.labels]),
    ]
