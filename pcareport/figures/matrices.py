"""The heatmap of correlations, and the scatterplot matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.cloud import Cloud
from pcareport.figures.panel import Panel
from pcareport.figures.style import FAINT, INK, QUIET, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Number, Text

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_NAME_ROOM = 150


@dataclass(frozen=True)
class Correlations:
    """The lower triangle. Each name stands on the diagonal, so that none needs turning."""

    matrix: Array
    names: Sequence[Text]

    @property
    def height(self) -> float:
        return 16 + len(self.names) * min(24, max(9, 230 / len(self.names)))

    def draw(self, canvas: Canvas) -> None:
        count = len(self.names)
        words = canvas.names(self.names, _NAME_ROOM * 1.3)
        widths = [text_width(word, SMALL) + 4 for word in words]
        step = min(44, *((canvas.width - widths[at]) / at for at in range(1, count)))
        rise = (canvas.height - 16) / count
        left = (canvas.width - max(at * step + width for at, width in enumerate(widths))) / 2
        rows, columns = np.tril_indices(count, -1)
        x, y = left + columns * step, canvas.height - (rows + 1) * rise
        with_values = step >= 21 and count <= 16
        _cells(canvas, x, y, step, rise, self.matrix[rows, columns], with_values)
        for at, word in enumerate(words):
            canvas.text(
                left + at * step + 2, canvas.height - (at + 0.5) * rise, word, "left", size=SMALL
            )
        if not (with_values and canvas.palette.is_monochrome):  # whose key would show dashes
            _scale(canvas, left + 14)


def _cells(
    canvas: Canvas,
    x: Array,
    y: Array,
    width: float,
    height: float,
    values: Array,
    with_values: bool,
) -> None:
    palette, sizes = canvas.palette, np.minimum(np.abs(values), 1)
    strength = 0.03 + 0.92 * sizes**1.3
    colours = np.where(
        values[:, None] >= 0,
        canvas.blend(strength, palette.positive),
        canvas.blend(strength, palette.negative),
    )
    corners = np.column_stack([x, y])
    canvas.boxes(corners + 0.4, np.add(corners, (width - 0.4, height - 0.4)), colours)
    inks = np.where(sizes > 0.72, "white", INK)
    across, up = x + width / 2, y + height / 2
    if with_values:
        for at, value in enumerate(values):
            canvas.text(across[at], up[at], Number(value), colour=inks[at], size=SMALL)
    elif palette.is_monochrome:  # grey cannot show a sign, so a dash does
        minus = np.flatnonzero(values < -0.1)
        dashes = [[(across[at] - 2, up[at]), (across[at] + 2, up[at])] for at in minus]
        canvas.lines(dashes, inks[minus].tolist(), 0.7)


def _scale(canvas: Canvas, left: float) -> None:
    steps = np.linspace(-1, 1, 11)
    _cells(canvas, left + 8 * np.arange(11.0), np.full(11, 2.0), 8, 7, steps, with_values=False)
    canvas.text(left - 3, 5.5, "−1", "right", QUIET, SMALL)
    canvas.text(left + 91, 5.5, "+1", "left", QUIET, SMALL)


@dataclass(frozen=True)
class ScatterMatrix:
    """The lower triangle, with a histogram and the name on the diagonal."""

    cloud: Cloud
    names: Sequence[Text]

    @property
    def height(self) -> float:
        return min(300, 40 + 48 * len(self.names))

    def draw(self, canvas: Canvas) -> None:
        count, values = len(self.names), self.cloud.points
        top = self.cloud.legend(canvas, 0) + 4
        words = canvas.names(self.names, _NAME_ROOM)
        widths = [text_width(word, SMALL) + 5 for word in words]
        step = min(110, *((canvas.width - widths[at]) / (at + 1) for at in range(count)))
        rise = (top - 1) / count
        left = (canvas.width - max((at + 1) * step + width for at, width in enumerate(widths))) / 2
        low, high = values.min(axis=0), values.max(axis=0)
        unit = 0.06 + 0.88 * (values - low) / np.where(high > low, high - low, 1)

        places, frames = [], []
        for row, column in zip(*np.tril_indices(count), strict=True):
            x, y = left + column * step, top - (row + 1) * rise
            panel = Panel(canvas, x + 1.5, y + 1.5, x + step - 1.5, y + rise - 1.5, (0, 1), (0, 1))
            frames.append(panel.at([0, 1, 1, 0, 0], [0, 0, 1, 1, 0]))
            if row > column:
                places.append(panel.at(unit[:, column], unit[:, row]))
                continue
            counts, edges = np.histogram(unit[:, row], 12, (0.06, 0.94))
            lower, upper = (
                panel.at(edges[:-1], 0),
                panel.at(edges[1:] - 0.01, 0.9 * counts / counts.max()),
            )
            canvas.boxes(lower, upper, "#9a9a9a")
            canvas.text(x + step + 2, y + rise / 2, words[row], "left", size=SMALL)
        canvas.lines(frames, FAINT, 0.5)
        self.cloud.draw(
            canvas, np.stack(places, axis=1), 2.6 if count < 6 and len(values) < 300 else 1.6
        )
