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
    briefly: tuple[Text | None, Text | None] = (None, None)  # the same, where room is short

    def title(self, canvas: Canvas, room: float) -> str:
        return f"{canvas.words(self.component, room)} ({format_number(self.share, 'pct1')})"


class Compass:
    """Left and right are captioned under the frame; up and down inside it, to be read level."""

    def __init__(
        self, canvas: Canvas, across: MapAxis, up: MapAxis, left: float, frame: float
    ) -> None:
        self.canvas, self.start = canvas, left
        self.title = across.title(canvas, canvas.width / 4)
        room = (canvas.width - left - text_width(self.title, LARGE)) / 2 - 22
        self.left, self.right = self._ends(across, room)
        self.down, self.up = self._ends(up, frame - 24)

    @property
    def under(self) -> float:
        """The room needed under the frame."""
        return _TICKS + _LINE * max(1, len(self.left), len(self.right)) + 2

    @property
    def inside(self) -> tuple[float, float]:
        """The room needed inside it, at the bottom and the top."""
        return _LINE * len(self.down) + 4, _LINE * len(self.up) + 4

    @property
    def least_frame(self) -> float:
        """The width that the captions inside need."""
        return _width(self.up + self.down) + 24

    def draw(self, labeller: Labeller) -> None:
        canvas, panel = self.canvas, labeller.panel
        low, high = canvas.palette.negative, canvas.palette.positive
        y = panel.bottom - _TICKS - _LINE / 2
        # All three stand under the frame, unless the captions need the margins beside it too.
        before, after = (_width(lines) + 18 for lines in (self.left, self.right))
        half, end = text_width(self.title, LARGE) / 2, canvas.width - 7
        middle = np.clip(
            (panel.left + panel.right) / 2, self.start + before + half, end - after - half
        )
        canvas.text(middle, y, self.title)
        for lines, arrow, edge, side, colour in (
            (self.left, "←", min(panel.left, middle - half - before), "left", low),
            (self.right, "→", max(panel.right, middle + half + after), "right", high),
        ):
            if lines:
                canvas.text(edge, y, arrow, side, colour, LARGE)
            for at, line in enumerate(lines):
                x = edge + (11 if side == "left" else -11)
                canvas.text(x, y - at * _LINE, line, side, colour, LARGE)
        self._draw_inside(labeller, low, high)

    def _draw_inside(self, labeller: Labeller, low: str, high: str) -> None:
        canvas, panel = self.canvas, labeller.panel
        for lines, arrow, colour in ((self.down, "↓", low), (self.up, "↑", high)):
            if lines:
                lines = [f"{arrow} {lines[0]}", *lines[1:]]
                half = half_size(lines, LARGE)
                x = np.clip(panel.at(0, 0)[0], panel.left + half[0] + 2, panel.right - half[0] - 2)
                y = panel.top - half[1] - 2 if arrow == "↑" else panel.bottom + half[1] + 2
                canvas.boxes(np.subtract((x, y), half), np.add((x, y), half), "white")
                labeller.write((x, y), lines, colour, LARGE)

    def _ends(self, axis: MapAxis, room: float) -> list[list[str]]:
        ends = []
        for caption, brief in zip((axis.low, axis.high), axis.briefly, strict=True):
            if caption and _width(line := [self.canvas.words(caption)]) <= room:
                ends.append(line)
                continue
            if caption and brief and _width(self.canvas.voice.lines(caption)) > room:
                caption = brief
            ends.append(self.canvas.wrapped(caption, room, LARGE) if caption else [])
        return ends


def _width(lines: list[str]) -> float:
    return max((text_width(line, LARGE) for line in lines), default=0)
