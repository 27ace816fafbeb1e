"""Run a job: compare with the history, write the outputs, then add to the history."""

import gc
import tempfile
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from filelock import FileLock, Timeout

from pcareport import processes
from pcareport.analysis.compare import TREND_LENGTH, same_data, with_comparison, with_trend
from pcareport.analysis.result import Analysis
from pcareport.analysis.run import run
from pcareport.api import check_outputs
from pcareport.errors import PcaReportError
from pcareport.jobs.index import to_index
from pcareport.jobs.job import STORED, Job, Task, file_names
from pcareport.jobs.outcome import Outcome, outcome_of
from pcareport.read.split import Piece, split
from pcareport.read.table import Table, input_paths, open_table
from pcareport.store.loading import DamagedAnalysis, as_analysis, load
from pcareport.store.saving import to_json
from pcareport.threads import cores
from pcareport.write.files import all_or_nothing, refuse_overwriting, remove_drafts
from pcareport.write.outputs import Material, write_outputs

_WAIT_FOR_LOCK = 600  # seconds
_MOST_WORKERS = 8
_REPORTS_A_WORKER = 20  # then it is replaced: the libraries underneath keep a little of each


def run_job(job: Job, helper: Executor | None) -> tuple[list[Outcome], Path | None]:
    """The outcome of each report, and the path of their index if the job is split."""
    task, inputs = job.task(file_name="index"), [job.path, *input_paths(job.data)]
    check_outputs(task.outputs, inputs, task.options)
    for path in inputs:
        if not path.exists():
            raise PcaReportError(f"There are no data for {job.period}: {path} does not exist.")
    table = open_table(job.data, task.options)
    if job.split is None:
        return [_run_task(task, table, helper)], None
    if helper:
        helper.shutdown()
    with tempfile.TemporaryDirectory(prefix="pcareport-") as folder:
        pieces = split(table, task.options, job.split, Path(folder))
        names = file_names(list(pieces))
        work = [(job.task(value, names[value]), piece) for value, piece in pieces.items()]
        for each, _ in work:
            check_outputs(each.outputs, inputs, each.options)
        refuse_overwriting([job.index], inputs)
        # With no writable home, matplotlib makes a temporary one, which workers would leave behind.
        import_module("matplotlib.font_manager")
        outcomes = [*_in_parallel(work), *_vanished(job, {each.history for each, _ in work})]
    with all_or_nothing() as batch:
        batch.write(job.index, to_index(job, task.options, outcomes).encode())
    return outcomes, job.index


def _vanished(job: Job, present: set[Path | None]) -> list[Outcome]:
    """A group that is missing from the export must not pass unnoticed."""
    message = (
        f"No rows for {job.period}, though the period before had some. "
        "If it has closed, do nothing: the next period will not expect it."
    )
    last = job.last_histories()
    return [Outcome(name, message) for history, name in last.items() if history not in present]


def _in_parallel(work: list[tuple[Task, Piece]]) -> Iterator[Outcome]:
    step = min(cores(), _MOST_WORKERS) * _REPORTS_A_WORKER
    for first in range(0, len(work), step):
        batch = work[first : first + step]
        for (task, piece), outcome in zip(batch, _attempt(batch), strict=True):
            # One killed worker breaks the whole pool, so each of its victims tries again alone.
            outcome = outcome or _attempt([(task, piece)])[0]
            yield outcome or Outcome(task.value, "Its process was killed, perhaps for memory.")


def _attempt(work: list[tuple[Task, Piece]]) -> list[Outcome | None]:
    try:
        pool = processes.pool(min(cores(), _MOST_WORKERS, len(work)))
    except (OSError, NotImplementedError):  # some sandboxes have no semaphores
        return [_run_piece(*pair) for pair in work]
    try:
        futures = [pool.submit(_run_piece, *pair) for pair in work]
        return [None if future.exception() else future.result() for future in futures]
    except BrokenExecutor:
        return [None] * len(work)
    finally:
        pool.shutdown(cancel_futures=True)


def _run_piece(task: Task, piece: Piece) -> Outcome:
    try:
        return _run_task(replace(task, options=piece.narrowed(task.options)), piece.table(), None)
    except Exception as error:  # one bad group must not stop the rest
        known = isinstance(error, PcaReportError | OSError)
        return Outcome(task.value, str(error) if known else f"{type(error).__name__}: {error}")
    finally:
        gc.collect()


def _run_task(task: Task, table: Table, helper: Executor | None) -> Outcome:
    options = task.options
    with _locked(task):
        earlier, later = _stored(task)
        previous = [*earlier.values()][-1] if earlier else None
        baseline = as_analysis(options.baseline or previous)
        analysis = with_comparison(run(table, options, baseline, task.period), baseline)
        for path, other in (earlier | later).items():
            if same_data(analysis, other):
                raise PcaReportError(
                    f"The data for {task.period} are identical to those of {path.stem}, so they "
                    f"are not a new period. Supply the right data, or delete {path} if that "
                    "period was the mistake."
                )
        if earlier:
            analysis = with_trend(analysis, earlier.values())
        material = Material(analysis, options, helper)
        with all_or_nothing() as batch:
            written = write_outputs(material, task.outputs, batch)
            if task.history:
                content = to_json(analysis, with_positions=True).encode()
                batch.write(task.history / f"{task.period}.json", content)
    return outcome_of(task.value, analysis, material.document, written)


def _stored(task: Task) -> tuple[dict[Path, Analysis], dict[Path, Analysis]]:
    """The periods before this one, in order; and the newest, if this is a rerun or a back-fill."""
    paths = sorted(task.history.glob(STORED)) if task.history else []
    earlier = [path for path in paths if path.stem < task.period][-TREND_LENGTH:]
    later = [path for path in paths if path.stem > task.period][-1:]
    return {path: _load(path) for path in earlier}, {path: _load(path) for path in later}


def _load(path: Path) -> Analysis:
    try:
        return load(path)
    except DamagedAnalysis:
        raise PcaReportError(
            f"{path} is damaged. Delete it, or run the job again with --period {path.stem}."
        ) from None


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
