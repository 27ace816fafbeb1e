"""The part of the section on change that is about how the variables relate."""

import numpy as np

from pcareport.analysis.comparison import SAME_COMPONENT, Comparison
from pcareport.analysis.periods.trends import point
from pcareport.compose.document import Block, Figure, Heading, Paragraph, Table
from pcareport.compose.verdict import structure
from pcareport.compose.view import View
from pcareport.figures.change import MovementBars, Series, Trend
from pcareport.stats.periods.movement import MATERIAL_MOVE
from pcareport.text import Component, Name, Number, Phrase, Reference, Text, say, some

_LISTED = 12


def structure_blocks(view: View, comparison: Comparison) -> list[Block]:
    """The evidence is shown where there is a change, and in the complete and the paper's tables."""
    sentences = [*structure(comparison, most=4), say("change.test", material=MATERIAL_MOVE)]
    evidence: list[Block] = []
    if comparison.changed or view.complete or view.style == "paper":
        order = np.argsort(-comparison.movement.distance, kind="stable").tolist()
        order = order if view.complete else order[:_LISTED]
        sentences.append(say("change.see_movement", figure=Reference("movement")))
        evidence = [_movement(comparison, order), _loadings(view, comparison, order)]
    return [
        Heading(say("change.structure")),
        Paragraph(sentences),
        *evidence,
        *_components(view, comparison),
        *_trend(view, comparison),
    ]


def furthest(shown: int, p: int) -> list[Phrase]:
    return [say("note.furthest", shown=shown, p=p)] if shown < p else []


def _movement(comparison: Comparison, order: list[int]) -> Figure:
    variables = [comparison.variables[at] for at in order]
    plot = MovementBars(
        names=[Name(name) for name in variables],
        distance=comparison.movement.distance[order],
        limit=np.maximum(comparison.movement.noise[order], MATERIAL_MOVE),
        moved=[name in comparison.moved for name in variables],
    )
    notes = [say("note.movement")] if comparison.changed else []
    notes += furthest(len(order), len(comparison.variables))
    return Figure("movement", say("caption.movement"), plot, plot.height, note=notes)


def _loadings(view: View, comparison: Comparison, order: list[int]) -> Table:
    places = {name: at for at, name in enumerate(view.analysis.variables)}
    pairs = comparison.matches[: view.component_count(4)]
    header = [
        say(f"term.{when}_of", component=Component(pair.own))
        for pair in pairs
        for when in ("before", "now")
    ]
    rows: list[list[Text]] = []
    for at in order:
        name = comparison.variables[at]
        before, now = comparison.loadings_before[at], view.correlations[places[name]]
        values = [value for pair in pairs for value in (before[pair.other], now[pair.own])]
        rows.append([Name(name), *map(view.correlation, values)])
    notes = [say("note.loadings_then"), *furthest(len(order), len(comparison.variables))]
    return Table(
        "loadings_then", say("caption.loadings_then"), [say("term.variable"), *header], rows, notes
    )


def _components(view: View, comparison: Comparison) -> list[Block]:
    analysis, table = view.analysis, Reference("components_then")
    key = "change.same_size" if comparison.baseline.k == analysis.k else "change.sizes"
    sentences = [say(key, table=table, k0=comparison.baseline.k, k1=analysis.k)]
    turned = [
        Component(pair.own) for pair in comparison.matches if pair.congruence < SAME_COMPONENT
    ]
    if turned:
        key = "change.turned" if comparison.changed else "change.turned_freely"
        sentences.append(say(key, components=some(turned, 4)))
    rows: list[list[Text]] = [
        [
            Component(pair.own),
            Component(pair.other).code,
            Number(before := comparison.ratios_before[pair.other], "pct1"),
            Number(after := analysis.fit.ratios[pair.own], "pct1"),
            Number(100 * (after - before), "s1"),
            Number(pair.congruence),
        ]
        for pair in comparison.matches[: view.component_count()]
    ]
    terms = ("component", "counterpart", "ratio_before", "ratio_now", "points", "congruence")
    header, notes = [say(f"term.{name}") for name in terms], [say("note.congruence")]
    return [
        Paragraph(sentences),
        Table(table.name, say("caption.components_then"), header, rows, notes),
    ]


def _trend(view: View, comparison: Comparison) -> list[Block]:
    points = [*comparison.trend, point(view.analysis)]
    if len(points) < 3:
        return []
    changes = [each.period for each in points if each.changed]
    if not changes:
        return [Paragraph([say("change.trend_steady", count=len(points))])]
    count = min(view.analysis.shown, *(len(each.ratios) for each in points))
    ratios = np.array([each.ratios[:count] for each in points])
    plot = Trend(
        [each.period for each in points],
        [Series(say("term.ratio"), ratios, are_shares=True)],
        [Component(at) for at in range(count)],
        changes,
    )
    figure = Figure("trend", say("caption.trend"), plot, plot.height, note=[say("note.trend")])
    values = {"count": len(points), "periods": some(changes, 6), "figure": Reference(figure.name)}
    return [Paragraph([say("change.trend_changed", **values)]), figure]
