"""Read the PDF back."""

import getpass
import json
import logging
import re

import numpy as np
import pdfplumber
import pytest
from PIL import Image
from pypdf import PdfReader
from report.tables import brands, long_names, shops, yields

import pcareport


@pytest.fixture(autouse=True)
def no_logged_warnings(caplog):
    yield
    assert [
        r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.WARNING
    ] == []


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def squeezed(text):
    return re.sub(r"\s", "", text)


def assert_well_set(path, most_pages=12, least_filled=0.0):
    with pdfplumber.open(path) as pdf:
        assert len(pdf.pages) <= most_pages
        assert re.match(r"1\s*\w", pdf.pages[1].extract_text(use_text_flow=True))  # a new section
        for page in pdf.pages:
            letters = [letter for letter in page.chars if letter["text"].strip()]
            foot = max(one["bottom"] for one in letters if one["bottom"] < page.height - 48)
            assert (foot - 60) / (page.height - 114) > least_filled or page is pdf.pages[-1]
            assert min(letter["x0"] for letter in letters) > 54
            assert max(letter["x1"] for letter in letters) < page.width - 54
            assert min(letter["size"] for letter in letters if letter["upright"]) > 6.99
            assert all("PCAReport" in letter["fontname"] for letter in letters)
            assert not [letter for letter in letters if "cid:" in letter["text"]]


@pytest.mark.parametrize("lang", ["ja", "en", "both"])
def test_the_prose_has_the_numbers_that_r_gives(data, tmp_path, lang):
    path = tmp_path / "wine.pdf"
    pcareport.report(data / "reference/wine.csv", path, lang=lang, date="2027-01-02")
    r = json.loads((data / "reference/wine.json").read_text())
    eigenvalues = np.array(r["standard"]["eigenvalues"])
    first, whole = squeezed(pages(path)[0]), squeezed("".join(pages(path)))
    kept = f"{eigenvalues[:3].sum() / 13:.1%}"
    assert (f"ばらつきの{kept}" in first) == (lang != "en")
    assert (f"explain{kept}ofthevariance" in first) == (lang != "ja")
    assert ("2027年1月2日" in first, "2January2027" in first) == (lang != "en", lang != "ja")
    for value in eigenvalues[:10]:
        assert f"{value:.3f}{value / 13:.2%}" in whole
    for name, loadings in zip(r["variables"], r["standard"]["loadings"], strict=True):
        row = "".join(f"{value:z.2f}" for value in loadings[:3]).replace("-", "−")
        assert name + row in whole
    assert bool(re.search(r"[\u3040-\u9fff]", whole)) == (lang != "en")
    assert ("variance" in whole) == (lang != "ja")
    assert_well_set(path)


def test_long_names_and_many_variables_stay_on_the_page(tmp_path):
    path = tmp_path / "long.pdf"
    pcareport.report(long_names(), path, paper="letter", k=9, title="とても長い表題" * 6)
    assert_well_set(path, most_pages=14)
    assert "24ofthe60variableswiththelargestloadings" in squeezed("".join(pages(path)))
    assert float(PdfReader(path).pages[0].mediabox.width) == 612


def test_users_text_stays_text(data, tmp_path):
    pdf, html = tmp_path / "x.pdf", tmp_path / "x.html"
    title, footer = "<script>한국어</script> 😀", '"; } body { display: none'
    table = data / "awkward/special-characters.csv"
    analysis = pcareport.report(table, pdf, html, title=title, footer=footer, lang="en")
    text = squeezed("".join(pages(pdf)))
    for name in [*analysis.variables, "_都心", "<script>한국어</script>[U+1F600]", footer]:
        assert squeezed(name) in text
    page = html.read_text("utf-8")
    assert not re.search("<script>한|<b>面積|<u>", page)
    assert not re.search(r"""(src=|href=|url\()["']?(?!["']?(data:|#))""", page)
    assert page.count("<svg") >= 6
    assert_well_set(pdf)


