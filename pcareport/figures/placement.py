"""Put labels near their points, so that none overlaps another or leaves the frame."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Panel
from pcareport.figures.style import SMALL
from pcareport.fonts import text_width
from pcareport.text import Text

Places = NDArray[np.float64]
_ANGLES = np.radians(np.arange(0, 360, 22.5))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
NEAR = (3.0, 7, 13, 21, 31)
ANYWHERE = (*NEAR, 43, 57, 75, 100, 130, 170)


class Labeller:
    """Greedy: each label takes the nearest free place that hides the fewest marks."""

    def __init__(self, panel: Panel, marks: Places) -> None:
        self.panel, self.marks = panel, marks[:: len(marks) // 1500 + 1]
        self.centres, self.halves = np.empty((0, 2)), np.empty((0, 2))

    def place(
        self,
        point: Places,
        text: Text,
        colour: Any,
        reach: tuple[float, ...] = NEAR,
        outward: Places | None = None,
    ) -> None:
        """A label for which there is no room is left out."""
        panel, canvas = self.panel, self.panel.canvas
        words = canvas.words(text, (panel.right - panel.left) / 3, SMALL)
        half = np.array([text_width(words, SMALL) / 2 + 1, SMALL / 2 + 1])
        gaps = np.repeat(reach, len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS, (len(reach), 1))
        ends = point + directions * gaps[:, None]
        centres = ends + half * np.clip(directions * 2, -1, 1)

        free = (centres - half >= (panel.left + 1, panel.bottom + 1)).all(axis=1)
        free &= (centres + half <= (panel.right - 1, panel.top - 1)).all(axis=1)
        free &= ~_overlap(centres, self.centres, self.halves + half).any(axis=1)
        if not free.any():
            return
        nearby = self.marks[(np.abs(self.marks - point) < reach[-1] + 2 * half + 2).all(axis=1)]
        hidden = _overlap(centres, nearby, half + 1.5).sum(axis=1)
        cost = gaps + 22 * np.sqrt(hidden) + np.abs(directions[:, 1])
        for along in (0.35, 0.7):  # a leader line should not run through another label
            crossed = _overlap(point + along * (ends - point), self.centres, self.halves)
            cost += 20 * crossed.any(axis=1) * (gaps > 5)
        if outward is not None:
            cost = cost - 6 * directions @ outward
        best = np.where(free, cost, np.inf).argmin()
        if gaps[best] > 5:
            canvas.lines([[point + 2 * directions[best], ends[best]]], colour, 0.25)
            self.marks = np.vstack([self.marks, np.linspace(point, ends[best], 5)])
        if hidden[best]:  # veil what lies beneath, so that both can be made out
            canvas.boxes(centres[best] - half + 0.7, centres[best] + half - 0.7, "#ffffffb8")
        canvas.text(centres[best, 0], centres[best, 1], words, colour=colour, size=SMALL)
        self.centres = np.vstack([self.centres, centres[best]])
        self.halves = np.vstack([self.halves, half])


def _overlap(ours: Places, theirs: Places, reach: Places) -> NDArray[np.bool_]:
    across = np.abs(ours[:, :1] - theirs[:, 0]) < reach[..., 0]
    return across & (np.abs(ours[:, 1:] - theirs[:, 1]) < reach[..., 1])
