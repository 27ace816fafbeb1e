"""Files of every kind, whole and broken."""

import datetime
import gzip
import io
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from read.kit import COUNTS, NAMES, SHOPS, N, X, bare, beside, read, refused, shops, text, without

from pcareport.formats import extent

JAPANESE = ["売上高", "来客数", "売場面積", "営業利益"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[(name, JAPANESE) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp")],
        ("cp932", ["国語", "数学", "英語", "理科"]),
        ("cp1252", ["Größe", "Länge", "Höhe", "Fläche"]),
        ("utf-8", ["Temp (°C)", "µg", "m²", "£"]),
        ("cp1252", ["Région", "Joe’s", "c", "d"]),
        ("cp932", ["A店", "B店", "C店", "D店"]),
        ("cp932", ["ｳﾘｱｹﾞ", "ｷｬｸｽｳ", "面積", "d"]),
        ("euc_jp", ["身長", "体重", "c", "d"]),
        ("utf-8", ["рост", "вес", "c", "d"]),
    ],
)
def test_encodings(save, encoding, names):
    read(save(shops(X, names), encoding=encoding)).holds(X, names)


@pytest.mark.parametrize(("encoding", "sign"), [("utf-8", "−"), ("utf-8", "△"), ("cp932", "△")])
def test_signs_are_the_only_clue_to_the_encoding(save, encoding, sign):
    read(save(text(shops(-X)).replace("-", sign), encoding=encoding)).holds(-X, NAMES)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("sign", "£€")
def test_currency_signs_are_the_only_clue_to_the_encoding(save, encoding, sign):
    read(save(text(shops(-X)).replace("-", sign), encoding=encoding)).holds(abs(X), NAMES)


def test_utf_16_without_a_byte_order_mark_needs_its_name(save):
    with refused("--encoding"):
        read(save(shops(), encoding="utf-16-le"))
    read(save(shops(), encoding="utf-16-le"), encoding="utf-16-le").holds(X, NAMES)


def test_encoding_and_separator_options(save):
    names = ["рост", "вес", "пульс", "жир"]
    read(save(shops(X, names), ":", "cp1251"), encoding="cp1251", sep=":").holds(X, names)
    with refused("--encoding"):
        read(save(shops(X, JAPANESE), encoding="cp932"), encoding="utf-8")


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n", ",\n", ",,,\n"])
def test_line_endings(save, ending):
    read(save(text(shops()).replace("\n", ending))).holds(X, NAMES)


def test_data_lines_alone_end_in_a_separator(save):
    header, *rows = shops()
    read(save([header, *([*row, ""] for row in rows)])).holds(X, NAMES)


@pytest.mark.parametrize("wrap", ["{}", "```\n{}```\n", "Here it is:\n\n{}\nAnything else?\n"])
@pytest.mark.parametrize("edge", ["|", ""])
def test_markdown(save, wrap, edge):
    header, *rows = shops()
    lines = [header, [":--", *["--:"] * 4], *rows]
    table = "".join(f"{edge} {' | '.join(map(str, line))} {edge}\n" for line in lines)
    read(save(wrap.format(table))).holds(X, NAMES)


def test_invisible_characters(save):
    content = text(shops()).replace("Ash B", "Ash\0B").replace(",-", ",\u200e-")
    read(save(content)).holds(X, NAMES)


def test_spaces_after_separators(save):
    rows = shops([[f'"{value:,}"' for value in row] for row in X.tolist()])
    read(save("\n".join(", ".join(row) for row in rows))).holds(X, NAMES)


def test_fenced_csv(save):
    read(save(f"```csv\n{text(bare())}```\n")).holds(X, NAMES)


def test_aligned_columns(save):
    read(save(pd.DataFrame(X, columns=NAMES).to_string())).holds(X, NAMES)
    with refused("more names than.*--sep"):
        read(save(pd.DataFrame(X, columns=["net sales", *NAMES[1:]]).to_string(index=False)))


def test_numpy_savetxt(tmp_path):
    np.savetxt(tmp_path / "x.txt", X, header=" ".join(NAMES))
    read(tmp_path / "x.txt").holds(X, NAMES)


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("rows", [[0], [16], [N - 1], range(N)], ids=str)
def test_unquoted_thousands_commas_are_refused(save, rows):
    lines = shops(COUNTS + 100)
    for row in rows:
        lines[row + 1].insert(1, 1 + row % 7)
    with refused("more cells than the header"):
        read(save(lines))


