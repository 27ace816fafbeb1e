"""A DataFrame goes through the same rules as a file."""

from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pytest
from read.kit import COUNTS, NAMES, RATINGS, SHOPS, N, X, read, refused, without

pytestmark = pytest.mark.usefixtures("any_blocks")


@pytest.fixture
def frame():
    return pd.DataFrame(X.copy(), columns=NAMES)


@pytest.mark.parametrize("dtype", ["Float64", object, "string", pd.SparseDtype(float)], ids=str)
def test_dtypes_of_numbers(frame, dtype):
    frame.iloc[20, 1] = np.nan
    read(frame.astype(dtype)).holds(without(20), NAMES)


def test_decimals_and_nullable_integers(frame):
    read(frame.map(lambda value: Decimal(str(value)))).holds(X, NAMES)
    counts = pd.DataFrame(COUNTS, columns=NAMES, dtype="Int64")
    counts.iloc[0, 0] = pd.NA
    read(counts).holds(COUNTS[1:], NAMES)


@pytest.mark.parametrize(
    "other",
    [
        pd.date_range("2024-01-01", periods=N, tz="Asia/Tokyo"),
        pd.period_range("2024-01", periods=N, freq="M"),
        pd.Categorical(["a", "b", None] * 8),
        pd.Categorical(RATINGS[:, 0]),
        pd.cut(X[:, 0], 3),
        [True, False] * 12,
        pd.array([True, None, False] * 8),
        [[1, 2]] * N,
        [None] * N,
    ],
    ids=lambda other: str(pd.Series(other).dtype)[:10],
)
def test_dtypes_that_are_not_measurements(frame, other):
    read(frame.assign(other=other)).holds(X, NAMES)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(SHOPS),
        pd.Index(COUNTS[:, 0]),
        pd.Index(COUNTS[:, 0], name="plot"),
        pd.Index(X[:, 0], name="time"),
        pd.date_range("2024-01-01", periods=N),
        pd.MultiIndex.from_product([range(6), range(4)]),
        pd.MultiIndex.from_product([list("abcdef"), [5, 9, 2, 7]], names=["site", "plot"]),
    ],
    ids=lambda index: f"{index.dtype} {index.names}",
)
def test_an_index_is_never_a_variable(frame, index):
    read(frame.set_axis(index)).holds(X, NAMES)


def test_columns_of_two_levels(frame, save):
    frame.columns = pd.MultiIndex.from_product([["A", "B"], ["in", "out"]])
    frame.index = pd.Index(SHOPS, name="shop")
    for data in (frame, save(frame.to_csv())):
        read(data).holds(X, ["A in", "A out", "B in", "B out"])


def test_arrays_and_unnamed_frames(save):
    read(X).holds(X, ["X1", "X2", "X3", "X4"])
    read(X.tolist()).holds(X)
    read(pd.DataFrame(RATINGS)).holds(RATINGS, range(4))
    read(save(pd.DataFrame(X).to_csv())).holds(X, range(4))
    read(save(pd.DataFrame(COUNTS).to_csv())).holds(COUNTS, range(4))
    with refused("Cannot analyse"):
        read(np.zeros((2, 2, 2)))
    with refused("empty"):
        read(pd.DataFrame())


def test_the_callers_frame_is_left_alone(frame):
    frame.iloc[0, 0] = -999
    before = frame.copy()
    read(frame, na="-999").holds(X[1:])
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("header", [0, None])
@pytest.mark.parametrize(
    "file",
    [
        "blank-rows-columns.csv",
        "id-and-year.csv",
        "percent-currency.csv",
        "total-row.csv",
        "unit-row.csv",
        "title-merged.xlsx",
    ],
)
def test_what_pandas_makes_of_an_awkward_file(data, file, header):
    path = data / "awkward" / file
    load = partial(pd.read_excel, engine="openpyxl") if file.endswith("xlsx") else pd.read_csv
    loaded = load(path, header=header)
    clean = pd.read_csv(data / "awkward" / "clean.csv").select_dtypes("number")
    read(loaded).holds(clean.to_numpy(), read(path).names)
