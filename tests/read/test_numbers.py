"""Cells as people type them. A table of many blocks must read as a small one does."""

import numpy as np
import pytest
from read.kit import COUNTS, NAMES, RATINGS, N, X, bare, beside, read, refused, shops, without

from pcareport.formats.numbers import parse


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "1,234.5": 1234.5, "1 234": 1234, "1'234": 1234, "12,34,567": 1234567, "(12)": -12,
        "12-": -12, "△1,200": -1200, "▲ 3": -3, "−4": -4, "１２．５": 12.5, "$-5": -5, "-$5": -5,
        "($1,200.50)": -1200.5, "12%": 12, "1.2万": 12000, "3億円": 3e8, "1億2000万円": 1.2e8,
        "1万2,500": 12500, "$1.2M": 1.2e6, "£3bn": 3e9, "$900k": 9e5, "5 kg": 5, "1e-3": 0.001,
        "+.5": 0.5, "'12": 12, "5m": 5,
    }.items(),
)  # fmt: skip
def test_number(cell, value):
    assert parse(cell).value == pytest.approx(value)


@pytest.mark.parametrize(
    "cell",
    ["1,23", "1.2.3", "2024-01", "1/2", "--1", "(3", "1e999", "3B", "9" * 400, "10²"],
    ids=lambda cell: cell[:9],
)
def test_not_a_number(cell):
    assert parse(cell) is None


def typed(form, values=X):
    return shops([[form(value) for value in row] for row in values.tolist()])


def european(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.mark.usefixtures("any_blocks")
class TestColumns:
    @pytest.mark.parametrize("separator", ",;\t|")
    @pytest.mark.parametrize("form", ["{:,.2f}".format, european, "${:,.2f}".format, " {} ".format])
    def test_marks(self, save, separator, form):
        read(save(typed(form), separator)).holds(X, NAMES)

    def test_thousands_marks_are_reported_only_where_they_were(self, save):
        result = read(save(typed("{:,.2f}".format)))
        assert [result.column(name).forms for name in NAMES] == [("thousands",), (), (), ()]

    @pytest.mark.parametrize("cell", ["oops", "1,5", "inf", "TRUE", "12*"])
    def test_a_stray_in_the_last_row_is_missing_and_placed(self, save, cell):
        rows = shops()
        rows[N][2] = cell
        (stray,) = read(save(rows)).holds(X[:-1], NAMES).column("visits").strays
        assert (stray.line, stray.text) == (N + 1, cell)

    @pytest.mark.parametrize("separator", ",;\t")
    @pytest.mark.parametrize("whole", [True, False])
    def test_decimal_commas_only_at_the_end(self, save, separator, whole):
        values = X.copy()
        values[:16] = values[:16].round(0 if whole else 2)
        rows = typed("{:g}".format, values)
        rows[17:] = typed(lambda value: f"{value:g}".replace(".", ","), values)[17:]
        read(save(rows, separator)).holds(values, NAMES)

    def test_late_cells_settle_what_early_ones_mean(self, save):
        cells = [f"{row + 1},125" for row in range(16)] + [f"{row},5" for row in range(8)]
        expected = [float(cell.replace(",", ".")) for cell in cells]
        read(save(beside("w", cells, bare(COUNTS), 4), "\t")).holds(np.c_[COUNTS, expected])

    def test_a_column_that_starts_late(self, save):
        rows = shops()
        for row in rows[1:9]:
            row[2] = ""
        read(save(rows)).holds(X[8:], NAMES)

    def test_a_column_that_varies_only_at_the_end(self, save):
        late = [0] * (N - 1) + [1]
        read(save(beside("late", late, bare(), 4))).holds(np.c_[X, late])

    @pytest.mark.parametrize(("first", "last"), [("5kg", "900g"), ("$5", "€7"), ("0.25", "30%")])
    def test_mixed_units_are_refused(self, save, first, last):
        path = save(beside("w", [first] * (N - 1) + [last], shops(), 5))
        with refused("w mixes units.*--exclude"):
            read(path)
        read(path, exclude="w").holds(X)

    def test_na_option(self, save):
        rows = shops()
        rows[3][1], rows[20][2] = -999, "refused"
        result = read(save(rows), na=["-999", "refused"]).holds(without([2, 19]))
        assert not result.column("visits").stray_count


def test_a_mark_that_could_be_either_is_refused(save):
    path = save(typed(lambda value: f"{value}.125", COUNTS), ";")
    with refused("--decimal"):
        read(path)
    read(path, decimal=".").holds(COUNTS + 0.125)
    read(path, decimal=",").holds(COUNTS * 1000 + 125)


def test_points_that_may_group_thousands_are_refused(save):
    path = save(typed(lambda value: f"{value:,}".replace(",", "."), COUNTS * 3), "\t")
    with refused("--decimal"):
        read(path)
    read(path, decimal=",").holds(COUNTS * 3)


def test_a_long_column_is_read_in_bulk_to_the_same_numbers(save):
    values = np.random.default_rng(0).normal(0, 3000, (600, 2)).round(2)
    rows = bare([[f"{a:,}", f"¥{b:,}"] for a, b in values.tolist()], "ab")
    rows[500][0] = "12,34"
    result = read(save(rows)).holds(without(499, values))
    assert result.column("b").forms == ("thousands", "unit")


@pytest.mark.parametrize("factor", [1e-30, 1e30])
def test_tiny_and_huge_values(save, factor):
    read(save(bare(X * factor))).holds(X * factor)


def test_values_that_cannot_be_squared_are_refused(save):
    with refused("Rescale"):
        read(save(bare(X * 1e200)))


def test_a_number_with_an_exponent_has_no_thousands_mark(save):
    cells = [[f"{value:.3E}" for value in row] for row in X]
    content = shops([[cell.replace(".", ",") for cell in row] for row in cells])
    read(save(content, ";")).holds(cells)


@pytest.mark.parametrize("code", [99, -99, 999, -9999])
def test_a_code_among_ratings_is_refused_until_it_is_explained(save, code):
    values = RATINGS.copy()
    values[7, 2] = code
    path = save(shops(values))
    with refused(f"area holds {code}, far from.*--na={code}.*--na none"):
        read(path)
    read(path, na=str(code)).holds(without(7, RATINGS))
    read(path, na="none").holds(values)


def test_nines_among_other_large_values_are_values(save):
    values = X.copy()
    values[7] = [9999, 999, 99, 99]
    read(save(shops(values))).holds(values)
    values = RATINGS.copy()
    values[7] = 99
    read(save(shops([[f"${value}" for value in row] for row in values]))).holds(values)
    purity = np.where(values == 99, 99, 90 + values % 2)
    read(save(shops(purity))).holds(purity)


def test_a_long_table_sorted_by_age_may_end_at_99(save):
    ages = np.repeat(np.arange(100), 1_500)
    values = np.column_stack([ages, np.resize(COUNTS[:, :3], (len(ages), 3))])
    read(save(bare(values, ["age", "a", "b", "c"]))).holds(values)
    values[:, 0] = np.where(np.arange(len(ages)) % 50, values[:, 1] % 5, 99)
    with refused("age holds 99"):
        read(save(bare(values, ["age", "a", "b", "c"])))


def test_words_that_cost_most_rows_are_quoted(save):
    answers = np.where(RATINGS == 5, "maybe", RATINGS.astype(str))
    with refused('"maybe" on line .* is not a number'):
        read(save(shops(answers)), missing="auto")
