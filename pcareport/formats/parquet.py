"""Parquet files, alone or from a folder whose subfolders may be named COLUMN=VALUE."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.formats.frames import frame_rows, open_frame
from pcareport.formats.source import Bounds, Origin, Source, block_rows, damaged
from pcareport.text import say

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def files_in(folder: Path) -> list[Path]:
    """Without those that writers mark as their own by a leading _ or ."""
    return sorted(
        path
        for path in folder.rglob("*.parquet")
        if path.is_file() and not any(part[0] in "_." for part in path.relative_to(folder).parts)
    )


def open_parquet(path: Path, name: str) -> Source:
    """`name` is the file's path within the folder that the user gave, if any."""
    first = next(_batches(path, name))
    return replace(open_frame(first, Origin(name, "parquet")), rows=partial(_rows, path, name))


def _batches(path: Path, name: str) -> Iterator[pd.DataFrame]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise PcaReportError(say("error.needs", form="Parquet", library="pyarrow")) from None
    folders = (part.partition("=") for part in name.split("/")[:-1] if "=" in part)
    constants = {key: unquote(value).replace(_NO_VALUE, "") for key, _, value in folders}
    try:
        with parquet.ParquetFile(path) as file:
            has_rows = file.metadata.num_rows
            batches = file.iter_batches(block_rows(len(file.schema))) if has_rows else [file.read()]
            for batch in batches:
                yield batch.to_pandas().assign(**constants)
    except ArrowException:
        raise damaged(name) from None


def _rows(path: Path, name: str, bounds: Bounds) -> Iterator[pd.DataFrame]:
    rows_before = 0
    for batch in _batches(path, name):
        yield from frame_rows(batch, rows_before, bounds)
        rows_before += len(batch)
