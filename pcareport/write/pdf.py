"""PDF: pages by WeasyPrint, with matplotlib's own vector figures set into them.

WeasyPrint sets SVG text letter by letter, which is slow and loses kerning. So it lays out a tiny
placeholder image for each figure, and each placeholder is then swapped for the real drawing.
Position and tags stay WeasyPrint's, and the two libraries can work at the same time.
"""

import io
import zlib
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from pcareport.analysis.result import Analysis
from pcareport.compose.document import Document, Figure
from pcareport.compose.unusual import PRINTED
from pcareport.store.saving import to_json
from pcareport.write import html
from pcareport.write.typeset import Pages, typeset

_MARK = 3  # a placeholder is this many pixels high, and as wide as its figure's number


def to_pdf(document: Document, analysis: Analysis, helper: Executor | None = None) -> bytes:
    pages = _pages(document)
    laid_out = helper.submit(typeset, pages).result if helper else partial(typeset, pages)
    # Everything from here to laid_out() overlaps with the helper's work, imports included.
    import pikepdf

    from pcareport.write.pictures import as_pdf_pages

    figures, numbers, output = as_pdf_pages(document), _attachment(analysis), io.BytesIO()
    packed = zlib.compress(numbers, 1)
    with pikepdf.open(io.BytesIO(figures)) as drawings, pikepdf.open(io.BytesIO(laid_out())) as pdf:
        _set_figures(pdf, drawings)
        date = f"D:{document.date:%Y%m%d}000000Z"
        attached = pikepdf.AttachedFileSpec(
            pdf,
            numbers,
            description="The numbers behind this report",
            filename="analysis.json",
            mime_type="application/json",
            creation_date=date,
            mod_date=date,
            relationship=pikepdf.Name.Data,
        )
        attached.get_file().obj.write(packed, filter=pikepdf.Name.FlateDecode)
        pdf.attachments["analysis.json"], pdf.Root.AF = attached, [attached.obj]
        pdf.save(
            output,
            deterministic_id=True,
            fix_metadata_version=False,
            object_stream_mode=pikepdf.ObjectStreamMode.generate,
        )
    return output.getvalue()


def _attachment(analysis: Analysis) -> bytes:
    """The JSON, without the name of any row that the pages do not print."""
    if unusual := analysis.unusual:
        analysis = replace(analysis, unusual=replace(unusual, labels=unusual.labels[:PRINTED]))
    return to_json(analysis).encode()


def _pages(document: Document) -> Pages:
    resources: dict[str, bytes] = {}
    order = [figure.name for figure in document.figures]

    def served(name: str, content: bytes) -> str:
        resources[f"report:/{name}"] = content
        return f"report:/{name}"

    def placeholder(figure: Figure) -> Markup:
        width = order.index(figure.name) + 1
        url = served(f"{figure.name}.pgm", b"P5 %d %d 255 " % (width, _MARK) + bytes(width * _MARK))
        image = Markup('<img src="{}" alt="{}" style="width: {}pt; height: {}pt">')
        return image.format(url, html.describe(document, figure), figure.width, figure.height)

    page, css = html.render(document, placeholder), html.style_sheet(document, "print.css")
    css = html.font_faces(page + css, served) + css
    first = f"section-{document.sections[0].name}" if document.summary else None
    return Pages(page, css, resources, first)


def _set_figures(pdf: Any, drawings: Any) -> None:
    shelf = pdf.pages[0].Resources.XObject  # all pages share one
    for name, image in list(shelf.items()):
        if image.get("/Height") == _MARK and image.Width < len(drawings.pages):
            form = pdf.copy_foreign(drawings.pages[image.Width].as_form_xobject())
            width, height = (float(side) for side in list(form.BBox)[2:])
            form.Matrix = [1 / width, 0, 0, 1 / height, 0, 0]  # an image fills the unit square
            shelf[name] = form
