"""Figures of what changed since a baseline."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.panel import Key, Panel, Range, Ticks, legend, number_ticks
from pcareport.figures.style import DASHED, FAINT, INK, MARKERS, QUIET, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Number, Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas


@dataclass(frozen=True)
class MovementBars:
    """How far each variable's loadings moved, beside the limit for a change."""

    names: Sequence[Text]
    distance: Array
    limit: Array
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
class Series:
    title: Text
    values: Array  # periods × lines; NaN where a period has none
    are_shares: bool = False


@dataclass(frozen=True)
class Trend:
    """A small panel for each series, period by period."""

    periods: Sequence[str]
    panels: Sequence[Series]
    lines: Sequence[Text] = ()  # their names, where a panel has several
    changes: Sequence[str] = ()  # periods to mark

    @property
    def across(self) -> int:
        return len(self.panels) if len(self.panels) <= 4 else math.ceil(len(self.panels) / 2)

    @property
    def height(self) -> float:
        return 130 if self.lines else 76 * math.ceil(len(self.panels) / self.across)

    def draw(self, canvas: Canvas) -> None:
        styles = zip(self.lines, canvas.palette.groups, MARKERS, strict=False)
        lines = [Key(*style) for style in styles]
        keys = list(lines)
        if self.changes:
            keys.append(Key(say("figure.changed"), canvas.palette.warning, dashes=DASHED))
        top = legend(canvas, keys)
        width, height = canvas.width / self.across, top / math.ceil(len(self.panels) / self.across)
        for at, series in enumerate(self.panels):
            row, column = divmod(at, self.across)
            frame = (
                column * width,
                top - (row + 1) * height,
                (column + 1) * width,
                top - row * height,
            )
            self._draw_panel(canvas, series, lines or [Key("", canvas.palette.accent)], *frame)

    def _draw_panel(
        self,
        canvas: Canvas,
        series: Series,
        lines: Sequence[Key],
        left: float,
        bottom: float,
        right: float,
        top: float,
    ) -> None:
        span, ticks = _scale(canvas, series)
        left += max(text_width(canvas.words(label), SMALL) for _, label in ticks) + 5
        last = len(self.periods) - 1
        panel = Panel(canvas, left, bottom + 17, right - 8, top - 12, (-0.4, last + 0.4), span)
        canvas.text(left, top - 4, canvas.words(series.title, right - left - 4), "left")
        for value, label in ticks:
            panel.across(value)
            canvas.text(left - 3, panel.at(0, value)[1], label, "right", QUIET, SMALL)
        for period in self.changes:
            panel.upright(self.periods.index(period), canvas.palette.warning, DASHED)
        for key, values in zip(lines, series.values.T, strict=False):
            steps = np.flatnonzero(~np.isnan(values))
            places = panel.at(steps, values[steps])
            canvas.lines([places], key.colour, 1)
            canvas.points(places if key.marker else places[-1], key.colour, key.marker or "o", 3)
        room = (panel.right - left) / 2 - 2
        for x, align, step in ((left, "left", 0), (panel.right, "right", last)):
            words = canvas.words(self.periods[step], room, SMALL)
            canvas.text(x, bottom + 10, words, align, QUIET, SMALL)


def _scale(canvas: Canvas, series: Series) -> tuple[Range, Ticks]:
    """At least a fifth of the level, so that noise does not look like a trend."""
    low, high = float(np.nanmin(series.values)), float(np.nanmax(series.values))
    reach = max(0.6 * (high - low), abs(high + low) / 20, 1e-9)
    span = ((low + high) / 2 - reach, (low + high) / 2 + reach)
    if series.are_shares:
        span = (0, 1.1 * high)
        return span, [(at, Number(at, "pct0")) for at, _ in number_ticks(canvas, span, 0)]
    ticks = number_ticks(canvas, span, 0)
    if 1e6 <= max(map(abs, span)) < 1e13:  # amounts of money are not read as powers of ten
        return span, [(at, Number(at, "int")) for at, _ in ticks]
    return span, ticks
