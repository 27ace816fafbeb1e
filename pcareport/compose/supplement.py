"""The paper style: methods, results and limitations in prose, then tables and figures."""

from collections.abc import Sequence
from dataclasses import replace

from pcareport.analysis.result import Analysis
from pcareport.compose import appendix, methods, results, summary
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
from pcareport.compose.verdict import doubts
from pcareport.compose.view import View
from pcareport.options import Options
from pcareport.text import Phrase, Reference, catalogue, say


def sections(view: View, findings: Sequence[Section], options: Options) -> list[Section]:
    """Tables and figures stand in the order in which the text first cites them."""
    exhibits = [each for topic in results.TOPICS for each in results.exhibits(findings, topic)]
    tables = [each for each in exhibits if isinstance(each, Table)]
    opening, *rest = _prose(view, findings, summary.cautions(findings))
    if options.note:
        opening = replace(opening, blocks=[*opening.blocks, Paragraph([options.note], "note")])
    return [
        opening,
        *rest,
        Section("references", [Bullets(cited(methods.sentences(view)), "references")]),
        Section("tables", [appendix.provenance(view), *tables]),
        Section("figures", [each for each in exhibits if isinstance(each, Figure)]),
    ]


def with_paragraphs(document: Document, analysis: Analysis) -> Document:
    """A full business report, ending with the prose for a paper: for a format one can copy from."""
    if document.options.style != "business":
        return document
    blocks: list[Block] = []
    for part in _prose(View(analysis), document.sections, document.cautions):
        blocks += [Heading(part.title), *part.blocks]
    return replace(document, sections=[*document.sections, Section("manuscript", blocks)])


def limitation(caution: Phrase) -> Phrase:
    """`caution.x` in the words of a paper, `limitation.x`; without such a line, as it is."""
    key = f"limitation.{caution.key.partition('.')[2]}"
    return replace(caution, key=key) if key in catalogue("en") else caution


def _prose(view: View, findings: Sequence[Section], cautions: Sequence[Phrase]) -> list[Section]:
    done = methods.paragraphs(view)
    done[-1].append(say("shown.provenance", table=Reference("provenance")))
    prose = [
        Section("methods", [*map(Paragraph, done)]),
        Section("results", [*map(Paragraph, results.paragraphs(view, findings))]),
    ]
    if cautions := [*cautions, *doubts(view.analysis)]:
        prose.append(Section("limitations", [Paragraph([*map(limitation, cautions)])]))
    return prose
