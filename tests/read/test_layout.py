"""Where the data begin, and what the columns are called."""

import numpy as np
import pytest
from read.kit import (
    COUNTS,
    NAMES,
    RATINGS,
    SHOPS,
    X,
    bare,
    beside,
    read,
    refused,
    shops,
    text,
    without,
)

UNNAMED = ["X1", "X2", "X3", "X4"]


@pytest.mark.parametrize("values", [X, COUNTS, RATINGS, X[:3], COUNTS[:3, :2], np.sort(X, axis=0)])
@pytest.mark.parametrize("label_at", [None, 0, 4])
def test_no_header(save, values, label_at):
    rows = bare(values) if label_at is None else beside("", SHOPS, bare(values), label_at)
    assert read(save(rows[1:])).holds(values).reading.header_lines == ()


def test_no_header_and_columns_that_rise_from_left_to_right(save):
    values = np.sort(COUNTS, axis=0) + np.arange(4) * 1000
    read(save(values.tolist())).holds(values, UNNAMED)


def test_no_header_and_a_stray_in_the_first_cell(save):
    rows = X.tolist()
    rows[0][0] = "broken"
    read(save(rows)).holds(X[1:], UNNAMED)


def test_no_header_under_a_title(save):
    read(save([["Measurements"], [], *X.tolist()])).holds(X, UNNAMED)


@pytest.mark.parametrize(
    "names",
    [
        [2015, 2016, 2017, 2018],
        [2020, 2015, 2010, 2000],
        [0, 1, 2, 3],
        [1, 2, 3, 4],
        ["1年", "2年", "5年", "10年"],
        ["2015年", "2016年", "2017年", "2018年"],
        ["400nm", "410nm", "450nm", "500nm"],
        ["x", "y", "z", "w"],
        ["X", "NA", "K", "Ca"],
        ["Na", "Nd", "X", "None"],
        ["m", "g", "s", "t"],
        ["Jan", "Feb", "Mar", "Apr"],
        ["2024-01", "2024-02", "2024-03", "2024-04"],
        ["price", 2022, 2023, 2024],
        [2022, 2023, 2024, "change"],
    ],
    ids=str,
)
@pytest.mark.parametrize("values", [X, COUNTS * 5, X / 1000], ids=["mixed", "whole", "small"])
@pytest.mark.parametrize("table", [bare, shops])
def test_names_that_look_like_numbers_or_gaps(save, table, values, names):
    read(save(table(values, names))).holds(values, names)


@pytest.mark.parametrize(
    "names",
    [[400, 402.5, 405, 407.5], [1101.3, 1103.4, 1105.6, 1107.7], [4711, 1020, 3305, 2048]],
    ids=str,
)
def test_wavelengths_and_codes_as_names(save, names):
    read(save(shops(X / 1000, names))).holds(X / 1000, names)


@pytest.mark.parametrize("names", [[0, 1], [2019, 2020], ["x", "y"], ["X", "NA"]], ids=str)
def test_two_columns(save, names):
    read(save(bare(X[:, :2], names))).holds(X[:, :2], names)


def test_names_under_an_empty_corner(save):
    names = [305, 101, 550, 204]
    read(save(beside("", SHOPS, bare(COUNTS, names), 0))).holds(COUNTS, names)


def test_a_first_line_that_may_be_ratings_or_names_is_refused(save):
    path = save(bare(RATINGS, [1, 2, 3, 4]))
    with refused("--header 1.*--header none"):
        read(path)
    read(path, header=1).holds(RATINGS, [1, 2, 3, 4])
    read(path, header="none").holds([[1, 2, 3, 4], *RATINGS], UNNAMED)


@pytest.mark.parametrize("table", [bare, shops])
@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ([1, 2, 3, 4], RATINGS),
        ([1, 2, 3, 4], [[4, 5, 5, 1], [3, 4, 1, 2]]),
        ([100, 100, 100, 100], X),
        ([0, 0, 0, 0], X),
        ([90000, 8000, 7000, 6500], COUNTS),
        ([1990, 2001, 2010, 1985], COUNTS // 6 + 1900),
    ],
)
def test_an_odd_first_row_is_data(save, table, first, rest):
    values = np.vstack([first, rest[:20]])
    read(save(table(values))).holds(values, NAMES)


