"""The few properties of tables and pictures that python-docx has no interface to."""

from typing import BinaryIO

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Pt
from docx.table import Table as WordTable
from docx.table import _Cell as WordCell
from docx.table import _Row as WordRow
from docx.text.paragraph import Paragraph as WordParagraph


def keep_whole(row: WordRow) -> None:
    _append(row._tr.get_or_add_trPr(), "cantSplit")


def make_header(row: WordRow) -> None:
    """Repeat it on each page of the table."""
    _append(row._tr.get_or_add_trPr(), "tblHeader")
    for cell in row.cells:
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM


def drop_header_rule(table: WordTable) -> None:
    table._tbl.tblPr.remove_all("w:tblLook")
    _append(table._tbl.tblPr, "tblLook", val="0600")


def rule_above(cell: WordCell) -> None:
    borders = _append(cell._tc.get_or_add_tcPr(), "tcBorders")
    _append(borders, "top", val="single", sz="2", color="BBBBBB")


def shade(cell: WordCell, colour: str) -> None:
    _append(cell._tc.get_or_add_tcPr(), "shd", val="clear", color="auto", fill=colour[1:])


def add_picture(
    paragraph: WordParagraph, picture: BinaryIO, width: float, description: str
) -> None:
    run = paragraph.add_run()
    run.add_picture(picture, width=Pt(width))
    [inline] = run.element.xpath(".//wp:inline")
    inline.docPr.set("descr", description)
    inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})  # LibreOffice's default is 3 mm


def add_logo(paragraph: WordParagraph, picture: BinaryIO, width: float) -> None:
    add_picture(paragraph, picture, width, "Logo")
    [properties] = paragraph.runs[-1].element.xpath(".//wp:docPr")
    properties.set("id", "9999")  # a header's pictures and the body's both count from 1


def _append(parent: BaseOxmlElement, tag: str, **attributes: str) -> BaseOxmlElement:
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(child)
    return child
