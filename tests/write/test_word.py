import errno
import io
import json
import time
import zipfile
from dataclasses import replace

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from PIL import Image

import pcareport
from pcareport.compose.build import compose
from pcareport.compose.document import Section, Table
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.text import Name, Number
from pcareport.write.table_layout import lay_out
from pcareport.write.word import write_docx


@pytest.fixture(scope="module")
def iris(data):
    return pcareport.analyze(data / "reference/iris.csv")


def written(document):
    stream = io.BytesIO()
    write_docx(document, stream)
    return stream


def composed(analysis, **options):
    return compose(analysis, Options().updated({"date": "2027-03-04", **options}))


def styled(word, name):
    return [each.text for each in word.paragraphs if each.style.name == name]


def table_with(word, title):
    return next(each for each in word.tables if title in [c.text for c in each.rows[0].cells])


@pytest.fixture(scope="module")
def english(iris):
    return docx.Document(written(composed(iris, lang="en")))


def test_sections_are_real_headings(english):
    assert styled(english, "Title") == ["Principal component analysis"]
    assert {"Data", "Appendix"} <= set(styled(english, "Heading 1"))


def test_loadings_agree_with_r_and_salient_ones_are_bold(english, data):
    expected = json.loads((data / "reference/iris.json").read_text())["standard"]["loadings"]
    table = table_with(english, "Communality")
    assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
    for row, loadings in zip(table.rows[1:], sorted(expected, reverse=True), strict=True):
        for cell, loading in zip(row.cells[1:3], loadings, strict=False):
            [paragraph] = cell.paragraphs
            assert paragraph.text == f"{loading:.2f}".replace("-", "−")
            assert paragraph.style.paragraph_format.alignment == WD_ALIGN_PARAGRAPH.RIGHT
            assert (paragraph.runs[0].style.name == "Strong") == (abs(loading) >= 0.4)


def test_kept_components_are_shaded(english):
    rows = table_with(english, "Eigenvalue").rows[1:]
    assert [bool(row._tr.xpath(".//w:shd")) for row in rows] == [True, True, False, False]


def test_every_figure_is_described_and_fits_the_page(english):
    shapes, page = list(english.inline_shapes), english.sections[0]
    assert "Scree plot" in [shape._inline.docPr.get("descr") for shape in shapes]
    room = page.page_width - page.left_margin - page.right_margin
    assert max(shape.width for shape in shapes) <= room + 1000  # margins are rounded to twips


def test_properties_name_nobody(english):
    properties = english.core_properties
    assert (properties.author, properties.last_modified_by, properties.comments) == ("", "", "")
    assert properties.created.date().isoformat() == "2027-03-04"


def test_both_languages_share_a_heading(iris, no_drawing):
    word = docx.Document(written(composed(iris)))
    assert "データ Data" in styled(word, "Heading 1")
    assert len(styled(word, "Lead English")) == len(styled(word, "Lead")) > 0
    assert word.styles.element.xpath("w:docDefaults//w:lang/@w:eastAsia") == ["ja-JP"]


def test_japanese_paper_is_set_in_mincho(iris, no_drawing):
    word = docx.Document(written(composed(iris, lang="ja", style="paper")))
    assert styled(word, "Heading 1")[:2] == ["方法", "結果"]
    assert word.styles.element.xpath("w:docDefaults//w:rFonts/@w:eastAsia") == ["Yu Mincho"]


def test_branding(iris, no_drawing, tmp_path):
    Image.new("CMYK", (400, 100)).save(logo := tmp_path / "logo.jpg")
    options = {"logo": logo, "accent": "#aa0011", "footer": "A & <B>", "paper": "letter"}
    word = docx.Document(written(composed(iris, author="山田", **options)))
    page = word.sections[0]
    assert (page.page_width.inches, page.page_height.inches) == (8.5, 11)
    assert page.footer.paragraphs[0].text.startswith("A & <B>")
    assert page.footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]
    assert page.first_page_header._element.xpath(".//wp:docPr/@descr") == ["Logo"]
    assert str(word.styles["Heading 1"].font.color.rgb) == "AA0011"
    assert word.core_properties.author == "山田"


def test_an_svg_logo_is_refused_with_a_way_out(iris, tmp_path):
    (logo := tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"></svg>')
    with pytest.raises(PcaReportError, match="Give --logo a PNG or JPEG"):
        written(composed(iris, logo=logo))


def test_the_picture_takes_the_room_that_page_one_has(iris, no_drawing):
    def picture_height(**options):
        word = docx.Document(written(composed(iris, style="brief", lang="en", **options)))
        assert styled(word, "Heading 1") == []
        return word.inline_shapes[0].height.pt

    assert picture_height() > picture_height(note="A long note. " * 150) + 50


def test_names_stay_as_typed(iris):
    rows = [[Name("</w:t>&amp;"), Number(1)], [Name("bell\a"), Number(2)]]
    sections = [Section("data", [Table("names", None, ["name", "value"], rows)])]
    document = replace(composed(iris, title="t" * 300), summary=[], sections=sections)
    cells = docx.Document(written(document)).tables[0].columns[0].cells
    assert [cell.text for cell in cells] == ["name", "</w:t>&amp;", "bell[U+0007]"]


def test_wide_numbers_shrink_to_fit(iris):
    table = Table("wide", None, ["x"] * 10, [[Number(123_456_789_012, "int")] * 10])
    layout = lay_out(table, composed(iris).voice, 480, 8)
    assert sum(layout.widths) == pytest.approx(480)
    assert layout.size * (12 * 0.556 + 3 * 0.278) <= 48 - 8  # Arial's digits and commas


def test_the_clock_does_not_change_the_bytes(iris, monkeypatch):
    first = written(composed(iris))
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert written(composed(iris)).getvalue() == first.getvalue()
    assert {part.date_time[0] for part in zipfile.ZipFile(first).infolist()} == {1980}


def test_a_full_disk_is_an_os_error(iris, no_drawing):
    class Full(io.BytesIO):
        def write(self, content):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        write_docx(composed(iris), Full())