@pytest.mark.parametrize("label", ["コードレス掃除機", "電源コード", "Weight", ""])
def test_an_odd_first_label_is_data(save, label):
    rows = shops(COUNTS)
    rows[1][0] = label
    read(save(rows)).holds(COUNTS, NAMES)


@pytest.mark.parametrize("table", [bare, shops])
@pytest.mark.parametrize("row", [0, 1, 2])
@pytest.mark.parametrize(
    "cells",
    [
        ["", "", "", 5],
        ["", "", "", ""],
        ["NA"] * 4,
        ["x"] * 4,
        ["欠測"] * 4,
        ["pending"] * 4,
        ["oops", 1, 2, 3],
        ["tbd", "lost", "see note", 3],
    ],
    ids=str,
)
def test_an_early_row_with_gaps_costs_only_itself(save, table, row, cells):
    rows = table()
    rows[row + 1][-4:] = cells
    read(save(rows)).holds(without(row), NAMES)


def test_a_note_under_a_gappy_table_is_no_header(save):
    rows = bare(X[:7])
    rows[3] = rows[6] = ["", "", "", 1]
    read(save([*rows, ["Source: ours"]])).holds(without([2, 5], X[:7]), NAMES)


@pytest.mark.parametrize(
    "above",
    [
        "Sales by shop\n",
        "Sales, visits, area, and profit, by shop\n\n",
        "Exported,2024-05-01\nRows,24\nVersion,3\nPages,1\n\n",
        "# made by a script\n# seed: 4\n",
        "site,lat,lon,height,zone\nTokyo,35.6,139.7,40,9\n\n",
        "2024\n",
        "sep=,\n",
    ],
)
@pytest.mark.parametrize("table", [bare, shops])
def test_lines_above_the_header(save, table, above):
    reading = read(save(above + text(table()))).holds(X, NAMES).reading
    assert reading.header_lines == (above.count("\n") + 1,)


@pytest.mark.parametrize(
    "under",
    [
        ["", "円", "人", "m2", "円"],
        ["", "(USD)", "(n)", "(sq ft)", "(USD)"],
        ["", "A1101", "A1102", "B2", "C31"],
        ["", 2020, 2021, 2020, 2019],
        ["year", 2020, 2021, 2020, 2019],
        ["", 1, 2, 3, 4],
        ["code", "0010", "0020", "0031", "0400"],
        ["Detection limit", 0.01, 0.02, 0.05, 0.01],
        ["ウエイト", 10000, 2626, 214, 62],
    ],
    ids=str,
)
def test_lines_under_the_header(save, under):
    header, *rows = shops()
    assert read(save([header, under, *rows])).holds(X, NAMES).reading.skipped_lines == (2,)


@pytest.mark.parametrize("note", ["Source: a, b, c, d, e, f, g, h", "注）税抜き", ",,,,,,,,,"])
def test_notes_below(save, note):
    read(save(f"{text(shops())}\n{note}")).holds(X, NAMES)


@pytest.mark.parametrize(
    ("top", "bottom", "names"),
    [
        (["A", "", "B", ""], ["in", "out"] * 2, ["A in", "A out", "B in", "B out"]),
        (
            ["A", "A", "B", "B"],
            ["count", "score"] * 2,
            ["A count", "A score", "B count", "B score"],
        ),
        (["Taste", "Taste", "Price", "Price"], ["Q1", "Q2", "Q3", "Q4"], ["Q1", "Q2", "Q3", "Q4"]),
        (["A", "", "B", ""], [2023, 2024] * 2, ["A 2023", "A 2024", "B 2023", "B 2024"]),
        ([2023, "", 2024, ""], ["in", "out"] * 2, ["2023 in", "2023 out", "2024 in", "2024 out"]),
    ],
    ids=str,
)
def test_two_header_lines(save, top, bottom, names):
    read(save([["", *top], *shops(X, bottom)])).holds(X, names)


@pytest.mark.parametrize("labels", [range(1, 25), SHOPS], ids=["numbers", "names"])
@pytest.mark.parametrize(("corner", "separator"), [('"",', ","), ("", " "), ("", "\t"), ("", ",")])
def test_row_names_as_r_writes_them(save, labels, corner, separator):
    lines = [corner + separator.join(f'"{name}"' for name in NAMES)]
    lines += [separator.join([f'"{a}"', *map(str, row)]) for a, row in zip(labels, X, strict=True)]
    read(save("\n".join(lines))).holds(X, NAMES)


