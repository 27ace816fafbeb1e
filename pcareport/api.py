"""The Python interface. It imports little, so that a PDF's typesetter can start before pandas."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

from pcareport.keywords import FilePath, Keywords, shows_keywords
from pcareport.system import collector_paused
from pcareport.values import path
from pcareport.write.typesetter import typesetter

if TYPE_CHECKING:
    from pcareport.analysis.result import Analysis


@shows_keywords
def analyze(data: Any, **options: Unpack[Keywords]) -> "Analysis":
    """Analyse a file (or several), a frame or an array. The options are the command's."""
    with collector_paused():
        from pcareport.produce import analysed

        return analysed(data, options)


@shows_keywords
def report(
    data: Any,
    output: FilePath | Sequence[FilePath] | None = None,
    *more: FilePath,
    **options: Unpack[Keywords],
) -> "Analysis":
    """Write a report of a table or an `Analysis`, and return the analysis.

    Each output's extension picks its format: .pdf, .html, .docx, .pptx, .xlsx, .tex, .json or .csv.
    """
    first = [output] if isinstance(output, str | os.PathLike) else output or []
    outputs = [path(name) for name in (*first, *more)]
    with collector_paused(), typesetter(outputs) as helper:
        from pcareport.produce import reported

        return reported(data, outputs, options, helper)