@pytest.mark.parametrize("split", [[3], [0, 1, 2, 3]], ids=str)
def test_unquoted_decimal_commas_are_refused(save, split):
    rows = [[f"{n},5" if at in split else n for at, n in enumerate(row)] for row in COUNTS]
    with refused("needs quotes"):
        read(save(text(shops(rows)).replace('"', "")))


def test_stray_quotation_marks_cannot_swallow_rows(save):
    with refused("Line 4 .* never closed"):
        read(save(text(shops()).replace("Ash D", '"Ash D').replace("Elm D", '"Elm D')))
    read(save(text(shops()).replace("Ash D", '"Ash\nD, 5"').replace("Elm D", '5" nail'))).holds(X)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("usual", ["ok", ""])
@pytest.mark.parametrize("closes_at", [4, 9])
def test_ditto_marks_in_a_last_column_cannot_swallow_rows(save, separator, usual, closes_at):
    notes = ["DITTO" if row in (3, closes_at) else usual for row in range(N)]
    with refused("Line 5 .* never closed"):
        read(save(text(beside("note", notes, shops(), 5), separator).replace("DITTO", '"')))


@pytest.mark.parametrize("comment", ["Scores\n1,2,3,4,5,6\nok", "Sizes:\n36, 38, 40, 42, 44, 46"])
def test_a_comment_may_hold_lines_of_numbers(save, comment):
    read(save(beside("note", [comment, "ok"] * 12, shops(), 5))).holds(X)


def test_an_unquoted_comma_cannot_push_a_number_into_the_notes(save):
    content = text(beside("note", ["", "", "ok"] * 8, shops(COUNTS + 100), 5))
    with refused("Line 2 .* more cells"):
        read(save(content.replace("Ash B,", "Ash B,1,")))
    read(save(content.replace("ok\n", "ok,\n", 1))).holds(COUNTS + 100)


def test_spaces_inside_cells_are_no_separator(save):
    with refused("Its columns are: shop, sales.* is text"):
        read(save(shops([[f"{value} ± 0.3" for value in row] for row in X])))


def test_na_is_a_word_in_a_column_of_words(save):
    read(save(beside("area2", ["NA", "EU"] * 12, shops(), 1)), where="area2=NA").holds(X[::2])


def test_gzip(save):
    packed = gzip.compress(text(shops()).encode())
    read(save(packed)).holds(X, NAMES)
    with refused("cut short"):
        read(save(packed[:-30]))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text(shops()).encode())))
    assert read("-").holds(X, NAMES).reading.origins[0].name == "stdin"


@pytest.mark.usefixtures("any_blocks")
def test_parquet(tmp_path, save):
    pytest.importorskip("pyarrow")
    path = tmp_path / "x.parquet"
    for index in (SHOPS, None, pd.RangeIndex(5, N + 5, name="plot")):
        pd.DataFrame(X, index, NAMES).to_parquet(path)
        read(path).holds(X, NAMES)
    with refused("cut short"):
        read(save(path.read_bytes()[:-50]))


def test_several_files(save, tmp_path):
    header, *rows = shops()
    paths = [
        save([header, *rows[:10]]),
        save([["Title"], *(r[::-1] for r in [header, *rows[10:]])]),
    ]
    read(paths).holds(X, NAMES)
    read(str(tmp_path / "*.csv")).holds(X, NAMES)
    read([*paths, save([header])]).holds(X, NAMES)
    with refused("different columns: a, b"):
        read([paths[0], save(shops(X, ["a", "b", "area", "profit"]))])


