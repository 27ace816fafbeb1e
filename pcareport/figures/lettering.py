"""A line of text that reaches a PDF without being measured by matplotlib.

Its own measuring shapes each text again, which is a fifth of the time that a figure takes.
"""

import math

from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

from pcareport.fonts import text_width

_SHARE_BEFORE_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


class Lettering(Text):
    """Anchored on its baseline, in the bundled font."""

    is_for_pdf = False  # set by the writer; a figure that a user holds may be restyled

    def draw(self, renderer: RendererBase) -> None:
        words = self.get_text()
        if not self.is_for_pdf or not words or "\n" in words:
            return super().draw(renderer)
        font, angle = self.get_fontproperties(), self.get_rotation()
        share = _SHARE_BEFORE_ANCHOR[self.get_horizontalalignment()]
        back = share * text_width(words, font.get_size_in_points())
        x, y = self.get_position()  # points, as in the PDF
        x, y = x - back * math.cos(math.radians(angle)), y - back * math.sin(math.radians(angle))
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.draw_text(pen, x, y, words, font, angle)
