"""The Python interface."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcareport.analysis.compare import with_comparison
from pcareport.analysis.labels import read_labels
from pcareport.analysis.naming import names_for
from pcareport.analysis.result import Analysis
from pcareport.analysis.run import run
from pcareport.errors import PcaReportError, listed
from pcareport.options import BRANDING, LOOK, Options, path
from pcareport.read.table import input_paths, open_table
from pcareport.store.loading import as_analysis, load
from pcareport.write.files import all_or_nothing, refuse_overwriting
from pcareport.write.outputs import Material, check_formats, write_outputs

__all__ = ["Analysis", "analyze", "load", "report"]
Output = str | os.PathLike[str]


def analyze(data: Any, **options: Any) -> Analysis:
    """Analyse a file (or several), a DataFrame or an array. The options are the command's."""
    chosen = Options().updated(options)
    return _analysed(data, chosen)


def report(
    data: Any, output: Output | Sequence[Output] | None = None, *more: Output, **options: Any
) -> Analysis:
    """Write a report of a table or an `Analysis`, and return the analysis.

    Each output's extension picks its format: .pdf, .html, .docx, .xlsx, .tex, .json or .csv.
    """
    first = [output] if isinstance(output, str | os.PathLike) else output or []
    chosen = Options().updated(options)
    if isinstance(data, Analysis):
        data = _restyled(data, chosen, [name for name in options if options[name] is not None])
    return produce(data, [path(name) for name in (*first, *more)], chosen)[0]


def produce(
    data: Any, outputs: list[Path], options: Options, helper: Executor | None = None
) -> tuple[Analysis, list[Path]]:
    """The analysis, and the paths that were written."""
    inputs = input_paths(data)
    if isinstance(data, Analysis) and data.dataset:
        inputs = list(data.dataset.paths)
    outputs = outputs or [_default_output(inputs)]
    check_outputs(outputs, inputs, options)
    analysis = data if isinstance(data, Analysis) else _analysed(data, options)
    with all_or_nothing() as batch:
        return analysis, write_outputs(Material(analysis, options, helper), outputs, batch)


def _analysed(data: Any, options: Options) -> Analysis:
    baseline = as_analysis(options.baseline)
    return with_comparison(run(open_table(data, options), options, baseline), baseline)


def check_outputs(outputs: list[Path], inputs: list[Path], options: Options) -> None:
    check_formats(outputs)
    refuse_overwriting(
        outputs, [*inputs, options.labels, options.baseline, options.css, options.logo]
    )
    refuse_overwriting(outputs, options.templates.glob("*") if options.templates else ())


def _default_output(inputs: list[Path]) -> Path:
    if len(inputs) != 1 or not inputs[0].is_file():
        return Path("report.pdf")
    return Path(Path(inputs[0].name.removesuffix(".gz")).stem + ".pdf")


def _restyled(analysis: Analysis, options: Options, given: list[str]) -> Analysis:
    declared = Options.declared()
    if late := [name for name in given if declared[name].metadata["group"] not in (LOOK, BRANDING)]:
        raise PcaReportError(
            f"{listed(late)} cannot change a finished analysis. Pass it to analyze() instead."
        )
    if options.labels is None:
        return analysis
    labels, anchor = names_for(analysis, analysis.labels | read_labels(options.labels), None)
    return replace(analysis, labels=labels, anchor=anchor)
