"""Helper processes. Only the command starts them; the library never does."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from pcareport.threads import cores
from pcareport.write.typeset import warm_up


def pool(workers: int) -> ProcessPoolExecutor:
    # Forking is quicker, but safe only on Linux and before there are other threads.
    can_fork = sys.platform == "linux" and hasattr(os, "fork") and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    return ProcessPoolExecutor(workers, context, initializer=_prepare)


@contextmanager
def typesetter() -> Iterator[Executor | None]:
    """A process that loads WeasyPrint at once; none where it could not run beside this one."""
    try:
        helper = pool(1) if cores() > 1 else None
    except (OSError, NotImplementedError):  # some sandboxes have no semaphores
        helper = None
    if helper is None:
        yield None
        return
    with helper:
        others = set(multiprocessing.active_children())
        loading = helper.submit(warm_up)
        started = set(multiprocessing.active_children()) - others
        try:
            yield helper
        finally:
            if not loading.done():  # never needed, so do not wait for it
                for process in started:
                    process.kill()


def _prepare() -> None:
    gc.disable()
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # a spawned process inherits nothing
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A killed run must leave no process behind to hold its lock or write its files."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
