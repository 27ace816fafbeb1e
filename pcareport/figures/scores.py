"""Rows on a plane of two components: the score plot and the biplot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.cloud import Arrows, Cloud
from pcareport.figures.panel import (
    Panel,
    equal_scales,
    free_scales,
    legend,
    margin_for,
    number_ticks,
)
from pcareport.figures.placement import ANYWHERE, Labeller
from pcareport.figures.style import QUIET
from pcareport.text import Component, Name, format_number, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Values = NDArray[np.float64]
Axis = tuple[Component, float]  # with its share of the variance
_UNGROUPED = "#aaaaaa"
_RADIUS_95 = 2.448  # √χ² with 2 degrees of freedom


@dataclass(frozen=True)
class Biplot:
    """Rows as points and variables as arrows, on equal scales."""

    cloud: Cloud
    arrows: Arrows
    titles: Sequence[Axis]

    def draw(self, canvas: Canvas) -> None:
        reach = (
            np.quantile(np.linalg.norm(self.cloud.points, axis=1), 0.97)
            or np.abs(self.cloud.points).max()
        )
        factor = 0.95 * reach / np.linalg.norm(self.arrows.tips, axis=1).max()
        tips, colour = self.arrows.tips * factor, canvas.palette.warning
        right = margin_for(canvas, tuple(np.abs(self.arrows.tips).max() * np.array([-1, 1])))
        panel = _plane(
            canvas,
            self.cloud,
            np.vstack([self.cloud.points, 1.12 * tips]),
            self.titles,
            right + 4,
            top=24,
        )
        for side, span, title in zip(
            ("top", "right"), (panel.x, panel.y), self.titles, strict=True
        ):
            caption = say("figure.loading", component=title[0])
            ticks = number_ticks(canvas, (span[0] / factor, span[1] / factor), 300)
            panel.axis(side, caption, [(value * factor, label) for value, label in ticks], colour)
        places, origin, ends = panel.at(*self.cloud.points.T), panel.at(0, 0), panel.at(*tips.T)
        self.cloud.draw(canvas, places)

        along = (ends - origin) / np.maximum(
            np.linalg.norm(ends - origin, axis=1, keepdims=True), 1e-9
        )
        base, wing = ends - 5 * along, 1.8 * along[:, ::-1] * (1, -1)
        shafts = [[origin, end] for end in base]
        solid = len(ends) - self.arrows.supplementary
        canvas.lines(shafts[:solid], colour, 0.7)
        canvas.lines(shafts[solid:], colour, 0.7, (3, 2))
        canvas.polygons(np.stack([ends, base + wing, base - wing], axis=1), colour)

        # Among thousands of rows a label must hide some; it should still keep off the self.arrows.
        marks = places[:: len(places) // 300 + 1]
        labeller = Labeller(panel, np.vstack([marks, *np.linspace(origin, ends, 30)]))
        for at in np.argsort(-np.linalg.norm(tips, axis=1)):
            labeller.place(ends[at], self.arrows.names[at], colour, ANYWHERE, along[at])
        _label_rows(labeller, self.cloud, places)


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
    for row, label in cloud.labels((0, 1), 10):
        labeller.place(places[row], Name(label), QUIET)
