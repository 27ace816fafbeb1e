"""The section on what changed since the baseline."""

import numpy as np

from pcareport.analysis.compare import SAME_COMPONENT, in_common, point
from pcareport.analysis.comparison import Comparison
from pcareport.compose.document import Block, Figure, Heading, Paragraph, Section, Table
from pcareport.compose.verdict import levels, verdict
from pcareport.compose.view import View, row_name
from pcareport.figures.change import Movement, Trend
from pcareport.stats.change import MATERIAL_MOVE
from pcareport.text import Component, Name, Number, Phrase, Reference, Text, say, some

_LISTED = 15


def section(view: View) -> Section | None:
    comparison = view.analysis.comparison
    if comparison is None:
        return None
    first, *rest = verdict(view, most=4)
    test = say("change.test", figure=Reference("movement"), material=MATERIAL_MOVE)
    order = np.argsort(-comparison.movement.distance, kind="stable")
    order = order if view.complete else order[:_LISTED]
    blocks: list[Block] = [
        Paragraph([first], "lead"),
        Paragraph([*rest, test]),
        _movement(comparison, order),
        Heading(say("change.components")),
        *_components(view, comparison),
        _loadings(view, comparison, order),
        Heading(say("change.levels")),
        *_means(view, comparison),
        *_travels(comparison),
        *_misfits(comparison),
        *_trend(view, comparison),
    ]
    return Section("change", blocks)


def _movement(comparison: Comparison, order: np.ndarray) -> Figure:
    variables = [comparison.variables[at] for at in order]
    plot = Movement(
        names=[Name(name) for name in variables],
        distance=comparison.movement.distance[order],
        limit=np.maximum(comparison.movement.noise[order], MATERIAL_MOVE),
        moved=[name in comparison.moved for name in variables],
    )
    return Figure(
        "movement",
        say("caption.movement"),
        plot,
        plot.height,
        note=[*[say("note.movement")] * comparison.changed, *_furthest(comparison, order)],
    )


def _furthest(comparison: Comparison, order: np.ndarray) -> list[Phrase]:
    total = len(comparison.variables)
    return [say("note.furthest", shown=len(order), p=total)] * (len(order) < total)


def _components(view: View, comparison: Comparison) -> list[Block]:
    analysis, then = view.analysis, comparison.baseline
    sizes = {"n0": then.n, "n1": analysis.n, "k0": then.k, "k1": analysis.k}
    sentences = [say("change.sizes", table=Reference("components_then"), **sizes)]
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
        Table("components_then", say("caption.components_then"), header, rows, notes),
    ]


def _loadings(view: View, comparison: Comparison, order: np.ndarray) -> Table:
    ours = in_common(view.analysis.variables, comparison.variables)[0]
    pairs = comparison.matches[: view.component_count(4)]
    header = [
        say(f"term.{when}_of", component=Component(p.own))
        for p in pairs
        for when in ("before", "now")
    ]
    rows: list[list[Text]] = []
    for at in order:
        before, now = comparison.loadings_before[at], view.correlations[ours[at]]
        values = [value for pair in pairs for value in (before[pair.other], now[pair.own])]
        rows.append([Name(comparison.variables[at]), *map(view.correlation, values)])
    notes = [say("note.loadings_then"), *_furthest(comparison, order)]
    return Table(
        "loadings_then", say("caption.loadings_then"), [say("term.variable"), *header], rows, notes
    )


def _means(view: View, comparison: Comparison) -> list[Block]:
    ours = in_common(view.analysis.variables, comparison.variables)[0]
    order = np.argsort(-np.abs(comparison.shifts), kind="stable")
    order = order if view.complete else order[:6]
    rows: list[list[Text]] = [
        [
            Name(name := comparison.variables[at]),
            Number(comparison.means_before[at], "num"),
            Number((view.analysis.core or view.analysis).fit.mean[ours[at]], "num"),
            Number(comparison.shifts[at], "s2", strong=name in comparison.shifted),
        ]
        for at in order
    ]
    header = [say(f"term.{name}") for name in ("variable", "mean_before", "mean_now", "shift")]
    notes = [say("note.shifts"), *_furthest(comparison, order)]
    sentences = [*levels(comparison), say("change.means", table=Reference("means_then"))]
    return [
        Paragraph(sentences),
        Table("means_then", say("caption.means_then"), header, rows, notes),
    ]


def _travels(comparison: Comparison) -> list[Block]:
    if comparison.centre is None:
        return [Paragraph([say("change.no_axes")])]
    count = min(len(comparison.centre), 6)

    def row(name: Text, travelled: np.ndarray) -> list[Text]:
        return [name, *(Number(value, "s2") for value in travelled[:count])]

    rows = [row(say("term.all_rows"), comparison.centre)]
    for each in comparison.groups:
        rows.append(row(say("term.mean_of", name=Name(each.name)), each.after - each.before))
    rows += [row(Name(each.name), each.after - each.before) for each in comparison.rows]
    axes = [say("term.baseline_axis", component=Component(at)) for at in range(count)]
    header = [say("term.name"), *axes]
    return [
        Paragraph([say("change.travels", table=Reference("travels"))]),
        Table("travels", say("caption.travels"), header, rows, [say("note.travels")]),
    ]


def _misfits(comparison: Comparison) -> list[Block]:
    misfits = comparison.misfits
    if misfits is None:
        return []
    is_slight = 0 < misfits.count / misfits.screened - misfits.baseline_share < 0.03
    sentence = say(
        "change.misfits" if misfits.count else "change.all_fit",
        count=misfits.count,
        screened=misfits.screened,
        share=misfits.count / misfits.screened,
        before=misfits.baseline_share,
        rows=[row_name(label) for label in misfits.labels],
    )
    return [
        Heading(say("change.new_rows")),
        Paragraph([sentence, *[say("change.by_chance")] * is_slight]),
    ]


def _trend(view: View, comparison: Comparison) -> list[Block]:
    points = [*comparison.trend, point(view.analysis)]
    if len(points) < 3:
        return []
    count = min(view.analysis.shown, *(len(each.ratios) for each in points))
    plot = Trend(
        periods=[each.period for each in points],
        ratios=np.array([each.ratios[:count] for each in points]),
        changed=[bool(each.changed) for each in points],
    )
    changes = [each.period for each in points if each.changed]
    key = "change.trend_changed" if changes else "change.trend_steady"
    sentence = say(key, count=len(points), periods=some(changes, 6), figure=Reference("trend"))
    figure = Figure("trend", say("caption.trend"), plot, 150, note=[say("note.trend")])
    return [Heading(say("change.trend")), Paragraph([sentence]), figure]
