"""Draw a document's figures, and save them in the forms that the other writers need."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages

from pcareport import fonts
from pcareport.compose.document import Document, Figure
from pcareport.figures.canvas import Canvas, own_settings
from pcareport.figures.style import COLUMN_WIDTH

_PAGE_DPI, _JOURNAL_DPI = 200, 600
_UNDATED: dict[str, Any] = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "png": {},
}


def _drawn(
    document: Document, figure: Figure, alone: bool = False, font: Path | None = None
) -> Any:
    width, height = figure.width, figure.height
    if alone and figure.single_column:
        width, height = COLUMN_WIDTH, min(height, 220)
    canvas = Canvas(width, height, document.voice, document.palette, font)
    figure.draw(canvas)
    return canvas.finished()


def _saved(drawn: Any, form: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    drawn.savefig(buffer, format=form, dpi=dpi, metadata=_UNDATED[form])
    return buffer.getvalue()


def as_pdf_pages(document: Document) -> bytes:
    """Every figure, a page each."""
    buffer = io.BytesIO()
    with own_settings(), PdfPages(buffer, metadata=_UNDATED["pdf"]) as pages:
        for figure in document.figures:
            pages.savefig(_drawn(document, figure), dpi=_PAGE_DPI, facecolor="none")
    return buffer.getvalue()


def as_svg(document: Document, figure: Figure) -> str:
    """An <svg> element whose text is set in the page's font."""
    with own_settings(**{"svg.fonttype": "none", "svg.hashsalt": figure.name}):
        svg = _saved(_drawn(document, figure), "svg", _PAGE_DPI).decode()
    return svg[svg.index("<svg") :]


def as_png(document: Document, figure: Figure) -> bytes:
    with own_settings():
        return _saved(_drawn(document, figure), "png", 300)


def each_alone(document: Document, form: str) -> Iterator[tuple[str, bytes]]:
    """File name and content of each numbered figure, at the width of one or two journal columns."""
    figures = [figure for figure in document.figures if figure.caption]
    with own_settings(**{"pdf.fonttype": 42}), tempfile.TemporaryDirectory() as folder:
        files = []
        for number, figure in enumerate(figures, 1):
            drawn = _drawn(document, figure, alone=True)
            if form == "pdf":  # journals want TrueType, which matplotlib cuts slowly from 14 MB
                text = "".join(
                    each.get_text() for each in drawn.artists if hasattr(each, "get_text")
                )
                font = Path(folder, f"{number}.ttf")
                font.write_bytes(fonts.subset("Regular", text))
                drawn = _drawn(document, figure, alone=True, font=font)
            files.append((f"{number:02}-{figure.name}.{form}", _saved(drawn, form, _JOURNAL_DPI)))
    return iter(files)
