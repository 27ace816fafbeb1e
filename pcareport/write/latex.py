"""LaTeX: a complete file with the paragraphs, references, booktabs tables and figures."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from pcareport import fonts
from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.text import Text, Voice
from pcareport.write.safe_text import Line, lines_of, safe, spelt_out
from pcareport.write.table_layout import PADDING, TableCell, TableLayout, lay_out

_TEXT_WIDTH, _TABLE_SIZE = 470, 9.0  # points
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_MATHS = {"√": "surd", "≤": "leq", "≥": "geq", "≠": "neq", "△": "bigtriangleup"} | {
    letter: (str.lower if letter.islower() else str.title)(
        unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    )
    for letter in _GREEK
}
_NAMED = {
    "\\": "backslash",
    "^": "asciicircum",
    "~": "asciitilde",
    "<": "less",
    ">": "greater",
    "|": "bar",
    '"': "quotedbl",
    "'": "quotesingle",
    "`": "asciigrave",
    "−": "minus",
}
_ESCAPES = {
    **{special: f"\\{special}" for special in "#$%&_{}"},
    **{special: f"{{{special}}}" for special in "[]*"},  # or \\ and \item would take them
    **{special: f"\\text{name}{{}}" for special, name in _NAMED.items()},
    **{symbol: f"\\ensuremath{{\\{name}}}" for symbol, name in _MATHS.items()},
}
# Anything that pdflatex's T1 fonts lack: all but Latin-1, most of Latin Extended-A and punctuation.
_NEEDS_LUALATEX = re.compile("[^\n -~\xa0-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”…•€‰]")
_LIGATURE = re.compile(r"([-,])(?=\1)")  # -- would be set as a dash, and ,, as a quotation mark
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")
_LONG_WORD = re.compile(r"([!-~\xa1-\u052f]{17,})")
_PLAIN_NAME = re.compile(r"[\w-]+")
_CHEAP_BREAK = r"\penalty500{}"
_HANGING = r"\leftmargin=2em \itemindent=-2em \itemsep=0pt \labelwidth=0pt \labelsep=0pt"

_EITHER_ENGINE = r"""% Compile with pdflatex or lualatex.
\documentclass[10pt]{article}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\fi"""
_WITH_JAPANESE = r"""% Compile with lualatex.
\documentclass[10pt]{CLASS}
\usepackage{luatexja}
% Dashes and quotation marks come from the Latin font.
\ltjdefcharrange{100}{"2013-"201D}\ltjsetparameter{jacharrange={-100}}"""
_PREAMBLE = rf"""\usepackage{{array,booktabs,float,graphicx,longtable}}
\usepackage[table]{{xcolor}}
\usepackage[font=small,labelfont=bf,labelsep=quad,singlelinecheck=false,skip=4pt]{{caption}}
\setlength{{\tabcolsep}}{{{PADDING:g}pt}}
\setlength{{\LTcapwidth}}{{\textwidth}}
\setlength{{\emergencystretch}}{{3em}}
% A figure, or its name if the file is not there.
\newcommand{{\figurefile}}[1]{{%
  \IfFileExists{{#1}}{{\includegraphics[scale=0.97]{{#1}}}}{{\fbox{{\detokenize{{#1}}}}}}}}
% Columns that take a share of the line, set to the left or to the right.
\newcolumntype{{L}}[1]{{>{{\raggedright\arraybackslash}}p{{\dimexpr#1\linewidth-2\tabcolsep}}}}
\newcolumntype{{R}}[1]{{>{{\raggedleft\arraybackslash}}p{{\dimexpr#1\linewidth-2\tabcolsep}}}}"""


def to_latex(document: Document) -> str:
    voice = document.voice
    title = r" \\ \large ".join(_lines(voice, document.title))
    byline = r" \quad ".join(_inline(voice, item) for item in document.byline)
    parts = [f"\\begin{{center}}\n{{\\LARGE {title}\\par}}\n\\medskip\n{byline}\n\\end{{center}}"]
    for section in document.sections:
        if blocks := [source for block in section.blocks if (source := _block(block, document))]:
            parts += [f"\\section*{{{_inline(voice, section.title)}}}", *blocks]
    body = "\n\n".join(parts)
    opening = _EITHER_ENGINE
    if _NEEDS_LUALATEX.search(body):
        kind = "ltjsarticle" if voice.language == "ja" else "article"
        opening = _WITH_JAPANESE.replace("CLASS", kind)
    page = f"{document.options.paper}paper,textwidth={_TEXT_WIDTH}pt,vmargin=25mm"
    return (
        f"{opening}\n\\usepackage[{page}]{{geometry}}\n{_PREAMBLE}\n\n"
        f"\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
    )


def escape(text: str) -> str:
    """Source that prints the text as typed, on one line, and can break in a very long word."""
    text = unicodedata.normalize("NFC", re.sub(r"[\t\r\n]+", " ", text))
    # TeX drops what its fonts lack: roughly what the bundled font lacks, and Hangul.
    text = _HANGUL.sub(spelt_out, fonts.printable(safe(text)))
    source = ""
    for at, piece in enumerate(_LONG_WORD.split(text)):
        # A cheap break every few letters, since a checksum has no syllables.
        chunks = re.findall(".{1,4}", piece) if at % 2 else [piece]
        source += _CHEAP_BREAK.join(
            "".join(_ESCAPES.get(letter, letter) for letter in chunk) for chunk in chunks
        )
    return _LIGATURE.sub(r"\1\\kern.1em{}", source)


def _source(line: Line) -> str:
    return "".join(
        f"\\textit{{{escape(piece)}}}" if is_italic else escape(piece) for piece, is_italic in line
    )


def _lines(voice: Voice, text: Text | Sequence[Text]) -> list[str]:
    return [_source(line) for line in lines_of(voice, text)]


def _inline(voice: Voice, text: Text) -> str:
    return " / ".join(_lines(voice, text))


def _block(block: Block, document: Document) -> str:
    voice = document.voice
    match block:
        case Paragraph():
            return "\n\n\\medskip\n".join(_lines(voice, block.sentences))
        case Heading():
            return f"\\subsection*{{{_inline(voice, block.text)}}}"
        case Bullets():
            items = "".join(f"\\item {_inline(voice, item)}\n" for item in block.items)
            return f"\\begin{{list}}{{}}{{{_HANGING}}}\n{items}\\end{{list}}"
        case Table():
            return "\n".join(filter(None, _table(block, voice)))
        case Figure():
            return _figure(block, document)


def _figure(figure: Figure, document: Document) -> str:
    """Only if it was written alone. Its folder is sought beside this file."""
    folder, form = document.options.figures, document.options.figure_format
    if not folder or form == "svg" or not figure.caption:
        return ""
    from pcareport.write.pictures import file_name  # which loads matplotlib

    path = file_name(document, figure, form)
    if _PLAIN_NAME.fullmatch(folder.name):
        path = f"{folder.name}/{path}"
    voice = document.voice
    return "\n".join(
        [
            r"\begin{figure}[H]",
            f"\\figurefile{{{path}}}",
            f"\\caption{{{_inline(voice, figure.caption)}}}\\label{{fig:{figure.name}}}",
            _note(voice, figure.note) + r"\end{figure}",
        ]
    )


def _note(voice: Voice, sentences: Sequence[Text]) -> str:
    lines = r"\newline ".join(_lines(voice, sentences))
    return f"\\par\\smallskip\\noindent{{\\footnotesize {lines}\\par}}" if sentences else ""


def _table(table: Table, voice: Voice) -> Iterator[str]:
    layout = lay_out(table, voice, _TEXT_WIDTH, _TABLE_SIZE)
    columns = "".join(
        f"{'R' if numeric else 'L'}{{{int(1000 * width / _TEXT_WIDTH) / 1000}}}"
        for numeric, width in zip(layout.numeric, layout.widths, strict=True)
    )
    size = f"\\fontsize{{{layout.size:g}}}{{{1.3 * layout.size:.1f}}}\\selectfont"
    head = [r"\toprule"]
    if layout.header:
        head += [" & ".join(map(_cell, layout.header)) + r" \\", r"\midrule"]
    caption, note = "", _note(voice, table.footnote)
    if table.caption:
        caption = f"\\caption{{{_inline(voice, table.caption)}}}\\label{{tab:{table.name}}}"
    if layout.is_short("paper"):
        yield from (r"\begin{table}[H]", caption + size, f"\\begin{{tabular}}{{{columns}}}", *head)
        yield from _rows(table, layout)
        yield from (r"\bottomrule", r"\end{tabular}", note, r"\end{table}")
    else:
        yield from (f"{{{size}\\setlength{{\\LTpost}}{{0pt}}", f"\\begin{{longtable}}{{{columns}}}")
        if caption:
            yield caption + r"\\"
        yield from (*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot")
        yield from _rows(table, layout)
        yield from (r"\end{longtable}", note, r"}\bigskip")


def _rows(table: Table, layout: TableLayout) -> Iterator[str]:
    for at, row in enumerate(layout.rows):
        if at in table.divided:
            yield r"\addlinespace"
        if at < table.marked or at in table.highlighted:
            yield r"\rowcolor{black!8}"
        cells = [
            _cell(cell).replace(_CHEAP_BREAK, "") if is_numeric else _cell(cell)
            for cell, is_numeric in zip(row, layout.numeric, strict=True)
        ]
        yield " & ".join(cells) + r" \\"


def _cell(cell: TableCell) -> str:
    source = r"\par ".join(map(_source, cell.lines))
    if cell.strong:
        source = f"\\textbf{{{source}}}"
    return f"{source}\\hspace*{{{0.9 * cell.indent:.2f}em}}" if cell.indent else source
