"""The map: rows on two components, with each end of an axis saying what is high there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.cloud import ALL_NAMED_UP_TO, Arrows, Cloud
from pcareport.figures.compass import Compass, MapAxis
from pcareport.figures.panel import Panel, Range, margin_for, padded
from pcareport.figures.placement import ANYWHERE, Labeller
from pcareport.figures.style import INK, LARGE, QUIET
from pcareport.stats import Array

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_FEW_MEANS = 12
_MOST_STRETCH = 1.6


@dataclass(frozen=True)
class Map:
    cloud: Cloud  # scores on every kept component, two at the least
    axes: Sequence[MapAxis]  # one for each
    plane: tuple[int, int] = (0, 1)  # the two that are drawn
    before: Array | None = None  # where each row was at the baseline; NaN for no arrow
    means: Cloud | None = None  # the groups' means, where they are the subject
    attributes: Arrows | None = None  # the variables, where they are drawn among the means
    rows_drawn: bool = True  # not where they would crowd the means into a spot
    outlined: bool = False  # each group is shaded, as types are
    everyone: Cloud | None = None  # for a browser to search, where `cloud` is only a sample

    def draw(self, canvas: Canvas) -> None:
        points = self.cloud.points[:, self.plane]
        before = np.full_like(points, np.nan) if self.before is None else self.before[:, self.plane]
        moved = np.isfinite(before).all(axis=1)
        shown = [np.zeros((1, 2)), before[moved]]
        if self.rows_drawn:
            shown.append(points)
        if self.means:
            shown.append(self.means.points[:, self.plane])
        extent = np.vstack(shown)
        tips = self._tips(extent)
        panel, compass = self._frame(canvas, np.vstack([extent, tips]))

        places, origin, ends = panel.at(*points.T), panel.at(0, 0), panel.at(*tips.T)
        if self.outlined:
            self._outline(canvas, places)
        is_marked = np.isin(np.arange(len(points)), self.cloud.highlighted)
        for rows, colour, width in (
            (~is_marked, QUIET, 0.5),
            (is_marked, canvas.palette.warning, 1),
        ):
            canvas.arrows(panel.at(*before[moved & rows].T), places[moved & rows], colour, width)
        if self.rows_drawn:
            self.cloud.draw(canvas, places, quiet=self.means is not None)
        if self.attributes:
            self.attributes.draw(canvas, origin, ends, "#9a9a9a")
        labeller = Labeller(panel, places if self.rows_drawn else np.empty((0, 2)))
        compass.draw(labeller)
        if self.means:
            _draw_means(labeller, self.means, panel.at(*self.means.points[:, self.plane].T))
        if self.attributes:
            self.attributes.label(labeller, origin, ends, QUIET)
        if self.rows_drawn:
            self.cloud.label(labeller, places, 6 if self.means else ALL_NAMED_UP_TO)

    def _tips(self, extent: Array) -> Array:
        """The attributes, scaled to reach about as far as the points."""
        if self.attributes is None:
            return np.empty((0, 2))
        tips = self.attributes.tips[:, self.plane]
        reach = np.abs(extent).max(axis=0) / np.maximum(np.abs(tips).max(axis=0), 1e-300)
        return tips * 0.8 * np.sqrt(reach.prod())

    def _frame(self, canvas: Canvas, extent: Array) -> tuple[Panel, Compass]:
        across, up = (self.axes[at] for at in self.plane)
        left, right = margin_for(canvas, padded(extent[:, 1], 100, 10, 10)), canvas.width - 7
        is_named_in_place = self.means is not None and not self.outlined and not self.cloud.scale
        top = canvas.height - 3 if is_named_in_place else self.cloud.legend(canvas, left - 6)
        compass = Compass(canvas, across, up, left, right - left)
        below, above = compass.inside
        side, spare = (52, 16) if self.attributes else (22, 8)
        x = padded(extent[:, 0], right - left, side, side)
        y = padded(extent[:, 1], top - compass.under, below + spare, above + spare)
        if self.attributes:  # or the arrows' angles, and the gaps between means, would mislead
            x, y = _nearly_to_scale(x, y, (right - left) / (top - compass.under))
        panel = Panel(canvas, left, compass.under, right, top, x, y)
        panel.frame()
        panel.across(0)
        panel.upright(0)
        panel.axis("bottom", "")
        panel.axis("left", up.title(canvas, 0.6 * (top - compass.under)))
        return panel, compass

    def _outline(self, canvas: Canvas, places: Array) -> None:
        for code in range(len(self.cloud.groups)):
            if len(members := places[self.cloud.members(code)]) > 2:
                canvas.polygons([_hull(members)], self.cloud.style(canvas, code)[0] + "1a")


def _nearly_to_scale(x: Range, y: Range, aspect: float) -> tuple[Range, Range]:
    """Widens the range of an axis that is stretched much further than the other."""
    stretch = aspect * (y[1] - y[0]) / (x[1] - x[0])

    def widened(span: Range, times: float) -> Range:
        extra = (span[1] - span[0]) * max(times / _MOST_STRETCH - 1, 0) / 2
        return span[0] - extra, span[1] + extra

    return widened(x, stretch), widened(y, 1 / stretch)


def _draw_means(labeller: Labeller, means: Cloud, places: Array) -> None:
    canvas = labeller.panel.canvas
    if len(places) > _FEW_MEANS:
        means.draw(canvas, places)
        labeller.marks = places
        means.label(labeller, places, ALL_NAMED_UP_TO)
        return
    for at, place in enumerate(places):
        canvas.points(place, *means.style(canvas, at if means.groups else -1), 8, ring=INK)
        labeller.reserve(place, (4, 4))
    warning = canvas.palette.warning
    canvas.points(places[list(means.highlighted)], "white", size=15, opacity=0, ring=warning)
    for at, name in enumerate(canvas.names(means.names, 170, LARGE)):
        colour, clear = (warning, 6) if at in means.highlighted else (INK, 3)
        labeller.place(places[at], name, colour, ANYWHERE, size=LARGE + 1, clear=clear)


def _hull(points: Array) -> Array:
    """The outermost point in each of many directions, in turn."""
    angles = np.linspace(0, 2 * np.pi, 180)
    outermost = (points @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)
    return points[list(dict.fromkeys(outermost.tolist()))]
