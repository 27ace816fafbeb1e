"""The section on rotated components."""

import numpy as np

from pcareport.compose.document import Block, Heading, Paragraph, Section, Table
from pcareport.compose.loadings import extreme_rows
from pcareport.compose.meaning import Meaning
from pcareport.compose.scores import biplot_figure
from pcareport.compose.view import SALIENT, View, common_style
from pcareport.stats.rotation import Rotation
from pcareport.text import Component, Number, Reference, Text, say


def section(view: View) -> Section | None:
    analysis, rotation = view.analysis, view.analysis.rotation
    if rotation is None:
        asked = analysis.settings.rotate
        return Section("rotation", [Paragraph([say("rotation.single")])]) if asked else None
    components = [Component(at, "RC") for at in range(view.component_count())]
    shares = rotation.sums_of_squares / analysis.fit.eigenvalues.sum()
    lead = say("rotation.lead", k=analysis.k, method=say(f"term.{rotation.method}"), kept=view.kept)
    terms = say(f"rotation.{rotation.method}", table=Reference("rotated"))
    blocks: list[Block] = [Paragraph([lead], "lead"), Paragraph([terms])]
    blocks.append(_table(view, rotation, components))
    if rotation.method == "promax":
        between = rotation.correlations[:, : len(components)]
        rows: list[list[Text]] = [[c, *map(Number, between[c.index])] for c in components]
        header: list[Text] = [say("term.component"), *components]
        blocks.append(Table("rotated_r", say("caption.rotated_r"), header, rows))

    scores = None if view.scores is None else analysis.rotated(view.scores)
    for component in components:
        at = component.index
        meaning = Meaning.of(rotation.loadings[:, at] / analysis.fit.spread, analysis.variables)
        extremes = extreme_rows(view, None if scores is None else scores[:, at])
        blocks.append(Heading(say("loadings.heading", component=component, ratio=shares[at])))
        blocks.append(Paragraph(meaning.sentences(component) + extremes))
    if scores is not None:
        titles = [(c, shares[c.index]) for c in components[:2]]
        plane = scores[:, :2], rotation.loadings[:, :2]
        blocks.append(biplot_figure(view, "biplot-rotated", *plane, titles))
    return Section("rotation", blocks)


def _table(view: View, rotation: Rotation, components: list[Component]) -> Table:
    fit, count = view.analysis.fit, len(components)
    loadings, squares = rotation.loadings[:, :count], rotation.sums_of_squares[:count]
    salient = np.abs(loadings / fit.spread[:, None]) >= SALIENT
    style = common_style(loadings) if view.unscaled else view.decimals
    rows: list[list[Text]] = [
        [
            view.name(at),
            *(Number(loadings[at, c], style, bool(salient[at, c])) for c in range(count)),
        ]
        for at in view.listed
    ]
    style = common_style(squares) if view.unscaled else view.decimals
    rows.append([say("term.squares"), *(Number(value, style) for value in squares)])
    rows.append(
        [say("term.ratio"), *(Number(s, view.percent) for s in squares / fit.eigenvalues.sum())]
    )
    notes = [say(f"note.{rotation.method}"), say("note.salient_rotated", cut=SALIENT)]
    notes += view.omitted(len(view.listed), count)
    caption = say("caption.rotated", method=say(f"term.{rotation.method}"))
    return Table("rotated", caption, [say("term.variable"), *components], rows, notes)
