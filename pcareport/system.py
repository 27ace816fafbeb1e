"""Dealings with the operating system and the interpreter."""

import errno
import gc
from collections.abc import Iterator
from contextlib import contextmanager

from pcareport.text import Text, catalogue, say


def cause(error: OSError) -> Text:
    """The system's complaint, in the user's language."""
    key = f"system.{errno.errorcode.get(error.errno or 0)}"
    return say(key) if key in catalogue("en") else str(error.strerror or error)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Imports and layout make many objects and little garbage, so collecting only costs time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
