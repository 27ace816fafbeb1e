"""Share independent pieces of work among processes, any of which may be killed."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from pcareport.processes import GRACE, run_and_exit
from pcareport.threads import cores

A = TypeVar("A")
B = TypeVar("B")

_MOST_WORKERS = 8
_ITEMS_A_WORKER = 20  # then it is replaced: the libraries underneath keep a little of each
_TRIES = 2


def in_parallel(work: Callable[[A], B], items: Sequence[A]) -> Iterator[tuple[int, B | None]]:
    """Each item's position and `work(item)`, as they finish; None if its process died twice."""
    waiting, tries = deque(range(len(items))), Counter[int]()
    busy: dict[Any, tuple[_Worker[A, B], int]] = {}
    idle: list[_Worker[A, B]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < min(cores(), _MOST_WORKERS):
                at = waiting.popleft()
                tries[at] += 1
                if worker := idle.pop() if idle else _started(work):
                    busy[worker.pipe] = worker, at
                    worker.give(items[at])
                else:
                    yield at, work(items[at])
            for pipe in wait(list(busy)) if busy else ():
                worker, at = busy.pop(pipe)
                result = worker.answer()
                if result is not None and worker.left:
                    idle.append(worker)
                else:
                    worker.stop()
                if result is None and tries[at] < _TRIES:
                    waiting.append(at)
                else:
                    yield at, result
    finally:
        for worker in [*idle, *(worker for worker, _ in busy.values())]:
            worker.stop()


class _Worker(Generic[A, B]):
    """Each has a pipe of its own, which its death closes: no one is left waiting for it."""

    def __init__(self, work: Callable[[A], B]) -> None:
        # Forking is quicker, but safe only on Linux and before there are other threads.
        can_fork = sys.platform == "linux" and hasattr(os, "fork") and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, theirs), daemon=True)
        self.left = _ITEMS_A_WORKER
        with theirs:
            self.process.start()

    def give(self, item: A) -> None:
        self.left -= 1
        with suppress(OSError):  # it has died, which reading from it will show
            self.pipe.send(item)

    def answer(self) -> B | None:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return None

    def stop(self) -> None:
        self.process.terminate()
        self.process.join(GRACE)
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _started(work: Callable[[A], B]) -> _Worker[A, B] | None:
    try:
        return _Worker(work)
    except OSError:  # no more processes are allowed
        return None


def _serve(work: Callable[[A], B], pipe: Connection) -> None:
    def take_turns() -> int:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        with suppress(EOFError, ConnectionError):
            while True:
                pipe.send(work(pipe.recv()))
                gc.collect()
                gc.freeze()  # what survives is the libraries, which need not be searched again
        return 0

    gc.freeze()
    run_and_exit(take_turns)


def _stop_with_parent() -> None:
    """A killed run must leave no process behind to hold its lock or write its files."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
