"""Draw a document's figures, and save them in the forms that the other writers need."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages

from pcareport import fonts
from pcareport.compose.document import Document, Figure
from pcareport.figures.canvas import Canvas, own_settings
from pcareport.figures.style import COLUMN_WIDTH

_PAGE_DPI, _WORD_DPI, _JOURNAL_DPI = 200, 300, 600
_UNDATED: dict[str, Any] = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "png": {},
}


def as_pdf_pages(document: Document) -> bytes:
    """A spare page, then every figure, a page each."""
    buffer = io.BytesIO()
    with own_settings():
        spare = Canvas(10, 10, document.voice, document.palette)
        canvases = [spare, *(drawn(document, figure) for figure in document.figures)]
        texts = [text for canvas in canvases for text in canvas.texts]
        if not fonts.is_plain("".join(text.get_text() for text in texts)):
            # matplotlib gives the first rare or shaped glyph the code 0, which PDF/A forbids.
            spare.text(0, 0, "🄀")
        for text in texts:
            text.is_for_pdf = True
        with _small_font(canvases), PdfPages(buffer, metadata=_UNDATED["pdf"]) as pages:
            for canvas in canvases:
                pages.savefig(canvas.figure, dpi=_PAGE_DPI, facecolor="none")
    return buffer.getvalue()


def as_svg(document: Document, figure: Figure) -> str:
    """An <svg> element whose text is set in the page's font."""
    with own_settings(**{"svg.fonttype": "none", "svg.hashsalt": figure.name}):
        svg = _saved(drawn(document, figure), "svg", _PAGE_DPI).decode()
    return svg[svg.index("<svg") :]


def as_png(document: Document, figure: Figure, dpi: int = _WORD_DPI) -> bytes:
    with own_settings():
        return _saved(drawn(document, figure), "png", dpi)


def each_alone(document: Document, form: str) -> list[tuple[str, bytes]]:
    """File name and content of each numbered figure, one or two journal columns wide."""
    figures = [figure for figure in document.figures if figure.caption]
    with own_settings():
        canvases = [drawn(document, figure, alone=True) for figure in figures]
        with _small_font(canvases):
            return [
                (file_name(document, figure, form), _saved(canvas, form, _JOURNAL_DPI))
                for figure, canvas in zip(figures, canvases, strict=True)
            ]


def file_name(document: Document, figure: Figure, form: str) -> str:
    return f"{document.numbers[figure.name].values['number']:02}-{figure.name}.{form}"


def drawn(document: Document, figure: Figure, alone: bool = False) -> Canvas:
    width, height = figure.width, figure.height
    if alone and figure.single_column:
        width, height = COLUMN_WIDTH, min(height, 220)
    canvas = Canvas(width, height, document.voice, document.palette)
    figure.plot.draw(canvas)
    canvas.rasterise_if_dense()
    return canvas


def _saved(canvas: Canvas, form: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    canvas.figure.savefig(buffer, format=form, dpi=dpi, metadata=_UNDATED[form])
    return buffer.getvalue()


@contextmanager
def _small_font(canvases: list[Canvas]) -> Iterator[None]:
    """Switch to a subset of the font: matplotlib takes half a second to cut down the whole."""
    texts = [text for canvas in canvases for text in canvas.texts]
    # Windows cannot delete a font that matplotlib still has open.
    with tempfile.TemporaryDirectory(prefix="pcareport-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "subset.ttf")
        path.write_bytes(fonts.subset_for_figures("".join(text.get_text() for text in texts)))
        for text in texts:
            text.get_fontproperties().set_file(path)
        yield
