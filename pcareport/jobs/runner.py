"""Run a job: compare with the history, write the outputs, then add to the history."""

import gc
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from pcareport import processes
from pcareport.analysis.compare import TREND_LENGTH, same_data, with_trend
from pcareport.analysis.run import run
from pcareport.analysis.store import load, to_json
from pcareport.api import check_outputs
from pcareport.errors import PcaReportError
from pcareport.jobs.index import to_index
from pcareport.jobs.job import Job, Task, file_names
from pcareport.jobs.outcome import Outcome, outcome_of
from pcareport.read.source import Source
from pcareport.read.split import Piece, split
from pcareport.read.table import Table, input_paths, open_table
from pcareport.write.files import all_or_nothing, refuse_overwriting, remove_drafts
from pcareport.write.outputs import Material, write_outputs

_WAIT_FOR_LOCK = 600  # seconds
_REPORTS_A_WORKER = 20  # then it is replaced: the libraries underneath keep a little of each


def run_job(job: Job, helper: Executor | None) -> tuple[list[Outcome], Path | None]:
    """The outcome of each report, and the path of their index if the job is split."""
    task, inputs = job.task(file_name="index"), input_paths(job.data)
    check_outputs(task.outputs, inputs, task.options)
    table = open_table(job.data, task.options)
    if job.split is None:
        return [_run_task(task, table, helper)], None
    if helper:
        helper.shutdown()
    with tempfile.TemporaryDirectory(prefix="pcareport-") as folder:
        pieces = split(Source.of(table, task.options), job.split, Path(folder))
        names = file_names(list(pieces))
        work = [(job.task(value, names[value]), piece) for value, piece in pieces.items()]
        refuse_overwriting(
            [job.index, *(path for each, _ in work for path in each.outputs)], inputs
        )
        outcomes = list(_in_parallel(work))
    with all_or_nothing() as batch:
        batch.write(job.index, to_index(job, task.options, outcomes).encode())
    return outcomes, job.index


def _in_parallel(work: list[tuple[Task, Piece]]) -> Iterator[Outcome]:
    workers = min(processes.cores(), len(work), 8)
    step = workers * _REPORTS_A_WORKER
    for first in range(0, len(work), step):
        with processes.pool(workers) as pool:
            batch = work[first : first + step]
            futures = [pool.submit(_run_piece, *pair) for pair in batch]
            try:
                for (task, _), future in zip(batch, futures, strict=True):
                    try:
                        yield future.result()
                    except BrokenExecutor:
                        yield Outcome(task.value, "Its process was killed. Run the job again.")
            finally:
                pool.shutdown(cancel_futures=True)


def _run_piece(task: Task, piece: Piece) -> Outcome:
    if task.options.title is None or (task.value or "") not in task.options.title:
        task = replace(task, options=replace(task.options, subject=task.value))
    try:
        return _run_task(task, piece.table(), None)
    except Exception as error:  # one bad group must not stop the rest
        known = isinstance(error, PcaReportError | OSError)
        return Outcome(task.value, str(error) if known else f"{type(error).__name__}: {error}")
    finally:
        gc.collect()


def _run_task(task: Task, table: Table, helper: Executor | None) -> Outcome:
    options = task.options
    with _locked(task):
        stored = _stored_before(task)
        previous = load(stored[-1]) if stored else None
        analysis = run(table, replace(options, baseline=options.baseline or previous), task.period)
        if previous and same_data(analysis, previous):
            raise PcaReportError(
                f"The data for {task.period} are identical to those of {stored[-1].stem}, so they "
                "are not a new period. Supply the new data and run again."
            )
        if previous:
            analysis = with_trend(analysis, [*map(load, stored[-TREND_LENGTH:-1]), previous])
        material = Material(analysis, options, helper)
        with all_or_nothing() as batch:
            written = write_outputs(material, task.outputs, batch)
            if task.history:
                content = to_json(analysis, with_positions=True).encode()
                batch.write(task.history / f"{task.period}.json", content)
    return outcome_of(task.value, analysis, material.document, written)


def _stored_before(task: Task) -> list[Path]:
    stored = task.history.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].json") if task.history else ()
    return sorted(path for path in stored if path.stem < task.period)


@contextmanager
def _locked(task: Task) -> Iterator[None]:
    """Runs that share a history take turns. The system frees the lock of a run that is killed."""
    if task.history is None:
        yield
        return
    task.history.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(task.history / ".lock", timeout=_WAIT_FOR_LOCK):
            for path in (*task.outputs, task.history / f"{task.period}.json"):
                remove_drafts(path)
            yield
    except Timeout:
        raise PcaReportError(
            f"Another run is still using {task.history}. Try again later."
        ) from None