def test_header_option_passes_over_another_table(save):
    path = save([["k", "a", "b", "c", "d"], *[["r", 1, 5, 2, 7]] * 4, *shops()])
    with refused("second table"):
        read(path)
    read(path, header=6).holds(X, NAMES)


def test_header_option_takes_several_lines(save):
    rows = [["", "A", "", "B", ""], *shops(X, [1, 2, 1, 2])]
    read(save(rows), header="1-2").holds(X, ["A 1", "A 2", "B 1", "B 2"])


@pytest.mark.parametrize("names", [NAMES, [2021, 2022, 2023, 2024]], ids=str)
def test_a_header_repeated_by_joining_files_is_passed_over(save, names):
    rows = shops(X, names)
    read(save([*rows[:13], rows[0], *rows[13:]])).holds(X, names)


@pytest.mark.parametrize("gap", [[], [""]], ids=["touching", "apart"])
def test_tables_side_by_side(save, gap):
    header, *rows = shops()
    halves = zip([header, *rows[:12]], [header, *rows[12:]], strict=True)
    path = save([[*left, *gap, *right] for left, right in halves])
    with refused("side by side: shop starts again"):
        read(path)
    read(path, columns=NAMES).holds(X[:12], NAMES)
    same_shops = zip(shops(), shops(COUNTS), strict=True)
    read(save([[*left, *gap, *right] for left, right in same_shops])).holds(np.hstack([X, COUNTS]))


@pytest.mark.parametrize("title", ["", "店舗別実績"])
@pytest.mark.parametrize("note", ["（単位：千円）", "(in thousands)", "2024年4月1日現在"])
def test_a_note_at_the_top_right_is_no_part_of_the_names(save, title, note):
    above = [["", title, "", "", note], ["", "A", "", "B", ""]]
    read(save([*above, *shops(X, ["in", "out"] * 2)])).holds(X, ["A in", "A out", "B in", "B out"])


def test_groups_of_columns_may_be_named_like_notes(save):
    rows = [["", "過去", "", "現在", ""], *shops(X, ["男", "女"] * 2)]
    read(save(rows)).holds(X, ["過去 男", "過去 女", "現在 男", "現在 女"])


@pytest.mark.parametrize("given", [{}, {"header": "1-3"}], ids=str)
def test_an_empty_line_inside_the_header(save, given):
    header = [["day", *np.repeat(NAMES, 3)], [""] * 13, ["", *["", "品質情報", "均質番号"] * 4]]
    flagged = np.stack([X, RATINGS, np.ones_like(X)], axis=2).reshape(len(X), 12)
    read(save(header + shops(flagged)[1:]), **given).holds(X, NAMES)


@pytest.mark.parametrize("corner", ["Sample", "Sample ID", "試料名"])
def test_numbers_as_names_beside_a_heading(save, corner):
    names = [101.07, 145.2, 233.11, 410.9]
    values = COUNTS + 0.5
    read(save(beside(corner, SHOPS, bare(values, names), 0))).holds(values, names)


def test_a_heading_that_recurs_is_a_group(save):
    values = np.vstack([[101, 145, 233, 410], COUNTS])
    kinds = ["Patient", "Control"] * 13
    read(save([[kind, *row] for kind, row in zip(kinds, values, strict=False)])).holds(values)


@pytest.mark.parametrize("between", [[], [""] * 5, ["", "", "", "", "（単位：千円）"]], ids=str)
@pytest.mark.parametrize("given", [{}, {"header": "1-3"}], ids=str)
def test_a_gap_between_two_header_lines(save, between, given):
    rows = [["", "A", "", "B", ""], between, *shops(X, ["in", "out"] * 2)]
    read(save(rows), **given).holds(X, ["A in", "A out", "B in", "B out"])


def test_two_visits_side_by_side_are_one_row(save):
    rows = shops(X, ["mass", "pulse"] * 2)
    for at, month in ((3, 9), (1, 4)):
        rows = beside("day", [f"2024/{month}/{1 + day}" for day in range(len(X))], rows, at)
    read(save(rows)).holds(X)
