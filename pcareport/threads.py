"""Run work that releases the interpreter lock on several cores."""

import ctypes
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

_MOST_THREADS = 3  # each costs some 40 MB while it parses


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Idle BLAS threads spin. Beside our own threads, or on a busy computer, that costs seconds."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield


def ahead(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """Like `map`, but the next few results are made while the caller uses this one."""
    threads = min(cores(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        begun: deque[Future[B]] = deque()
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    _return_free_memory()


def _return_free_memory() -> None:
    """glibc keeps what each thread has freed, and the stages that follow could not reuse it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
