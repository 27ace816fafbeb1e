"""One function a command. Each returns the exit status."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from pcareport.analysis import scoring
from pcareport.analysis.intake import take
from pcareport.analysis.new_rows import open_new_rows
from pcareport.cli import terminal
from pcareport.cli.console import Console, standard_output
from pcareport.detect.account import reading_of
from pcareport.detect.checks import check
from pcareport.detect.reshaping import open_grid
from pcareport.detect.settle import settle
from pcareport.errors import PcaReportError
from pcareport.formats.files import input_paths
from pcareport.options import Options
from pcareport.produce import produce
from pcareport.store.loading import load
from pcareport.text import say
from pcareport.values import path
from pcareport.write.files import all_or_nothing
from pcareport.write.outputs import files_named_in


def report(arguments: Namespace, options: Options, console: Console) -> int:
    outputs = [path(name) for name in arguments.output]
    material, written = produce(arguments.data, outputs, options, arguments.helper)
    console.tell(terminal.summary(material, written, console.language))
    return 0


def demo(arguments: Namespace, options: Options, console: Console) -> int:
    folder = Path(str(files("pcareport.templates"))) / "demo"
    arguments.data = [folder / "iris.csv"]
    labels = options.labels or folder / "iris-labels.csv"
    return report(arguments, replace(options, labels=labels), console)


def inspect(arguments: Namespace, options: Options, console: Console) -> int:
    grid = open_grid(arguments.data, options)
    if options.n:
        console.tell(terminal.inspection(take(grid, options).reading))
        return 0
    settled = settle(grid, options)
    reading = reading_of(settled)
    console.tell(terminal.inspection(reading))
    check(settled, reading)
    return 0


def apply(arguments: Namespace, options: Options, console: Console) -> int:
    from pcareport.write.scores import write_scores

    analysis = load(arguments.analysis)
    new = open_new_rows(analysis, arguments.data, options)
    if new.doubts:
        console.note(new.doubts)
    notes = terminal.scoring_notes(new.reading, analysis)
    blocks = scoring.score_blocks(analysis, new.dataset, analysis.types, analysis.ranking)
    if arguments.output in (None, "-"):
        if not console.quiet:
            console.note(notes)
        with standard_output() as stream:
            write_scores(blocks, stream)
        return 0
    output = path(arguments.output)
    if output.suffix.lower() != ".csv":
        raise PcaReportError(say("error.apply_writes_csv", path=str(output)))
    inputs = [*input_paths(arguments.data), path(arguments.analysis), *files_named_in(options)]
    with all_or_nothing(inputs) as publication, publication.open(output) as stream:
        write_scores(blocks, stream)
    console.tell([*notes, terminal.wrote([output])])
    return 0


def init(arguments: Namespace, options: Options, console: Console) -> int:
    from pcareport.jobs.starter import write_starter

    job = path(arguments.output)
    period = write_starter(path(arguments.data), job, arguments.given)
    command = f"pcareport run {job} --period {period}" if period else f"pcareport run {job}"
    console.tell([say("terminal.wrote_job", path=str(job), command=command)])
    return 0


def run(arguments: Namespace, options: Options, console: Console) -> int:
    from pcareport.jobs.job_file import read_job
    from pcareport.jobs.runner import run_job

    job = read_job(path(arguments.job), arguments.period, arguments.given, options.progress)
    result = run_job(job, arguments.helper)
    for failure in result.failures():
        console.complain(*failure)
    with suppress(PcaReportError):  # the work is done, so a lost log line must not hide the status
        console.tell([result.log_line()])
    return result.status
