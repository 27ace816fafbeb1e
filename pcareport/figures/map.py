"""The map: rows on two components, with each end of an axis saying what is high there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.cloud import ALL_NAMED_UP_TO, Arrows, Cloud, Values
from pcareport.figures.panel import Panel, free_scales, legend
from pcareport.figures.placement import Labeller
from pcareport.figures.style import QUIET
from pcareport.text import Component, Name, Text

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas


@dataclass(frozen=True)
class MapAxis:
    component: Component
    share: float  # of the variance
    low: Text | None = None  # what marks each end
    high: Text | None = None


@dataclass(frozen=True)
class Map:
    cloud: Cloud  # scores on every kept component, two at the least
    axes: Sequence[MapAxis]  # one for each
    plane: tuple[int, int] = (0, 1)  # the two that are drawn
    before: Values | None = None  # where each row was at the baseline; NaN for no arrow
    means: Cloud | None = None  # the groups' means, where they are the subject
    attributes: Arrows | None = None  # the variables, where they are drawn among the means

    def draw(self, canvas: Canvas) -> None:
        points = self.cloud.points[:, self.plane]
        before = points if self.before is None else self.before[:, self.plane]
        moved = np.isfinite(before).all(axis=1)
        top = legend(canvas, self.cloud.keys(canvas))
        scales = free_scales(np.vstack([points, before[moved], [0, 0]]), 1, 1)
        panel = Panel(canvas, 40, 28, canvas.width - 2, top, *scales)
        panel.across(0)
        panel.upright(0)
        for side, at in zip(("bottom", "left"), self.plane, strict=True):
            panel.axis(side, self.axes[at].component)
        places = panel.at(*points.T)
        canvas.lines(np.stack([panel.at(*before[moved].T), places[moved]], axis=1), QUIET)
        self.cloud.draw(canvas, places)
        labeller = Labeller(panel, places)
        most = len(points) if len(points) <= ALL_NAMED_UP_TO else 12
        for row, name in self.cloud.labels(self.plane, most):
            labeller.place(places[row], Name(name), QUIET)
