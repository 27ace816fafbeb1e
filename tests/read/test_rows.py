"""Which rows are data."""

import numpy as np
import pytest
from read.kit import COUNTS, NAMES, SHOPS, N, X, bare, beside, read, refused, shops, text, without

pytestmark = pytest.mark.usefixtures("any_blocks")
SUM, MEAN = X.sum(axis=0).round(2), X.mean(axis=0).round(2)


@pytest.mark.parametrize(
    "label", ["合計", "合　計", "【総数】", "Grand Total", "TOTAL:", "", "Japan"]
)
@pytest.mark.parametrize("at", [1, N + 1])
def test_a_total(save, label, at):
    rows = shops()
    rows.insert(at, [label, *SUM])
    (entry,) = read(save(rows)).holds(X, NAMES).reading.left_out
    assert (entry.reason, entry.lines) == ("total", (at + 1,))


@pytest.mark.parametrize("last", [SUM, MEAN], ids=["sum", "mean"])
def test_a_summary_in_a_table_without_labels(save, last):
    read(save([*bare(), list(last)])).holds(X)


@pytest.mark.parametrize("cell", ["合計", "Total", "", N + 1])
@pytest.mark.parametrize("name", ["No", "plot"])
def test_a_total_under_a_running_number(save, name, cell):
    read(save([*beside(name, range(1, N + 1), bare(), 0), [cell, *SUM]])).holds(X, NAMES)


def test_a_block_of_statistics(save):
    figures = {"Mean": MEAN, "SD": X.std(axis=0), "Max": X.max(axis=0), "Min": X.min(axis=0)}
    read(save(shops() + [[label, *row] for label, row in figures.items()])).holds(X)


@pytest.mark.parametrize("first", [["合計", *SUM], ["Mittelwert", *MEAN]], ids=["sum", "mean"])
def test_figures_under_a_summary(save, first):
    below = [
        ["前年", *(0.95 * SUM)],
        ["前年比（%）", *["105.2%"] * 3, ""],
        ["Std. Dev.", *X.std(axis=0)],
    ]
    read(save([*shops(), first, *below])).holds(X)


@pytest.mark.parametrize("size", [0.01, 1, 10])
def test_a_row_added_under_the_total_is_data(save, size):
    read(save([*shops(), ["合計", *SUM], ["Online", *size * X[0]]])).holds([*X, size * X[0]])


def test_totals_are_found_even_where_a_row_of_theirs_is_dropped(save):
    read(save(pivot([[5, 1, 11, 7]], above=True)), drop_row=SHOPS[2]).holds(without(2))
    read(save([*shops(), ["Japan", *SUM]]), drop_row=SHOPS[2]).holds(without(2))


@pytest.mark.parametrize(
    "labels", [("小計", "小計"), ("東日本計", "西日本計"), ("E Total", "W Total")]
)
@pytest.mark.parametrize("grand", [[], [["合計", *SUM]]], ids=["alone", "with a total"])
def test_subtotals(save, labels, grand):
    rows = shops()
    rows[3][0] = "時計"
    first, second = [labels[0], *X[:12].sum(axis=0)], [labels[1], *X[12:].sum(axis=0)]
    read(save([*rows[:13], first, *rows[13:], second, *grand])).holds(X)


def pivot(sizes, above):
    """Each list of sizes groups the groups before it, as the levels of a pivot table do."""
    groups = [([row], np.array(row[1:])) for row in shops()[1:]]
    for level in sizes:
        ends, members, groups = np.cumsum(level), groups, []
        for start, end in zip(ends - level, ends, strict=True):
            lines = [line for own, _ in members[start:end] for line in own]
            sums = sum(sums for _, sums in members[start:end]).round(2)
            head = [f"Zone {chr(65 + start)}{len(level)}", *sums]
            groups.append(([head, *lines] if above else [*lines, head], sums))
    return [shops()[0], *(line for lines, _ in groups for line in lines)]


@pytest.mark.parametrize("sizes", [[[12, 12]], [[5, 1, 11, 7]], [[4, 2, 6, 1, 8, 3], [2, 1, 3]]])
@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize(
    "grand", [[], [["総計", *SUM]], [["通期", *SUM]]], ids=["alone", "総計", "通期"]
)
def test_subtotals_that_only_arithmetic_gives_away(save, sizes, above, grand):
    (entry,) = read(save(pivot(sizes, above) + grand)).holds(X, NAMES).reading.left_out
    assert (entry.reason, entry.count) == ("total", sum(map(len, sizes)) + len(grand))


def test_subtotals_beside_a_column_that_does_not_add_up(save):
    rows = pivot([[5, 1, 11, 7]], above=True)
    read(save(beside("rate", [row[1] / row[2] for row in rows[1:]], rows, 5))).holds(
        np.column_stack([X, X[:, 0] / X[:, 1]])
    )


