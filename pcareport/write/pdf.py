"""PDF: pages by WeasyPrint, with matplotlib's own vector figures set into them.

WeasyPrint sets SVG text letter by letter, which is slow and loses kerning. So it lays out a tiny
placeholder image for each figure, and each placeholder is then swapped for the real drawing.
Position and tags stay WeasyPrint's, and the two libraries can work at the same time.
"""

import datetime
import hashlib
import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from markupsafe import Markup

from pcareport.analysis.result import Analysis
from pcareport.compose.document import Document, Figure
from pcareport.errors import PcaReportError
from pcareport.figures.style import TALLEST
from pcareport.text import say
from pcareport.write import html
from pcareport.write.confidential import confidential_json
from pcareport.write.typeset import PageOne, Pages
from pcareport.write.typesetter import Typesetter, Typesetting

if TYPE_CHECKING:
    import pikepdf

# A placeholder is a column of grey pixels that spell this, and then its figure's name.
_MARK = b"figure:"
_TALLEST_PLACEHOLDER = 100


@dataclass(frozen=True)
class _Packed:
    """A file to attach. That of a wide table is too large to hold unpacked."""

    content: bytes
    size: int
    checksum: bytes

    @classmethod
    def of(cls, pieces: Iterable[bytes]) -> "_Packed":
        packer = zlib.compressobj(1)  # digits pack almost as well at the quickest level
        packed, size, digest = [], 0, hashlib.md5(usedforsecurity=False)
        for piece in pieces:
            packed.append(packer.compress(piece))
            size += len(piece)
            digest.update(piece)
        return cls(b"".join([*packed, packer.flush()]), size, digest.digest())


def to_pdf(document: Document, analysis: Analysis, helper: Typesetter | None = None) -> bytes:
    pages = _pages(document)
    layout = helper.submit(pages) if helper else Typesetting(pages)
    # Everything from here to its result overlaps with the helper's work, imports too.
    numbers = _Packed.of(confidential_json(analysis, pages.html))
    import pikepdf

    from pcareport.write.pictures import as_pdf_pages

    figures = as_pdf_pages(document.with_room(layout.room()))
    laid_out, output = layout.result(), io.BytesIO()
    with (
        pikepdf.open(io.BytesIO(figures)) as drawings,
        pikepdf.open(io.BytesIO(laid_out.pdf)) as pdf,
    ):
        names = [figure.name for figure in document.figures]
        shown = _set_figures(pdf, dict(zip(names, drawings.pages[1:], strict=True)))
        if lost := [name for name in names if _id(name) in laid_out.anchors and name not in shown]:
            raise PcaReportError(say("error.figure_lost", name=lost[0]))
        _attach(pdf, numbers, document.date)
        pdf.save(
            output,
            deterministic_id=True,
            fix_metadata_version=False,
            object_stream_mode=pikepdf.ObjectStreamMode.generate,
        )
    return output.getvalue()


def _pages(document: Document) -> Pages:
    resources: dict[str, bytes] = {}

    def served(name: str, content: bytes) -> str:
        resources[f"report:/{name}"] = content
        return f"report:/{name}"

    def placeholder(figure: Figure) -> Markup:
        pixels = _MARK + figure.name.encode()
        url = served(f"{figure.name}.pgm", b"P5 1 %d 255 " % len(pixels) + pixels)
        image = Markup(
            '<img id="{}" class="{}" src="{}" alt="{}" style="width: {}pt; height: {}pt">'
        )
        kind, about = "elastic" if figure.least_height else "", html.describe(document, figure)
        return image.format(_id(figure.name), kind, url, about, figure.width, figure.height)

    page, css = html.render(document, placeholder), html.style_sheet(document, "print.css")
    css = html.font_faces(page + css + _logo_text(document), served) + css
    page_one = None
    if document.summary:
        alone = html.render(document.with_room(0), placeholder, first_page_only=True)
        least = max((figure.least_height for figure in document.figures), default=0)
        page_one = PageOne(alone, html.SQUEEZES, least, TALLEST)
    options = document.options
    restyled = any((options.css, options.templates, options.logo))
    return Pages(page, css, resources, page_one, system_fonts=restyled)


def _logo_text(document: Document) -> str:
    if document.options.logo is None:
        return ""
    from pcareport.write.branding import logo_text

    return logo_text(document.options.logo)


def _id(figure_name: str) -> str:
    return f"picture-{figure_name}"


def _set_figures(pdf: "pikepdf.Pdf", drawings: dict[str, "pikepdf.Page"]) -> set[str]:
    """Turn each placeholder into its drawing, whichever page or group uses it. Gives the names."""
    import pikepdf

    shown = set()
    for image in pdf.objects:
        if not isinstance(image, pikepdf.Stream) or (name := _placeholder(image)) not in drawings:
            continue
        form = pdf.copy_foreign(drawings[name].as_form_xobject())
        width, height = (float(side) for side in list(form.BBox)[2:])
        form.Matrix = [1 / width, 0, 0, 1 / height, 0, 0]  # an image fills the unit square
        for key in set(image.keys()) - {"/Length"}:
            del image[key]
        image.write(form.read_bytes())
        for key in set(form.keys()) - {"/Length", "/Filter", "/DecodeParms"}:
            image[key] = form[key]
        shown.add(name)
    return shown


def _placeholder(stream: "pikepdf.Stream") -> str:
    """The name of the figure for which this stands, if it does."""
    is_column = stream.get("/Width") == 1 and int(stream.Height) <= _TALLEST_PLACEHOLDER
    if not is_column or stream.get("/Filter") != "/FlateDecode":
        return ""
    pixels = stream.read_bytes()
    return pixels.removeprefix(_MARK).decode(errors="replace") if pixels.startswith(_MARK) else ""


def _attach(pdf: "pikepdf.Pdf", numbers: _Packed, date: datetime.date) -> None:
    import pikepdf

    stamp = f"D:{date:%Y%m%d}000000Z"
    attached = pikepdf.AttachedFileSpec(
        pdf,
        b"",
        description="The numbers behind this report",
        filename="analysis.json",
        mime_type="application/json",
        creation_date=stamp,
        mod_date=stamp,
        relationship=pikepdf.Name.Data,
    )
    stream = attached.get_file().obj
    stream.write(numbers.content, filter=pikepdf.Name.FlateDecode)
    stream.Params.Size, stream.Params.CheckSum = numbers.size, numbers.checksum
    pdf.attachments["analysis.json"], pdf.Root.AF = attached, [attached.obj]
