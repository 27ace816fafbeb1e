"""A matplotlib figure measured in points, so that everything is drawn at its printed size.

It has no Axes: their ticks cost more time than all the rest of a report's drawing.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from pcareport.figures.lettering import Lettering
from pcareport.figures.style import INK, SIZE, SMALL, Palette
from pcareport.fonts import font_path, printable, text_width
from pcareport.shortening import cut_apart
from pcareport.stats import Array
from pcareport.text import Name, Text, Voice, say

_RASTERISE_ABOVE = 3_000  # points in one figure
# A line may end after a space, a comma or a particle, or before a bracket.
_BREAK = re.compile(r"(?<=[ 、・_/のがをにはと])(?![）］」、。ぁ-ん])|(?=[（［「])")
_SETTINGS = {
    "pdf.fonttype": 42,  # TrueType: journals refuse Type 3
    "ps.fonttype": 42,  # which the PDF backend also consults
    "svg.hashsalt": "pcareport",
    "text.hinting": "no_hinting",
    "text.parse_math": False,
}


@contextmanager
def own_settings(**more: Any) -> Iterator[None]:
    """Shut the caller's matplotlib style out while we draw, and restore it afterwards."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    settings: Any = defaults | _SETTINGS | more
    with matplotlib.rc_context(settings):
        yield


class Canvas:
    def __init__(self, width: float, height: float, voice: Voice, palette: Palette) -> None:
        self.width, self.height, self.voice, self.palette = width, height, voice, palette
        self.figure = Figure(figsize=(width / 72, height / 72))
        self.transform = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans
        self.font = FontProperties(fname=font_path())
        self.texts: list[Lettering] = []
        self.layers: list[Line2D] = []
        self.shafts = np.empty((0, 2, 2))  # of the arrows, which no label may touch

    def words(self, text: Text, room: float = np.inf, size: float = SIZE) -> str:
        """The text in the report's languages, cut in the middle to fit into `room`."""
        if isinstance(text, Name):
            text = say("list.plain", items=text)
        return _cut(printable(self.voice.inline(text)), room, size)

    def names(self, names: Sequence[Text], room: float, size: float = SMALL) -> list[str]:
        """Likewise, but so that different names stay different."""
        return cut_apart([self.words(name) for name in names], lambda name: _cut(name, room, size))

    def wrapped(self, text: Text, room: float, size: float = SIZE) -> list[str]:
        """About two lines of at most this width; each language starts a line."""
        languages = self.voice.lines(text)
        return [
            line
            for words in languages
            for line in _wrap(_cut(printable(words), 1.85 * room, size), room, size)
        ]

    def text(
        self,
        x: float,
        y: float,
        text: Text,
        align: str = "center",
        colour: Any = INK,
        size: float = SIZE,
        angle: float = 0,
    ) -> None:
        """Text centred vertically on y, or on the line through (x, y) at `angle`."""
        drop, turn = 0.36 * size, np.radians(angle)
        artist = Lettering(
            x + drop * np.sin(turn),
            y - drop * np.cos(turn),
            self.words(text),
            color=colour,
            horizontalalignment=align,  # type: ignore[arg-type]
            verticalalignment="baseline",
            fontproperties=self.font,
            rotation=angle,
            rotation_mode="anchor",
        )
        artist.set_fontsize(size)
        self.texts.append(artist)
        self._add(artist)

    def lines(self, paths: Any, colour: Any = INK, width: float = 0.6, dashes: Any = None) -> None:
        style = (0, dashes) if dashes else "solid"
        self._add(LineCollection(paths, colors=colour, linewidths=width, linestyles=[style]))

    def arrows(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        colour: Any,
        width: float = 0.7,
        dashes: Any = None,
    ) -> None:
        starts, ends = np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)))
        lengths = np.maximum(np.linalg.norm(ends - starts, axis=1, keepdims=True), 1e-9)
        head = (ends - starts) / lengths * np.minimum(4.6, lengths)
        base, wing = ends - head, 0.36 * head[:, ::-1] * (1, -1)
        self.lines(np.stack([starts, base], axis=1), colour, width, dashes)
        self.polygons(np.stack([ends, base + wing, base - wing], axis=1), colour)
        self.shafts = np.vstack([self.shafts, np.stack([starts, ends], axis=1)])

    def polygons(self, corners: Any, colours: Any) -> None:
        self._add(PolyCollection(corners, facecolors=colours, linewidths=0))

    def boxes(self, corner: ArrayLike, opposite: ArrayLike, colours: Any) -> None:
        (x0, y0), (x1, y1) = np.reshape(corner, (-1, 2)).T, np.reshape(opposite, (-1, 2)).T
        self.polygons(np.transpose([[x0, x1, x1, x0], [y0, y0, y1, y1]], (2, 1, 0)), colours)

    def points(
        self,
        places: ArrayLike,
        colour: Any,
        marker: str = "o",
        size: float = 3.5,
        opacity: float = 1,
        ring: Any = None,
    ) -> None:
        x, y = np.reshape(places, (-1, 2)).T
        layer = Line2D(
            x,
            y,
            linestyle="none",
            marker=marker,
            markersize=size,
            markerfacecolor=(*to_rgb(colour), opacity),
            markeredgecolor=ring or "none",
            markeredgewidth=0.8 if ring else 0,
        )
        self._add(layer)
        self.layers.append(layer)

    def blend(self, amounts: ArrayLike, colour: Any) -> Array:
        """Tints from white (0) to the colour (1)."""
        return 1 - np.multiply.outer(amounts, 1 - np.array(to_rgb(colour)))

    def ticks(self, low: float, high: float, most: int, whole: bool = False) -> Sequence[float]:
        values = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
        slack = 1e-9 * (high - low)
        return [value for value in values if low - slack <= value <= high + slack]

    def rasterise_if_dense(self) -> None:
        if sum(np.size(layer.get_xdata()) for layer in self.layers) > _RASTERISE_ABOVE:
            for layer in self.layers:
                layer.set_rasterized(np.size(layer.get_xdata()) > 30)

    def _add(self, artist: Any) -> None:
        artist.set(transform=self.transform, zorder=1, clip_on=False, snap=False)
        self.figure.add_artist(artist)


def _cut(whole: str, room: float, size: float) -> str:
    words, keep = whole, min(len(whole), int(min(room, 1e4) / size * 4))
    while room < np.inf and text_width(words, size) > room and keep > 3:
        keep -= 1
        words = f"{whole[: keep - keep // 3]}…{whole[-(keep // 3) :]}"
    return words


def _wrap(words: str, room: float, size: float) -> list[str]:
    width = text_width(words, size)
    if width <= room or len(words) < 2:
        return [words]
    fits = max(1, int(len(words) * room / width))
    while fits > 1 and text_width(words[:fits], size) > room:
        fits -= 1
    breaks = [found.start() for found in _BREAK.finditer(words) if 0 < found.start() <= fits]
    in_two = [at for at in breaks if text_width(words[at:], size) <= room]
    in_two = [at for at in in_two if words[at] in "（［("] or in_two
    at = in_two[-1] if in_two else fits if words[fits - 1] > "\u3000" or not breaks else breaks[-1]
    return [words[:at].rstrip(), *_wrap(words[at:], room, size)]
