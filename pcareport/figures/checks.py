"""Figures that check a result: unusual rows, movement since a baseline, and the trend."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pcareport.figures.panel import Key, Panel, Ticks, legend, number_ticks
from pcareport.figures.placement import Labeller
from pcareport.figures.style import DASHED, FAINT, INK, MARKERS, QUIET, SMALL
from pcareport.fonts import text_width
from pcareport.text import Component, Name, Number, Text, say

if TYPE_CHECKING:
    from pcareport.figures.canvas import Canvas

Values = NDArray[np.float64]


def distances(canvas: Canvas, excess: Values, labels: Sequence[tuple[int, str]]) -> None:
    """T² against Q, each as a multiple of its limit, on scales that keep far rows in view."""
    squeezed = np.log1p(np.sqrt(excess))
    spans = [(0.0, max(highest, np.log(2)) * 1.1) for highest in squeezed.max(axis=0)]
    keys = [
        Key(say("figure.limit"), QUIET, dashes=DASHED),
        Key(say("figure.unusual"), canvas.palette.warning, "^"),
    ]
    panel = Panel(canvas, 44, 28, canvas.width - 8, legend(canvas, keys), spans[0], spans[1])
    panel.across(np.log(2), QUIET, DASHED)
    panel.upright(np.log(2), QUIET, DASHED)
    places, flagged = panel.at(*squeezed.T), excess.max(axis=1) > 1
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
    for row, label in labels:
        labeller.place(places[row], Name(label), INK)


def _multiples(reach: float) -> Ticks:
    ticks: list[tuple[float, Text]] = []
    for value in (1, 0, 0.1, 0.5, 2, 5, *10.0 ** np.arange(1, 30)):
        place = float(np.log1p(np.sqrt(value)))
        if place <= reach and all(abs(place - other) > reach / 11 for other, _ in ticks):
            ticks.append((place, f"{value:g}".replace("e+0", "e")))
    return ticks


def movement_height(count: int) -> float:
    return 48 + 11 * count


def movement(
    canvas: Canvas, names: Sequence[Text], distance: Values, limit: Values, moved: Sequence[bool]
) -> None:
    words = [canvas.words(name, canvas.width / 3, SMALL) for name in names]
    left = max(text_width(word, SMALL) for word in words) + 8
    top = legend(canvas, [Key(say("figure.move_limit"), INK)], left)
    span = (0.0, 1.08 * max(distance.max(), limit.max()))
    panel = Panel(canvas, left, 28, canvas.width - 10, top, span, (len(names) - 0.3, -0.6))
    rows = np.arange(len(names))
    colours = [canvas.palette.warning if flag else FAINT for flag in moved]
    canvas.boxes(panel.at(0, rows - 0.33), panel.at(distance, rows + 0.33), colours)
    canvas.lines(
        np.stack([panel.at(limit, rows - 0.45), panel.at(limit, rows + 0.45)], 1), INK, 0.9
    )
    for row, word in zip(rows, words, strict=True):
        canvas.text(left - 5, panel.at(0, row)[1], word, "right", size=SMALL)
    panel.axis("bottom", say("term.movement"))


def trend(canvas: Canvas, periods: Sequence[str], ratios: Values, changed: Sequence[bool]) -> None:
    styles = zip(range(ratios.shape[1]), canvas.palette.groups, MARKERS, strict=False)
    keys = [Key(Component(at), colour, marker) for at, colour, marker in styles]
    flag = [Key(say("figure.changed"), canvas.palette.warning, dashes=DASHED)] * any(changed)
    span, steps = (0.0, ratios.max() * 1.15), np.arange(len(periods))
    top = legend(canvas, keys + flag)
    panel = Panel(canvas, 42, 28, canvas.width - 10, top, (-0.5, len(periods) - 0.5), span)
    for step in np.flatnonzero(changed).tolist():
        panel.upright(step, canvas.palette.warning, DASHED)
    for key, column in zip(keys, ratios.T, strict=True):
        canvas.lines([panel.at(steps, column)], key.colour, 0.9)
        canvas.points(panel.at(steps, column), key.colour, key.marker or "o")
    every = int(len(periods) * 42 / canvas.width) + 1
    room = every * (canvas.width - 60) / len(periods) - 3
    ticks = [(step, canvas.words(periods[step], room, SMALL)) for step in steps[::-every]]
    panel.axis("bottom", say("term.period"), ticks)
    shares = number_ticks(canvas, span, 100)
    panel.axis("left", say("term.ratio"), [(at, Number(at, "pct0")) for at, _ in shares])
