"""The section with the score plot and the biplots."""

import numpy as np

from pcareport.compose.document import Block, Figure, Paragraph, Section
from pcareport.compose.view import Axes, View, most_telling
from pcareport.figures.cloud import Arrows
from pcareport.figures.scores import Biplot
from pcareport.text import Component, Name, Phrase, Reference, Text, say

_ALL_ARROWS_UP_TO, _OTHERWISE = 25, 12
_MOST_PLANES = 3
# Any two of these fit on one page with their captions, in both languages.
_SCORE_HEIGHT, _BIPLOT_HEIGHT, _FURTHER_HEIGHT = 235, 322, 270


def section(view: View) -> Section | None:
    analysis, axes = view.analysis, view.unrotated
    if axes.scores is None:
        return None
    lead = [say("scores.lead", share=analysis.fit.cumulative[1]), *group_finding(view)]
    guide = [say("scores.terms", figure=Reference("biplot"))]
    guide += [say("scores.second_axis")] * (analysis.k == 1)
    guide.append(say("scores.biplot", figure=Reference("biplot")))
    # Each kept component appears once; an odd one out is paired with the first.
    shown = analysis.shown
    planes = [(at, at + 1) if at + 1 < shown else (0, at) for at in range(0, shown, 2)]
    if len(planes) > _MOST_PLANES:
        guide.append(say("scores.unplotted", shown=2 * _MOST_PLANES))
    blocks: list[Block] = [Paragraph(lead, "lead"), Paragraph(guide)]
    blocks += [biplot_figure(view, axes, plane) for plane in planes[:_MOST_PLANES]]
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
    high, low = Name(groups.names[means.argmax()]), Name(groups.names[means.argmin()])
    found = {"component": Component(at), "share": effects.between[at], "high": high, "low": low}
    return [
        say(
            "groups.differ_one" if view.analysis.k == 1 else "groups.differ", column=column, **found
        )
    ]


def biplot_figure(view: View, axes: Axes, plane: tuple[int, int]) -> Figure:
    assert axes.scores is not None
    analysis, loadings, is_first = view.analysis, axes.loadings[:, plane], plane == (0, 1)
    few = view.p <= _ALL_ARROWS_UP_TO
    shown = list(range(view.p)) if few else most_telling(loadings, _OTHERWISE)
    tips, labels = loadings[shown], list[Text](map(view.name, shown))
    # Supplementary variables have correlations, which cannot share axes with loadings in units.
    if axes.prefix == "PC" and not view.unscaled:
        for column, correlations in list(analysis.supplements.items())[:8]:
            tips = np.vstack([tips, correlations[list(plane)]])
            labels.append(Name(column))
    arrows = Arrows(tips, labels, supplementary=len(tips) - len(shown))
    cloud = view.cloud(axes.scores[:, plane], most=3_000)
    plot = Biplot(cloud, arrows, axes.titles(plane))

    notes = [say("note.biplot")] * is_first + [say("note.dashed")] * bool(arrows.supplementary)
    notes += view.omitted(len(shown))[:1] + view.sampled(len(cloud.points))
    notes += [say("note.second_axis")] * (analysis.k == 1)
    kind = "biplot" if axes.prefix == "PC" else "rotated_biplot"
    name = kind if is_first else f"{kind}-{plane[0] + 1}-{plane[1] + 1}"
    caption = say(
        f"caption.{kind}", first=axes.component(plane[0]), second=axes.component(plane[1])
    )
    height = _BIPLOT_HEIGHT if is_first else _FURTHER_HEIGHT
    return Figure(name, caption, plot, height, note=notes)
