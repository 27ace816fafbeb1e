"""The named styles of the Word report. Changing one in Word restyles the whole document."""

from dataclasses import dataclass, replace
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from pcareport.compose.document import Document
from pcareport.write.grid import PADDING

TABLE_SIZE = 8.0
_INK, _QUIET = "222222", "5C5C5C"
# Fonts that come with Word on both Windows and macOS.
_SANS, _SERIF = ("Arial", "Yu Gothic"), ("Times New Roman", "Yu Mincho")
_KEEP, _WHOLE = "<w:keepNext/><w:keepLines/>", "<w:keepLines/>"


@dataclass(frozen=True)
class _Style:
    size: float
    leading: float  # in ems. Fixed, because Word sets the Yu fonts very loosely
    before: float = 0
    after: float = 0
    colour: str = _INK
    bold: bool = False
    # The schema orders a paragraph's properties: these go before its spacing, and these after.
    early: str = ""
    late: str = ""


def xml(markup: str) -> list[Any]:
    """Elements from WordprocessingML, for what python-docx has no interface to."""
    return list(parse_xml(f"<root {nsdecls('w')}>{markup}</root>"))


def twips(points: float) -> int:
    return round(20 * points)


def rule(side: str, width: float, colour: str, gap: int = 0) -> str:
    return (
        f'<w:{side} w:val="single" w:sz="{round(8 * width)}" w:space="{gap}" w:color="{colour}"/>'
    )


def shade(colour: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour}"/>'


def style_id(name: str) -> str:
    return name.title().replace(" ", "")


def set_styles(word: Any, document: Document) -> None:
    """Replace the library's 160 styles, and its lists, with the report's own."""
    body = _SERIF if document.options.style == "paper" else _SANS
    language = "ja-JP" if document.voice.language == "ja" else "en-GB"
    styles = _paragraph_styles(document)
    word.styles.element[:] = xml(
        f'<w:docDefaults><w:rPrDefault><w:rPr>{_fonts(body)}<w:sz w:val="19"/>'
        f'<w:lang w:val="en-GB" w:eastAsia="ja-JP"/></w:rPr></w:rPrDefault>'
        "<w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
        '<w:name w:val="Normal"/><w:qFormat/></w:style>'
        '<w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont">'
        '<w:name w:val="Default Paragraph Font"/></w:style>'
        '<w:style w:type="table" w:default="1" w:styleId="TableNormal">'
        '<w:name w:val="Normal Table"/></w:style>'
        + "".join(_paragraph_style(name, style) for name, style in styles.items())
        + _character_style("Strong", "<w:b/>")
        + _character_style("Translation", f'<w:b w:val="0"/><w:color w:val="{_QUIET}"/>')
        + _character_style("Contents Link", f'<w:color w:val="{_INK}"/>')
        + _table_style("Journal Table", rule("top", 0.75, _INK) + rule("bottom", 0.75, _INK))
    )
    word.core_properties.language = language
    lists = {1: ("bullet", "ListBullet", "•", 12), 2: ("decimal", "Heading1", "%1", 20)}
    word.part.numbering_part.element[:] = xml(
        "".join(_list(number, *entry) for number, entry in lists.items())
        + "".join(f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in lists)
    )


