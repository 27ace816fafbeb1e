"""Rows as points and variables as arrows: what the map, the biplot and the scatterplots share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Key
from pcareport.figures.style import MARKERS
from pcareport.text import Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Values = NDArray[np.float64]
ALL_NAMED_UP_TO = 60
_UNGROUPED = "#aaaaaa"


@dataclass(frozen=True)
class ColourScale:
    title: Text
    values: Values  # one a row; NaN for none


@dataclass(frozen=True)
class Cloud:
    points: Values  # rows × coordinates
    names: Sequence[str] = ()  # one a row; empty where the rows must stay anonymous
    groups: Sequence[Text] = ()  # or types
    codes: NDArray[np.intp] | None = None  # each row's place in `groups`, or −1
    scale: ColourScale | None = None  # in place of groups
    highlighted: Sequence[int] = ()  # rows that are ringed and always named

    def members(self, code: int) -> NDArray[np.bool_]:
        return np.full(len(self.points), code < 0) if self.codes is None else self.codes == code

    def keys(self, canvas: Canvas) -> list[Key]:
        styles = zip(self.groups, canvas.palette.groups, MARKERS, strict=False)
        keys = [Key(*style) for style in styles]
        if keys and self.members(-1).any():
            keys.append(Key(say("figure.others"), _UNGROUPED, "o"))
        return keys

    def labels(self, plane: tuple[int, int], most: int) -> list[tuple[int, str]]:
        """Rows to name, the most important first: the highlighted, then the outermost."""
        if not self.names:
            return []
        rows = dict.fromkeys([*self.highlighted, *_outermost(self.points[:, plane], most)])
        return [(row, self.names[row]) for row in rows]

    def draw(self, canvas: Canvas, places: Values, size: float | None = None) -> None:
        count = len(self.points)
        size = size or (4 if count < 100 else 3.2 if count < 1000 else 2)
        opacity = 0.85 if count < 300 else 0.55 if count < 1500 else 0.35
        plain = _UNGROUPED if self.groups else canvas.palette.accent
        canvas.points(places[self.members(-1)], plain, "o", size, opacity)
        for code, key in enumerate(self.keys(canvas)[: len(self.groups)]):
            canvas.points(places[self.members(code)], key.colour, MARKERS[code], size, opacity)


@dataclass(frozen=True)
class Arrows:
    tips: Values  # variables × coordinates
    names: Sequence[Text]
    supplementary: int = 0  # the last so many are dashed


def _outermost(points: Values, count: int) -> list[int]:
    """The furthest row in each of eight directions, then the furthest of the rest."""
    unit = points / np.maximum(points.std(axis=0), 1e-300)
    angles = np.radians([0, 180, 90, 270, 45, 225, 135, 315])
    ends = (unit @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)
    rest = np.argsort(-(unit**2).sum(axis=1), kind="stable")[:count]
    return list(dict.fromkeys([*ends.tolist(), *rest.tolist()]))[:count]
