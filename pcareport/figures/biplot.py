"""The biplot, and the correlation circle, which is a biplot without the rows."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.cloud import Arrows, Cloud
from pcareport.figures.compass import Compass, MapAxis
from pcareport.figures.panel import Panel, Range, equal_scales, margin_for, number_ticks
from pcareport.figures.placement import LEADING, Labeller, half_size, stacked
from pcareport.figures.style import DOTTED, INK, QUIET, SIZE, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_AT_THE_TIPS = 5  # more names than this go into the margins
_TITLE = 14  # points, for the vertical axis's title
_GUTTER = 8  # between the frame and the names
_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True)
class Biplot:
    cloud: Cloud | None  # on the plane's two components, as the arrows are
    arrows: Arrows
    axes: tuple[MapAxis, MapAxis]
    circle: bool  # the loadings are correlations, so a length of 1 is worth drawing

    def draw(self, canvas: Canvas) -> None:
        factor = self._factor()
        tips = self.arrows.tips * factor
        points = self.cloud.points if self.cloud else np.empty((0, 2))
        outline = _CIRCLE * factor if self.circle else 1.15 * tips
        margins = _Margins(canvas, self.arrows)
        panel, compass = self._frame(canvas, np.vstack([points, outline, tips, [0, 0]]), margins)
        colour = canvas.palette.warning if self.cloud else canvas.palette.accent
        if self.circle:
            canvas.lines([panel.at(*outline.T)], QUIET, 0.5, DOTTED)
        places, origin, ends = panel.at(*points.T), panel.at(0, 0), panel.at(*tips.T)
        if self.cloud:
            self.cloud.draw(canvas, places, quiet=True)
            ticks = number_ticks(canvas, (panel.x[0] / factor, panel.x[1] / factor), 240)
            reach = 1.001 if self.circle else np.inf
            scaled = [(value * factor, label) for value, label in ticks if abs(value) <= reach]
            panel.axis("top", say("figure.loading"), scaled, colour)
        self.arrows.draw(canvas, origin, ends, colour)

        labeller = Labeller(panel, places)
        if margins.sides:
            margins.draw(labeller, ends, colour)
        compass.draw(labeller)
        if margins.widths[0]:
            _ticks_inside(labeller)
        if not margins.sides:
            self.arrows.label(labeller, origin, ends, colour)
        if self.cloud:
            self.cloud.label(labeller, places, 16 if len(points) <= 16 else 8, QUIET)

    def _factor(self) -> float:
        """What a loading is multiplied by, so that the arrows reach about as far as the rows."""
        if self.cloud is None:
            return 1.0
        distances = np.linalg.norm(self.cloud.points, axis=1)
        longest = 1 if self.circle else np.linalg.norm(self.arrows.tips, axis=1).max()
        return float((np.quantile(distances, 0.97) or distances.max()) / longest)

    def _frame(self, canvas: Canvas, extent: Array, margins: _Margins) -> tuple[Panel, Compass]:
        top = self.cloud.legend(canvas, 0) - 22 if self.cloud else canvas.height - 3
        reach = float(np.abs(extent).max())
        left = (
            margins.widths[0] + _TITLE
            if margins.widths[0]
            else margin_for(canvas, (-reach, reach)) + 2
        )
        right = canvas.width - margins.widths[1] - 6
        compass = Compass(canvas, *self.axes, 0, right - left)
        bottom, (below, above) = compass.under, compass.inside
        inner = top - bottom - below - above
        if margins.sides:  # no wider than the plane needs, so that the leaders stay short
            width, height = np.ptp(extent, axis=0)
            needed = max(1.15 * inner * width / height, top - bottom, compass.least_frame)
            spare = max(0, right - left - needed) / 2
            left, right = left + spare, right - spare
        x, y = equal_scales(extent, right - left, inner)
        unit = (y[1] - y[0]) / inner
        panel = Panel(
            canvas, left, bottom, right, top, x, (y[0] - below * unit, y[1] + above * unit)
        )
        panel.frame()
        panel.across(0)
        panel.upright(0)
        panel.axis("bottom", "")
        title = self.axes[1].title(canvas, 0.6 * inner)
        if margins.widths[0]:
            canvas.text(left - margins.widths[0] - 8, (top + bottom) / 2, title, angle=90)
        else:
            panel.axis("left", title)
        return panel, compass


def _ticks_inside(labeller: Labeller) -> None:
    """The vertical scale, where names have taken its place outside the frame."""
    panel = labeller.panel
    for value, label in number_ticks(panel.canvas, panel.y, panel.top - panel.bottom):
        y, words = panel.at(0, value)[1], [panel.canvas.words(label)]
        half = half_size(words, SMALL)
        centre = np.array([panel.left + 2 + half[0], y])
        if labeller.has_room(centre, half):
            panel.canvas.boxes(centre - half - (1.5, 0), centre + half, "white")
            labeller.write(centre, words, INK, SMALL)


def _is_right(tips: Array) -> list[bool]:
    """The side of each name. No margin is opened just for arrows that are nearly upright."""
    leaning = tips[np.abs(tips[:, 0]) > 0.15 * np.abs(tips).max(), 0] > 0
    if len(set(leaning)) == 1:
        return [bool(leaning[0])] * len(tips)
    return (tips[:, 0] >= 0).tolist()


class _Margins:
    """The variables' names in a column on either side, each tied to its arrow by a leader."""

    def __init__(self, canvas: Canvas, arrows: Arrows) -> None:
        self.sides: list[list[int]] = []
        self.widths = [0.0, 0.0]
        if len(arrows.names) <= _AT_THE_TIPS:
            return
        upward = np.argsort(arrows.tips[:, 1], kind="stable").tolist()
        is_right = _is_right(arrows.tips)
        self.sides = [[at for at in upward if is_right[at] == side] for side in (False, True)]
        room = canvas.width * (0.27 if all(self.sides) else 0.36)
        self.size = SIZE if len(upward) <= 16 else SMALL
        for fitting in (1.8, 1):  # on two lines each, unless the column would be too tall
            names = canvas.names(arrows.names, fitting * room, self.size)
            self.lines = [canvas.wrapped(name, room, self.size) for name in names]
            if max(self._heights(side).sum() for side in self.sides) < canvas.height - 40:
                break
        for at, side in enumerate(self.sides):
            widths = [text_width(line, self.size) for one in side for line in self.lines[one]]
            self.widths[at] = max(widths) + _GUTTER + 3 if widths else 0

    def _heights(self, side: list[int]) -> Array:
        return np.array([LEADING * self.size * len(self.lines[at]) + 1.5 for at in side])

    def _untangled(
        self, side: list[int], ends: Array, edge: float, span: Range
    ) -> tuple[list[int], Array]:
        """An order and heights for the names. Swapping two leaders that cross shortens them."""
        side, wanted = list(side), ends[side, 1]
        for _ in range(len(side)):
            levels = stacked(wanted, self._heights(side), *span)
            before = list(side)
            for a, b in combinations(range(len(side)), 2):
                targets = np.array([(edge, levels[a]), (edge, levels[b])])
                tips = ends[[side[a], side[b]]]
                straight, swapped = (
                    np.hypot(*(tips - to).T).sum() for to in (targets, targets[::-1])
                )
                if swapped < straight - 0.01:
                    side[a], side[b] = side[b], side[a]
            if side == before:
                break
        return side, stacked(wanted, self._heights(side), *span)

    def draw(self, labeller: Labeller, ends: Array, colour: str) -> None:
        panel, canvas = labeller.panel, labeller.panel.canvas
        for side, edge, outward in zip(self.sides, (panel.left, panel.right), (-1, 1), strict=True):
            if not side:
                continue
            side, levels = self._untangled(side, ends, edge, (panel.bottom, canvas.height - 14))
            x = edge + outward * _GUTTER
            paths = [[ends[at], (edge, y), (x, y)] for at, y in zip(side, levels, strict=True)]
            labeller.lead(np.array(paths), tuple(canvas.blend(0.5, colour)))
            for at, y in zip(side, levels, strict=True):
                for row, line in enumerate(self.lines[at]):
                    rise = ((len(self.lines[at]) - 1) / 2 - row) * LEADING * self.size
                    align = "left" if outward > 0 else "right"
                    canvas.text(x + 2 * outward, y + rise, line, align, INK, self.size)
