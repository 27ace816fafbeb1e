"""What an odd file costs follows the data in it."""

import gzip
import time
import zipfile
from contextlib import contextmanager

import openpyxl
import pytest
from read.kit import NAMES, SHOPS, X, bare, beside, read, refused, shops, text

from pcareport.formats import extent


@contextmanager
def promptly():
    """Generous: each of these once took tens of seconds, or gigabytes."""
    start = time.process_time()
    yield
    assert time.process_time() - start < 5


@pytest.mark.parametrize("opening", ["", '"'])
def test_a_huge_line_is_refused_wherever_it_stands(opening, tmp_path):
    with gzip.open(tmp_path / "t.gz", "wt", compresslevel=1) as stream:
        stream.write(text(shops()) + text(shops()[1:]) * 2_000 + opening)
        for _ in range(30):
            stream.write("x" * 2**20)
    with promptly(), refused("longer than the limit"):
        read(tmp_path / "t.gz")


def workbook(path, far=None):
    book = openpyxl.Workbook()
    for row in shops():
        book.active.append(row)
    if far:
        book.active[far] = "note"
    book.active["Z1048576"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    book.save(path)
    return path


def test_a_far_colour_is_no_cell_and_a_far_note_is_named(tmp_path):
    read(workbook(tmp_path / "a.xlsx")).holds(X)
    read(workbook(tmp_path / "b.xlsx", "S500")).holds(X)
    for far, place in (("S1000000", "row 1000000 and column 19"), ("XFD900", "column 16384")):
        with promptly(), refused(place):
            read(workbook(tmp_path / "c.xlsx", far))


def test_a_far_cell_in_an_ods_file_is_named(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    content = (
        f"<d><table:table><table:table-row>{cell}</table:table-row>"
        '<table:table-row table:number-rows-repeated="999998"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="999"/>{cell}'
        "</table:table-row></table:table></d>"
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("content.xml", content)
    with refused("row 1000000 and column 1000"):
        extent.refuse_if_too_large(tmp_path / "t.ods", "t.ods")


def test_several_workbooks_are_not_all_held(tmp_path, monkeypatch):
    paths = [workbook(tmp_path / f"{name}.xlsx") for name in "abc"]
    from pcareport.formats import workbook as module

    sheets, make = [], module._Sheet
    monkeypatch.setattr(module, "_Sheet", lambda *given: sheets.append(make(*given)) or sheets[-1])
    assert len(read(paths).values) == 3 * len(X)
    assert [sheet.held for sheet in sheets] == [None] * 3


@pytest.mark.parametrize(
    "cell",
    ["a\n" + " " * 30_000 + "b", "1" + " " * 30_000 + "b", "1万" * 600, "Long, slow prose. " * 120],
)
def test_an_odd_cell_is_just_text(cell, save):
    with promptly():
        read(save(beside("note", [cell] * len(X), bare(), 0))).holds(X, NAMES)


def test_control_and_direction_marks_are_dropped_from_names(save):
    names = ["sa\x1b[31mles", "vis\x9bits", "ar\u202eea", "pro\u2066fit"]
    read(save(shops(X, names))).holds(X, NAMES)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Size (μm)", "δ13C", "c", "d"]),
        ("cp1252", ["Gabès", "b", "c", "d"]),
        ("cp1252", ["Temp (°C)", "µg", "c", "d"]),
    ],
)
def test_a_few_signs_are_not_taken_for_japanese(encoding, names, save):
    read(save(shops(X, names), encoding=encoding)).holds(X, names)


def test_yen_as_the_only_japanese(save):
    rows = beside("cost", [f"{100 + 7 * at % 13}円" for at, _ in enumerate(SHOPS)], bare(), 4)
    assert read(save(rows, encoding="cp932")).names == [*NAMES, "cost"]