@pytest.mark.parametrize("visits", [2, 3, 4, 6])
def test_repeated_measures_are_no_subtotals(save, visits):
    values = np.hstack([np.repeat(X[: N // visits, :2], visits, axis=0), X[:, 2:]])
    read(save(shops(values))).holds(values)


def test_ratings_that_add_up_by_chance_are_no_subtotals(save):
    values = [[2, -1], [1, 1], [1, -2], [-2, 2], [-1, 0], [-1, 1], [0, 1], [1, 1], [2, 0], [-1, 1]]
    read(save(shops(values, ["like", "trust"]))).holds(values)


def test_a_ranking_that_adds_up_by_chance_has_no_subtotals(save):
    values = [[size, 2 * size] for size in (900, 120, 50, 40, 30, 24, 11, 8, 5)]
    read(save(shops(values, ["homes", "people"]))).holds(values)


def test_rows_that_add_up_here_and_there_are_no_subtotals(save):
    values = X.copy()
    values[0], values[3] = X[1] + X[2], X[4] + X[5]
    read(save(shops(values))).holds(values)


@pytest.mark.parametrize("label", ["時計", "体温計", "会計", "Max", "Colgate Total", "Allen"])
def test_a_name_that_resembles_a_total(save, label):
    rows = shops()
    rows[N][0] = label
    read(save(rows)).holds(X)


@pytest.mark.parametrize(
    "cells",
    [
        ["Poor", "Average", "Good"] * 8,
        ["Poor", "Good"] * 5 + ["Average"] + ["Good"] * 13,
        ["Local", "Regional", "National"] * 8,
        ["Total", "Partial", "Partial"] * 8,
    ],
)
def test_a_category_that_resembles_a_total(save, cells):
    read(save(beside("kind", cells, shops(), 1))).holds(X)


def panel(regions, label, summarise):
    rows = [["year", "region", *NAMES]]
    for year, block in enumerate(X.reshape(-1, regions, 4), 2015):
        rows.append([year, label, *summarise(block)])
        rows += [[year, shop, *row] for shop, row in zip(SHOPS, block, strict=False)]
    return rows


@pytest.mark.parametrize("regions", [4, 12])
@pytest.mark.parametrize(
    ("label", "summarise"),
    [
        ("全国", lambda block: block.sum(axis=0)),
        ("全国", lambda block: np.median(block, axis=0)),
        ("Average", lambda block: block.mean(axis=0).round(2)),
    ],
)
def test_totals_in_a_panel(save, regions, label, summarise):
    path = save(panel(regions, label, summarise))
    read(path).holds(X, NAMES)
    read(path, where="year=2016").holds(X[regions : 2 * regions], NAMES)


def test_where_may_ask_for_the_totals(save):
    path = save(panel(4, "全国", lambda block: block.sum(axis=0)))
    read(path, where="region=全国").holds(X.reshape(-1, 4, 4).sum(axis=1))


def test_where(save):
    days = [f"2024/{1 + row // 12}/{1 + row % 12}" for row in range(N)]
    path = save(beside("day", days, beside("side", "LR" * 12, bare(), 0), 0))
    read(path, where="day=2024-02").holds(X[12:])
    read(path, where=["day=2024-02", "side=r"]).holds(X[13::2])
    with refused("No row matches.*L, R"):
        read(path, where="side=M")


def test_a_running_number_is_still_one_after_where(save):
    path = save(beside("plot", range(1, N + 1), beside("side", "LR" * 12, bare(), 0), 0))
    read(path, where="side=L").holds(X[::2], NAMES)


def test_keep_row(save):
    read(save([*shops(), ["合計", *SUM]]), keep_row="合計").holds([*X, SUM])
    read(save([*bare(), list(SUM)]), keep_row=N + 1).holds([*X, SUM])
    header, *rows = shops()
    codes = [10, 20, 30, 40]
    read(save([header, ["code", *codes], *rows]), keep_row="code").holds([codes, *X])


def test_drop_row(save):
    read(save(shops()), drop_row=[SHOPS[20], 2]).holds(without([1, 20]))
    read(save(beside("id", range(101, 125), bare(), 0)), drop_row=103).holds(without(2))
    with refused("No row is labelled"):
        read(save(shops()), drop_row="Yew")


@pytest.mark.parametrize("rows", range(12, 21))
def test_a_second_table_is_refused(save, rows):
    with refused(f"Line {rows + 2} looks like the header of a second table"):
        read(save(shops()[: rows + 1] + shops(COUNTS, ["k", "l", "mm", "n"])))


@pytest.mark.parametrize(
    "labels",
    [("Average", "StDev", "SEM", "95% CI"), ("平均値", "変動係数", "環境基準", "定量下限値")],
)
def test_a_laboratorys_statistics_under_the_samples(labels, save):
    below = [[label, *(X[0] / (at + 2))] for at, label in enumerate(labels)]
    read(save(text([*shops(), *below]))).holds(X)
