"""The paper style: methods, results and limitations in prose, then tables and figures."""

from collections.abc import Sequence
from dataclasses import replace

from pcareport.analysis.result import Analysis
from pcareport.compose import appendix, manuscript, summary
from pcareport.compose.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Heading,
    Paragraph,
    Section,
    Table,
)
from pcareport.compose.references import cited
from pcareport.compose.view import View
from pcareport.options import Options
from pcareport.text import Phrase, catalogue


def sections(view: View, findings: Sequence[Section], options: Options) -> list[Section]:
    blocks = [block for section in findings for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    methods, *rest = _prose(view, summary.cautions(findings))
    if options.note:
        methods = replace(methods, blocks=[*methods.blocks, Paragraph([options.note], "note")])
    return [
        methods,
        *rest,
        Section("references", [Bullets(cited(manuscript.methods(view)), "references")]),
        Section("tables", [*tables, appendix.provenance(view)]),
        Section("figures", [block for block in blocks if isinstance(block, Figure)]),
    ]


def with_paragraphs(document: Document, analysis: Analysis) -> Document:
    """A full business report, ending with the prose for a paper: for a format one can copy from."""
    if document.options.style != "business":
        return document
    blocks: list[Block] = []
    for part in _prose(View(analysis), document.cautions):
        blocks += [Heading(part.title), *part.blocks]
    return replace(document, sections=[*document.sections, Section("manuscript", blocks)])


def limitation(caution: Phrase) -> Phrase:
    """`caution.x` in the words of a paper, `limitation.x`; without such a line, as it is."""
    key = f"limitation.{caution.key.partition('.')[2]}"
    return replace(caution, key=key) if key in catalogue("en") else caution


def _prose(view: View, cautions: Sequence[Phrase]) -> list[Section]:
    prose = [
        Section("methods", [Paragraph(manuscript.methods(view))]),
        Section("results", [Paragraph(manuscript.results(view))]),
    ]
    if cautions:
        prose.append(Section("limitations", [Paragraph([*map(limitation, cautions)])]))
    return prose
