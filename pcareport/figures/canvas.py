"""A matplotlib figure measured in points, so that everything is drawn at its printed size.

It has no Axes: their ticks cost more time than all the rest of a report's drawing.
"""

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
from matplotlib.text import Text as TextArtist
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray

from pcareport.figures.style import INK, SIZE, Palette
from pcareport.fonts import font_path, printable, text_width
from pcareport.text import Name, Text, Voice, say

_RASTERISE_ABOVE = 3_000  # points in one figure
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
        self.texts: list[TextArtist] = []
        self.layers: list[Line2D] = []

    def words(self, text: Text, room: float = np.inf, size: float = SIZE) -> str:
        """The text in the report's languages, cut in the middle to fit into `room`."""
        if isinstance(text, Name):
            text = say("list.plain", items=text)
        whole = words = printable(self.voice.inline(text))
        keep = min(len(whole), int(min(room, 1e4) / size * 4))
        while text_width(words, size) > room and keep > 3:
            keep -= 1
            words = f"{whole[: keep - keep // 3]}…{whole[-(keep // 3) :]}"
        return words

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
        artist = TextArtist(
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

    def blend(self, amounts: ArrayLike, colour: Any) -> NDArray[np.float64]:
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
