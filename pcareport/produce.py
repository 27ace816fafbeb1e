"""From data and options to an analysis and its files, for Python and the command alike."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcareport.analysis.compare import with_comparison
from pcareport.analysis.labels import read_labels
from pcareport.analysis.naming import names_for
from pcareport.analysis.result import Analysis
from pcareport.analysis.run import run
from pcareport.detect.reshaping import open_grid
from pcareport.errors import PcaReportError, examples
from pcareport.formats.files import input_paths
from pcareport.formats.parquet import files_in
from pcareport.options import BRANDING, LOOK, Options
from pcareport.store.loading import as_analysis
from pcareport.text import say
from pcareport.threads import one_blas_thread
from pcareport.write.files import all_or_nothing
from pcareport.write.outputs import Material, check_outputs, write_outputs
from pcareport.write.typesetter import Typesetter

Given = Mapping[str, object]


def produce(
    data: Any, outputs: list[Path], options: Options, helper: Typesetter | None = None
) -> tuple[Material, list[Path]]:
    """What was reported, and the paths that were written."""
    if isinstance(data, Analysis):
        named = inputs = data.dataset.paths if data.dataset else []
    else:
        named = input_paths(data)
        inputs = [file for path in named for file in (files_in(path) if path.is_dir() else [path])]
    outputs = outputs or [_default_output(named)]
    check_outputs(outputs, inputs, options)
    analysis = data if isinstance(data, Analysis) else _run(data, options)
    material = Material(analysis, options, helper)
    with all_or_nothing(inputs) as publication:
        return material, write_outputs(material, outputs, publication)


@one_blas_thread()
def analysed(data: Any, given: Given) -> Analysis:
    """Options of appearance are kept for a later report."""
    analysis = _run(data, Options().updated(given))
    look = {name: value for name, value in given.items() if _is_look(name) and name != "labels"}
    return replace(analysis, look=look) if look else analysis


@one_blas_thread()
def reported(data: Any, outputs: list[Path], given: Given, helper: Typesetter | None) -> Analysis:
    if not isinstance(data, Analysis):
        return produce(data, outputs, Options().updated(given), helper)[0].analysis
    options = Options().updated(data.look).updated(given)
    if late := [name for name, value in given.items() if value is not None and not _is_look(name)]:
        raise PcaReportError(say("error.finished_analysis", options=examples(late)))
    if options.labels is not None:
        labels, anchor = names_for(data, data.labels | read_labels(options.labels), None)
        data = replace(data, labels=labels, anchor=anchor)
    return produce(data, outputs, options, helper)[0].analysis


def _is_look(name: str) -> bool:
    return Options.declared()[name].metadata["group"] in (LOOK, BRANDING)


def _run(data: Any, options: Options) -> Analysis:
    baseline = as_analysis(options.baseline)
    return with_comparison(run(open_grid(data, options), options, baseline), baseline)


def _default_output(inputs: list[Path]) -> Path:
    if len(inputs) != 1 or not (inputs[0].is_file() or inputs[0].is_dir()):
        return Path("report.pdf")
    return Path((Path(inputs[0].name.removesuffix(".gz")).stem or "report") + ".pdf")
