"""Read the PDF back."""

import getpass
import json
import logging
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pdfplumber
import pytest
from PIL import Image
from pypdf import PdfReader

import pcareport
from pcareport.compose.build import compose
from pcareport.figures.canvas import Canvas
from pcareport.fonts import text_width
from pcareport.options import Options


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


def awkward_table():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(47, 9))[:, np.arange(60) % 9] + 0.5 * rng.normal(size=(47, 60))
    names = [
        f"Q{i}. 当社の製品やサービスについて、あなたはどの程度満足していますか（{i}）"
        for i in range(60)
    ]
    table = pd.DataFrame(values * 10 ** rng.uniform(-4, 6, 60), columns=names)
    return table.assign(支店=[f"とても長い名前の東日本営業本部 第{i}支店" for i in range(47)])


def assert_well_set(path, most_pages=20):
    with pdfplumber.open(path) as pdf:
        assert len(pdf.pages) <= most_pages
        assert re.match(r"1\s*(Data|データ)", pdf.pages[1].extract_text().split("\n")[1])
        for page in pdf.pages:
            letters = [letter for letter in page.chars if letter["text"].strip()]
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
    for value in eigenvalues:
        assert f"{value:.3f}{value / 13:.2%}" in whole
    for name, loadings in zip(r["variables"], r["standard"]["loadings"], strict=True):
        row = "".join(f"{value:z.2f}" for value in loadings[:3]).replace("-", "−")
        assert name + row in whole
    assert bool(re.search(r"[\u3040-\u9fff]", whole)) == (lang != "en")
    assert ("variance" in whole) == (lang != "ja")
    assert_well_set(path)


def test_long_names_and_many_variables_stay_on_the_page(tmp_path):
    path = tmp_path / "long.pdf"
    pcareport.report(awkward_table(), path, paper="letter", k=9, title="とても長い表題" * 6)
    assert_well_set(path, most_pages=22)
    assert "30mostinformativeofthe60variables" in squeezed("".join(pages(path)))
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
    assert not re.search("<script|<b>面積|<u>", page)
    assert not re.search(r"""(src=|href=|url\()["']?(?!["']?(data:|#))""", page)
    assert page.count("<svg") >= 8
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
        "Data"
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


@pytest.mark.parametrize("table", ["reference/covariance47.csv", "awkward/clean.csv", None])
def test_no_text_in_a_figure_overlaps_or_leaves_it(data, table):
    analysis = pcareport.analyze(data / table if table else awkward_table(), k=4)
    document = compose(analysis, Options())
    for figure in document.figures:
        canvas = Canvas(figure.width, figure.height, document.voice, document.palette)
        figure.plot.draw(canvas)
        boxes = []
        for text in (text for text in canvas.texts if not text.get_rotation()):
            (x, y), size = text.get_position(), text.get_fontsize()
            width = text_width(text.get_text(), size)
            x -= width * {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
            boxes.append((x, x + width, y - 0.1 * size, y + 0.85 * size, text.get_text()))
            assert x > -0.5 and x + width < figure.width + 0.5, (figure.name, text)
        for a, b in combinations(boxes, 2):
            assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2], (figure.name, a, b)
        if figure.name == "biplot" and table == "reference/covariance47.csv":
            assert sum(bool(re.fullmatch(r"R\d\d", box[4])) for box in boxes) == 47
