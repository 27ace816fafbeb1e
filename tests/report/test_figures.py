from dataclasses import replace
from itertools import combinations

import matplotlib.figure
import numpy as np
import pytest
from report.tables import brands, long_names, shops, yields

import pcareport
from pcareport.compose.build import compose
from pcareport.figures.canvas import Canvas
from pcareport.figures.style import LOWEST
from pcareport.fonts import text_width
from pcareport.options import Options

CASES = {
    "few": (shops(p=4), {}),
    "named": (shops(1, n=58, p=24), {"types": 4}),
    "skewed": (shops(2, n=50, p=11, skewed=True), {"rotate": "varimax", "k": 3}),
    "long": (long_names(), {"k": 4}),
    "brands": (brands(), {"group": "brand"}),
    "anonymous": (brands().drop(columns="brand"), {}),
    "sets": (long_names().iloc[:, :-1], {"rotate": "oblimin", "k": 8, "types": "none"}),
    "yields": (yields(), {"scale": "none", "k": 3}),
}


def drawn(document, figure):
    canvas = Canvas(figure.width, figure.height, document.voice, document.palette)
    figure.plot.draw(canvas)
    return canvas


def boxes(canvas):
    """Left, right, bottom and top of each text, and its words."""
    for text in canvas.texts:
        (x, y), size = text.get_position(), text.get_fontsize()
        width = text_width(text.get_text(), size)
        start = -width * {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
        if text.get_rotation():
            yield x - 0.85 * size, x + 0.1 * size, y + start, y + start + width, text.get_text()
        else:
            yield x + start, x + start + width, y - 0.1 * size, y + 0.85 * size, text.get_text()


@pytest.mark.parametrize("lang", ["ja", "both"])
@pytest.mark.parametrize("case", CASES)
def test_no_label_touches_another_or_an_arrow_or_leaves_its_figure(case, lang):
    table, options = CASES[case]
    document = compose(pcareport.analyze(table, **options), Options(lang=lang))
    for figure in [*document.figures, replace(document.figures[0], height=LOWEST)]:
        canvas = drawn(document, figure)
        placed = list(boxes(canvas))
        x, y = np.linspace(canvas.shafts[:, 0], canvas.shafts[:, 1], 200).reshape(-1, 2).T
        for left, right, bottom, top, words in placed:
            assert left > -0.5 and right < figure.width + 0.5, (figure.name, words)
            assert bottom > -0.5 and top < figure.height + 0.5, (figure.name, words)
            assert not ((left < x) & (x < right) & (bottom < y) & (y < top)).any(), words
        for a, b in combinations(placed, 2):
            assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2], (figure.name, a, b)


def test_the_map_names_every_one_of_sixty_rows():
    table = shops(4, n=60)
    document = compose(pcareport.analyze(table), Options(lang="ja"))
    words = {text.get_text() for text in drawn(document, document.figures[0]).texts}
    assert set(table["店舗名"]) <= words


@pytest.mark.parametrize("p", [4, 12])
def test_the_biplot_names_each_arrow_and_keeps_its_angle(p):
    analysis = pcareport.analyze(shops(p=p), k=2)
    document = compose(analysis, Options(lang="ja"))
    canvas = drawn(document, next(each for each in document.figures if each.name == "biplot"))
    assert {name[:3] for name in analysis.variables} <= {text.get_text() for text in canvas.texts}
    scale = (canvas.shafts[:, 1] - canvas.shafts[:, 0]) / analysis.loadings.to_numpy()
    assert np.allclose(scale, scale[0, 0])


def test_each_figure_is_had_by_name():
    analysis = pcareport.analyze(shops())
    for name in ("map", "biplot", "circle", "scree", "correlations"):
        assert isinstance(analysis.figure(name), matplotlib.figure.Figure)
    words = [
        text.get_text()
        for text in analysis.figure("biplot", lang="en").findobj(matplotlib.text.Text)
    ]
    assert "Loading" in words
    with pytest.raises(pcareport.PcaReportError, match=r"Did you mean.*biplot"):
        analysis.figure("bilpot")
    assert '<img src="data:image/png' in analysis._repr_html_()
