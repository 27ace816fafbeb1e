"""Rows as points and variables as arrows: what the map, the biplot and the scatterplots share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Key, legend
from pcareport.figures.placement import ANYWHERE, NEAR, Labeller
from pcareport.figures.style import INK, LARGE, MARKERS, SMALL
from pcareport.fonts import text_width
from pcareport.stats import Array
from pcareport.text import Name, Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

ALL_NAMED_UP_TO = 60
GREY = "#9aa3ab"
# From light to dark, so that the order survives in grey.
_RAMP = np.array([[0.93, 0.75, 0.25], [0.2, 0.6, 0.55], [0.16, 0.18, 0.45]])
SHADES = np.transpose([np.interp(np.linspace(0, 2, 12), range(3), part) for part in _RAMP.T])


@dataclass(frozen=True)
class ColourScale:
    title: Text
    values: Array  # one a row; NaN for none
    ends: tuple[Text, Text]  # the lowest and the highest

    @property
    def steps(self) -> NDArray[np.intp]:
        """Each row's shade, or −1. By rank, so that a few large values do not use up the scale."""
        known = np.sort(self.values[np.isfinite(self.values)])
        below = np.searchsorted(known, self.values) + np.searchsorted(known, self.values, "right")
        steps = (below * len(SHADES) // (2 * len(known) + 1)).astype(np.intp)
        return np.where(np.isfinite(self.values), steps, -1)

    def legend(self, canvas: Canvas, left: float) -> float:
        y = canvas.height - 6
        start = f"{canvas.words(self.title, canvas.width / 3)}   {canvas.words(self.ends[0], 60)}"
        canvas.text(left, y, start, "left", size=SMALL)
        x = left + text_width(start, SMALL) + 4 + 5 * np.arange(len(SHADES))
        corners = np.column_stack([x, np.full(len(x), y - 3)])
        canvas.boxes(corners, np.add(corners, (5.2, 6)), SHADES)
        canvas.text(x[-1] + 9, y, canvas.words(self.ends[1], 60), "left", size=SMALL)
        return y - 9


@dataclass(frozen=True)
class Cloud:
    points: Array  # rows × coordinates
    names: Sequence[Text] = ()  # one a row; empty where the rows must stay anonymous
    groups: Sequence[Text] = ()  # or types
    codes: NDArray[np.intp] | None = None  # each row's place in `groups`, or −1
    scale: ColourScale | None = None  # in place of groups
    highlighted: Sequence[int] = ()  # rows that are ringed and always named
    slots: Sequence[int] = ()  # each group's colour and marker, if not in order

    def members(self, code: int) -> NDArray[np.bool_]:
        return np.full(len(self.points), code < 0) if self.codes is None else self.codes == code

    def with_marked(self, rows: Mapping[str, Array]) -> Cloud:
        """With further rows, highlighted and in no group."""
        if not rows:
            return self
        count, added = len(self.points), len(rows)
        return replace(
            self,
            points=np.vstack([self.points, *rows.values()]),
            names=[*self.names, *rows],
            codes=None if self.codes is None else np.append(self.codes, [-1] * added),
            scale=self.scale
            and replace(self.scale, values=np.append(self.scale.values, [np.nan] * added)),
            highlighted=[*self.highlighted, *range(count, count + added)],
        )

    def style(self, canvas: Canvas, code: int) -> tuple[str, str]:
        """A group's colour and marker."""
        if code < 0:
            return GREY if self.groups else canvas.palette.accent, "o"
        slot = (self.slots[code] if self.slots else code) % len(MARKERS)
        return canvas.palette.groups[slot], MARKERS[slot]

    def legend(self, canvas: Canvas, left: float) -> float:
        """Along the top. Returns the height that is left."""
        if self.scale:
            return self.scale.legend(canvas, left)
        keys = [Key(name, *self.style(canvas, code)) for code, name in enumerate(self.groups)]
        if keys and np.delete(self.members(-1), list(self.highlighted)).any():
            keys.append(Key(say("figure.others"), GREY, "o"))
        return legend(canvas, keys, left)

    def draw(
        self, canvas: Canvas, places: Array, size: float | None = None, quiet: bool = False
    ) -> None:
        """Quiet points are the background to something else."""
        count = len(self.points)
        size = size or (4.2 if count < 100 else 3.2 if count < 1000 else 2)
        opacity = (0.9 if count < 300 else 0.6 if count < 1500 else 0.45) * (0.65 if quiet else 1)
        if self.scale:
            steps = self.scale.steps
            for step in np.unique(steps):
                colour = tuple(SHADES[step]) if step >= 0 else GREY
                canvas.points(places[steps == step], colour, "o", size, max(opacity, 0.6))
            return
        for code in range(-1, len(self.groups)):
            plain = quiet and code < 0
            colour, marker = (GREY, "o") if plain else self.style(canvas, code)
            canvas.points(places[self.members(code)], colour, marker, size, opacity)

    def label(self, labeller: Labeller, places: Array, most: int, colour: str = INK) -> None:
        """Name the highlighted rows; then all the others, or if they are too many the outermost."""
        if not self.names:
            return
        canvas, marked = labeller.panel.canvas, list(self.highlighted)
        if len(places) <= most:
            rows, reach = _outermost(places, 4) + _most_crowded_first(places), ANYWHERE
        else:
            rows, reach = _outermost(places, min(most, 14)), NEAR
        rows = list(dict.fromkeys([*marked[:ALL_NAMED_UP_TO], *rows]))
        texts = [Name(name) if isinstance(name := self.names[row], str) else name for row in rows]
        warning = canvas.palette.warning
        canvas.points(places[marked], "white", size=9.5, opacity=0, ring=warning)
        for row, words in zip(rows, canvas.names(texts, 105), strict=True):
            if row in marked:
                labeller.place(places[row], words, warning, ANYWHERE, size=LARGE, clear=3)
            else:
                labeller.place(places[row], words, colour, reach)


@dataclass(frozen=True)
class Arrows:
    tips: Array  # variables × coordinates
    names: Sequence[Text]
    supplementary: int = 0  # the last so many are dashed

    def draw(self, canvas: Canvas, origin: Array, ends: Array, colour: str) -> None:
        solid = len(ends) - self.supplementary
        canvas.arrows(origin, ends[:solid], colour)
        canvas.arrows(origin, ends[solid:], colour, dashes=(3, 2))

    def label(self, labeller: Labeller, origin: Array, ends: Array, colour: str) -> None:
        """At the tips, the longest first."""
        lengths = np.maximum(np.linalg.norm(ends - origin, axis=1), 1e-9)
        names = labeller.panel.canvas.names(self.names, 190)
        for at in np.argsort(-lengths):
            labeller.place(ends[at], names[at], colour, ANYWHERE, (ends[at] - origin) / lengths[at])


def _outermost(points: Array, count: int) -> list[int]:
    """The furthest row in each of eight directions, then the furthest of the rest."""
    unit = (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-300)
    angles = np.radians([0, 180, 90, 270, 45, 225, 135, 315])
    ends = (unit @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)
    rest = np.argsort(-(unit**2).sum(axis=1), kind="stable")[: count if len(points) < 300 else 0]
    return list(dict.fromkeys([*ends.tolist(), *rest.tolist()]))[:count]


def _most_crowded_first(places: Array) -> list[int]:
    distances = np.linalg.norm((places[:, None] - places) / (30, 12), axis=2)
    return np.argsort(-np.exp(-distances).sum(axis=1), kind="stable").tolist()
