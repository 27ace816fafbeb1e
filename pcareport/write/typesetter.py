"""A second Python process that lays out one PDF, while this one analyses and draws.

It is a new interpreter, not a fork, so it is safe to start from any caller. The two exchange files
in a private folder, so neither is left waiting on a pipe when the other dies. Whatever goes wrong
there, the pages are laid out here instead, and a real fault then shows itself.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from pcareport.write.typeset import Pages, Typeset, typeset, warm_up

_PROGRAM = (
    "import gc, sys; gc.disable(); folder, *sys.path[:] = sys.argv[1:]; "
    f"from {__name__} import serve; serve(folder)"
)
_REQUEST, _RESULT = "pages.pickle", "typeset.pickle"
_running: set["Typesetter"] = set()


class Typesetter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, folder, *map(str, sys.path)],
            stdin=subprocess.PIPE,  # closed to say "begin", and by our death
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(folder)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _running.add(self)

    def submit(self, pages: Pages) -> Callable[[], Typeset]:
        """Start on these pages. The function that is returned waits for the result."""
        request = self.process.stdin
        if request is None or request.closed:
            return partial(typeset, pages)
        try:
            (self.folder / _REQUEST).write_bytes(pickle.dumps(pages))
        except OSError:  # the temporary folder is full
            return partial(typeset, pages)
        request.close()
        return partial(self._result, pages)

    def _result(self, pages: Pages) -> Typeset:
        self.process.wait()
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads((self.folder / _RESULT).read_bytes())
        return typeset(pages)

    def shutdown(self) -> None:
        self.process.kill()
        if self.process.stdin:
            self.process.stdin.close()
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
        helper.shutdown()


def _can_run_python() -> bool:
    """Where Python is embedded or frozen, `sys.executable` would start that whole application."""
    return Path(sys.executable or "").name.lower().startswith("python")


def serve(folder: str) -> None:
    warm_up()
    sys.stdin.read()
    pages = pickle.loads(Path(folder, _REQUEST).read_bytes())
    Path(folder, _RESULT).write_bytes(pickle.dumps(typeset(pages)))
    os._exit(0)  # spares the other process the wait while this one frees its objects
