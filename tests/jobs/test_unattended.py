"""Real processes. An output that is a named pipe holds a run still at a known point."""

import os
import signal
from pathlib import Path

import pytest
from cli.harness import contents, finish, posix_only, start, wait_until

import pcareport

pytestmark = posix_only


def launch(number, *more, **settings):
    return start("run", Path("job.toml").resolve(), "--period", f"2026-{number}", *more, **settings)


def held(number, pipe):
    """A run that has drafted its first output, and waits for a reader of `pipe`."""
    Path(pipe).parent.mkdir(exist_ok=True)
    os.mkfifo(pipe)
    process = launch(number)
    wait_until(lambda: drafts() or process.poll() is not None)
    return process


def drafts():
    return list(Path().rglob(".*.part"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM] if os.name == "posix" else [])
def test_a_killed_run_spoils_nothing(job, month, run, how):
    job(output=["latest.json", "{period}-scores.csv"])
    month(1), month(2), run(1)
    before = contents()
    process = held(2, "2026-02-scores.csv")
    process.send_signal(how)
    result = finish(process)
    assert result.status != 0 and "Traceback" not in result.err
    assert {path: kept for path, kept in contents().items() if path not in drafts()} == before
    assert how == signal.SIGKILL or not drafts()
    Path("2026-02-scores.csv").unlink()
    assert run(2).status == 0 and not drafts()


def test_two_runs_take_turns(job, month, run):
    job(output=["out/{period}.json", "out/{period}.csv"])
    month(1), month(2)
    first = held(1, "out/2026-01.csv")
    second = launch(2)
    Path("out/2026-01.csv").read_bytes()
    assert [finish(first).status, finish(second).status] == [0, 0]
    assert pcareport.load("history/2026-02.json").comparison.baseline.period == "2026-01"


def test_a_run_gives_up_on_a_lock_that_is_never_freed(job, month, run, monkeypatch):
    from filelock import FileLock

    job()
    month(1)
    monkeypatch.setattr("pcareport.jobs.history._WAIT_FOR_LOCK", 0)
    with FileLock("history/.lock"):
        run(1).refused("Another run")


def test_a_killed_split_run_takes_its_workers_with_it(job, month, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    job(split="branch", output=["out/{split}.json", "out/{split}.csv"])
    month(1, "ABC")
    process = held(1, "out/A.csv")
    process.kill()
    finish(process)
    assert not Path("out/A.json").exists()


def test_a_killed_worker_costs_no_report(job, month):
    psutil = pytest.importorskip("psutil")
    job(split="branch", output=["out/{split}.json", "out/{split}.csv"])
    month(1, "A")
    process = held(1, "out/A.csv")
    workers = psutil.Process(process.pid).children()
    for worker in workers:
        worker.suspend()
    Path("out/A.csv").unlink()
    for worker in workers:
        worker.kill()
    assert finish(process).status == 0
    assert Path("out/A.csv").is_file() and not drafts()


def test_japanese_names_with_no_locale_no_home_and_no_fork(job, month, tmp_path):
    job(data="売上.csv", split="branch", output="報告/{split}.pdf", history="履歴", lang="ja")
    month(1, ["東京", "大阪"]).to_csv("売上.csv", index=False)
    (temporary := tmp_path / "temporary").mkdir()
    # Not even root can write under a file.
    environment = {"LC_ALL": "C", "HOME": "/dev/null/home", "TMPDIR": str(temporary)}
    result = finish(launch(1, env=environment, cwd="/", first="del os.fork"))
    assert (result.status, result.err) == (0, "") and "報告" in result.out
    assert {path.name for path in Path("報告").iterdir()} == {"東京.pdf", "大阪.pdf", "index.html"}
    assert not list(temporary.iterdir())


def test_a_locale_that_cannot_spell_a_name_is_named(job, month):
    job(output="報告.json")
    month(1)
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = finish(launch(1, env=environment))
    if result.status:  # macOS has UTF-8 names in any locale
        result.refused("PYTHONUTF8=1")
