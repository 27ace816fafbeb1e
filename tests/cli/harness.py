"""Two ways to run the command: in this process, which is quick, and as a process of its own."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from pcareport import workers
from pcareport.cli.main import main

PATIENCE = 120  # seconds; reached only when a test is failing
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or a pty")


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Exit status 2, with one message that holds these words."""
        assert (self.status, self.out) == (2, ""), self
        assert self.err.startswith("pcareport: ") and self.err.count("pcareport: ") == 1, self
        assert all(word in self.err for word in words), self


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, as on a machine that cannot start processes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "_started", lambda work: None)

    def run(*words):
        return Result(main([str(word) for word in words]), *capsys.readouterr())

    return run


def start(*words, first="pass", **settings):
    """The command as a process. `first` is Python that alters its world beforehand."""
    code = f"import os, sys\n{first}\nfrom pcareport.__main__ import start\nstart()"
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", code, *map(str, words)], **streams | settings)


def finish(process, given=None):
    """Returns only once every process that inherited the pipes has gone: no orphan is left."""
    try:
        out, err = process.communicate(given, timeout=PATIENCE)
    finally:
        process.kill()
    return Result(process.returncode, (out or b"").decode(), (err or b"").decode())


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
