"""Dask: the partitions of a frame, and work on each part of a table where it lives."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, TypeVar

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.formats.source import block_rows
from pcareport.text import say

_PATIENCE = 10  # seconds to wait for a scheduler

try:
    import dask
    from dask.delayed import Delayed
except ImportError:
    raise PcaReportError(say("error.no_dask")) from None

T = TypeVar("T")


def partitions(
    frame: Any, address: str | None, as_part: Callable[[pd.DataFrame, int], object]
) -> tuple[pd.DataFrame, tuple[Delayed, ...]]:
    """The first rows; and a task for each partition, which gets it and the rows before it."""
    if getattr(frame, "ndim", 0) != 2 or not hasattr(frame, "columns"):
        raise PcaReportError(say("error.not_a_dask_frame", kind=type(frame).__name__))
    every = frame.to_delayed()
    with _connected(address):
        lengths = dask.compute(*map(dask.delayed(len), every))
        filled = [partition for partition, length in zip(every, lengths, strict=True) if length]
        top = (filled or every)[0].head(block_rows(frame.shape[1]) // 10).compute()
    rows_before = accumulate(filter(None, lengths), initial=0)
    return top, tuple(map(dask.delayed(as_part), filled, rows_before))


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    """Use the scheduler at `address`, or else whichever the caller has made active."""
    if address is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise PcaReportError(say("error.no_dask")) from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise PcaReportError(say("error.no_scheduler", address=address)) from None
    try:
        with client, dask.config.set(scheduler=client):
            yield
    except ModuleNotFoundError as error:
        module = str(error.name)
        raise PcaReportError(say("error.cluster_lacks", address=address, module=module)) from None
    except (KilledWorker, CancelledError):
        raise PcaReportError(say("error.cluster_lost", address=address)) from None


def fold(
    work: Callable[[Any], T], merge: Callable[[T, T], T], parts: Sequence[Any], address: str | None
) -> T:
    """Work on each part where it lives, and merge the results pairwise, in order."""
    tasks = [dask.delayed(work)(_as_task(part)) for part in parts]
    while len(tasks) > 1:
        pairs = (tasks[first : first + 2] for first in range(0, len(tasks), 2))
        tasks = [dask.delayed(merge)(*pair) if len(pair) == 2 else pair[0] for pair in pairs]
    with _connected(address):
        return tasks[0].compute()


def _as_task(part: object) -> Delayed:
    return part if isinstance(part, Delayed) else dask.delayed([part], traverse=False)[0]


def fetch(part: Any, address: str | None) -> Any:
    """Bring one part to this process."""
    if not isinstance(part, Delayed):
        return part
    with _connected(address):
        return part.compute()
