"""Put labels near their points, so that none touches another, an arrow or the frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcareport.figures.panel import Panel
from pcareport.figures.style import SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Text

_ANGLES = np.radians(np.arange(0, 360, 22.5))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
NEAR: tuple[float, ...] = (3, 7, 13, 21, 31)
ANYWHERE: tuple[float, ...] = (*NEAR, 43, 57, 75, 100, 130, 170)
LEADING = 1.2
_TOUCHING = 5  # points; a label further from its point than this gets a leader line


class Labeller:
    """Greedy: each label takes the nearest free place that hides the fewest marks."""

    def __init__(self, panel: Panel, marks: Array) -> None:
        self.panel, self.marks = panel, marks[:: len(marks) // 600 + 1]
        self.centres, self.halves = np.empty((0, 2)), np.empty((0, 2))
        self.leaders = np.empty((0, 2, 2))

    def reserve(self, centre: ArrayLike, half: ArrayLike) -> None:
        self.centres = np.vstack([self.centres, centre])
        self.halves = np.vstack([self.halves, half])

    def has_room(self, centre: Array, half: Array) -> bool:
        on_label = _overlap(centre[None], self.centres, self.halves + half).any()
        return not (on_label or crossing(self.panel.canvas.shafts, centre[None], half).any())

    def lead(self, paths: Array, colour: Any) -> None:
        """Draw thin lines, which later labels keep off."""
        self.panel.canvas.lines(paths, colour, 0.3)
        self.leaders = np.vstack([self.leaders, paths[:, :2]])

    def write(self, centre: ArrayLike, lines: Sequence[str], colour: Any, size: float) -> None:
        x, y = np.asarray(centre, float)
        for at, line in enumerate(lines):
            rise = ((len(lines) - 1) / 2 - at) * LEADING * size
            self.panel.canvas.text(x, y + rise, line, colour=colour, size=size)
        self.reserve(centre, half_size(lines, size))

    def place(
        self,
        point: Array,
        text: Text,
        colour: Any,
        reach: tuple[float, ...] = NEAR,
        outward: Array | None = None,
        size: float = SMALL,
        clear: float = 0,
    ) -> None:
        """`clear` is the radius of a large mark. A label for which there is no room is left out."""
        panel = self.panel
        lines = panel.canvas.wrapped(
            panel.canvas.words(text, 250), (panel.right - panel.left) / 3.4, size
        )
        half = half_size(lines, size)
        gaps = np.repeat(reach, len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS, (len(reach), 1))
        starts, ends = (
            point + directions * (2 + clear),
            point + directions * (gaps + clear)[:, None],
        )
        centres = ends + half * np.clip(directions * 2, -1, 1)

        free = (centres - half >= (panel.left + 1, panel.bottom + 1)).all(axis=1)
        free &= (centres + half <= (panel.right - 1, panel.top - 1)).all(axis=1)
        free &= ~_overlap(centres, self.centres, self.halves + half).any(axis=1)
        lines_drawn = np.vstack([panel.canvas.shafts, self.leaders])
        free &= ~crossing(lines_drawn, centres, half + 0.5).any(axis=0)
        if not free.any():
            return
        nearby = self.marks[(np.abs(self.marks - point) < reach[-1] + 2 * half + 2).all(axis=1)]
        hidden = _overlap(centres, nearby, half + 1.5).sum(axis=1)
        cost = gaps + 26 * np.sqrt(hidden) + np.abs(directions[:, 1])
        struck = crossing(np.stack([starts, ends], axis=1), self.centres, self.halves - 0.8)
        cost += 200 * struck.any(axis=1) * (gaps > _TOUCHING)
        if outward is not None:
            cost -= 6 * directions @ outward
        best = np.where(free, cost, np.inf).argmin()
        if gaps[best] > _TOUCHING:
            pale = tuple(panel.canvas.blend(0.35, colour))  # or it could pass for an arrow
            self.lead(np.array([[starts[best], ends[best]]]), pale)
        if hidden[best]:  # veil what lies beneath, so that both can be made out
            panel.canvas.boxes(centres[best] - half, centres[best] + half, "#ffffffc0")
        self.write(centres[best], lines, colour, size)


def half_size(lines: Sequence[str], size: float) -> Array:
    widest = max(text_width(line, size) for line in lines)
    return np.array([widest / 2 + 1, len(lines) * LEADING * size / 2])


def crossing(segments: Array, centres: Array, halves: Array) -> NDArray[np.bool_]:
    """Whether each segment (a row) meets each box (a column): no axis separates them."""
    reach = (segments[:, None, 1] - segments[:, None, 0]) / 2
    offset = segments[:, None, 0] + reach - centres
    beside = (np.abs(offset) > halves + np.abs(reach)).any(axis=2)
    off_line = np.abs(reach[..., 0] * offset[..., 1] - reach[..., 1] * offset[..., 0])
    return ~beside & (off_line <= (halves * np.abs(reach[..., ::-1])).sum(axis=2))


def stacked(wanted: Array, heights: Array, low: float, high: float) -> Array:
    """Centres near the wanted ones, which ascend, for boxes that must not overlap."""
    offsets = np.cumsum(heights) - heights / 2
    starts = wanted - offsets
    middle = (np.maximum.accumulate(starts) + np.minimum.accumulate(starts[::-1])[::-1]) / 2
    return np.clip(middle, low, high - heights.sum()) + offsets


def _overlap(ours: Array, theirs: Array, reach: Array) -> NDArray[np.bool_]:
    across = np.abs(ours[:, :1] - theirs[:, 0]) < reach[..., 0]
    return across & (np.abs(ours[:, 1:] - theirs[:, 1]) < reach[..., 1])
