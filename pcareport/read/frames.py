"""Tables that already have columns: DataFrames, arrays and Parquet files."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.read.grid import Grid, Origin, Shape, block_rows, cell_text, head_rows


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data.copy(deep=False)  # copy-on-write: later edits by the caller do not reach us
    if isinstance(data, io.IOBase):
        raise PcaReportError("Cannot analyse an open file. Give its path, or a DataFrame.")
    try:
        frame = pd.DataFrame(data)
    except (ValueError, TypeError):
        raise PcaReportError(
            f"Cannot analyse a {type(data).__name__} of this shape. "
            "Give a path, a DataFrame or a two-dimensional array."
        ) from None
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = [f"X{number + 1}" for number in frame.columns]
    return frame


def open_frame(frame: pd.DataFrame, origin: Origin) -> Grid:
    first = _with_index(frame.head(head_rows(frame.shape[1])))
    names = [
        " ".join(
            cell_text(part)
            for part in (name if isinstance(name, tuple) else [name])
            if not re.match(r"Unnamed: \d", str(part))
        ).strip()
        for name in first.columns
    ]
    head = [names, *([cell_text(cell) for cell in row] for row in first.to_numpy(object))]
    levels = first.shape[1] - frame.shape[1]
    coded = frozenset(
        column
        for column, dtype in enumerate(first.dtypes)
        if column < levels or (isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered)
    )
    return Grid(origin, head, partial(frame_blocks, frame, 0), named=True, coded=coded)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its index as leading columns, unless that merely counts the rows."""
    index = frame.index
    if index.name is None and pd.api.types.is_integer_dtype(index.dtype):
        return frame
    return frame.reset_index(names=[name or "" for name in index.names], allow_duplicates=True)


def frame_blocks(frame: pd.DataFrame, rows_before: int, shape: Shape) -> Iterator[pd.DataFrame]:
    frame = _with_index(frame)
    lines = np.arange(len(frame)) + rows_before + 2  # the names are line 1
    frame = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(lines)
    yield from in_blocks(frame.loc[shape.start + 1 :])


def in_blocks(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = block_rows(frame.shape[1])
    for first in range(0, len(frame), step):
        yield frame.iloc[first : first + step]


def open_parquet(path: Path, name: str) -> Grid:
    first = next(_parquet_batches(path, name), pd.DataFrame())
    grid = open_frame(first, Origin(name, "parquet"))
    return replace(grid, blocks=partial(_parquet_blocks, path, name))


def _parquet_batches(path: Path, name: str) -> Iterator[pd.DataFrame]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise PcaReportError(
            "Reading Parquet needs pyarrow. Install it with: pip install pyarrow"
        ) from None
    try:
        with parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(block_rows(len(file.schema))):
                yield batch.to_pandas()
    except ArrowException:
        raise PcaReportError(f"{name} is cut short or damaged. Copy or export it again.") from None


def _parquet_blocks(path: Path, name: str, shape: Shape) -> Iterator[pd.DataFrame]:
    rows_before = 0
    for batch in _parquet_batches(path, name):
        yield from frame_blocks(batch, rows_before, shape)
        rows_before += len(batch)
