"""The paper style: methods and results in prose, then the report's tables and figures."""

from collections.abc import Sequence

from pcareport.compose import appendix, manuscript
from pcareport.compose.document import Bullets, Figure, Paragraph, Section, Table
from pcareport.compose.references import cited
from pcareport.compose.view import View
from pcareport.options import Options


def sections(view: View, findings: Sequence[Section], options: Options) -> list[Section]:
    blocks = [block for section in findings for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    note = [Paragraph([options.note], "note")] if options.note else []
    return [
        Section("methods", [Paragraph(manuscript.methods(view)), *note]),
        Section("results", [Paragraph(manuscript.results(view))]),
        Section("tables", [*tables, appendix.provenance(view)]),
        Section("figures", [block for block in blocks if isinstance(block, Figure)]),
        Section("references", [Bullets(cited(view), "references")]),
    ]
