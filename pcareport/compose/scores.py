"""The section with the score plot and the biplots."""

from functools import partial

import numpy as np

from pcareport.compose.document import Block, Figure, Paragraph, Section
from pcareport.compose.view import View, most_telling
from pcareport.figures.scores import Arrows, Axis, biplot, score_plot
from pcareport.stats import Array
from pcareport.text import Component, Name, Phrase, Reference, Text, say

_ALL_ARROWS_UP_TO, _OTHERWISE = 25, 12
_MOST_PLANES = 3


def section(view: View) -> Section | None:
    analysis, scores = view.analysis, view.scores
    if scores is None:
        return None
    lead = [say("scores.lead", share=analysis.fit.cumulative[1]), *group_finding(view)]
    guide = [say("scores.terms", figure=Reference("scores"))]
    guide += [say("scores.second_axis")] * (analysis.k == 1)
    blocks: list[Block] = [Paragraph(lead, "lead"), Paragraph(guide), score_figure(view)]
    # Each kept component appears once; an odd one out is paired with the first.
    planes = [
        (at, at + 1) if at + 1 < analysis.shown else (0, at) for at in range(0, analysis.shown, 2)
    ]
    blocks.append(Paragraph([say("scores.biplot", figure=Reference("biplot"))]))
    loadings = analysis.fit.loadings(analysis.shown)
    for number, plane in enumerate(planes[:_MOST_PLANES]):
        titles = [view.axis_title(at) for at in plane]
        name = f"biplot-{plane[0] + 1}-{plane[1] + 1}" if number else "biplot"
        blocks.append(biplot_figure(view, name, scores[:, plane], loadings[:, plane], titles))
    if len(planes) > _MOST_PLANES:
        blocks.append(Paragraph([say("scores.unplotted", shown=2 * _MOST_PLANES)]))
    return Section("scores", blocks)


def group_finding(view: View) -> list[Phrase]:
    groups = view.analysis.groups
    if groups is None:
        return []
    effects, column = groups.effects, Name(groups.column)
    real = np.flatnonzero(effects.p[: view.analysis.k] < 0.05 / view.analysis.k)
    if not len(real):
        return [say("groups.alike", column=column)]
    at = int(real[effects.between[real].argmax()])
    means = effects.means[:, at]
    ends = {"high": Name(groups.names[means.argmax()]), "low": Name(groups.names[means.argmin()])}
    return [
        say(
            "groups.differ",
            column=column,
            component=Component(at),
            share=effects.between[at],
            **ends,
        )
    ]


def score_figure(view: View) -> Figure:
    assert view.scores is not None
    cloud = view.cloud(view.scores[:, :2])
    draw = partial(score_plot, cloud=cloud, titles=[view.axis_title(0), view.axis_title(1)])
    height = 320 if len(cloud.labels) > 20 else 265
    notes = [say("note.ellipses")] * bool(cloud.groups) + _row_notes(view, len(cloud.points))
    notes += [say("note.second_axis")] * (view.analysis.k == 1)
    return Figure(
        "scores", say("caption.scores"), draw, height, note=notes, single_column=not cloud.labels
    )


def biplot_figure(
    view: View,
    name: str,
    scores: Array,
    loadings: Array,
    titles: list[Axis],
) -> Figure:
    analysis, components = view.analysis, [component for component, _ in titles]
    shown = (
        list(range(view.p)) if view.p <= _ALL_ARROWS_UP_TO else most_telling(loadings, _OTHERWISE)
    )
    tips, labels = loadings[shown], list[Text](map(view.name, shown))
    extra = list(analysis.supplements.items())[:8] if components[0].prefix == "PC" else []
    if extra and not view.unscaled:  # correlations cannot share axes with loadings in units
        tips = np.vstack(
            [tips, *(values[[each.index for each in components]] for _, values in extra)]
        )
        labels += [Name(column) for column, _ in extra]
    arrows = Arrows(tips, labels, len(tips) - len(shown))
    cloud = view.cloud(scores, most=3_000)
    draw = partial(biplot, cloud=cloud, arrows=arrows, titles=titles)
    notes = [say("note.biplot"), *[say("note.dashed")] * bool(arrows.supplementary)]
    notes += view.omitted(len(shown)) + _row_notes(view, len(cloud.points))
    notes += [say("note.second_axis")] * (analysis.k == 1)
    key = "caption.biplot" if components[0].prefix == "PC" else "caption.rotated_biplot"
    height = 345 if name == "biplot" or len(cloud.labels) > 20 else 295
    return Figure(
        name, say(key, first=components[0], second=components[1]), draw, height, note=notes
    )


def _row_notes(view: View, drawn: int) -> list[Phrase]:
    rows = view.analysis.rows
    return [say("note.row_labels")] * bool(rows and rows.labelled) + view.sampled(drawn)
