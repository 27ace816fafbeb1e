"""Figures of what changed since a baseline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Key, Panel, legend, number_ticks
from pcareport.figures.style import DASHED, FAINT, INK, MARKERS, SMALL
from pcareport.fonts import text_width
from pcareport.text import Component, Number, Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Movement:
    """How far each variable's loadings moved, beside the limit for a change."""

    names: Sequence[Text]
    distance: Values
    limit: Values
    moved: Sequence[bool]

    @property
    def height(self) -> float:
        return 48 + 11 * len(self.names)

    def draw(self, canvas: Canvas) -> None:
        words = [canvas.words(name, canvas.width / 3, SMALL) for name in self.names]
        left = max(text_width(word, SMALL) for word in words) + 8
        top = legend(canvas, [Key(say("figure.move_limit"), INK)], left)
        span = (0.0, 1.08 * max(self.distance.max(), self.limit.max()))
        panel = Panel(canvas, left, 28, canvas.width - 10, top, span, (len(self.names) - 0.3, -0.6))
        rows = np.arange(len(self.names))
        colours = [canvas.palette.warning if flag else FAINT for flag in self.moved]
        canvas.boxes(panel.at(0, rows - 0.33), panel.at(self.distance, rows + 0.33), colours)
        canvas.lines(
            np.stack([panel.at(self.limit, rows - 0.45), panel.at(self.limit, rows + 0.45)], 1),
            INK,
            0.9,
        )
        for row, word in zip(rows, words, strict=True):
            canvas.text(left - 5, panel.at(0, row)[1], word, "right", size=SMALL)
        panel.axis("bottom", say("term.movement"))


@dataclass(frozen=True)
class Trend:
    """Each component's share of the variance, period by period."""

    periods: Sequence[str]
    ratios: Values
    changed: Sequence[bool]

    def draw(self, canvas: Canvas) -> None:
        styles = zip(range(self.ratios.shape[1]), canvas.palette.groups, MARKERS, strict=False)
        keys = [Key(Component(at), colour, marker) for at, colour, marker in styles]
        flag = [Key(say("figure.changed"), canvas.palette.warning, dashes=DASHED)] * any(
            self.changed
        )
        span, steps = (0.0, self.ratios.max() * 1.15), np.arange(len(self.periods))
        top = legend(canvas, keys + flag)
        panel = Panel(canvas, 42, 28, canvas.width - 10, top, (-0.5, len(self.periods) - 0.5), span)
        for step in np.flatnonzero(self.changed).tolist():
            panel.upright(step, canvas.palette.warning, DASHED)
        for key, column in zip(keys, self.ratios.T, strict=True):
            canvas.lines([panel.at(steps, column)], key.colour, 0.9)
            canvas.points(panel.at(steps, column), key.colour, key.marker or "o")
        every = int(len(self.periods) * 42 / canvas.width) + 1
        room = every * (canvas.width - 60) / len(self.periods) - 3
        ticks = [(step, canvas.words(self.periods[step], room, SMALL)) for step in steps[::-every]]
        panel.axis("bottom", say("term.period"), ticks)
        shares = number_ticks(canvas, span, 100)
        panel.axis("left", say("term.ratio"), [(at, Number(at, "pct0")) for at, _ in shares])
