"""One function a command. Each returns the exit status."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from pcareport import api
from pcareport.analysis import scoring
from pcareport.cli import terminal
from pcareport.errors import PcaReportError
from pcareport.options import Options, path
from pcareport.read import account
from pcareport.read.source import Pass, Source
from pcareport.read.table import input_paths, open_table
from pcareport.write.files import all_or_nothing, refuse_overwriting

CHANGED = 3


def _tell(arguments: Namespace, lines: Iterable[str]) -> None:
    if not arguments.quiet:
        with _printing():
            print(*lines, sep="\n", flush=True)


@contextmanager
def _printing() -> Iterator[None]:
    """A reader that has had enough, as in `| head`, is no error. A full disk is."""
    try:
        yield
    except OSError as error:
        # Otherwise Python would fail again, on the way out, over what is still buffered.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise PcaReportError(f"Cannot write to standard output: {error.strerror}.") from None


def report(arguments: Namespace, options: Options, helper: Executor | None) -> int:
    outputs = [path(name) for name in arguments.output]
    analysis, written = api.produce(arguments.data, outputs, options, helper)
    _tell(arguments, terminal.summary(analysis, written, options.title))
    return 0


def demo(arguments: Namespace, options: Options, helper: Executor | None) -> int:
    folder = Path(str(files("pcareport.templates"))) / "demo"
    arguments.data = [folder / "iris.csv"]
    labels = options.labels or folder / "iris-labels.csv"
    return report(arguments, replace(options, labels=labels), helper)


def inspect(arguments: Namespace, options: Options, _: None) -> int:
    result: Pass[Any]
    source, result = Source.of(open_table(arguments.data, options), options).settle(None)
    reading = account.describe(source, result)
    _tell(arguments, terminal.inspection(reading))
    account.check_request(source, result)
    account.check_size(reading)
    return 0


def apply(arguments: Namespace, options: Options, _: None) -> int:
    from pcareport.write.scores import write_scores

    analysis = api.load(arguments.analysis)
    dataset, reading = scoring.open_new_rows(analysis, arguments.data, options)
    notes = terminal.scoring_notes(reading, filled=analysis.imputer is not None)
    blocks = scoring.score_blocks(analysis, dataset)
    if arguments.output in (None, "-"):
        if not arguments.quiet:
            print(*notes, sep="\n", file=sys.stderr)
        with _printing():
            write_scores(blocks, sys.stdout.buffer)
    else:
        output = path(arguments.output)
        if output.suffix.lower() != ".csv":
            raise PcaReportError(f"apply writes a .csv file, not {output}.")
        refuse_overwriting([output], [*input_paths(arguments.data), path(arguments.analysis)])
        with all_or_nothing() as batch, batch.open(output) as stream:
            write_scores(blocks, stream)
        _tell(arguments, [*notes, f"Wrote {output}"])
    return 0


def init(arguments: Namespace, options: Options, _: None) -> int:
    from pcareport.jobs.starter import write_starter

    job = path(arguments.output)
    period = write_starter(path(arguments.data), job, arguments.given)
    when = f" --period {period}" if period else ""
    _tell(arguments, [f"Wrote {job}. Edit it, then: pcareport run {job}{when}"])
    return 0


def run(arguments: Namespace, options: Options, helper: Executor | None) -> int:
    from pcareport.jobs.job import read_job
    from pcareport.jobs.runner import run_job

    job = read_job(path(arguments.job), arguments.period, arguments.given, options.progress)
    outcomes, index = run_job(job, helper)
    failures = list(terminal.failures(job.split, outcomes))
    for failure in failures:
        print(f"pcareport: {failure}", file=sys.stderr)
    with suppress(PcaReportError):  # the work is done, so a lost log line must not hide the status
        _tell(arguments, [terminal.log_line(job.period, outcomes, index)])
    if failures:
        return 2
    return CHANGED if job.fail_on_change and any(outcome.changes for outcome in outcomes) else 0