def test_each_file_has_its_own_decimal_mark(save):
    german = save("a;b\n1.200;1,5\n2.300;2,5\n1.700;0,5\n")
    english = save('a,b\n"1,400",1.5\n"2,100",3.5\n"3,700",0.5\n')
    assert read([english, german]).values[:, 0].tolist() == [1400, 2100, 3700, 1200, 2300, 1700]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_truncated_file(save, encoding):
    with refused("truncated"):
        read(save(text(shops())[:-16], encoding=encoding))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n , \r\n", "is empty"),
        (b"a,b\n", "only 0 data rows"),
        (b"a\n1.5\n2\n4\n", "At least 2 numeric columns"),
        (np.random.default_rng(0).bytes(4000), "binary"),
        (bytes(4000), "binary"),
        (b"PK\x03\x04" + bytes(100), "damaged"),
        (b'a,b\n1,2\n3,5\n4,1\n"5,6\n7,8\n', "never closed"),
        (b"a," * 60_000 + b"\n", "more than 50,000 columns"),
        (b"a,b\n1," + b"x" * 40_000 + b"\n", "longer than the limit"),
        (b'[\n{"a": 1, "b": 2},\n{"a": 3, "b": 1},\n{"a": 4, "b": 7}\n]', "JSON"),
        (b"[[1, 2, 4, 3],\n[3, 1, 5, 5],\n[4, 7, 1, 8],\n[4, 2, 2, 1]]", "JSON"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "HTML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table(save, content, message):
    with refused(message):
        read(save(content))


def test_paths_that_are_no_file(save, tmp_path):
    save(shops())
    with refused("is a folder"):
        read(tmp_path)
    with refused("Did you mean 'table0.csv'"):
        read(tmp_path / "tabel0.csv")


@pytest.fixture
def book(tmp_path):
    def write(**sheets):
        made = openpyxl.Workbook()
        made.remove(made.active)
        for title, rows in sheets.items():
            sheet = made.create_sheet(title)
            for row in rows:
                sheet.append(row)
        made.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.mark.usefixtures("any_blocks")
def test_dates_errors_and_text_numbers_in_a_workbook(book):
    days = [datetime.date(2024, 1, 1 + row) for row in range(N)]
    rows = beside("day", days, beside("open", [True, False] * 12, bare(), 4), 0)
    rows[1][1], rows[20][2], rows[5][1] = "#DIV/0!", "#N/A", f"{X[4, 0]:,}"
    rows[9][3] = datetime.date(2024, 3, 4)
    result = read(book(data=rows)).holds(without([0, 8, 19]), NAMES)
    assert result.reading.named("label") == ["day"]
    assert result.column("area").strays[0].text == "2024-03-04"


def test_dates_as_names_in_a_workbook(book):
    months = [datetime.date(2024, month, 1) for month in range(1, 5)]
    read(book(data=shops(X, months))).holds(X, months)


def test_sheets(book):
    read(book(notes=[["About"], ["Made in", 2024]], blank=[], data=shops())).holds(X)
    path = book(first=shops(), second=shops(COUNTS))
    with refused("2 sheets: first, second.*--sheet"):
        read(path)
    read(path, sheet="second").holds(COUNTS)
    read(path, sheet=2).holds(COUNTS)
    with refused("Did you mean 'second'"):
        read(path, sheet="secnd")


def test_formulas_that_were_never_worked_out(book):
    rows = beside("twice", [f"=B{row + 2}*2" for row in range(N)], shops(), 5)
    assert read(book(data=rows)).holds(X).column("twice").role == "empty"


def test_a_workbook_past_the_limit(book, monkeypatch):
    monkeypatch.setattr(extent, "MAX_CELLS", 100)
    with refused("limit for workbooks"):
        read(book(data=shops()))


def test_xls_and_ods(tmp_path):
    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    for line, row in enumerate(shops()):
        for column, cell in enumerate(row):
            sheet.write(line + 2, column + 1, cell)
    old.save(tmp_path / "x.xls")
    assert read(tmp_path / "x.xls").holds(X, NAMES).reading.header_lines == (3,)
    pd.DataFrame(X, columns=NAMES).to_excel(tmp_path / "x.ods")
    read(tmp_path / "x.ods").holds(X, NAMES)


def test_a_name_merged_down_the_side_applies_to_each_row(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["region", *NAMES])
    for at, row in enumerate(X.tolist()):
        book.active.append([{0: "East", 10: "West"}.get(at), *row])
    book.active.merge_cells("A2:A11")
    book.active.merge_cells(f"A12:A{N + 1}")
    book.save(tmp_path / "merged.xlsx")
    read(tmp_path / "merged.xlsx", where="region=West").holds(X[10:], NAMES)


def test_quarters_saved_as_row_names_are_not_a_variable(save):
    rows = [["", *NAMES], *([1962 + at / 4, *row] for at, row in enumerate(X.tolist()))]
    read(save(rows)).holds(X, NAMES)
