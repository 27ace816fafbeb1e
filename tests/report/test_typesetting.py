"""Whatever a style sheet, template or logo does, the PDF is whole, small and archival."""

import pikepdf
import pytest
from PIL import Image
from pypdf import PdfReader

import pcareport
from pcareport.write import pdf


@pytest.fixture(scope="module")
def analysis(data):
    return pcareport.analyze(data / "reference/iris.csv")


@pytest.fixture
def report(analysis, tmp_path):
    def write(css="", **options):
        (tmp_path / "extra.css").write_text(css, "utf-8")
        options = {"css": tmp_path / "extra.css", "lang": "en", "style": "brief"} | options
        pcareport.report(analysis, tmp_path / "x.pdf", **options)
        return tmp_path / "x.pdf"

    return write


def images(path):
    with pikepdf.open(path) as document:
        streams = (each for each in document.objects if isinstance(each, pikepdf.Stream))
        return [str(each.ColorSpace) for each in streams if each.get("/Subtype") == "/Image"]


@pytest.mark.parametrize("css", ["figure { opacity: .95 }", "body, img { opacity: .9 }"])
def test_figures_are_drawn_inside_transparent_groups_too(report, css):
    path = report(css, style="business")
    assert images(path) == []


def test_a_figure_that_has_a_place_but_no_drawing_is_an_error(report, monkeypatch, tmp_path):
    monkeypatch.setattr(pdf, "_placeholder", lambda _: "")
    with pytest.raises(pcareport.PcaReportError, match="would be incomplete"):
        report()
    assert not (tmp_path / "x.pdf").exists()


def test_a_figure_may_be_left_out_on_purpose(report):
    assert images(report("figure { display: none }")) == []


@pytest.mark.parametrize("size", [(1, 3), (2, 3), (1, 10)])
def test_a_tiny_logo_is_not_taken_for_a_figure(report, tmp_path, size):
    Image.new("L", size).save(logo := tmp_path / "logo.png")
    assert images(report(logo=logo)) == ["/DeviceGray"]


def test_a_cmyk_logo_becomes_rgb(report, tmp_path):
    Image.new("CMYK", (40, 20), (0, 255, 255, 0)).save(logo := tmp_path / "logo.jpg")
    path = report(logo=logo)
    assert images(path) == ["/DeviceRGB"]
    red, green, blue = PdfReader(path).pages[0].images[0].image.getpixel((5, 5))
    assert red > 240 and green < 15 and blue < 15


def test_a_system_font_is_cut_down(report):
    path = report('body { font-family: "Noto Serif CJK JP", "DejaVu Serif", serif }', lang="ja")
    assert path.stat().st_size < 1_000_000


def test_japanese_text_in_a_logo_is_set_without_a_whole_font(report, tmp_path):
    (logo := tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="30">'
        '<text y="20" font-family="sans-serif">鶴亀商事</text></svg>',
        "utf-8",
    )
    path = report(logo=logo)
    assert path.stat().st_size < 500_000
    assert "鶴亀商事" in "".join(PdfReader(path).pages[0].extract_text().split())


def test_a_template_may_be_saved_in_shift_jis(report, tmp_path):
    (folder := tmp_path / "templates").mkdir()
    page = "<h1>社内向けの主成分分析レポートです</h1><p>取り扱いに注意してください。</p>"
    (folder / "first-page.html").write_text(page, "cp932")
    assert "社内向け" in PdfReader(report(templates=folder)).pages[0].extract_text()
