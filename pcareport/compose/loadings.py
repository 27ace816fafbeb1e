"""The section on the components: one sorted table of loadings, and the pictures."""

from itertools import accumulate

import numpy as np

from pcareport.analysis.poles import SALIENT
from pcareport.compose import rotation, scores
from pcareport.compose.document import Block, Caution, Figure, Paragraph, Section, Table
from pcareport.compose.maps import cast_of, map_figure
from pcareport.compose.view import Axes, View
from pcareport.text import Component, Name, Number, Phrase, Reference, Text, names, say

_BADLY_REPRESENTED = 0.495  # under one half, as printed
_MOST_COUNTED = 6  # components, in one sentence


def section(view: View) -> Section:
    analysis = view.analysis
    cautions = []
    if analysis.settings.rotate and not analysis.rotation:
        cautions.append(Caution(2, say("rotation.single")))
    table = _table(view, view.final)
    guide = rotation.guide(view) or [
        say(f"loadings.terms_{analysis.settings.scale}", table=Reference(table.name))
    ]
    lead = [_lead(view), _coverage(view), *rotation.consistency(view)]
    key = "loadings.plane" if analysis.rows is None else "loadings.biplot"
    guide.append(say(key, figure=Reference("biplot")))
    # The table stands between the figures, so that it can fill the page that one would leave.
    before, after = _figures(view)
    blocks: list[Block] = [
        Paragraph(lead, "lead"),
        Paragraph(guide + [caution.text for caution in cautions]),
        *before,
        table,
        *after,
        *rotation.tables(view),
    ]
    if analysis.rotation and view.is_thorough:
        blocks.append(_table(view, view.unrotated))
    return Section("loadings", [*blocks, *_supplementary(view)], cautions)


def _figures(view: View) -> tuple[list[Figure], list[Figure]]:
    """The biplot, and the rest. A paper has no page 1, so its pictures stand here too."""
    first, *further = scores.biplots(view)
    before, after = [first], [*further, scores.curves(view, 170), scores.timeline(view, 4)]
    if view.style == "paper" and (score_plot := map_figure(view, cast_of(view), 280)):
        before.insert(0, score_plot)
        if scores.are_correlations(view):
            after.append(scores.circle(view, 270))
    return before, list(filter(None, after))


def _lead(view: View) -> Phrase:
    axes, k = view.final, view.analysis.k
    sizes = [len(block) for block in axes.blocks(k)[:-1]]
    if not 1 < k <= _MOST_COUNTED or sizes[0] == view.p or not any(sizes):
        strongest = int(np.abs(axes.loadings[:, 0]).round(12).argmax())
        value = view.loading(axes, strongest, 0)
        return say(
            "loadings.lead", component=axes.component(0), name=view.name(strongest), value=value
        )
    counts = [
        say("loadings.count", component=axes.component(at), count=size)
        for at, size in enumerate(sizes)
        if size
    ]
    return say("loadings.blocks", p=view.p, counts=counts)


def _coverage(view: View) -> Phrase:
    communalities = view.analysis.fit.communalities(view.analysis.k)
    poor = np.argsort(communalities, kind="stable")[: np.sum(communalities < _BADLY_REPRESENTED)]
    if not len(poor):
        return say("loadings.covered", lowest=communalities.min())
    return say("loadings.poor", columns=names([view.analysis.variables[at] for at in poor], 3))


def _table(view: View, axes: Axes) -> Table:
    analysis, count = view.analysis, view.component_count()
    communalities = analysis.fit.communalities(analysis.k)
    blocks = view.blocks(axes)
    listed = [variable for block in blocks for variable in block]
    columns: list[rotation.Column] = [
        (axes.component(at), {one: view.loading(axes, one, at) for one in listed})
        for at in range(count)
    ]
    columns.append(
        (say("term.communality"), {at: Number(communalities[at], view.decimals) for at in listed})
    )
    notes = [say("note.salient_none" if view.unscaled else "note.salient", cut=SALIENT)]
    notes.append(say("note.communality"))
    titles, question = view.titles(listed)
    notes += question
    totals: list[list[Text]] = []
    if axes is view.final:
        titles = {at: rotation.marked(view, at, title) for at, title in titles.items()}
        extra = rotation.Extras.of(view, listed)
        columns = [*columns[:count], *extra.limits, *columns[count:], *extra.columns]
        totals, notes = extra.totals, notes + extra.notes
    rows = [
        [
            titles[at],
            *(cells.get(at, "") for _, cells in columns),
        ]
        for at in listed
    ]
    rows += [row + [""] * (1 + len(columns) - len(row)) for row in totals]
    name = "loadings"
    caption = say("caption.unrotated" if analysis.rotation else "caption.loadings")
    definition = say(f"note.loadings_{analysis.settings.scale}")
    if analysis.rotation and axes is view.final:
        method = analysis.rotation.method
        name, caption = "rotated", say("caption.rotated", method=say(f"term.{method}"))
        definition = say(f"note.{method}")
    return Table(
        name,
        caption,
        [say("term.variable"), *(heading for heading, _ in columns)],
        rows,
        [definition, *notes, *view.prepared, *view.omitted(len(listed), count)],
        divided=list(accumulate(map(len, blocks))),
        sortable=not totals,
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
        Paragraph([say("loadings.supplementary", table=Reference("supplementary"))]),
        Table("supplementary", say("caption.supplementary"), header, rows, notes),
    ]
