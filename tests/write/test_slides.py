import io
import re
import time
from dataclasses import replace

import pandas as pd
import pptx
import pytest
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE_TYPE

import pcareport
from pcareport.compose.build import compose
from pcareport.compose.document import Table
from pcareport.compose.slides import MOVES
from pcareport.fonts import text_width
from pcareport.options import Options
from pcareport.text import Name, Number, Voice, catalogue
from pcareport.write.slide_text import fitted_table, row_heights
from pcareport.write.slides import write_pptx


@pytest.fixture(scope="module")
def wine(data):
    return pcareport.analyze(
        pd.read_csv(data / "reference/wine.csv").select_dtypes("number"), types=3, rank="PC1"
    )


def composed(analysis, **options):
    return compose(analysis, Options().updated({"lang": "en", "date": "2027-03-04", **options}))


def written(document):
    stream = io.BytesIO()
    write_pptx(document, stream)
    return stream


def deck_of(analysis, **options):
    return pptx.Presentation(written(composed(analysis, **options)))


def frames(slide):
    for shape in slide.shapes:
        if shape.has_text_frame:
            yield shape.text_frame
        elif getattr(shape, "has_table", False):
            yield from (cell.text_frame for cell in shape.table.iter_cells())


def least_height(shape):
    """Of its text, were the lines to wrap without any waste."""
    return sum(
        each.line_spacing.pt
        * (text_width(each.text, each.runs[0].font.size.pt) // shape.width.pt + 1)
        for each in shape.text_frame.paragraphs
        if each.line_spacing and each.runs
    )


def test_the_deck_opens_with_the_finding_the_map_and_the_axes(wine):
    document = composed(wine)
    deck = pptx.Presentation(written(document))
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    first, second, third, *rest = deck.slides
    assert len(rest) <= 7
    finding = document.voice.inline(document.headline)
    assert finding in [frame.text for frame in frames(first)]
    assert second.shapes.title.text == document.voice.inline(document.headline[0])
    [picture] = [each for each in second.shapes if each.shape_type == MSO_SHAPE_TYPE.PICTURE]
    assert picture.image.size[0] / picture.width.inches > 170
    assert any(getattr(shape, "has_table", False) for shape in third.shapes)
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert len(set(titles)) == len(titles)
    text = " ".join(frame.text for slide in deck.slides for frame in frames(slide))
    assert "Table 1" not in text and "Figure 1" not in text


@pytest.mark.parametrize("lang", ["ja", "en", "both"])
def test_with_long_names_everything_fits_and_nothing_overlaps(planted, no_drawing, lang):
    table = planted(n=60, factors=tuple(range(8)) * 3)
    table.columns = [
        f"{at}つ目の質問です。とても長い文で、当店のことをお尋ねします" for at in range(24)
    ]
    table.insert(0, "店舗", [f"かなり長い名前のついた第{at}号の駅前店" for at in range(60)])
    deck = deck_of(pcareport.analyze(table, k=8, types=6, rank="PC1"), lang=lang)
    assert len(deck.slides) <= 10
    for slide in deck.slides:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
        for at, (left, top, right, bottom) in enumerate(boxes):
            assert 0 <= left < right <= deck.slide_width and 0 <= top < bottom <= deck.slide_height
            for other in boxes[:at]:
                across = min(right, other[2]) - max(left, other[0])
                down = min(bottom, other[3]) - max(top, other[1])
                assert min(across, down) < 12_700  # a point
        for shape in slide.placeholders:
            assert shape.text
            assert least_height(shape) <= shape.height.pt


@pytest.mark.parametrize("fallen", [["v03"], ["v03", "v05"], [f"v0{at}" for at in range(1, 8)]])
def test_against_a_baseline_what_moved_comes_first(planted, no_drawing, fallen):
    before = 100 + 10 * planted(n=50).set_axis([f"shop {at}" for at in range(50)])
    after = before + planted(n=50, seed=1).to_numpy()
    after[fallen] *= 0.9
    after["v03"] *= 0.9
    analysis = pcareport.analyze(after, baseline=pcareport.analyze(before))
    first, second, third, *rest = deck_of(analysis).slides
    assert any("v03" in frame.text and "fell" in frame.text for frame in frames(first))
    assert "v03" in second.shapes.title.text
    [table] = [shape.table for shape in second.shapes if getattr(shape, "has_table", False)]
    assert table.cell(1, 0).text == "v03"
    assert "map" in [shape.name for shape in third.shapes]
    assert len(rest) <= 7


def test_a_rotated_questionnaire_has_a_deck_too(planted, no_drawing):
    deck = deck_of(pcareport.analyze((planted() + 3).round().clip(1, 5), rotate="varimax"))
    assert "rotated" in [shape.name for slide in deck.slides for shape in slide.shapes]


def test_many_variables_are_listed_by_their_component(planted, no_drawing):
    deck = deck_of(pcareport.analyze(planted(factors=(0, 1, 2) * 6), rotate="varimax"))
    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    [table] = [shape.table for shape in shapes if shape.name == "by_component"]
    listed = {frozenset(re.findall(r"v\d+", table.cell(row, 1).text)) for row in (1, 2, 3)}
    assert listed == {frozenset(f"v{at:02}" for at in range(first, 19, 3)) for first in (1, 2, 3)}


def test_the_sentences_that_title_a_change_exist():
    assert {f"change.{key}" for keys in MOVES.values() for key in keys} <= set(catalogue("en"))


def test_the_gravest_caution_is_on_the_first_slide(planted, no_drawing):
    opening = deck_of(pcareport.analyze(planted(n=15))).slides[0]
    assert any(frame.text.startswith("Caution: ") for frame in frames(opening))


def test_the_first_slide_says_which_rows_were_chosen(planted, no_drawing):
    table = planted().assign(area=["north", "south"] * 100)
    opening = deck_of(pcareport.analyze(table, where="area=north")).slides[0]
    assert any("north" in frame.text for frame in frames(opening))


def test_a_long_table_keeps_its_first_rows_at_a_legible_size():
    table = Table("long", None, ["name", "value"], [[f"row {at}", Number(at)] for at in range(99)])
    layout = fitted_table(table, Voice.of("en"), 800, 300)
    assert layout.size >= 12
    assert 270 < sum(row_heights(layout)) <= 300


def test_branding(wine, no_drawing, tmp_path):
    Image.new("CMYK", (400, 100)).save(logo := tmp_path / "logo.jpg")
    deck = deck_of(wine, logo=logo, accent="#aa0011", footer="A & <B>", author="山田")
    for slide in deck.slides:
        assert "Logo" in slide.element.xpath(".//p:pic//p:cNvPr/@descr")
        assert "A & <B>" in [frame.text for frame in frames(slide)]
    [theme] = [part for part in deck.part.package.iter_parts() if "theme" in part.partname]
    assert b'<a:accent1><a:srgbClr val="AA0011"/>' in theme.blob
    assert deck.core_properties.author == "山田"


def test_names_stay_text(wine, no_drawing):
    document = replace(composed(wine), title=Name("</a:t>&amp;\x1b\u202e"))
    opening = pptx.Presentation(written(document)).slides[0]
    assert "</a:t>&amp;[U+001B][U+202E]" in [frame.text for frame in frames(opening)]


def test_the_clock_does_not_change_the_bytes(wine, monkeypatch):
    first = written(composed(wine)).getvalue()
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert written(composed(wine)).getvalue() == first
