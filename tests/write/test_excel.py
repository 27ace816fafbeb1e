import errno
import io
import json
import time
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from sklearn.decomposition import PCA

import pcareport
from pcareport.compose.build import compose
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.write import excel
from pcareport.write.excel import write_xlsx

TRICKY = ["=1+1", "{=A1}", "007", "https://example.com", "<r>a</r>", "_x0041_", "<v>nan</v>", "%s"]


@pytest.fixture(scope="module")
def iris(data):
    return pcareport.analyze(data / "reference/iris.csv")


def written(analysis, blocks=(), stream=None, **options):
    chosen = Options().updated({"lang": "en", "date": "2027-03-04", **options})
    stream = stream or io.BytesIO()
    write_xlsx(compose(analysis, chosen, complete=True), blocks, stream)
    return stream


@pytest.fixture(scope="module")
def book(iris):
    return openpyxl.load_workbook(written(iris, iris.score_blocks(quality=True)))


def sheet_named(book, ending):
    return next(sheet for sheet in book if sheet.title.endswith(ending))


def test_contents_come_first_and_link_to_every_sheet(book):
    assert book.sheetnames[0] == "Contents"
    links = [cell.hyperlink.location for cell in book["Contents"]["A"] if cell.hyperlink]
    assert links == [f"'{name}'!A1" for name in book.sheetnames[1:]]
    assert not book.properties.creator


def test_loadings_are_unrounded_numbers_that_agree_with_r(book, data):
    expected = json.loads((data / "reference/iris.json").read_text())["standard"]["loadings"]
    sheet = sheet_named(book, "Loadings")
    values = sorted([cell.value for cell in row] for row in sheet["B2:C5"])
    np.testing.assert_allclose(values, np.array(sorted(expected))[:, :2], atol=1e-10)
    assert (sheet["B2"].font.b, sheet["C2"].font.b) == (True, False)  # 0.99 and 0.02
    assert (sheet["B2"].fill.patternType, sheet["C2"].fill.patternType) == ("solid", None)
    assert sheet.freeze_panes == "B2"


def test_a_ratio_is_a_fraction_shown_as_a_percentage(book):
    cell = sheet_named(book, "Ratios")["C2"]
    assert (cell.value, cell.number_format) == (pytest.approx(2.918497816532 / 4), "0.00%")


def test_scores_agree_with_scikit_learn(book, data):
    table = pd.read_csv(data / "reference/iris.csv").iloc[:, :4]
    expected = PCA(2).fit_transform((table - table.mean()) / table.std())
    header, *rows = book["Scores"].values
    assert header[:3] == ("Row", "PC1", "PC2")
    assert [row[0] for row in rows] == list(range(1, 151))
    np.testing.assert_allclose(np.abs([row[1:3] for row in rows]), np.abs(expected), atol=1e-10)
    assert book["Scores"]["B151"].number_format == "#,##0.000"


@pytest.mark.parametrize("lang", ["ja", "both"])
def test_japanese_sheet_names(iris, lang):
    book = openpyxl.load_workbook(written(iris, lang=lang))
    assert book.sheetnames[0] == "目次"
    assert not any(name.isascii() for name in book.sheetnames)
    sheet = sheet_named(book, "固有値と寄与率")
    assert sheet["B1"].value == {"ja": "固有値", "both": "固有値\nEigenvalue"}[lang]
    assert sheet.row_dimensions[1].height >= 15 * len(sheet["B1"].value.splitlines())


def test_no_table_is_shortened(planted):
    table = planted(factors=(0, 1) * 50)
    stream = written(pcareport.analyze(table))
    book = openpyxl.load_workbook(stream)
    assert sheet_named(book, "Loadings").max_row == 101
    sheet = sheet_named(book, "Correlation matrix")
    assert sheet["CW101"].number_format == "#,##0.000"
    matrix = pd.read_excel(stream, sheet.title, index_col=0, engine="openpyxl")
    pd.testing.assert_frame_equal(matrix, table.corr(), check_names=False, atol=1e-10)


