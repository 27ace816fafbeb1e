"""Dealings with the operating system and the interpreter."""

import errno
import gc
import os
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


@contextmanager
def variable_set(name: str, value: str) -> Iterator[None]:
    """For a library that takes a setting only from the environment."""
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = before
