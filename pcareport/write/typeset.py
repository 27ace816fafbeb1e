"""Lay HTML out as a tagged PDF/A-3 with WeasyPrint.

This module imports little else, so that a second process can run it: see `typesetter`.
"""

import contextlib
import io
import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from types import ModuleType
from typing import Any

from pcareport.errors import PcaReportError
from pcareport.system import variable_set
from pcareport.text import say
from pcareport.write.filling import filled

# Compressing is left to the last step, which has to rewrite the file anyway.
_OPTIONS = {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "uncompressed_pdf": True}
_END_OF_PAGE_ONE = "first-page-end"
_MAC_LIBRARIES = "DYLD_FALLBACK_LIBRARY_PATH"
_POINTS_A_PIXEL = 0.75
_SLACK = 2  # points
_REHEARSAL = """<html lang="en"><title>a</title><h2>a</h2><ul><li>a <b>b</b></ul>
<figure><img src="report:/picture" alt="a"></figure><table><tr><th>a<tr><td>1</table>"""
_REHEARSAL_CSS = """@font-face { font-family: own; src: url(report:/font) }
html { font: 9pt own } td { border: 1pt solid; background: #eee }"""


@dataclass(frozen=True)
class PageOne:
    """Page 1 alone. It is measured first, so that the whole report is laid out only once."""

    html: str
    squeezes: Sequence[str]  # CSS, tried in turn until it fits
    least: float = 0  # the heights in points between which its `img.elastic` may stretch
    most: float = 0


@dataclass(frozen=True)
class Pages:
    html: str
    css: str
    resources: dict[str, bytes] = field(default_factory=dict)  # by URL
    page_one: PageOne | None = None
    system_fonts: bool = False  # whether the user's styles may name one


@dataclass(frozen=True)
class Typeset:
    pdf: bytes
    anchors: frozenset[str]  # the ids of the elements that reached a page
    room: float  # the points by which page 1's figure was stretched


def load_weasyprint() -> ModuleType:
    try:
        # It prints advice of its own on failure. It also warns of a missing subsetter and of a
        # system without fonts, neither of which our pages need.
        with (
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            _usual_places_of_pango(),
        ):
            import weasyprint
    except OSError:
        system = sys.platform if sys.platform in ("darwin", "win32") else "linux"
        raise PcaReportError(say("error.no_pango", fix=say(f"pango.{system}"))) from None
    return weasyprint


def _usual_places_of_pango() -> contextlib.AbstractContextManager[object]:
    """Conda's on Windows, and Homebrew's: macOS drops that variable on the way through a shell."""
    conda = Path(sys.prefix, "Library", "bin")
    if sys.platform == "win32" and conda.is_dir():
        return os.add_dll_directory(str(conda))
    if sys.platform == "darwin" and _MAC_LIBRARIES not in os.environ:
        return variable_set(_MAC_LIBRARIES, "/opt/homebrew/lib:/usr/local/lib:/usr/lib")
    return contextlib.nullcontext()


def warm_up() -> None:
    """Rehearse, so that what WeasyPrint loads or compiles on first use is not waited for later."""
    font = files("pcareport.templates").joinpath("fonts/PCAReportSans-Italic.ttf").read_bytes()
    resources = {"report:/font": font, "report:/picture": b"P5 1 1 255 0"}
    typeset(Pages(_REHEARSAL, _REHEARSAL_CSS, resources))


def typeset(pages: Pages, announce_room: Callable[[float], None] | None = None) -> Typeset:
    weasyprint = load_weasyprint()
    from weasyprint.urls import FatalURLFetchingError, URLFetcherResponse

    class Offline(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in pages.resources:
                return URLFetcherResponse(url, pages.resources[url])
            return super().fetch(url, headers)

    fetcher = Offline(allowed_protocols=["data"], fail_on_errors=True)
    try:
        with _failures_raised(), _font_configuration(pages.system_fonts) as fonts:
            sheet = weasyprint.CSS(string=pages.css, font_config=fonts, url_fetcher=fetcher)

            def lay_out(html: str, more_css: str) -> Any:
                source = weasyprint.HTML(string=html, base_url="report:/", url_fetcher=fetcher)
                sheets = [sheet, weasyprint.CSS(string=more_css)]
                return source.render(font_config=fonts, stylesheets=sheets, **_OPTIONS)

            fitting, room = _fitted(pages.page_one, lay_out) if pages.page_one else ("", 0.0)
            if announce_room:
                announce_room(room)
            laid_out = filled(pages.html, lambda html: lay_out(html, fitting))
            anchors = frozenset(anchor for page in laid_out.pages for anchor in page.anchors)
            return Typeset(_written(laid_out, pages), anchors, room)
    except FatalURLFetchingError as error:
        raise PcaReportError(say("error.loads_nothing", what=str(error)[:200])) from None


def _written(laid_out: Any, pages: Pages) -> bytes:
    """Our own fonts arrive already cut down. One from the system, seen only in drawing, is not."""
    pdf = laid_out.write_pdf(full_fonts=True, **_OPTIONS)
    if all(font.file_content in pages.resources.values() for font in laid_out.fonts.values()):
        return pdf
    return laid_out.write_pdf(**_OPTIONS)


def _fitted(page_one: PageOne, lay_out: Callable[[str, str], Any]) -> tuple[str, float]:
    """The CSS with which page 1 fills one page, and the points that its figure gains by it."""
    for squeeze in page_one.squeezes:
        page, *overflow = lay_out(page_one.html, squeeze).pages
        if not overflow:
            break
    if overflow or _END_OF_PAGE_ONE not in page.anchors:
        return squeeze, 0
    foot = page.height - page._page_box.margin_bottom
    free = (foot - page.anchors[_END_OF_PAGE_ONE][1]) * _POINTS_A_PIXEL - _SLACK
    room = max(0, min(int(free), page_one.most - page_one.least))
    return squeeze + f"img.elastic {{ height: {page_one.least + room}pt !important }}", room


@contextlib.contextmanager
def _font_configuration(system_fonts: bool) -> Iterator[Any]:
    from weasyprint.text.fonts import FontConfiguration

    if system_fonts or sys.platform != "linux":  # untried elsewhere
        fonts = FontConfiguration()
    else:
        # Pango would rank every font on the computer, for each size of text, and then use none.
        with variable_set("FONTCONFIG_FILE", str(files("pcareport.templates") / "fonts/none.conf")):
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
