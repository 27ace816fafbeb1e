"""Run a job: compare with the history, then publish the outputs and the history together."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pcareport.analysis.compare import with_comparison
from pcareport.analysis.naming import is_component
from pcareport.analysis.periods.seasons import with_past
from pcareport.analysis.result import Analysis
from pcareport.analysis.run import run
from pcareport.detect.reshaping import open_grid
from pcareport.detect.splitting import Branch, split
from pcareport.errors import PcaReportError
from pcareport.formats.files import input_paths
from pcareport.jobs.history import locked
from pcareport.jobs.index import to_index
from pcareport.jobs.job import Job, Task
from pcareport.jobs.names import file_names
from pcareport.jobs.outcome import Outcome, Result, outcome_of
from pcareport.options import Options
from pcareport.prepare.grid import Grid
from pcareport.store.loading import as_analysis
from pcareport.text import say
from pcareport.values import COMPARISON
from pcareport.words import folded
from pcareport.workers import in_parallel
from pcareport.write.files import (
    Publication,
    all_or_nothing,
    drafting,
    refuse_overwriting,
    remove_drafts,
)
from pcareport.write.outputs import Material, check_outputs, files_named_in, write_outputs
from pcareport.write.typesetter import Typesetter


@dataclass(frozen=True)
class _Group:
    task: Task
    branch: Branch
    column: str
    inputs: list[Path]


def run_job(job: Job, helper: Typesetter | None) -> Result:
    task, inputs = job.task(file_name="index"), [job.path, *input_paths(job.data)]
    _check(task, inputs)
    for path in inputs:
        if not path.exists():
            period = str(job.period)
            raise PcaReportError(say("error.no_data_for_period", period=period, path=str(path)))
    if job.split is None:
        grid = open_grid(job.data, task.options)
        with _publishing(job, _files(task), inputs) as publication:
            return Result(job, [_report(task, grid, publication, helper)])
    if helper:
        helper.shutdown()
    with tempfile.TemporaryDirectory(prefix="pcareport-") as folder:
        branches = split(job.data, task.options, job.split, Path(folder))
        return Result(job, _run_split(job, task, branches, inputs))


def _run_split(
    job: Job, whole: Task, branches: dict[str, Branch], inputs: list[Path]
) -> list[Outcome]:
    """Workers only draft. Every good group's files then appear at once, with the index."""
    names = file_names(list(branches))
    groups = [
        _Group(job.task(value, names[value]), branch, str(job.split), inputs)
        for value, branch in branches.items()
    ]
    for group in groups:
        _check(group.task, inputs, job.index)
    files = [job.index, *(path for group in groups for path in _files(group.task))]
    outcomes = [Outcome(group.task.value, (say("error.group_killed"),)) for group in groups]
    with _publishing(job, files, inputs) as publication:
        for at, result in in_parallel(_draft_group, groups):
            if result:
                outcomes[at], drafts = result
                publication.adopt(drafts)
        outcomes += _vanished(job, groups)
        publication.write(job.index, to_index(job, whole.options, outcomes).encode())
    return outcomes


def _check(task: Task, inputs: list[Path], *index: Path) -> None:
    check_outputs(task.outputs, inputs, task.options)
    refuse_overwriting(index, [*inputs, *files_named_in(task.options)])
    if task.history:
        task.history.refuse_outputs([*task.outputs, *index])


def _files(task: Task) -> list[Path]:
    return [*task.outputs, task.history.path(task.period)] if task.history else task.outputs


@contextmanager
def _publishing(job: Job, files: list[Path], inputs: list[Path]) -> Iterator[Publication]:
    """Drafts that a killed run or a killed worker left behind go too."""
    with locked(job.history_root):
        with all_or_nothing(inputs) as publication:
            publication.awaited = files
            yield publication
            files = [*files, *(draft.target for draft in publication.drafts)]  # with the figures
        remove_drafts(files)


def _vanished(job: Job, groups: list[_Group]) -> list[Outcome]:
    """A group that is missing from the export must not pass unnoticed."""
    present = {group.task.history.folder for group in groups if group.task.history}
    error = (say("error.group_vanished", period=str(job.period)),)
    return [Outcome(name, error) for path, name in job.last_groups().items() if path not in present]


def _draft_group(group: _Group) -> tuple[Outcome, Publication]:
    """One bad group must not stop the rest."""
    task = group.task
    try:
        grid, options = group.branch.opened(_for_one_group(task.options, group.column))
        with drafting(group.inputs) as publication:
            return _report(replace(task, options=options), grid, publication, None), publication
    except PcaReportError as error:
        return Outcome(task.value, error.args), Publication()
    except Exception as error:
        message = f"{type(error).__name__}: {error}"
        return Outcome(task.value, (message,), is_unexpected=True), Publication()


def _for_one_group(options: Options, column: str) -> Options:
    """Conditions on the split column have done their work, and would print other groups' names."""
    where = (each for each in options.where if folded(COMPARISON.split(each)[0]) != folded(column))
    return replace(options, where=tuple(where))


def _without_row_labels(analysis: Analysis) -> Analysis:
    """The labels file names the other groups' rows too."""
    labels = analysis.labels
    kept = [name for name in labels if name in analysis.variables or is_component(name)]
    return replace(analysis, labels={name: labels[name] for name in kept})


def _with_own_highlights(analysis: Analysis, options: Options) -> Options:
    """The highlights of a split job are for all groups. Each keeps those that it has."""
    own = {name for groups in analysis.groupings for name in groups.names}
    own.update(map(str, analysis.rows.names) if analysis.rows else ())
    own.update(str(row.label) for row in (analysis.ranking.rows if analysis.ranking else ()))
    return replace(options, highlight=tuple(name for name in options.highlight if name in own))


def _report(task: Task, grid: Grid, publication: Publication, helper: Typesetter | None) -> Outcome:
    analysis = _analysed(task, grid)
    is_group = task.value is not None
    options = _with_own_highlights(analysis, task.options) if is_group else task.options
    material = Material(analysis, options, helper, confidential=is_group)
    written = write_outputs(material, task.outputs, publication)
    if task.history:
        task.history.add(_without_row_labels(analysis) if is_group else analysis, publication)
    return outcome_of(task.value, material, written)


def _analysed(task: Task, grid: Grid) -> Analysis:
    history, baseline = task.history, as_analysis(task.options.baseline)
    compare = "previous" if baseline else task.compare
    with_types = None
    if history and not baseline:
        baseline, with_types = history.baseline(compare), history.last_with_types()
    analysis = run(grid, task.options, baseline, str(task.period), with_types)
    if history:
        history.refuse_repeat(analysis)
    analysis = with_comparison(analysis, baseline)
    if history and baseline:
        return with_past(analysis, history.past(baseline, compare))
    return analysis
