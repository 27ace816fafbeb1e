"""Lay HTML out as a tagged PDF/A-3 with WeasyPrint.

This module imports little else, so that a second process can run it: see `typesetter`.
"""

import contextlib
import io
import logging
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from pcareport.errors import PcaReportError
from pcareport.text import say

# Compressing is left to the last step, which has to rewrite the file anyway.
_OPTIONS = {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "uncompressed_pdf": True}
# Tried in turn until the summary fits on page 1.
_NO_PICTURE = ".first-page figure { display: none }"
_SQUEEZES = (
    "",
    _NO_PICTURE,
    _NO_PICTURE + ".first-page { font-size: 9pt; line-height: 1.4 }",
    _NO_PICTURE + ".first-page { font-size: 8.3pt; line-height: 1.4 }",
)


@dataclass(frozen=True)
class Pages:
    html: str
    css: str
    resources: dict[str, bytes] = field(default_factory=dict)  # by URL
    first_section: str | None = None  # the anchor that must open page 2
    own_fonts_only: bool = True  # those arrive already cut down; a system font does not


@dataclass(frozen=True)
class Typeset:
    pdf: bytes
    anchors: frozenset[str]  # the ids of the elements that reached a page


def load_weasyprint() -> ModuleType:
    try:
        # It prints advice of its own on failure. It also warns of a missing subsetter and of a
        # system without fonts, neither of which our pages need.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint
    except OSError:
        system = sys.platform if sys.platform in ("darwin", "win32") else "linux"
        raise PcaReportError(say("error.no_pango", fix=say(f"pango.{system}"))) from None
    return weasyprint


def warm_up() -> None:
    """Have WeasyPrint do what it otherwise puts off until the first document."""
    typeset(Pages("<title>-</title><p>-", ""))


def typeset(pages: Pages) -> Typeset:
    weasyprint = load_weasyprint()
    from weasyprint.urls import FatalURLFetchingError, URLFetcherResponse

    class Offline(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in pages.resources:
                return URLFetcherResponse(url, pages.resources[url])
            return super().fetch(url, headers)

    fetcher = Offline(allowed_protocols=["data"], fail_on_errors=True)
    options = _OPTIONS | {"full_fonts": pages.own_fonts_only}
    try:
        with _failures_raised(), _font_configuration() as fonts:
            for squeeze in _SQUEEZES:
                css = weasyprint.CSS(
                    string=pages.css + squeeze, font_config=fonts, url_fetcher=fetcher
                )
                html = weasyprint.HTML(string=pages.html, base_url="report:/", url_fetcher=fetcher)
                laid_out = html.render(font_config=fonts, stylesheets=[css], **options)
                if not any(pages.first_section in page.anchors for page in laid_out.pages[2:]):
                    break
            anchors = frozenset(anchor for page in laid_out.pages for anchor in page.anchors)
            return Typeset(laid_out.write_pdf(**options), anchors)
    except FatalURLFetchingError as error:
        raise PcaReportError(say("error.loads_nothing", what=str(error)[:200])) from None


@contextlib.contextmanager
def _font_configuration() -> Iterator[Any]:
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    try:
        yield fonts
    finally:
        fonts.__del__()  # removes its folder, which must not wait for the collector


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
        raise PcaReportError(say("error.incomplete_pdf", cause=failures[0][:120]))
