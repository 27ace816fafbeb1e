"""Lines: the loadings of ordered variables, and the scores of rows in time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.compass import MapAxis
from pcareport.figures.panel import Key, Panel, Ticks, legend, margin_for, number_ticks, padded
from pcareport.figures.style import QUIET, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

DASHES = (None, (5, 1.5), (1.2, 1.2), (7, 3), (3, 3))  # one for each curve that can be told apart


@dataclass(frozen=True)
class LoadingCurves:
    loadings: Array  # variables × components
    names: Sequence[Text]
    axes: Sequence[MapAxis]

    def draw(self, canvas: Canvas) -> None:
        styles = zip(self.axes, canvas.palette.groups, DASHES, strict=False)
        keys = [
            Key(axis.title(canvas, 120), colour, dashes=dashes) for axis, colour, dashes in styles
        ]
        span = padded(np.append(self.loadings, 0), 100, 4, 4)
        left, steps = margin_for(canvas, span), np.arange(len(self.names))
        top = legend(canvas, keys, left)
        panel = Panel(canvas, left, 16, canvas.width - 4, top, padded(steps, 100, 2, 2), span)
        panel.across(0, QUIET)
        for key, column in zip(keys, self.loadings.T, strict=True):
            canvas.lines([panel.at(steps, column)], key.colour, 1.4, key.dashes)
            if len(steps) <= 30:
                canvas.points(panel.at(steps, column), key.colour, size=3)
        panel.axis("bottom", "", _some_ticks(panel, self.names))
        panel.axis("left", say("figure.loading"))


@dataclass(frozen=True)
class Timeline:
    """A strip for each component, under a line that says what a high score means."""

    scores: Array  # rows, the earliest first, × components
    dates: Sequence[Text]
    axes: Sequence[MapAxis]

    def draw(self, canvas: Canvas) -> None:
        spans = [padded(column, 100, 5, 5) for column in self.scores.T]
        left = max(margin_for(canvas, span) for span in spans) - 12
        steps, height = np.arange(len(self.dates)), (canvas.height - 12) / len(self.axes)
        for at, (axis, span) in enumerate(zip(self.axes, spans, strict=True)):
            top, across = canvas.height - at * height, padded(steps, 100, 1, 1)
            panel = Panel(canvas, left, top - height + 4, canvas.width - 1, top - 13, across, span)
            panel.frame()
            panel.across(0)
            canvas.lines([panel.at(steps, self.scores[:, at])], canvas.palette.accent, 0.9)
            panel.axis("left", "", number_ticks(canvas, span, 0))
            title = axis.title(canvas, canvas.width / 4)
            canvas.text(left, top - 6, title, "left")
            if axis.high:
                x = left + text_width(title, SMALL) + 14
                words = canvas.words(axis.high, canvas.width - x - 12)
                canvas.text(x, top - 6, f"↑ {words}", "left", canvas.palette.positive)
        panel.axis("bottom", "", _some_ticks(panel, self.dates))


def _some_ticks(panel: Panel, names: Sequence[Text]) -> Ticks:
    """Evenly spaced names: as many as fit side by side, and none that would leave the canvas."""
    canvas = panel.canvas
    tried = names[:: len(names) // 20 + 1]
    widest = max(text_width(words, SMALL) for words in canvas.names(tried, 70)) + 2
    step = float(np.diff(panel.at([0, 1], 0)[:, 0])[0])
    every = int(np.ceil(max(1.3 * widest + 3, 26 if len(names) < 30 else 45) / step))
    inside = [
        at
        for at in range(0, len(names), every)
        if widest / 2 < panel.at(at, 0)[0] < canvas.width - widest / 2
    ]
    return list(zip(inside, canvas.names([names[at] for at in inside], 1.3 * widest), strict=True))
