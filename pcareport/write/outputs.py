"""Write an analysis in whichever formats the file names ask for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from markupsafe import Markup

from pcareport.analysis.result import Analysis
from pcareport.compose.build import compose
from pcareport.compose.document import Document
from pcareport.compose.supplement import with_paragraphs
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.store.saving import to_json
from pcareport.text import say
from pcareport.write.files import Publication, refuse_overwriting
from pcareport.write.typesetter import Typesetter


@dataclass(frozen=True)
class Material:
    analysis: Analysis
    options: Options
    helper: Typesetter | None = None
    confidential: bool = False  # one group's share of a table: its JSON says no more than its pages

    @cached_property
    def document(self) -> Document:
        return compose(self.analysis, self.options)

    def in_style(self, style: str) -> Document:
        """The files of --figures belong to the style that was asked for."""
        if style == self.options.style:
            return self.document
        return compose(self.analysis, replace(self.options, style=style, figures=None))


# Each writer imports its libraries only when it is used.
def _pdf(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.pdf import to_pdf

    stream.write(to_pdf(material.document, material.analysis, material.helper))


def _html(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.html import to_html

    stream.write(to_html(material.document).encode())


def _json(material: Material, stream: BinaryIO) -> None:
    if not material.confidential:
        stream.write(to_json(material.analysis).encode())
        return
    from pcareport.write.confidential import confidential_json
    from pcareport.write.html import render

    page = render(material.document, picture=lambda _: Markup())
    stream.writelines(confidential_json(material.analysis, page))


def _csv(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.scores import write_scores

    write_scores(material.analysis.score_blocks(), stream)


def _docx(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.word import write_docx

    write_docx(with_paragraphs(material.document, material.analysis), stream)


def _pptx(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.slides import write_pptx

    write_pptx(material.in_style("business"), stream)


def _xlsx(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.excel import write_xlsx

    analysis = material.analysis
    scores = analysis.score_blocks(quality=True) if analysis.dataset else ()
    options = material.options
    if options.style == "brief":  # a workbook has every table
        options = replace(options, style="business")
    write_xlsx(compose(analysis, options, complete=True), scores, stream)


def _tex(material: Material, stream: BinaryIO) -> None:
    from pcareport.write.latex import to_latex

    stream.write(to_latex(material.in_style("paper")).encode())


WRITERS: dict[str, Callable[[Material, BinaryIO], None]] = {
    ".pdf": _pdf,
    ".html": _html,
    ".docx": _docx,
    ".pptx": _pptx,
    ".xlsx": _xlsx,
    ".tex": _tex,
    ".json": _json,
    ".csv": _csv,
}


def check_formats(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in WRITERS:
            endings = " ".join(WRITERS)
            raise PcaReportError(say("error.output_format", path=str(path), endings=endings))


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path], options: Options) -> None:
    """Refuse before the work starts what would only be refused after it."""
    check_formats(outputs)
    refuse_overwriting(outputs, [*inputs, *files_named_in(options)])


def files_named_in(options: Options) -> list[Path]:
    """The inputs other than the table."""
    named = [options.labels, options.baseline, options.join, options.css, options.logo]
    templates = options.templates.rglob("*") if options.templates else ()
    return [path for path in (*named, *templates) if isinstance(path, Path)]


def write_outputs(
    material: Material, paths: Sequence[Path], publication: Publication
) -> list[Path]:
    publication.inputs += files_named_in(material.options)
    written = list(dict.fromkeys(paths))
    for path in written:
        with publication.open(path) as stream:
            WRITERS[path.suffix.lower()](material, stream)
    if folder := material.options.figures:
        from pcareport.write.pictures import each_alone

        for name, content in each_alone(material.document, material.options.figure_format):
            publication.write(folder / name, content)
        written.append(folder)
    return written
