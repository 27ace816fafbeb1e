"""Real processes: signals, deaths and closed streams leave nothing waiting and nothing behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from cli.harness import contents, finish, posix_only, start, wait_until

from pcareport.workers import in_parallel

pytestmark = posix_only


@pytest.fixture
def temporary(table, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def helper_of(process):
    wait_until(psutil.Process(process.pid).children)
    return psutil.Process(process.pid).children()[0]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_run_and_leaves_nothing(temporary, name):
    Path("a.json").write_text("earlier")
    before = contents()
    os.mkfifo("held.csv")  # the run waits there for a reader
    heeded = f"import signal; signal.signal(signal.{name}, signal.SIG_DFL)"
    process = start(
        "report", "t.csv", "-o", "a.json", "-o", "held.csv", "-o", "a.pdf", first=heeded
    )
    helper = helper_of(process)
    wait_until(lambda: list(Path().glob(".*.part")))
    process.send_signal(getattr(signal, name))
    result = finish(process)
    assert (result.status, result.err) == (130, "")
    assert contents() == before and not list(temporary.iterdir()) and not helper.is_running()


def test_a_signal_is_not_lost_in_code_that_swallows_exceptions(temporary):
    stubborn = """
import signal, time, pcareport.cli.main
def main():
    try:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(5)
    except BaseException:
        return 0
pcareport.cli.main.main = main
"""
    assert finish(start(first=stubborn)).status == 130


def test_a_pdf_is_finished_when_the_typesetter_dies_handing_it_back(temporary):
    process = start("report", "t.csv", "--lang", "ja")
    helper = helper_of(process)
    wait_until(lambda: list(temporary.glob("*/*/pages.pickle")))
    wait_until(lambda: list(temporary.glob("*/*/weasyprint-*")))
    process.send_signal(signal.SIGSTOP)
    wait_until(
        lambda: not list(temporary.glob("*/*/weasyprint-*"))
    )  # done, and writing to the pipe
    wait_until(lambda: helper.status() != psutil.STATUS_RUNNING)
    helper.kill()
    process.send_signal(signal.SIGCONT)
    result = finish(process)
    assert (result.status, result.err) == (0, "")
    assert Path("t.pdf").read_bytes().endswith(b"%%EOF\n") and not list(temporary.iterdir())


def test_the_library_leaves_no_process_or_file_and_writes_the_same_pdf_either_way(temporary):
    program = """
import gc, os, psutil, signal, sys, tempfile, threading, pcareport
import scipy.special, threadpoolctl
gc.disable()
def state():
    return (dict(os.environ), signal.getsignal(signal.SIGTERM), threading.active_count(),
            psutil.Process().children(), os.listdir(tempfile.gettempdir()),
            [pool["num_threads"] for pool in threadpoolctl.threadpool_info()])
before = state()
pcareport.report("t.csv", "helped.pdf", lang="en", date="2027-01-02")
assert state() == before and "weasyprint" not in sys.modules
sys.executable = "/an/application/that/embeds/it"
pcareport.report("t.csv", "alone.pdf", lang="en", date="2027-01-02")
assert state() == before and "weasyprint" in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    assert Path("helped.pdf").read_bytes() == Path("alone.pdf").read_bytes()


@pytest.mark.parametrize(
    ("closed", "typed", "status"),
    [
        (0, "report - -o b.json", 2),
        (1, "report t.csv -o b.json", 0),
        (1, "apply a.json t.csv", 2),
        (1, "--help", 0),
        (2, "report absent.csv", 2),
        (2, "apply a.json t.csv", 0),
    ],
)
def test_a_closed_stream_gives_no_traceback(command, table, closed, typed, status):
    command("report", "t.csv", "-o", "a.json")
    result = finish(start(*typed.split(), preexec_fn=lambda: os.close(closed)))
    assert result.status == status and "Traceback" not in result.err
    assert "pcareport:" not in result.out


def test_without_the_subsetter_all_is_quiet(table, monkeypatch):
    Path("sitecustomize.py").write_text("""
import cffi
dlopen = cffi.FFI.dlopen
def without_subsetter(self, name, flags=0):
    return dlopen(self, name.replace("subset", "absent"), flags)
cffi.FFI.dlopen = without_subsetter
""")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    monkeypatch.setenv("PYTHONWARNINGS", "error::DeprecationWarning")
    result = finish(start("report", "t.csv", "--lang", "en", first="sys.executable = ''"))
    assert (result.status, result.err) == (0, "") and Path("t.pdf").stat().st_size < 1e6


def test_a_worker_that_dies_costs_only_its_own_item(tmp_path):
    program = """
import os, pathlib, signal
from pcareport.workers import in_parallel
def work(number):
    tried = pathlib.Path(str(number))
    if number == 3 or (number == 5 and not tried.exists()):
        tried.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return number * number
if __name__ == "__main__":
    results = dict(in_parallel(work, range(50)))
    assert results == {number: number * number for number in range(50)} | {3: None}
"""
    (tmp_path / "program.py").write_text(program)
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_work_is_done_here_where_no_process_can_start(monkeypatch):
    def refused(_):
        raise BlockingIOError

    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", refused)
    assert list(in_parallel(abs, [-1, -2])) == [(0, 1), (1, 2)]
