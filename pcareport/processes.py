"""What affects a whole process: signals, the collector, temporary files. Not for the library."""

import atexit
import gc
import importlib.util
import logging
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from pcareport.write.files import abandon_publications
from pcareport.write.typesetter import stop_typesetters

INTERRUPTED = 130
_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
GRACE = 2  # seconds in which a worker may clear away its drafts


def run_and_exit(work: Callable[[], int]) -> NoReturn:
    """Tune this process for one short run, and leave nothing behind however the run ends.

    Every temporary file, a library's or a worker's too, goes into one folder that is removed.
    """
    gc.disable()  # a run is short, and collecting costs a fifth of it
    # BLAS threads would fight our other processes for the cores, which is far slower than none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # such as: home is read-only
    scratch = None

    def remove_scratch() -> None:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)

    def stop(*_: object) -> None:
        # An exception raised here could be lost in a finaliser or in a library's `except`.
        _on_stopping_signals(signal.SIG_IGN)
        try:
            _stop_workers()
            stop_typesetters()
            abandon_publications()
            remove_scratch()
        finally:
            os._exit(INTERRUPTED)

    _on_stopping_signals(stop)
    atexit.register(remove_scratch)  # first, so that it runs after the libraries' own
    with suppress(OSError):  # nowhere to write, which only some runs will mind
        scratch = tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="pcareport-")
    status = work()
    _on_stopping_signals(signal.SIG_IGN)  # the work is done, and its status stands
    gc.freeze()  # spares the interpreter a last, slow collection
    sys.exit(status)


def defer_imports(*names: str) -> None:
    """Have these submodules load only if something in them is used."""
    for name in names:
        if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            parent, _, child = name.rpartition(".")
            setattr(sys.modules[parent], child, module)


def _on_stopping_signals(handler: "signal._HANDLER") -> None:
    for name in _STOPPING:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handler)


def _stop_workers() -> None:
    if multiprocessing := sys.modules.get("multiprocessing"):
        workers = multiprocessing.active_children()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(GRACE)
            worker.kill()
