"""Pictures of the components: the biplots, the correlation circle, curves and scores over time."""

import numpy as np

from pcareport.compose.document import Figure
from pcareport.compose.maps import captioned, cloud, in_time_order
from pcareport.compose.view import View, most_telling
from pcareport.figures.bars import Bars, VariableSet
from pcareport.figures.biplot import Biplot
from pcareport.figures.cloud import Arrows
from pcareport.figures.compass import MapAxis
from pcareport.figures.curves import DASHES, LoadingCurves, Timeline
from pcareport.text import Name, Phrase, Text, say

Plane = tuple[int, int]
_ALL_ARROWS_UP_TO, _MOST_ARROWS, _MOST_SUPPLEMENTARY = 12, 20, 4
_REPRESENTED = 0.3  # of a variable's variance, in the plane
_BIPLOT_HEIGHT, _FURTHER_HEIGHT = 305, 240


def biplots(view: View) -> list[Figure]:
    """A second one only for several variables that the first plane misses and the next shows."""
    k = view.analysis.k
    planes: list[Plane] = [(0, 1)]
    if k > 2 and view.p > _ALL_ARROWS_UP_TO and not view.ordered:
        second = (2, 3) if k > 3 else (0, 2)
        new = _represented(view, second) & ~_represented(view, (0, 1))
        if new.sum() >= view.p / 3:
            planes.append(second)
    return [_biplot(view, plane) for plane in planes]


def variables_figure(view: View, height: float) -> Figure:
    """The variables without the rows."""
    return curves(view, height) or sets(view, height) or circle(view, height)


def sets(view: View, height: float) -> Figure | None:
    """After a rotation, no one plane shows more than two of the components."""
    if view.analysis.rotation is None or view.analysis.k < 3:
        return None
    axes = view.final
    found = [
        VariableSet(
            MapAxis(axes.component(at), axes.shares[at]),
            [view.name(variable) for variable in block],
            [view.loading(axes, variable, at) for variable in block],
        )
        for at, block in enumerate(axes.blocks(view.analysis.k)[: view.component_count()])
        if block
    ]
    notes = [say("note.sets"), *view.omitted(view.p, view.component_count())]
    if view.p > _MOST_ARROWS:
        notes.append(say("note.large_sets"))
    return Figure("sets", say("caption.sets"), Bars(found), height, note=notes)


def circle(view: View, height: float) -> Figure:
    arrows, notes = _arrows(view, (0, 1))
    first, second, *_ = captioned(view, view.final)
    plot = Biplot(None, arrows, (first, second), are_correlations(view))
    caption = say("caption.circle" if plot.circle else "caption.loading_plot")
    return Figure("circle", caption, plot, height, note=[say("note.arrows"), *notes])


def curves(view: View, height: float) -> Figure | None:
    if not view.ordered:
        return None
    axes = captioned(view, view.final)[: len(DASHES)]
    names = [view.name(at) for at in range(view.p)]
    plot = LoadingCurves(view.final.loadings[:, : len(axes)], names, axes)
    notes = [say("note.curves"), *_display_only(view)]
    return Figure("curves", say("caption.curves"), plot, height, note=notes)


def timeline(view: View, most: int) -> Figure | None:
    rows, scores = view.analysis.rows, view.final.scores
    if rows is None or scores is None or not (rows.dated and rows.labelled):
        return None
    axes, order = captioned(view, view.final)[:most], in_time_order(rows)
    plot = Timeline(scores[order, : len(axes)], [str(name) for name in rows.names[order]], axes)
    notes = _display_only(view) + view.sampled(len(order))
    return Figure("timeline", say("caption.timeline"), plot, 12 + 58 * len(axes), note=notes)


def _biplot(view: View, plane: Plane) -> Figure:
    rows, axes = view.analysis.rows, view.final
    arrows, notes = _arrows(view, plane)
    dots = None
    if rows is not None and axes.scores is not None:
        dots = cloud(view, rows, axes.scores[:, plane], 1_500)
        if plane == (0, 1):
            notes = [say("note.biplot", noun=view.noun), *notes, *view.sampled(len(dots.points))]
    first, second = (MapAxis(axes.component(at), axes.shares[at]) for at in plane)
    plot = Biplot(dots, arrows, (first, second), are_correlations(view))
    key = "caption.biplot" if dots else "caption.plane"
    caption = say(key, first=first.component, second=second.component)
    if plane == (0, 1):
        return Figure("biplot", caption, plot, _BIPLOT_HEIGHT, note=notes)
    name = f"biplot-{plane[0] + 1}-{plane[1] + 1}"
    return Figure(name, caption, plot, _FURTHER_HEIGHT, note=notes)


def _arrows(view: View, plane: Plane) -> tuple[Arrows, list[Phrase]]:
    """The variables that the plane represents, and notes that say how many."""
    loadings = view.final.loadings[:, plane]
    notes = [say("note.circle")] if are_correlations(view) else []
    shown = list(range(view.p))
    if view.ordered and view.p > _MOST_ARROWS:
        shown = view.chosen(_ALL_ARROWS_UP_TO)
        notes.append(say("note.spaced", shown=len(shown), p=view.p))
    elif view.p > _ALL_ARROWS_UP_TO:
        fair = np.flatnonzero(_represented(view, plane))
        if 3 <= len(fair) <= _MOST_ARROWS:
            shown, key = fair.tolist(), "note.represented"
        else:
            shown, key = (
                most_telling(loadings, _MOST_ARROWS if len(fair) > 2 else 8),
                "note.longest",
            )
        if len(shown) < view.p:
            notes.append(say(key, shown=len(shown), p=view.p, cut=_REPRESENTED))
    tips, names = loadings[shown], list[Text](map(view.name, shown))
    # Supplementary variables have correlations with the unrotated components only.
    if view.analysis.rotation is None and not view.unscaled:
        for column, correlations in list(view.analysis.supplements.items())[:_MOST_SUPPLEMENTARY]:
            tips = np.vstack([tips, correlations[list(plane)]])
            names.append(Name(column))
    if len(names) > len(shown):
        notes.append(say("note.dashed"))
    return Arrows(tips, names, len(names) - len(shown)), notes + _display_only(view)


def _represented(view: View, plane: Plane) -> np.ndarray:
    if view.unscaled:  # then the loadings alone choose, as they do everywhere else
        return np.full(view.p, True)
    rotation, correlations = view.analysis.rotation, view.final.correlations[:, plane]
    between = rotation.correlations[np.ix_(plane, plane)] if rotation else np.eye(2)
    return (correlations @ np.linalg.inv(between) * correlations).sum(axis=1) >= _REPRESENTED


def are_correlations(view: View) -> bool:
    rotation = view.analysis.rotation
    return not view.unscaled and not (rotation and rotation.is_oblique)


def _display_only(view: View) -> list[Phrase]:
    return [say("note.second_axis")] if view.analysis.k == 1 else []
