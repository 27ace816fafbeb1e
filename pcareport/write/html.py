"""HTML: one self-contained file, or the pages that WeasyPrint lays out."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from html import unescape
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from pcareport import fonts
from pcareport.compose.document import Document, Figure
from pcareport.errors import PcaReportError
from pcareport.formats.textfile import read_text
from pcareport.options import Options
from pcareport.shortening import shortened
from pcareport.text import Text, say
from pcareport.version import __version__
from pcareport.write import html_tables

_SMALLER = "html body .first-page { font-size: 8.4pt; line-height: 1.4 }"
_BARER = _SMALLER + ".first-page > .footnote, #figure-timeline { display: none }"
# Tried in turn until page 1 is one page.
SQUEEZES = (
    "",
    _SMALLER,
    _BARER,
    _BARER + ".poles tbody tr:nth-child(n+3) { display: none }",
    _BARER + "table.poles { display: none }",
    _BARER + "table.poles, .first-page .footnote, ul.findings li:nth-child(n+3) { display: none }",
    _BARER + "table.poles, ul.findings, .first-page figure { display: none }",
)
_INSEPARABLE = re.compile(
    r"[表図第]\d{1,3}|\d[\d,.]{0,12}[個行件回組列]|(?<![\w-])--?[a-z][a-z-]{0,12}"
)
# Whatever an override or a style sheet asks for, a browser will fetch nothing.
_OFFLINE = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"


def to_html(document: Document) -> str:
    from pcareport.write.explorer import explorer
    from pcareport.write.pictures import as_svg

    def picture(figure: Figure) -> Markup:
        label = Markup('<svg role="img" aria-label="{}"').format(describe(document, figure))
        return Markup(as_svg(document, figure).replace("<svg", label, 1))

    marker = "<!-- head -->"
    script = explorer(document)
    page = render(document, picture, Markup(marker)).replace(
        "</body>", f"{script.markup}</body>", 1
    )
    faces = font_faces(page, lambda _, font: data_url(font, "font/ttf"))
    sheets = style_sheet(document, "print.css", "screen.css", "explorer.css")
    css, policy = (faces + sheets).replace("</", "<\\/"), f"{_OFFLINE}; {script.policy}"
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{css}</style>'
    return page.replace(marker, head, 1)


def render(
    document: Document,
    picture: Callable[[Figure], Markup],
    head: str = "",
    first_page_only: bool = False,
) -> str:
    voice, options = document.voice, document.options

    def split(text: Text | Sequence[Text]) -> tuple[Markup, Markup]:
        first, *rest = map(_italicised, voice.runs(text))
        return first, Markup().join(rest)

    page = fill_template(
        options,
        "report.html",
        document=replace(document, sections=[]) if first_page_only else document,
        voice=voice,
        version=__version__,
        head=head,
        running_title=shortened(voice.inline(document.title), 100),
        logo=options.logo and _logo_url(options.logo),
        picture=picture,
        say=say,
        split=split,
        unbroken=_unbroken,
        cells=lambda table: html_tables.cells(table, voice),
        column_shares=lambda table: html_tables.column_shares(table, voice),
        numeric_columns=lambda table: [table.is_numeric(at) for at in range(len(table.header))],
    )
    return fonts.printable(page)


def _italicised(runs: list[tuple[str, bool]]) -> Markup:
    return Markup().join(Markup("<i>{}</i>").format(run) if italic else run for run, italic in runs)


def _unbroken(text: str) -> Markup:
    """Escape prose, and keep each number with its unit and each option in one piece."""
    return Markup(_INSEPARABLE.sub(r"<nobr>\g<0></nobr>", str(escape(text))))


def style_sheet(document: Document, *more: str) -> str:
    palette = document.palette
    shades = html_tables.shades(palette)
    colours = {"accent": palette.accent, "tint": palette.tint, "palette": palette, "shades": shades}
    sheets = [
        fill_template(document.options, name, family=fonts.FAMILY, **colours)
        for name in ("report.css", *more)
    ]
    return "\n".join(sheets + ([read_text(document.options.css)] if document.options.css else []))


def font_faces(page: str, locate: Callable[[str, bytes], str]) -> str:
    """Rules for the font, cut down to the page's characters. `locate` gives each file's URL."""
    text = unescape(page)
    return "".join(
        f'@font-face {{ font-family: "{fonts.FAMILY}"; {descriptor}; '
        f"src: url({locate(face, fonts.subset(face, text))}); }}\n"
        for face, descriptor in fonts.FACES.items()
    )


def describe(document: Document, figure: Figure) -> str:
    return document.voice.inline(figure.alternative)


def _logo_url(path: Path) -> str:
    from pcareport.write.branding import read_logo

    return data_url(*read_logo(path))


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def fill_template(options: Options, name: str, /, **values: Any) -> str:
    try:
        template = _environment(options.templates).get_template(name)
        return template.render(options=options, **values)
    except jinja2.TemplateError as error:
        line = getattr(error, "lineno", None)
        where = {"file": getattr(error, "name", None) or name, "line": str(line)}
        key = "error.template_line" if line else "error.template"
        raise PcaReportError(say(key, cause=str(error), **where)) from None


@cache
def _environment(overrides: Path | None) -> jinja2.Environment:
    if overrides and not overrides.is_dir():
        raise PcaReportError(say("error.no_templates", folder=str(overrides)))

    def source(name: str) -> tuple[str, str, Callable[[], bool]] | None:
        """The user's file, in whatever encoding and read afresh each time; or else ours."""
        parts = jinja2.loaders.split_template_path(name)
        if overrides and (own := overrides.joinpath(*parts)).is_file():
            return read_text(own), str(own), lambda: False
        ours = Path(str(files("pcareport.templates")), *parts)
        return (ours.read_text("utf-8"), str(ours), lambda: True) if ours.is_file() else None

    return jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
    )
