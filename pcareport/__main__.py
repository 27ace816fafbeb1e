"""The command's process. Tricks that affect a whole process live here, never in the library."""

import gc
import io
import logging
import os
import signal
import sys

from pcareport.cli.main import main


def start() -> None:
    gc.disable()  # a run is short, and collecting costs a fifth of it
    # BLAS threads would fight our other processes for the cores, which is far slower than none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # such as: home is read-only
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = main()
    gc.freeze()  # spares the interpreter a last, slow collection
    sys.exit(status)


if __name__ == "__main__":
    start()
