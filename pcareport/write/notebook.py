"""A report's figures one at a time, for Python sessions and notebooks."""

from collections.abc import Mapping
from dataclasses import replace

import matplotlib.figure
from markupsafe import Markup

from pcareport.analysis.result import Analysis
from pcareport.compose.build import compose
from pcareport.errors import unknown
from pcareport.figures.canvas import own_settings
from pcareport.options import Options
from pcareport.text import say
from pcareport.write.html import data_url
from pcareport.write.pictures import as_png, drawn

_SCREEN_DPI = 144


def figure(analysis: Analysis, name: str, given: Mapping[str, object]) -> matplotlib.figure.Figure:
    options = Options().updated(given)
    document = compose(analysis, replace(options, style="paper"))  # which has every figure
    figures = {each.name: each for each in document.figures}
    if name not in figures:
        raise unknown(say("kind.figure"), name, figures)
    with own_settings():
        return drawn(replace(document, options=options), figures[name]).figure


def opening(analysis: Analysis) -> str:
    """Page 1's finding and picture, as HTML that needs nothing else."""
    document = compose(analysis, Options(lang="en", style="brief"))
    picture, voice = document.figures[0], document.voice
    page = Markup('<p>{}</p><img src="{}" alt="{}" width="{}">').format(
        voice.inline(document.headline),
        data_url(as_png(document, picture, _SCREEN_DPI), "image/png"),
        voice.inline(picture.alternative),
        round(picture.width * 4 / 3),
    )
    return str(page)
