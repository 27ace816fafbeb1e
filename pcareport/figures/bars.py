"""Rotated components as sets of variables: a bar for each variable's loading on its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.compass import MapAxis
from pcareport.figures.panel import Panel
from pcareport.figures.style import FAINT, INK, LARGE, QUIET, SMALL
from pcareport.fonts import text_width
from pcareport.text import Number, Text

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_LINES = 10.5, 42  # points for a variable, at the least and at the most
_GAP = 7  # between sets


@dataclass(frozen=True)
class VariableSet:
    axis: MapAxis
    names: Sequence[Text]  # the strongest first
    loadings: Sequence[Number]


@dataclass(frozen=True)
class Bars:
    sets: Sequence[VariableSet]

    def draw(self, canvas: Canvas) -> None:
        room = canvas.height - 4 - _GAP * len(self.sets)
        counts = self._counts(int(room / _LINES[0]))
        heights = np.maximum(counts, 2)  # a title has two lines
        line = min(room / heights.sum(), _LINES[1])
        size = LARGE if line > 12 else SMALL
        shown = [
            name
            for each, count in zip(self.sets, counts, strict=True)
            for name in each.names[:count]
        ]
        names = canvas.names(shown, 0.46 * canvas.width, size)
        titles = [canvas.words(each.axis.component, 95, LARGE) for each in self.sets]
        margin = max(text_width(title, LARGE) for title in titles) + 22
        left = margin + max(text_width(name, size) for name in names) + 8
        longest = max(abs(one.value) for each in self.sets for one in each.loadings)
        panel = Panel(canvas, left, 0, canvas.width - 36, 1, (0, longest), (0, 1))

        top, remaining = canvas.height - 1, iter(names)
        for each, title, count, height in zip(self.sets, titles, counts, heights, strict=True):
            canvas.lines([[(0, top), (canvas.width, top)]], FAINT)
            y = top - _GAP / 2 - line * (np.arange(height) + 0.5)
            canvas.text(2, y[0], title, "left", size=LARGE)
            canvas.text(2, y[0] - 10.5, Number(each.axis.share, "pct1"), "left", QUIET)
            for level, loading in zip(y[:count], each.loadings, strict=False):
                canvas.text(margin, level, next(remaining), "left", INK, size)
                _bar(panel, level, min(line * 0.62, 13), loading)
            top -= _GAP + line * height
        canvas.lines([[(0, top), (canvas.width, top)]], FAINT)

    def _counts(self, lines: int) -> list[int]:
        """How many of each set there is room for."""
        sizes = np.array([len(each.names) for each in self.sets])
        fitting = (
            most
            for most in range(min(sizes.max(), lines), 2, -1)
            if np.clip(sizes, 2, most).sum() <= lines
        )
        return np.minimum(sizes, next(fitting, 2)).tolist()


def _bar(panel: Panel, y: float, thickness: float, loading: Number) -> None:
    canvas = panel.canvas
    end = panel.at(abs(loading.value), 0)[0]
    colour = canvas.palette.positive if loading.value >= 0 else canvas.palette.negative
    canvas.boxes(
        (panel.left, y - thickness / 2), (end, y + thickness / 2), [canvas.blend(0.85, colour)]
    )
    canvas.text(end + 3, y, loading, "left", QUIET, SMALL)