def test_names_stay_text(planted):
    analysis = pcareport.analyze(planted(factors=(0, 1) * 4).set_axis(TRICKY, axis=1))
    stream = written(analysis, [pd.DataFrame({"PC1": 1.0}, index=TRICKY)], title="=2+2")
    _, *sheets = book = openpyxl.load_workbook(stream)
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert not any(cell.hyperlink for sheet in sheets for row in sheet for cell in row)
    # Unlike openpyxl, calamine undoes _x005F_ in every kind of string, as Excel does.
    reader = CalamineWorkbook.from_filelike(io.BytesIO(stream.getvalue()))
    for name in (sheet_named(book, "Loadings").title, "Scores"):
        rows = reader.get_sheet_by_name(name, load_merged_cells=False).to_python()
        assert {row[0].replace("</r> ", "</r>") for row in rows[1:]} == set(TRICKY)


def test_gaps_are_blank_and_long_identifiers_keep_their_digits(iris):
    block = pd.DataFrame({"PC1": [np.nan, 1.5], "PC2": [2.5, np.inf]}, [7, 12345678901234567])
    rows = list(openpyxl.load_workbook(written(iris, [block]))["Scores"].values)
    assert rows[1:] == [(7, None, 2.5), ("12345678901234567", 1.5, None)]


def test_the_scores_carry_text_columns_and_ranks(iris):
    block = pd.DataFrame(
        {
            "PC1": [0.5, np.nan],
            "type": ["A", None],
            "rank": pd.array([1, None], "Int64"),
            "area": ["=1+1", "007"],
        },
        pd.Index(["north", "south"], name="shop"),
    )
    sheet = openpyxl.load_workbook(written(iris, [block]))["Scores"]
    assert list(sheet.values) == [
        ("shop", "PC1", "type", "rank", "area"),
        ("north", 0.5, "A", 1, "=1+1"),
        ("south", None, None, None, "007"),
    ]
    assert (sheet["D2"].number_format, sheet["E2"].data_type) == ("#,##0", "s")


@pytest.mark.parametrize(("count", "sizes"), [(10, [5, 5]), (11, [5, 5, 1])])
def test_scores_continue_on_further_sheets(iris, monkeypatch, count, sizes):
    monkeypatch.setattr(excel, "MOST_ROWS", 5)
    frame = pd.DataFrame({"PC1": np.arange(count) / 2})
    book = openpyxl.load_workbook(written(iris, [frame[:3], frame[3:3], frame[3:]]))
    parts = [list(sheet.values)[1:] for sheet in book if sheet.title.startswith("Scores")]
    assert list(map(len, parts)) == sizes
    assert [row for part in parts for row in part] == [(at, at / 2) for at in range(count)]


def test_memory_does_not_grow_with_the_rows(iris, tmp_path):
    def peak(count):
        blocks = (pd.DataFrame({"PC1": np.ones(1000)}) for _ in range(count))
        with (tmp_path / "scores.xlsx").open("wb") as stream:
            tracemalloc.start()
            written(iris, blocks, stream)
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    assert peak(2) * 1.5 > peak(40)


def test_too_many_columns_are_refused(iris):
    with pytest.raises(PcaReportError, match="16,384"):
        written(iris, [pd.DataFrame(np.ones((1, 16_384)))])


def test_the_clock_does_not_change_the_bytes(iris, monkeypatch):
    first = written(iris, iris.score_blocks()).getvalue()
    monkeypatch.setattr(time, "time", lambda: 2e9)
    stream = written(iris, iris.score_blocks())
    assert stream.getvalue() == first
    assert openpyxl.load_workbook(stream).properties.modified.date().isoformat() == "2027-03-04"


@pytest.mark.parametrize("room", [0, 5_000, 20_000])
def test_a_full_disk_is_an_os_error(iris, room):
    class Full(io.BytesIO):
        def write(self, content):
            if self.tell() + len(content) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(content)

    with pytest.raises(OSError, match="No space"):
        written(iris, iris.score_blocks(quality=True), Full())
