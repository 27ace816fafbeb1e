"""The figure of unusual rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.figures.panel import Key, Panel, Ticks, legend
from pcareport.figures.placement import Labeller
from pcareport.figures.style import DASHED, INK, QUIET
from pcareport.stats import Array
from pcareport.text import Name, Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas


@dataclass(frozen=True)
class Distances:
    """T² against Q, each as a multiple of its limit, on scales that keep far rows in view."""

    excess: Array
    labels: Sequence[tuple[int, str]]

    def draw(self, canvas: Canvas) -> None:
        squeezed = np.log1p(np.sqrt(self.excess))
        spans = [(0.0, max(highest, np.log(2)) * 1.1) for highest in squeezed.max(axis=0)]
        flagged = self.excess.max(axis=1) > 1
        keys = [Key(say("figure.limit"), QUIET, dashes=DASHED)]
        if flagged.any():
            keys.append(Key(say("figure.unusual"), canvas.palette.warning, "^"))
        panel = Panel(canvas, 44, 28, canvas.width - 8, legend(canvas, keys), spans[0], spans[1])
        panel.across(np.log(2), QUIET, DASHED)
        panel.upright(np.log(2), QUIET, DASHED)
        places = panel.at(*squeezed.T)
        ordinary = places[~flagged][:: len(places) // 5000 + 1]
        canvas.points(
            ordinary,
            "#8c9aa5" if not canvas.palette.is_monochrome else "#999999",
            size=2.8,
            opacity=0.6,
        )
        canvas.points(places[flagged], canvas.palette.warning, "^", 4.2)
        for side, title, span in zip(("bottom", "left"), ("within", "off"), spans, strict=True):
            panel.axis(side, say(f"figure.{title}"), _multiples(span[1]))
        labeller = Labeller(panel, places)
        for row, label in self.labels:
            labeller.place(places[row], Name(label), INK)


def _multiples(reach: float) -> Ticks:
    ticks: list[tuple[float, Text]] = []
    for value in (1, 0, 0.1, 0.5, 2, 5, *10.0 ** np.arange(1, 30)):
        place = float(np.log1p(np.sqrt(value)))
        if place <= reach and all(abs(place - other) > reach / 11 for other, _ in ticks):
            ticks.append((place, f"{value:g}".replace("e+0", "e")))
    return ticks
