"""The Word file around the report: its pages, logo, properties and archive."""

import datetime
import io
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Mm, Pt
from PIL import Image, ImageOps

from pcareport.compose.document import Document
from pcareport.errors import PcaReportError
from pcareport.figures.style import FULL_WIDTH
from pcareport.text import shortened
from pcareport.write.branding import read_logo
from pcareport.write.grid import writable
from pcareport.write.word_styles import set_styles, style_id, xml

_PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}  # millimetres
_LOGO_WIDTH, _LOGO_HEIGHT = 110, 38  # points, at most
_LEFTOVERS = ("thumbnail", "extended-properties", "stylesWithEffects", "customXml")
_LONGEST_PROPERTY = 255


def new_file(document: Document) -> Any:
    word: Any = docx.Document()
    # The library's template is a Word 2011 file, with a preview and the name of its maker.
    for links in (word.part.package.rels, word.part.rels):
        for key in [key for key, link in links.items() if link.reltype.endswith(_LEFTOVERS)]:
            del links[key]
    word.settings.element[:] = xml(
        '<w:characterSpacingControl w:val="compressPunctuation"/><w:compat><w:compatSetting '
        'w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/>'
        '</w:compat><w:themeFontLang w:val="en-GB" w:eastAsia="ja-JP"/>'
    )
    properties, title = word.core_properties, writable(document.voice.inline(document.title))
    properties.title = shortened(title, _LONGEST_PROPERTY)
    properties.author = shortened(writable(document.options.author or ""), _LONGEST_PROPERTY)
    properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.datetime.combine(
        document.date, datetime.time()
    )
    set_styles(word, document)
    _set_pages(word.sections[0], document, shortened(title, 60))
    return word


def save(word: Any, stream: BinaryIO) -> None:
    """python-docx stamps each part with the time of day, so the parts are packed again."""
    stamped, undated = io.BytesIO(), io.BytesIO()
    word.save(stamped)
    with zipfile.ZipFile(stamped) as parts, zipfile.ZipFile(undated, "w") as archive:
        for name in parts.namelist():
            method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), method)
    stream.write(undated.getvalue())


def add_paragraph(place: Any, style: str, text: str = "") -> Any:
    paragraph = place.add_paragraph(text)
    paragraph._p.style = style_id(style)  # by name, python-docx searches every style each time
    return paragraph


def add_picture(paragraph: Any, picture: BinaryIO, width: float, description: str) -> None:
    shape = paragraph.add_run().add_picture(picture, width=Pt(width))
    inline = shape._inline
    inline.docPr.set("descr", description)
    inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})  # LibreOffice's default is 3 mm


def add_field(paragraph: Any, instruction: str) -> None:
    paragraph._p.extend(
        xml(
            '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
            f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
            '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
            '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
        )
    )


def _set_pages(section: Any, document: Document, running_title: str) -> None:
    options = document.options
    section.page_width, section.page_height = map(Mm, _PAPER[options.paper])
    section.left_margin = section.right_margin = (section.page_width - Pt(FULL_WIDTH)) // 2
    section.top_margin, section.bottom_margin = Mm(21), Mm(19)
    section.header_distance = section.footer_distance = Mm(10)
    section.different_first_page_header_footer = True
    section.header.paragraphs[0].add_run(running_title)
    first = section.first_page_header.paragraphs[0]
    if options.logo:
        first._p.style, first.alignment = "Normal", WD_ALIGN_PARAGRAPH.RIGHT
        add_picture(first, *_logo(options.logo), "Logo")
        first._p.xpath(".//wp:docPr")[0].set("id", "9999")  # the body's pictures count from 1 too
    for footer in (section.first_page_footer, section.footer):
        line = footer.paragraphs[0]
        line.paragraph_format.tab_stops.add_tab_stop(Pt(FULL_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
        line.add_run(writable(options.footer or "") + "\t")
        add_field(line, "PAGE")
        line.add_run(" / ")
        add_field(line, "NUMPAGES")


def _logo(path: Path) -> tuple[BinaryIO, float]:
    """The picture and its width. Saved afresh, since python-docx refuses some sound JPEG files."""
    content, media_type = read_logo(path)
    if media_type == "image/svg+xml":
        raise PcaReportError(
            f"A Word report cannot show the SVG logo {path}. Give --logo a PNG or JPEG picture."
        )
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGBA")
    picture.thumbnail((1200, 1200))
    saved = io.BytesIO()
    picture.save(saved, "png", icc_profile=None)
    return saved, min(_LOGO_WIDTH, _LOGO_HEIGHT * picture.width / picture.height)
