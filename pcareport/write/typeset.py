"""Lay HTML out as a tagged PDF/A-3 with WeasyPrint.

This module imports little else, so that the command can run it in a second process, which
loads WeasyPrint while the first loads pandas and analyses the table.
"""

import contextlib
import io
import logging
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pcareport.errors import PcaReportError

# The fonts arrive already cut down, which WeasyPrint would do far more slowly.
PDF_OPTIONS = {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "full_fonts": True}
# Tried in turn until the summary fits on page 1.
_NO_PICTURE = ".first-page figure { display: none }"
_SQUEEZES = (
    "",
    _NO_PICTURE,
    _NO_PICTURE + ".first-page { font-size: 9pt; line-height: 1.4 }",
    _NO_PICTURE + ".first-page { font-size: 8.3pt; line-height: 1.4 }",
)
_PANGO_FIXES = {
    "darwin": "brew install pango\nIf it is installed: export DYLD_FALLBACK_LIBRARY_PATH="
    "$(brew --prefix)/lib",
    "win32": "Install MSYS2 (msys2.org), and in its shell: pacman -S mingw-w64-x86_64-pango\n"
    "Then: set WEASYPRINT_DLL_DIRECTORIES=C:\\msys64\\mingw64\\bin",
    "linux": "Debian or Ubuntu: sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0\n"
    "Fedora: sudo dnf install pango; Alpine: apk add pango",
}


@dataclass(frozen=True)
class Pages:
    html: str
    css: str
    resources: dict[str, bytes]  # by URL
    first_section: str | None  # the anchor that must open page 2


def load_weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints advice of its own on failure
            import weasyprint
    except OSError:
        fix = _PANGO_FIXES.get(sys.platform, _PANGO_FIXES["linux"])
        raise PcaReportError(
            f"A PDF needs the Pango library, which was not found. To install it:\n{fix}\n"
            "With conda: conda install -c conda-forge pango\n"
            "Other formats work without it, such as -o report.html."
        ) from None
    return weasyprint


def warm_up() -> None:
    with contextlib.suppress(PcaReportError):  # reported when a PDF is really needed
        load_weasyprint()


def typeset(pages: Pages) -> bytes:
    weasyprint = load_weasyprint()
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import FatalURLFetchingError, URLFetcherResponse

    class Offline(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in pages.resources:
                return URLFetcherResponse(url, pages.resources[url])
            return super().fetch(url, headers)

    fetcher = Offline(allowed_protocols=["data"], fail_on_errors=True)
    try:
        with _failures_raised():
            fonts = FontConfiguration()
            for squeeze in _SQUEEZES:
                css = weasyprint.CSS(
                    string=pages.css + squeeze, font_config=fonts, url_fetcher=fetcher
                )
                html = weasyprint.HTML(string=pages.html, base_url="report:/", url_fetcher=fetcher)
                laid_out = html.render(font_config=fonts, stylesheets=[css], **PDF_OPTIONS)
                if not any(pages.first_section in page.anchors for page in laid_out.pages[2:]):
                    break
            return bytes(laid_out.write_pdf(**PDF_OPTIONS))
    except FatalURLFetchingError as error:
        raise PcaReportError(
            f"{str(error)[:200]}: a report loads no other file and nothing from the network. "
            "In a style sheet, template or logo, embed it as a data: URL."
        ) from None


@contextlib.contextmanager
def _failures_raised() -> Iterator[None]:
    """WeasyPrint only logs a picture or font that it could not load, and carries on."""
    failures = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            message = record.getMessage()
            if message.startswith(("Failed to", "Font-face")):
                failures.append(re.sub(r"base64,\S+", "…", message))

    logger, listener = logging.getLogger("weasyprint"), Listener(logging.WARNING)
    logger.addHandler(listener)
    try:
        yield
    finally:
        logger.removeHandler(listener)
    if failures:
        raise PcaReportError(f"The PDF would be incomplete. {failures[0][:120]}")