def test_the_file_is_tagged_archival_private_and_repeatable(data, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798848000")
    first, second, numbers = tmp_path / "a.pdf", tmp_path / "b.pdf", tmp_path / "a.json"
    pcareport.report(data / "reference/iris.csv", first, numbers, author="分析チーム")
    pcareport.report(data / "reference/iris.csv", second, author="分析チーム")
    assert first.read_bytes() == second.read_bytes()
    reader = PdfReader(first)
    assert reader.attachments["analysis.json"] == [numbers.read_bytes()]
    assert reader.root_object["/MarkInfo"]["/Marked"]
    xmp = reader.root_object["/Metadata"].get_data().decode()
    assert re.search(r'pdfaid:part(="|>)3', xmp)
    assert (reader.metadata.author, reader.metadata.creation_date.year) == ("分析チーム", 2027)
    assert next(entry.title for entry in reader.outline[1] if not isinstance(entry, list)).endswith(
        "Groups"
    )
    everything = "".join(pages(first)) + xmp + numbers.read_text("utf-8")
    assert str(data) not in everything and f"/{getpass.getuser()}/" not in everything
    assert not any(page.images for page in reader.pages)  # the figures are vector


def test_paper_style_and_figures_alone(data, tmp_path):
    path, folder = tmp_path / "paper.pdf", tmp_path / "figures"
    options = {"style": "paper", "rotate": "varimax", "lang": "ja", "figure_format": "png"}
    pcareport.report(data / "reference/iris.csv", path, figures=folder, **options)
    text = squeezed("".join(pages(path)))
    assert "バリマックス回転後の負荷量" in text and "χ²(6)=706.96" in text
    assert not re.search("です。|ます。", text)
    with Image.open(folder / "03-scree.png") as picture:
        assert picture.info["dpi"][0] >= 300
        assert 80 < picture.width / picture.info["dpi"][0] * 25.4 < 90  # millimetres
        assert np.ptp(np.asarray(picture)[..., :3], axis=2).max() == 0  # no colour


def test_branding(data, tmp_path):
    Image.new("RGB", (80, 30), "red").save(logo := tmp_path / "logo.png")
    (css := tmp_path / "extra.css").write_text('h1::after { content: " 社内用" }', "utf-8")
    (overrides := tmp_path / "templates").mkdir()
    (overrides / "first-page.html").write_text(
        '<h1>Our own page</h1><img src="{{ logo }}" alt="Logo"><p>{{ options.note }}</p>'
    )
    path = tmp_path / "x.pdf"
    options = {"logo": logo, "css": css, "templates": overrides, "note": "See <me>"}
    pcareport.report(data / "reference/iris.csv", path, accent="#7a1f5c", lang="en", **options)
    assert "Ourownpage社内用See<me>" in squeezed(pages(path)[0])
    assert len(PdfReader(path).pages[0].images) == 1


@pytest.mark.parametrize("target", ["secret.png", "file:///no/such/file.png"])
def test_nothing_outside_the_report_is_loaded(data, tmp_path, target):
    Image.new("RGB", (8, 8)).save(tmp_path / "secret.png")
    (css := tmp_path / "extra.css").write_text(f"h1 {{ background: url(report:/{target}) }}")
    with pytest.raises(pcareport.PcaReportError, match="loads no other file"):
        pcareport.report(data / "reference/iris.csv", tmp_path / "x.pdf", css=css)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["extra.css", "secret.png"]


def test_a_picture_that_fails_to_load_is_an_error(data, tmp_path, caplog):
    (logo := tmp_path / "logo.svg").write_bytes(b"<svg but cut short")
    with pytest.raises(pcareport.PcaReportError, match="would be incomplete"):
        pcareport.report(data / "reference/iris.csv", tmp_path / "x.pdf", logo=logo)
    assert not (tmp_path / "x.pdf").exists()
    caplog.clear()


@pytest.mark.parametrize(
    ("table", "lang"), [(shops(p=25), "ja"), (brands(), "en"), (yields(), "en")]
)
def test_an_ordinary_report_has_at_most_nine_well_filled_pages(tmp_path, table, lang):
    pcareport.report(table, path := tmp_path / "x.pdf", lang=lang)
    assert_well_set(path, most_pages=9, least_filled=0.65)


def test_a_table_fills_the_page_that_a_tall_figure_leaves(tmp_path):
    (css := tmp_path / "x.css").write_text(
        "#section-loadings { break-before: page; padding-top: 250pt }"
    )
    pcareport.report(shops(p=25), path := tmp_path / "x.pdf", lang="en", css=css)
    page = next(text for text in pages(path) if "go with PC1" in text)
    assert "Loadings and communalities" in page and "Biplot of PC1" not in page


@pytest.mark.parametrize(("paper", "note"), [("a4", None), ("letter", "所見です。" * 30)])
def test_brief_is_page_one_alone_however_much_it_has_to_say(tmp_path, paper, note):
    look = {"title": "とても長い表題" * 6, "note": note, "paper": paper, "style": "brief"}
    pcareport.report(long_names(), path := tmp_path / "x.pdf", types=5, rank="PC1", **look)
    (page,) = pages(path)
    assert "最も大きな違い" in page and "読むときの注意" in page
    assert "Higher" in page or note  # the map is the last thing to go


def test_a_first_page_written_for_the_key_figures_still_works(tmp_path):
    (tmp_path / "first-page.html").write_text(
        '{% from "blocks.html" import lines, render with context %}<header class="first-page">'
        "{% for label, value in document.key_figures %}<p>{{ voice.inline(label) }} "
        "{{ voice.inline(value) }}</p>{% endfor %}{{ render(document.summary) }}</header>"
    )
    pcareport.report(shops(), path := tmp_path / "out" / "x.pdf", templates=tmp_path, lang="en")
    assert "Rows×variables40×9" in squeezed(pages(path)[0])
    assert "The biggest difference" in pages(path)[0]
