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


@contextmanager
def reused_buffers() -> Iterator[None]:
    """Have glibc keep freed buffers for the next block, and give them back at the end.

    Fresh ones from the system cost a third of the time. It keeps those that are smaller than
    the largest freed so far (see mallopt(3)), and each thread has a stock of its own.
    """
    bytes(30 << 20)
    yield
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
