"""The section on loadings, with a reading of each component."""

import numpy as np

from pcareport.compose.document import Block, Caution, Heading, Paragraph, Section, Table
from pcareport.compose.meaning import Meaning
from pcareport.compose.view import SALIENT, Axes, View, row_name
from pcareport.stats import Array
from pcareport.text import Component, Name, Number, Phrase, Reference, Text, names, say

_BADLY_REPRESENTED = 0.495  # under one half, as printed


def section(view: View) -> Section:
    analysis = view.analysis
    communalities = analysis.fit.communalities(analysis.k)
    strongest = int(np.abs(view.correlations[:, 0]).round(12).argmax())
    lead = say("loadings.lead", name=view.name(strongest), value=view.correlations[strongest, 0])
    poor = [
        at
        for at in np.argsort(communalities, kind="stable")
        if communalities[at] < _BADLY_REPRESENTED
    ]
    if poor:
        columns = names([analysis.variables[at] for at in poor], 4)
        coverage = say("loadings.poor", columns=columns)
    else:
        coverage = say("loadings.covered", lowest=communalities.min())
    terms = say(f"loadings.terms_{analysis.settings.scale}", table=Reference("loadings"))
    blocks: list[Block] = [Paragraph([lead, coverage], "lead"), Paragraph([terms]), _table(view)]
    blocks += [*readings(view, view.unrotated), *_supplementary(view)]
    cautions = [Caution(2, say("rotation.single"))] * bool(
        analysis.settings.rotate and not analysis.rotation
    )
    blocks += [Paragraph([caution.text]) for caution in cautions]
    return Section("loadings", blocks, cautions)


def readings(view: View, axes: Axes) -> list[Block]:
    blocks: list[Block] = []
    count = view.component_count()
    for at in range(count):
        component = axes.component(at)
        meaning = Meaning.of(axes.standardised[:, at], view.analysis.variables)
        extremes = [] if axes.scores is None else _extreme_rows(view, axes.scores[:, at])
        blocks.append(Heading(say("loadings.heading", component=component, ratio=axes.shares[at])))
        blocks.append(Paragraph(meaning.sentences(component) + extremes))
    if unread := view.analysis.k - count:
        blocks.append(Paragraph([say("loadings.unread", count=unread)]))
    return blocks


def _extreme_rows(view: View, scores: Array) -> list[Phrase]:
    rows = view.analysis.rows
    assert rows is not None
    order = np.argsort(scores, kind="stable")
    count = max(1, min(3, len(order) // 4))
    ranked = (scores[order] / np.abs(scores).max()).round(9)
    if ranked[count - 1] == ranked[count] or ranked[-count] == ranked[-count - 1]:
        return []  # others are just as high or low
    high, low = ([row_name(rows.names[at]) for at in end[:count]] for end in (order[::-1], order))
    key = "loadings.extremes" if len(order) == view.analysis.n else "loadings.extremes_sampled"
    return [say(key, high=high, low=low)]


def _table(view: View) -> Table:
    analysis = view.analysis
    count = view.component_count(4 if view.unscaled else 8)
    communalities = analysis.fit.communalities(analysis.k)
    header: list[Text] = [say("term.variable")]
    for at in range(count):
        header += [Component(at), *[say("term.r", component=Component(at))] * view.unscaled]
    rows = []
    for variable in view.listed:
        row: list[Text] = [view.name(variable)]
        for at in range(count):
            row.append(view.loading(view.unrotated, variable, at))
            row += [view.correlation(view.correlations[variable, at])] * view.unscaled
        rows.append([*row, Number(communalities[variable], view.decimals)])
    notes = [say(f"note.loadings_{analysis.settings.scale}"), say("note.salient", cut=SALIENT)]
    notes += [say("note.communality"), *view.prepared, *view.omitted(len(rows), count)]
    return Table(
        "loadings", say("caption.loadings"), [*header, say("term.communality")], rows, notes
    )


def _supplementary(view: View) -> list[Block]:
    supplements, count = view.analysis.supplements, view.component_count()
    if not supplements:
        return []
    rows: list[list[Text]] = [
        [Name(name), *map(view.correlation, values[:count])] for name, values in supplements.items()
    ]
    header: list[Text] = [say("term.variable"), *map(Component, range(count))]
    notes = view.sampled(view.analysis.shape.rows)
    return [
        Heading(say("role.supplementary")),
        Paragraph([say("loadings.supplementary", table=Reference("supplementary"))]),
        Table("supplementary", say("caption.supplementary"), header, rows, notes),
    ]
