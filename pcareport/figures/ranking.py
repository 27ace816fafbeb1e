"""Rows in order, as bars on either side of the mean."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pcareport.figures.style import FAINT, INK, QUIET, SIZE, SMALL
from pcareport.fonts import text_width
from pcareport.text import Text, format_number

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

_MEAN = 50
_PITCH, _FOOT, _GUTTER, _SCORE_WIDTH = 11, 12, 18, 22  # points
_FEWEST_IN_A_COLUMN = 12


@dataclass(frozen=True)
class Bar:
    rank: int
    name: Text
    score: float
    highlighted: bool = False


@dataclass(frozen=True)
class RankChart:
    bars: Sequence[Bar | None]  # None where rows are skipped
    most_columns: int

    @property
    def columns(self) -> int:
        return min(self.most_columns, math.ceil(len(self.bars) / _FEWEST_IN_A_COLUMN))

    @property
    def depth(self) -> int:
        return math.ceil(len(self.bars) / self.columns)

    @property
    def height(self) -> float:
        return self.depth * _PITCH + _FOOT

    def draw(self, canvas: Canvas) -> None:
        bars, palette = [bar for bar in self.bars if bar], canvas.palette
        width = (canvas.width + _GUTTER) / self.columns - _GUTTER
        pitch = (canvas.height - _FOOT) / self.depth
        # Across a column: the rank, the name, the score and the bar.
        rank_end = text_width(format_number(bars[-1].rank, "int"), SIZE) + 2
        longest = max(text_width(canvas.words(bar.name), SIZE) for bar in bars)
        name_width = min(longest, width - rank_end - _SCORE_WIDTH - 48)
        names = iter(canvas.names([bar.name for bar in bars], name_width, SIZE))
        start = rank_end + name_width + _SCORE_WIDTH + 10
        low, high = min(bars[-1].score, _MEAN), max(bars[0].score, _MEAN)
        unit = (width - start) / (high - low)
        middle = start + (_MEAN - low) * unit

        corners, opposites, colours, rules = [], [], [], []
        for at, bar in enumerate(self.bars):
            column, line = divmod(at, self.depth)
            x, y = column * (width + _GUTTER), canvas.height - (line + 0.5) * pitch
            rules.append([(x, y - pitch / 2), (x + width, y - pitch / 2)])
            if bar is None:
                canvas.text(x + rank_end + 5, y, "…", "left", QUIET)
                continue
            if bar.highlighted:
                canvas.boxes((x, y - pitch / 2), (x + width, y + pitch / 2), palette.tint)
            ink = palette.accent if bar.highlighted else INK
            canvas.text(x + rank_end, y, format_number(bar.rank, "int"), "right", QUIET)
            canvas.text(x + rank_end + 5, y, next(names), "left", ink)
            canvas.text(x + start - 4, y, format_number(bar.score, "f1"), "right", ink)
            corners.append((x + middle, y - 0.3 * pitch))
            opposites.append((x + middle + (bar.score - _MEAN) * unit, y + 0.3 * pitch))
            colours.append(palette.positive if bar.score >= _MEAN else palette.negative)
        canvas.lines(rules, FAINT, 0.3)
        canvas.boxes(corners, opposites, colours)
        for column in range(self.columns):
            x = column * (width + _GUTTER) + middle
            canvas.lines([[(x, _FOOT - 2), (x, canvas.height)]], QUIET, 0.5)
            canvas.text(x, 5, str(_MEAN), colour=QUIET, size=SMALL)
