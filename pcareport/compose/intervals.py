"""The bootstrap's intervals: a sentence in any report, and tables for a paper or a workbook."""

import numpy as np

from pcareport.compose.document import Table
from pcareport.compose.view import View
from pcareport.stats.stability import Stability
from pcareport.text import Component, Number, Phrase, Text, say


def sentences(view: View, stability: Stability) -> list[Phrase]:
    ranges = [
        say("trust.range", component=Component(at), low=100 * low, high=high)
        for at, (low, high) in enumerate(stability.ratios.T[: view.component_count(3)])
    ]
    key = "trust.resampled" if stability.block == 1 else "trust.resampled_blocks"
    said = [say(key, count=stability.resamples), say("trust.ratios", ranges=ranges)]
    if (margin := view.analysis.checks.loading_margin) is not None:
        key = "trust.margin_rotated" if view.analysis.rotation else "trust.margin"
        said.append(say(key, margin=max(margin, 0.01)))
    return said


def tables(view: View, stability: Stability) -> list[Table]:
    if not view.is_thorough:
        return []
    notes = [say("note.intervals", count=stability.resamples)]
    if stability.rows < view.analysis.n:
        notes.append(say("note.intervals_sampled", count=stability.rows))
    found = [_of_ratios(view, stability, notes)]
    if view.complete or stability.rotated is None:
        found.append(_of_loadings(view, stability, notes, rotated=False))
    if stability.rotated is not None:
        found.append(_of_loadings(view, stability, [*notes, say("note.aligned")], rotated=True))
    return found


def _of_ratios(view: View, stability: Stability, notes: list[Phrase]) -> Table:
    values = np.vstack([view.analysis.fit.ratios[: view.analysis.shown], stability.ratios]).T
    rows: list[list[Text]] = [
        [Component(at), *(Number(value, view.percent) for value in values[at])]
        for at in range(view.component_count())
    ]
    header = [say(f"term.{name}") for name in ("component", "ratio", "low", "high")]
    return Table("intervals", say("caption.intervals"), header, rows, notes)


def _of_loadings(view: View, stability: Stability, notes: list[Phrase], rotated: bool) -> Table:
    limits = stability.rotated if rotated else stability.loadings
    if limits is None:
        limits = stability.correlations * view.analysis.fit.spread[:, None]
    axes, count = view.final if rotated else view.unrotated, view.component_count(6)
    style = view.loading(axes, 0, 0).style if view.unscaled or view.complete else "f2"
    header = [say("term.variable")]
    listed = [at for block in view.blocks(axes) for at in block]
    rows: list[list[Text]] = [[view.name(at)] for at in listed]
    for component in range(count):
        name = axes.component(component)
        ends = [[Number(end, style) for end in limits[:, at, component]] for at in listed]
        if view.complete:  # a spreadsheet's cell holds one number
            header += [say(f"term.{end}_of", component=name) for end in ("low", "high")]
        else:
            header.append(say("term.interval_of", component=name))
        for row, (low, high) in zip(rows, ends, strict=True):
            row += [low, high] if view.complete else [say("term.interval", low=low, high=high)]
    table = "rotated_intervals" if rotated else "loading_intervals"
    notes = [*notes, *view.omitted(len(rows), count)]
    return Table(table, say(f"caption.{table}"), header, rows, notes)
