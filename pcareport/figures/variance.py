"""The scree plot and the cumulative ratio."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Key, Panel, Ticks, legend, margin_for, number_ticks
from pcareport.figures.style import DASHED, DOTTED, FAINT, INK, QUIET
from pcareport.stats import Array
from pcareport.text import Number, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas


@dataclass(frozen=True)
class Scree:
    """The eigenvalues, with the Kaiser line, the elbow and what noise would give."""

    eigenvalues: Array
    k: int
    elbow: int | None  # the components before the bend, if there is one
    line: float
    noise: Array | None

    def draw(self, canvas: Canvas) -> None:
        warning = canvas.palette.warning
        keys = [Key(say("figure.kaiser"), QUIET, dashes=DASHED)]
        if self.noise is not None:
            keys.append(Key(say("figure.noise"), warning, dashes=DOTTED))
        highest = max(self.eigenvalues[0], 0 if self.noise is None else self.noise[0]) * 1.06
        panel, numbers = _bars(
            canvas, keys, self.eigenvalues, self.k, highest, margin_for(canvas, (0, highest))
        )
        panel.across(self.line, QUIET, DASHED)
        if self.noise is not None:
            canvas.lines([panel.at(numbers, self.noise)], warning, 1.1, DOTTED)
        _curve(panel, numbers, self.eigenvalues)
        if self.elbow is not None:
            x, y = bend = panel.at(self.elbow + 1, self.eigenvalues[self.elbow])
            canvas.points(bend, "white", size=8, opacity=0, ring=INK)
            side = -1 if x > panel.right - 70 else 1
            highest_line = max(self.line, 0 if self.noise is None else self.noise[self.elbow])
            clear = panel.at(0, highest_line)[1] + 8
            end = (x + 10 * side, min(max(y + 24, clear), panel.top - 10))
            canvas.lines([[(x + side, y + 4), end]], QUIET, 0.4)
            canvas.text(end[0], end[1] + 5, say("figure.elbow"), "left" if side > 0 else "right")
        panel.axis("left", say("term.eigenvalue"), number_ticks(canvas, (0, highest), 240))


@dataclass(frozen=True)
class Cumulative:
    """Each component's ratio, and their running total against the threshold."""

    ratios: Array
    k: int
    threshold: float

    def draw(self, canvas: Canvas) -> None:
        keys = [
            Key(say("term.cumulative"), INK),
            Key(say("figure.threshold", threshold=self.threshold), QUIET, dashes=DASHED),
        ]
        panel, numbers = _bars(canvas, keys, self.ratios, self.k, 1.04, 40)
        panel.across(self.threshold, QUIET, DASHED)
        _curve(panel, numbers, np.cumsum(self.ratios))
        ticks: Ticks = [(share, Number(share, "pct0")) for share in np.linspace(0, 1, 6)]
        panel.axis("left", say("term.ratio"), ticks)


def _bars(
    canvas: Canvas, keys: list[Key], heights: Array, k: int, highest: float, left: float
) -> tuple[Panel, NDArray[np.int64]]:
    numbers = np.arange(1, len(heights) + 1)
    span = (0.4, len(heights) + 0.6)
    panel = Panel(canvas, left, 28, canvas.width - 6, legend(canvas, keys, 20), span, (0, highest))
    kept = tuple(canvas.blend(0.8, canvas.palette.accent))
    panel.bars(numbers, heights, [kept if number <= k else FAINT for number in numbers])
    ticks = number_ticks(canvas, span, 38 * 14 if len(heights) < 14 else 300, whole=True)
    panel.axis("bottom", say("term.component"), ticks)
    return panel, numbers


def _curve(panel: Panel, numbers: NDArray[np.int64], values: Array) -> None:
    places = panel.at(numbers, values)
    panel.canvas.lines([places], INK, 0.9)
    panel.canvas.points(places, INK, size=2.8 if len(values) < 30 else 1.6)
