"""A plotting area with its scales, axes and legend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from pcareport.figures.style import FAINT, INK, QUIET, SIZE, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Text, format_number

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Range = tuple[float, float]
Ticks = Sequence[tuple[float, Text]]
_KEY_HEIGHT = 11


class Plot(Protocol):
    """What a figure shows: a frozen dataclass of arrays and texts, drawn at any size."""

    def draw(self, canvas: Canvas) -> None: ...


@dataclass(frozen=True)
class Panel:
    canvas: Canvas
    left: float
    bottom: float
    right: float
    top: float
    x: Range
    y: Range

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Data values as points on the canvas, along the last axis."""
        across = (np.asarray(x, float) - self.x[0]) / (self.x[1] - self.x[0])
        up = (np.asarray(y, float) - self.y[0]) / (self.y[1] - self.y[0])
        width, height = self.right - self.left, self.top - self.bottom
        return np.stack(
            np.broadcast_arrays(self.left + across * width, self.bottom + up * height), -1
        )

    def across(self, y: float, colour: Any = FAINT, dashes: Any = None) -> None:
        self.canvas.lines([self.at(self.x, y)], colour, 0.7, dashes)

    def upright(self, x: float, colour: Any = FAINT, dashes: Any = None) -> None:
        self.canvas.lines([self.at(x, self.y)], colour, 0.7, dashes)

    def frame(self) -> None:
        self.canvas.lines(
            [self.at(np.take(self.x, [0, 1, 1, 0, 0]), np.take(self.y, [0, 0, 1, 1, 0]))], FAINT
        )

    def bars(self, x: ArrayLike, heights: ArrayLike, colours: Any) -> None:
        lower, upper = self.at(np.subtract(x, 0.36), 0), self.at(np.add(x, 0.36), heights)
        self.canvas.boxes(lower, upper, colours)

    def axis(self, side: str, title: Text, ticks: Ticks | None = None, colour: Any = INK) -> None:
        canvas, horizontal = self.canvas, side in ("bottom", "top")
        edge, outward = getattr(self, side), -1 if side in ("bottom", "left") else 1
        start, end = (self.left, self.right) if horizontal else (self.bottom, self.top)
        if ticks is None:
            ticks = number_ticks(canvas, self.x if horizontal else self.y, end - start)

        def place(along: float, out: float) -> tuple[float, float]:
            return (along, edge + outward * out) if horizontal else (edge + outward * out, along)

        marks = [[place(start, 0), place(end, 0)]]
        align = "center" if horizontal else "right" if side == "left" else "left"
        for value, label in ticks:
            along = self.at(value, value)[0 if horizontal else 1]
            marks.append([place(along, 0), place(along, 2.5)])
            canvas.text(*place(along, 8.5 if horizontal else 4.5), label, align, colour, SMALL)
        canvas.lines(marks, QUIET if colour == INK else colour, 0.5)
        if title == "":
            return
        widest = max((text_width(canvas.words(label), SMALL) for _, label in ticks), default=0)
        middle = place((start + end) / 2, 21 if horizontal else widest + 13)
        words = canvas.words(title, end - start + 30)
        canvas.text(*middle, words, colour=colour, angle=0 if horizontal else 90)


def number_ticks(canvas: Canvas, span: Range, length: float, whole: bool = False) -> Ticks:
    values = canvas.ticks(*span, max(4, int(length / 38)), whole)
    step = values[1] - values[0] if len(values) > 1 else (span[1] - span[0]) / 4
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    if decimals > 5 or max(map(abs, span)) >= 1e6:
        return [(value, f"{value:z.3g}".replace("-", "−").replace("e+0", "e")) for value in values]
    return [(value, format_number(value, f"f{decimals}")) for value in values]


def margin_for(canvas: Canvas, span: Range) -> float:
    """Room for a vertical axis with its title."""
    ticks = number_ticks(canvas, span, 400)
    return 21 + max(text_width(canvas.words(label), SMALL) for _, label in ticks)


def equal_scales(points: Array, width: float, height: float) -> tuple[Range, Range]:
    """Ranges that hold the points, with one unit as long across as up."""
    low, high = points.min(axis=0), points.max(axis=0)
    unit = max((high[0] - low[0]) / width, (high[1] - low[1]) / height) * 1.08
    (x, y), (dx, dy) = (low + high) / 2, (unit * width / 2, unit * height / 2)
    return (x - dx, x + dx), (y - dy, y + dy)


def padded(values: ArrayLike, length: float, before: float, after: float) -> Range:
    """A range that holds the values with so many points to spare at each end."""
    low, high = float(np.min(values)), float(np.max(values))
    unit = (high - low or 1) / max(length - before - after, length / 3)
    return low - before * unit, high + after * unit


@dataclass(frozen=True)
class Key:
    label: Text
    colour: Any
    marker: str | None = None
    dashes: tuple[float, float] | None = None


def legend(canvas: Canvas, keys: Sequence[Key], left: float = 30) -> float:
    """Lay the keys out along the top, and return the height left below them."""
    x, y = left, canvas.height - 6
    for key in keys:
        words = canvas.words(key.label, canvas.width - left - 18)
        width = 16 + text_width(words, SIZE)
        if x > left and x + width > canvas.width:
            x, y = left, y - _KEY_HEIGHT
        if key.marker:
            canvas.points([x + 8, y], key.colour, key.marker, 4.5)
        else:
            canvas.lines([[(x, y), (x + 13, y)]], key.colour, 0.9, key.dashes)
        canvas.text(x + 16, y, words, "left")
        x += width + 9
    return y - _KEY_HEIGHT if keys else canvas.height - 4
