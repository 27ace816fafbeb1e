"""LaTeX: a complete file with the paragraphs, booktabs tables and references, but no figures."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from pcareport import fonts
from pcareport.compose.document import Block, Bullets, Document, Figure, Heading, Paragraph, Table
from pcareport.text import Text, Voice
from pcareport.write.grid import PADDING, Cell, Grid, lay_out, lines_of, spelt_out, writable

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
_PREAMBLE = rf"""\usepackage{{array,booktabs,float,longtable}}
\usepackage[table]{{xcolor}}
\usepackage[font=small,labelfont=bf,labelsep=quad,singlelinecheck=false,skip=4pt]{{caption}}
\setlength{{\tabcolsep}}{{{PADDING:g}pt}}
\setlength{{\LTcapwidth}}{{\textwidth}}
\setlength{{\emergencystretch}}{{3em}}
% Columns that take a share of the line, set to the left or to the right.
\newcolumntype{{L}}[1]{{>{{\raggedright\arraybackslash}}p{{\dimexpr#1\linewidth-2\tabcolsep}}}}
\newcolumntype{{R}}[1]{{>{{\raggedleft\arraybackslash}}p{{\dimexpr#1\linewidth-2\tabcolsep}}}}"""


def to_latex(document: Document) -> str:
    voice = document.voice
    title = r" \\ \large ".join(_lines(voice, document.title))
    byline = r" \quad ".join(escape(voice.inline(item)) for item in document.byline)
    parts = [f"\\begin{{center}}\n{{\\LARGE {title}\\par}}\n\\medskip\n{byline}\n\\end{{center}}"]
    for section in document.sections:
        if blocks := [block for block in section.blocks if not isinstance(block, Figure)]:
            parts.append(f"\\section*{{{escape(voice.inline(section.title))}}}")
            parts += [part for block in blocks for part in _block(block, voice)]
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
    text = _HANGUL.sub(spelt_out, fonts.printable(writable(text)))
    source = ""
    for at, piece in enumerate(_LONG_WORD.split(text)):
        # A cheap break every few letters, since a checksum has no syllables.
        chunks = re.findall(".{1,4}", piece) if at % 2 else [piece]
        source += r"\penalty500{}".join(
            "".join(_ESCAPES.get(letter, letter) for letter in chunk) for chunk in chunks
        )
    return _LIGATURE.sub(r"\1\\kern.1em{}", source)


def _lines(voice: Voice, text: Text | Sequence[Text]) -> list[str]:
    return [escape(line) for line in lines_of(voice, text)]


def _block(block: Block, voice: Voice) -> Iterator[str]:
    match block:
        case Paragraph():
            yield "\n\n\\medskip\n".join(_lines(voice, block.sentences))
        case Heading():
            yield f"\\subsection*{{{escape(voice.inline(block.text))}}}"
        case Bullets():
            items = "".join(f"\\item {escape(voice.inline(item))}\n" for item in block.items)
            hanging = r"\leftmargin=2em \itemindent=-2em \itemsep=0pt \labelwidth=0pt \labelsep=0pt"
            yield f"\\begin{{list}}{{}}{{{hanging}}}\n{items}\\end{{list}}"
        case Table():
            yield "\n".join(_table(block, voice))


def _table(table: Table, voice: Voice) -> Iterator[str]:
    grid = lay_out(table, voice, _TEXT_WIDTH, _TABLE_SIZE)
    columns = "".join(
        f"{'R' if numeric else 'L'}{{{int(1000 * width / _TEXT_WIDTH) / 1000}}}"
        for numeric, width in zip(grid.numeric, grid.widths, strict=True)
    )
    size = f"\\fontsize{{{grid.size:g}}}{{{1.3 * grid.size:.1f}}}\\selectfont"
    head = [r"\toprule", *([_row(grid.header, grid), r"\midrule"] if grid.header else [])]
    rows = [
        r"\rowcolor{black!8}" * (at < table.marked) + _row(row, grid)
        for at, row in enumerate(grid.rows)
    ]
    caption = ""
    if table.caption:
        caption = f"\\caption{{{escape(voice.inline(table.caption))}}}\\label{{tab:{table.name}}}"
    notes = r"\newline ".join(_lines(voice, table.footnote))
    note = [f"\\par\\smallskip\\noindent{{\\footnotesize {notes}\\par}}"] * bool(notes)
    if grid.is_short():
        yield from (r"\begin{table}[H]", caption + size, f"\\begin{{tabular}}{{{columns}}}", *head)
        yield from (*rows, r"\bottomrule", r"\end{tabular}", *note, r"\end{table}")
    else:
        yield from (f"{{{size}\\setlength{{\\LTpost}}{{0pt}}", f"\\begin{{longtable}}{{{columns}}}")
        yield from (*[caption + r"\\"] * bool(caption), *head, r"\endfirsthead", *head, r"\endhead")
        yield from (r"\bottomrule", r"\endfoot", *rows, r"\end{longtable}", *note, r"}\bigskip")


def _row(cells: Sequence[Cell], grid: Grid) -> str:
    def source(cell: Cell, is_numeric: bool) -> str:
        text = r"\par ".join(map(escape, cell.lines))
        if is_numeric and cells is not grid.header:
            text = text.replace(r"\penalty500{}", "")
        text = f"\\textbf{{{text}}}" if cell.strong else text
        return f"{text}\\hspace*{{{0.9 * cell.indent:.2f}em}}" if cell.indent else text

    return " & ".join(map(source, cells, grid.numeric)) + r" \\"
