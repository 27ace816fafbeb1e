"""A second Python process that lays out one PDF, while this one analyses and draws.

It is a new interpreter, not a fork, so it is safe to start from any caller. Its death closes the
pipe that this one reads, and then the pages are laid out here instead, as they are after any fault
there: a real one will show itself again.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from pcareport.write.typeset import Pages, Typeset, typeset, warm_up

_PROGRAM = (
    "import gc, sys; gc.disable(); folder, *sys.path[:] = sys.argv[1:]; "
    f"from {__name__} import serve; serve(folder)"
)
_REQUEST = "pages.pickle"  # a file, because a pipe would hold us up until it is read
_running: set["Typesetter"] = set()


class Typesetting:
    """Pages that are being laid out: by the process that sends `replies`, or else here."""

    def __init__(self, pages: Pages, replies: IO[bytes] | None = None) -> None:
        self.pages, self.replies = pages, replies

    def room(self) -> float:
        """Known early, and to be asked before `result`."""
        room = self._reply()
        return self._made_here.room if room is None else room

    def result(self) -> Typeset:
        return self._reply() or self._made_here

    def _reply(self) -> Any:
        if self.replies:
            try:
                return pickle.load(self.replies)
            except Exception:  # a broken pickle may raise anything
                self.replies = None
        return None

    @cached_property
    def _made_here(self) -> Typeset:
        return typeset(self.pages)


class Typesetter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, folder, *map(str, sys.path)],
            stdin=subprocess.PIPE,  # closed to say "begin", and by our death
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(folder)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _running.add(self)

    def submit(self, pages: Pages) -> Typesetting:
        request = self.process.stdin
        if request is None or request.closed:
            return Typesetting(pages)
        try:
            (self.folder / _REQUEST).write_bytes(pickle.dumps(pages))
        except OSError:  # the temporary folder is full
            return Typesetting(pages)
        request.close()
        return Typesetting(pages, self.process.stdout)

    def shutdown(self) -> None:
        self.stop()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            pipe.close()

    def stop(self) -> None:
        self.process.kill()
        with suppress(subprocess.TimeoutExpired):  # a signal's handler may interrupt another wait
            self.process.wait(timeout=0.5)
        _running.discard(self)


@contextmanager
def typesetter(outputs: Sequence[str | os.PathLike[str]] = ()) -> Iterator[Typesetter | None]:
    """None where a second process would save nothing or cannot be started.

    No outputs stand for the default, which is a PDF.
    """
    wanted = not outputs or any(str(output).lower().endswith(".pdf") for output in outputs)
    helper = None
    with ExitStack() as stack:
        if wanted and "weasyprint" not in sys.modules and _can_run_python():
            with suppress(OSError):
                folder = tempfile.TemporaryDirectory(
                    prefix="pcareport-", ignore_cleanup_errors=True
                )
                helper = Typesetter(Path(stack.enter_context(folder)))
                stack.callback(helper.shutdown)
        yield helper


def stop_typesetters() -> None:
    """For a process that is about to stop without unwinding."""
    for helper in list(_running):
        helper.stop()


def _can_run_python() -> bool:
    """Where Python is embedded or frozen, `sys.executable` would start that whole application."""
    return Path(sys.executable or "").name.lower().startswith("python")


def serve(folder: str) -> None:
    def reply(value: object) -> None:
        pickle.dump(value, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    warm_up()
    sys.stdin.read()
    reply(typeset(pickle.loads(Path(folder, _REQUEST).read_bytes()), announce_room=reply))
    os._exit(0)  # without the time that freeing its objects would take
