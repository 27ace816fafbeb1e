"""Tables in memory: pandas, polars and Arrow frames, and arrays."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.formats.cell import cell_text, cell_texts
from pcareport.formats.source import Bounds, Origin, Source, head_rows, in_blocks
from pcareport.text import say

_NO_NAME = re.compile(r"Unnamed: \d+|X?\d{1,3}")
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def as_frame(data: Any) -> pd.DataFrame:
    """A frame that later edits by the caller do not reach."""
    if isinstance(data, pd.DataFrame):
        return data.copy(deep=not _COPIES_ON_WRITE)
    if isinstance(data, io.IOBase):
        raise PcaReportError(say("error.open_file"))
    if hasattr(type(data), "schema"):
        return _from_other_library(data)
    try:
        frame = pd.DataFrame(data, copy=True)
    except (ValueError, TypeError):
        raise PcaReportError(say("error.not_a_table", kind=type(data).__name__)) from None
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = [f"X{number + 1}" for number in frame.columns]
    return frame


def _from_other_library(data: Any) -> pd.DataFrame:
    """A column at a time, which needs no pyarrow."""
    import narwhals

    try:
        frame = narwhals.from_native(data).lazy().collect()
    except TypeError:
        raise PcaReportError(say("error.not_a_table", kind=type(data).__name__)) from None
    return pd.DataFrame({column.name: column.to_numpy() for column in frame.iter_columns()})


def open_frame(frame: pd.DataFrame, origin: Origin) -> Source:
    top = _with_index(frame.head(1))
    levels = top.shape[1] - frame.shape[1]
    categories = frozenset(
        column
        for column, dtype in enumerate(top.dtypes.tolist())
        if column < levels or (isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered)
    )
    if top.columns.nlevels == 1:
        names = cell_texts(top.columns.tolist())
    else:
        names = list(map(_joined_levels, top.columns))
    rows = partial(frame_rows, frame, 0)
    if _is_raw(top, names):
        title = ["" if _NO_NAME.fullmatch(name) else name for name in names]
        lines = _with_index(frame.head(head_rows(len(names)))).to_numpy(object).tolist()
        return Source(origin, rows, [title, *map(cell_texts, lines)], categories=categories)
    return Source(origin, rows, names=names, categories=categories)


def _is_raw(top: pd.DataFrame, names: list[str]) -> bool:
    """A sheet that was loaded without its header has neither names nor types of its own."""
    is_nameless = 2 * len(list(filter(_NO_NAME.fullmatch, names))) > len(names)
    return is_nameless and 2 * len(top.select_dtypes("number").dropna(axis=1).columns) < len(names)


def _joined_levels(levels: tuple[object, ...]) -> str:
    named = (level for level in levels if not re.match(r"Unnamed: \d", str(level)))
    return " ".join(map(cell_text, named)).strip()


def counts_rows(index: pd.Index) -> bool:
    return index.name is None and pd.api.types.is_integer_dtype(index.dtype)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its index as leading columns, unless that merely counts the rows."""
    if counts_rows(frame.index):
        return frame
    return frame.reset_index(
        names=[name or "" for name in frame.index.names], allow_duplicates=True
    )


def frame_rows(frame: pd.DataFrame, rows_before: int, bounds: Bounds) -> Iterator[pd.DataFrame]:
    frame = _with_index(frame)
    lines = np.arange(len(frame)) + rows_before + 2  # the names are line 1
    numbered = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(lines)
    return in_blocks(numbered.loc[bounds.start + 1 : bounds.last_line])
