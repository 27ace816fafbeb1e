"""Which columns are measurements."""

import numpy as np
import pytest
from read.kit import COUNTS, NAMES, RATINGS, N, X, bare, beside, read, refused, shops

pytestmark = pytest.mark.usefixtures("any_blocks")
RUNNING = np.arange(1, N + 1)
SHUFFLED = np.random.default_rng(0).permutation(RUNNING)
FEW = RATINGS[:, 0]
YEARS = 1900 + COUNTS[:, 0] // 6
DAYS = 20240100 + SHUFFLED


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *[(name, COUNTS[:, 0]) for name in ("lipid", "acid", "grid", "humid", "PAID", "Jan")],
        *[(name, FEW) for name in ("NO", "Cd", "number", "No. of rooms", "index", "Phone", "No")],
        ("dose", RUNNING),
        ("Age", RUNNING),
        ("depth (m)", RUNNING),
        ("年齢", RUNNING + 19),
        ("score", np.sort(COUNTS[:, 0])),
        ("smoker", FEW % 2),
        ("YearBuilt", YEARS),
        ("price", YEARS),
        ("lines of code", COUNTS[:, 0]),
        ("sales per month", COUNTS[:, 0] + 40000),
        ("revenue", COUNTS[:, 0] * 1013 + 20_000_000),
        ("target", COUNTS[:, 0]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("at", [0, 4])
def test_measurements_stay(save, name, cells, at):
    read(save(beside(name, cells, bare(), at))).holds(np.insert(X, at, cells, axis=1))


@pytest.mark.parametrize(
    ("name", "cells", "at"),
    [
        ("", RUNNING - 1, 0),
        ("", SHUFFLED * 3, 0),
        ("Unnamed: 0", SHUFFLED * 3, 0),
        ("plot", RUNNING, 0),
        ("plot", RUNNING + (RUNNING > 9), 0),
        ("Store", (RUNNING + 3) // 4, 0),
        ("No", SHUFFLED * 7, 0),
        ("No.", SHUFFLED, 4),
        ("subject", RUNNING % 8, 2),
        ("customer_id", COUNTS[:, 0], 2),
        ("PassengerId", COUNTS[:, 0], 2),
        ("店舗CD", FEW, 2),
        ("JAN", SHUFFLED + 4901234567000, 2),
        ("zip", COUNTS[:, 0] + 90000, 2),
        ("area2", [f"{code:05}" for code in COUNTS[:, 0] * 20], 2),
        ("year", 2020 + FEW, 2),
        ("年度", 2020 + FEW, 0),
        ("month", FEW, 1),
        ("受注", DAYS, 2),
        ("ym", 202400 + FEW, 2),
        ("date", 45000 + SHUFFLED, 2),
        ("timestamp", 1.7e9 + SHUFFLED / 8, 2),
        ("順位", SHUFFLED, 4),
        ("qc_flag", FEW, 4),
        ("tax", [0.1] * N, 4),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_numbers_go(save, name, cells, at):
    read(save(beside(name, cells, bare(), at))).holds(X, NAMES)


@pytest.mark.parametrize("name", ["class", "Cluster", "グループ"])
def test_numbered_classes_are_the_groups(save, name):
    result = read(save(beside(name, FEW, shops(), 5))).holds(X, NAMES)
    assert result.column(name).role == "group"


def test_columns_option_overrules_a_guess(save):
    path = save(beside("id", RUNNING, shops(), 0))
    read(path, columns="area,id").holds(np.c_[X[:, 2], RUNNING])
    with refused("Did you mean 'area'"):
        read(path, columns="aera,id")
    with refused("shop holds no numbers"):
        read(path, columns="shop,id,area")


def test_id_and_group_options(save):
    path = save(beside("kind", FEW, beside("tag", COUNTS[:, 0], shops(), 1), 1))
    result = read(path, id="tag", group="kind").holds(X, NAMES)
    assert [column.role for column in result.reading.columns[:3]] == ["text", "group", "label"]
    assert not read(path, id="none").reading.named("label")


def test_gappy_columns(save):
    path = save(beside("rare", [1, 2] + [""] * (N - 2), bare(), 4))
    assert read(path).holds(X).column("rare").role == "mostly_empty"
    path = save(beside("gappy", ["", *X[1:, 0]], bare(), 4))
    assert read(path, missing="drop-columns").holds(X).column("gappy").role == "incomplete"


def test_mostly_incomplete_rows_are_refused(save):
    rows = bare()
    for at, row in enumerate(rows[1:20]):
        row[at % 4] = ""
    with refused("Only 5 of 24 rows.*--missing impute"):
        read(save(rows))


def test_a_second_running_number(save):
    rows = beside("ID", RUNNING, beside("SEQN", RUNNING + 93_700, bare(), 0), 0)
    read(save(rows)).holds(X, NAMES)


def test_an_index_saved_twice(save):
    read(save(beside("", RUNNING, beside("Unnamed: 0", SHUFFLED, bare(), 0), 0))).holds(X, NAMES)


def test_seconds_since_1970(save):
    read(save(beside("ts", 1_700_000_000 + 60 * RUNNING, bare(), 0))).holds(X, NAMES)


def test_a_ranking_sorted_by_its_first_judge(save):
    values = np.column_stack([RUNNING, SHUFFLED, SHUFFLED[::-1]])
    read(save(beside("No", RUNNING, bare(values, ["Ash", "Elm", "Fir"]), 0))).holds(values)


def test_a_column_of_dates_is_not_called_text(save):
    rows = [[*row, f"2026/12/{at % 14 + 1} 10:00"] for at, row in enumerate(shops())]
    rows[0][-1] = "seen"
    assert read(save(rows)).holds(X).column("seen").role == "date"
