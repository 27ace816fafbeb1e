"""Rows on a plane of two components: the score plot and the biplot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import (
    Key,
    Panel,
    equal_scales,
    free_scales,
    legend,
    margin_for,
    number_ticks,
)
from pcareport.figures.placement import ANYWHERE, Labeller
from pcareport.figures.style import INK, MARKERS, QUIET
from pcareport.text import Component, Name, Text, format_number, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Values = NDArray[np.float64]
Axis = tuple[Component, float]  # with its share of the variance
_UNGROUPED = "#aaaaaa"
_RADIUS_95 = 2.448  # √χ² with 2 degrees of freedom


@dataclass(frozen=True)
class Cloud:
    points: Values
    codes: NDArray[np.intp]  # each row's place in `groups`, or −1
    groups: Sequence[Text] = ()
    rest: Text | None = None  # what to call the rows with code −1
    labels: Sequence[tuple[int, str]] = ()  # row and label, the most important first

    def keys(self, canvas: Canvas) -> list[Key]:
        styles = zip(self.groups, canvas.palette.groups, MARKERS, strict=False)
        rest = [Key(self.rest, _UNGROUPED, "o")] if self.rest else []
        return [Key(*style) for style in styles] + rest

    def draw(self, canvas: Canvas, places: Values, size: float | None = None) -> None:
        count = len(self.points)
        size = size or (4 if count < 100 else 3.2 if count < 1000 else 2)
        opacity = 0.85 if count < 300 else 0.55 if count < 1500 else 0.35
        plain = _UNGROUPED if self.groups else canvas.palette.accent
        canvas.points(places[self.codes < 0], plain, "o", size, opacity)
        for code, key in enumerate(self.keys(canvas)[: len(self.groups)]):
            canvas.points(places[self.codes == code], key.colour, MARKERS[code], size, opacity)


@dataclass(frozen=True)
class Arrows:
    tips: Values
    names: Sequence[Text]
    supplementary: int = 0  # the last so many are dashed


def score_plot(
    canvas: Canvas, cloud: Cloud, titles: Sequence[Axis], overview: bool = False
) -> None:
    """An overview has no means or ellipses, and stretches to fill its space."""
    codes = range(0 if overview else len(cloud.groups))
    members = [cloud.points[cloud.codes == code] for code in codes]
    outlines = {code: _ellipse(rows) for code, rows in enumerate(members) if len(rows) >= 5}
    extent = np.vstack([cloud.points, *outlines.values()])
    panel = _plane(canvas, cloud, extent, titles, right=6, top=0, stretch=overview)
    places = panel.at(*cloud.points.T)
    cloud.draw(canvas, places)
    marks = [places]
    for code, rows in enumerate(members):
        colour = canvas.palette.groups[code]
        if code in outlines:
            canvas.lines([panel.at(*outlines[code].T)], colour, 0.7)
        if len(rows) > 1:
            centre = panel.at(*rows.mean(axis=0))
            canvas.points(centre, colour, MARKERS[code], 7.5, ring=INK)
            marks.append(np.add(centre, [(-3, -3), (-3, 3), (3, -3), (3, 3)] * 3))
    _label_rows(Labeller(panel, np.vstack(marks)), cloud, places)


def biplot(canvas: Canvas, cloud: Cloud, arrows: Arrows, titles: Sequence[Axis]) -> None:
    reach = np.quantile(np.linalg.norm(cloud.points, axis=1), 0.97) or np.abs(cloud.points).max()
    factor = 0.95 * reach / np.linalg.norm(arrows.tips, axis=1).max()
    tips, colour = arrows.tips * factor, canvas.palette.warning
    right = margin_for(canvas, tuple(np.abs(arrows.tips).max() * np.array([-1, 1])))
    panel = _plane(canvas, cloud, np.vstack([cloud.points, 1.12 * tips]), titles, right + 4, top=24)
    for side, span, title in zip(("top", "right"), (panel.x, panel.y), titles, strict=True):
        caption = say("figure.loading", component=title[0])
        ticks = number_ticks(canvas, (span[0] / factor, span[1] / factor), 300)
        panel.axis(side, caption, [(value * factor, label) for value, label in ticks], colour)
    places, origin, ends = panel.at(*cloud.points.T), panel.at(0, 0), panel.at(*tips.T)
    cloud.draw(canvas, places)

    along = (ends - origin) / np.maximum(np.linalg.norm(ends - origin, axis=1, keepdims=True), 1e-9)
    base, wing = ends - 5 * along, 1.8 * along[:, ::-1] * (1, -1)
    shafts = [[origin, end] for end in base]
    solid = len(ends) - arrows.supplementary
    canvas.lines(shafts[:solid], colour, 0.7)
    canvas.lines(shafts[solid:], colour, 0.7, (3, 2))
    canvas.polygons(np.stack([ends, base + wing, base - wing], axis=1), colour)

    # Among thousands of rows a label must hide some; it should still keep off the arrows.
    marks = places[:: len(places) // 300 + 1]
    labeller = Labeller(panel, np.vstack([marks, *np.linspace(origin, ends, 30)]))
    for at in np.argsort(-np.linalg.norm(tips, axis=1)):
        labeller.place(ends[at], arrows.names[at], colour, ANYWHERE, along[at])
    _label_rows(labeller, cloud, places)


def _plane(
    canvas: Canvas,
    cloud: Cloud,
    extent: Values,
    titles: Sequence[Axis],
    right: float,
    top: float,
    stretch: bool = False,
) -> Panel:
    extent = np.vstack([extent, [0, 0]])
    top, right = legend(canvas, cloud.keys(canvas)) - top, canvas.width - right
    scales = free_scales if stretch else equal_scales
    left = margin_for(canvas, scales(extent, right - 40, top - 28)[1])
    panel = Panel(canvas, left, 28, right, top, *scales(extent, right - left, top - 28))
    panel.across(0)
    panel.upright(0)
    for side, (component, ratio) in zip(("bottom", "left"), titles, strict=True):
        panel.axis(side, f"{canvas.words(component)} ({format_number(ratio, 'pct1')})")
    return panel


def _label_rows(labeller: Labeller, cloud: Cloud, places: Values) -> None:
    for row, label in cloud.labels:
        labeller.place(places[row], Name(label), QUIET)


def _ellipse(points: Values) -> Any:
    """The outline that would hold 95 % of a normal cloud like this one."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return points.mean(axis=0) + _RADIUS_95 * circle * np.sqrt(np.maximum(variances, 0)) @ axes.T
