"""The captions that say what each end of an axis means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.placement import LEADING, Labeller, half_size
from pcareport.figures.style import LARGE
from pcareport.fonts import text_width
from pcareport.text import Component, Text, format_number

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_LINE = LEADING * LARGE
_TICKS = 15  # points under the frame


@dataclass(frozen=True)
class MapAxis:
    component: Component
    share: float  # of the variance
    low: Text | None = None  # what marks each end
    high: Text | None = None

    def title(self, canvas: Canvas, room: float) -> str:
        return f"{canvas.words(self.component, room)} ({format_number(self.share, 'pct1')})"


class Compass:
    """Left and right are captioned under the frame; up and down inside it, to be read level."""

    def __init__(
        self, canvas: Canvas, across: MapAxis, up: MapAxis, left: float, frame: float
    ) -> None:
        self.canvas, self.start = canvas, left
        self.title = across.title(canvas, canvas.width / 4)
        room = (canvas.width - left - text_width(self.title, LARGE)) / 2 - 18
        self.left, self.right = (self._lines(end, room) for end in (across.low, across.high))
        self.down, self.up = (self._lines(end, frame - 24) for end in (up.low, up.high))

    @property
    def under(self) -> float:
        """The room needed under the frame."""
        return _TICKS + _LINE * max(1, len(self.left), len(self.right)) + 2

    @property
    def inside(self) -> tuple[float, float]:
        """The room needed inside it, at the bottom and the top."""
        return _LINE * len(self.down) + 4, _LINE * len(self.up) + 4

    def draw(self, labeller: Labeller) -> None:
        canvas, panel = self.canvas, labeller.panel
        low, high = canvas.palette.negative, canvas.palette.positive
        y = panel.bottom - _TICKS - _LINE / 2
        is_alone = not (self.left or self.right)
        canvas.text(
            (panel.left + panel.right if is_alone else self.start + canvas.width) / 2, y, self.title
        )
        for lines, arrow, edge, side, colour in (
            (self.left, "←", self.start, "left", low),
            (self.right, "→", canvas.width - 1, "right", high),
        ):
            if lines:
                canvas.text(edge, y, arrow, side, colour, LARGE)
            for at, line in enumerate(lines):
                x = edge + (11 if side == "left" else -11)
                canvas.text(x, y - at * _LINE, line, side, colour, LARGE)
        for lines, arrow, colour in ((self.down, "↓", low), (self.up, "↑", high)):
            if lines:
                lines = [f"{arrow} {lines[0]}", *lines[1:]]
                half = half_size(lines, LARGE)
                x = np.clip(panel.at(0, 0)[0], panel.left + half[0] + 2, panel.right - half[0] - 2)
                y = panel.top - half[1] - 2 if arrow == "↑" else panel.bottom + half[1] + 2
                canvas.boxes(np.subtract((x, y), half), np.add((x, y), half), "white")
                labeller.write((x, y), lines, colour, LARGE)

    def _lines(self, caption: Text | None, room: float) -> list[str]:
        return self.canvas.wrapped(caption, room, LARGE) if caption else []
