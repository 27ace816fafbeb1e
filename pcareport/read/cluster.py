"""Spread the parts of a table over a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any, TypeVar

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.read.frames import frame_blocks, open_frame
from pcareport.read.grid import HEAD_LINES, Origin, Shape
from pcareport.read.table import Part, Table, join

_NO_DASK = "A cluster needs Dask. Install it with: pip install 'dask[dataframe,distributed]'"
_PATIENCE = 10  # seconds to wait for a scheduler

try:
    import dask
except ImportError:
    raise PcaReportError(_NO_DASK) from None

T = TypeVar("T")


def open_partitions(frame: Any, options: Options) -> Table:
    if getattr(frame, "ndim", 0) != 2 or not hasattr(frame, "columns"):
        raise PcaReportError(
            f"Cannot analyse a Dask {type(frame).__name__}. Make it a Dask DataFrame first."
        )
    partitions = frame.to_delayed()
    with _connected(options.scheduler):
        lengths = dask.compute(*map(dask.delayed(len), partitions))
        filled = [pair for pair in zip(partitions, lengths, strict=True) if pair[1]]
        top = dask.compute(*(partition.head(HEAD_LINES) for partition, _ in filled[:1]))
    grid = open_frame(top[0] if top else pd.DataFrame(), Origin("DataFrame", "frame"))
    table = join([grid], options)
    rows_before = accumulate((length for _, length in filled), initial=0)
    as_part = dask.delayed(partial(_part, table.layout.shape))
    parts = tuple(
        as_part(partition, before)
        for (partition, _), before in zip(filled, rows_before, strict=False)
    )
    return replace(table, parts=parts, on_cluster=True)


def _part(shape: Shape, partition: pd.DataFrame, rows_before: int) -> Part:
    return Part(0, shape.start, partial(frame_blocks, partition, rows_before, shape))


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    """Use the scheduler at `address`, or else whichever the caller has made active."""
    if address is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise PcaReportError(_NO_DASK) from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise PcaReportError(
            f"No Dask scheduler answers at {address}. Check the address, or omit --scheduler."
        ) from None
    try:
        with client, dask.config.set(scheduler=client):
            yield
    except ModuleNotFoundError as error:
        raise PcaReportError(
            f"The cluster at {address} lacks {error.name}. Install this version of pcareport on "
            "the scheduler and on every worker."
        ) from None
    except (KilledWorker, CancelledError):
        raise PcaReportError(
            f"The cluster at {address} lost its scheduler, or its workers died again and again. "
            "See its logs, and check the workers' memory."
        ) from None


def fold(
    work: Callable[[Part], T], merge: Callable[[T, T], T], table: Table, address: str | None
) -> T:
    """Summarise each part where it lives, and merge the summaries pairwise, in order."""
    tasks = [dask.delayed(work)(_as_task(part)) for part in table.parts]
    while len(tasks) > 1:
        pairs = (tasks[first : first + 2] for first in range(0, len(tasks), 2))
        tasks = [dask.delayed(merge)(*pair) if len(pair) == 2 else pair[0] for pair in pairs]
    with _connected(address):
        return tasks[0].compute()


def _as_task(part: Any) -> Any:
    return dask.delayed(part, traverse=False) if isinstance(part, Part) else part


def fetch(part: Any, address: str | None) -> Part:
    """Bring one partition to this process."""
    with _connected(address):
        return part.compute()