def _paragraph_styles(document: Document) -> dict[str, _Style]:
    accent, is_paper = document.palette.accent[1:].upper(), document.options.style == "paper"
    leading = 1.45 if document.options.lang == "en" else 1.65
    numbered = '<w:numPr><w:numId w:val="{}"/></w:numPr>'.format
    underlined = f"<w:pBdr>{rule('bottom', 0.75, accent, 3)}</w:pBdr>"

    def box(edge: str, fill: str, bold: bool = False) -> _Style:
        early = f"{_WHOLE}<w:pBdr>{rule('left', 2.5, edge, 7)}</w:pBdr>{shade(fill)}"
        return _Style(9.5, leading, 6, 6, bold=bold, early=early, late='<w:ind w:left="190"/>')

    prose = {
        "Body Text": _Style(10.5 if is_paper else 9.5, leading, 3, 5),
        "Lead": _Style(10, leading, 3, 5),
        "Small": _Style(8, leading, 3, 4, _QUIET),
        "Manuscript": _Style(8.5, leading, 3, 5),
    }
    # In a bilingual report, the English stands beneath in a quieter style.
    english = {
        f"{name} English": replace(
            style, size=max(style.size - 1, 7.5), leading=1.4, before=0, after=8, colour=_QUIET
        )
        for name, style in prose.items()
    }
    return {
        **prose,
        **english,
        "Title": _Style(15 if is_paper else 21, 1.3, 0, 2, accent, True),
        "Subtitle": _Style(12, 1.3, 0, 2, _QUIET),
        "Byline": _Style(8.5, 1.4, 3, 10, _QUIET),
        "heading 1": _Style(
            *((11.5, 1.3, 16, 5) if is_paper else (13.5, 1.3, 20, 7)),
            colour=accent,
            bold=True,
            early=_KEEP if is_paper else _KEEP + numbered(2) + underlined,
            late='<w:outlineLvl w:val="0"/>',
        ),
        "heading 2": _Style(
            10, 1.4, 10, 2, bold=True, early=_KEEP, late='<w:outlineLvl w:val="1"/>'
        ),
        "Verdict": box(accent, document.palette.tint[1:]),
        "Alert": box("B8480A", "FCF1EA", bold=True),
        "Note": box("999999", "F5F5F5"),
        "List Bullet": _Style(9, 1.5, 0, 3, early=_WHOLE + numbered(1)),
        "Bibliography": _Style(
            9.5 if is_paper else 8, 1.35, 0, 2, late='<w:ind w:left="280" w:hanging="280"/>'
        ),
        "caption": _Style(8.5, 1.4, 4, 2, bold=True, early=_WHOLE),
        "Table Caption": _Style(8.5, 1.4, 10, 3, bold=True, early=_KEEP),
        "Table Text": _Style(TABLE_SIZE, 1.4, 1.5, 1.5),
        "Table Note": _Style(7.5, 1.4, 3, 8, _QUIET, early=_WHOLE),
        "Table Gap": _Style(4, 1.5),
        "Figure": _Style(9.5, 0, 6, 0),
        "Key Figure": _Style(18, 1.25, 5, 0, bold=True),
        "Key Label": _Style(7.5, 1.35, 0, 6, _QUIET),
        "Contents": _Style(8, 1.4, 2, 0),
        "header": _Style(7.5, 1.3, colour=_QUIET),
        "footer": _Style(7.5, 1.3, colour=_QUIET),
    }


def _paragraph_style(name: str, style: _Style) -> str:
    line = f'w:line="{twips(style.size * style.leading)}" w:lineRule="exact"' * bool(style.leading)
    following = '<w:next w:val="BodyText"/>' * name.startswith("heading")
    return (
        f'<w:style w:type="paragraph" w:styleId="{style_id(name)}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="Normal"/>{following}<w:qFormat/><w:pPr>{style.early}'
        f'<w:spacing w:before="{twips(style.before)}" w:after="{twips(style.after)}" {line}/>'
        f"{style.late}</w:pPr><w:rPr>{(_fonts(_SANS) + '<w:b/>') * style.bold}"
        f'<w:color w:val="{style.colour}"/><w:sz w:val="{round(2 * style.size)}"/>'
        "</w:rPr></w:style>"
    )


def _character_style(name: str, properties: str) -> str:
    return (
        f'<w:style w:type="character" w:styleId="{style_id(name)}"><w:name w:val="{name}"/>'
        f"<w:qFormat/><w:rPr>{properties}</w:rPr></w:style>"
    )


def _table_style(name: str, borders: str) -> str:
    margins = "".join(
        f'<w:{side} w:w="{twips(PADDING)}" w:type="dxa"/>' for side in ("left", "right")
    )
    return (
        f'<w:style w:type="table" w:styleId="{style_id(name)}"><w:name w:val="{name}"/><w:tblPr>'
        f"<w:tblBorders>{borders}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f'<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>{rule("top", 0.75, _INK)}'
        f"{rule('bottom', 0.5, _INK)}</w:tcBorders></w:tcPr></w:tblStylePr></w:style>"
    )


def _list(number: int, form: str, style: str, label: str, indent: float) -> str:
    return (
        f'<w:abstractNum w:abstractNumId="{number}"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{form}"/><w:pStyle w:val="{style}"/><w:lvlText w:val="{label}"/>'
        f'<w:pPr><w:ind w:left="{twips(indent)}" w:hanging="{twips(indent)}"/></w:pPr>'
        "</w:lvl></w:abstractNum>"
    )


def _fonts(pair: tuple[str, str]) -> str:
    latin, japanese = pair
    return f'<w:rFonts w:ascii="{latin}" w:hAnsi="{latin}" w:eastAsia="{japanese}" w:cs="{latin}"/>'
