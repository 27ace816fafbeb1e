"""Rebuild the bundled fonts from Debian's fonts-noto-cjk and fonts-noto-core.

Usage: python scripts/build_fonts.py

Each weight is one merged TrueType file, because matplotlib falls back between fonts only
when they are registered process-wide, and a library must not do that to its caller.
Both cover the same characters: WeasyPrint draws nothing for one that only the bold lacks.
"""

import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.merge import Merger
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

SYSTEM = Path("/usr/share/fonts")
TARGET = Path(__file__).parent.parent / "templates" / "fonts"
SCRIPTS = ["", "Thai", "Hebrew", "Arabic", "Devanagari"]
SYMBOLS = ["Math", "Symbols", "Symbols2"]  # these come in one weight
FEATURES = [f for f in subset.Options().layout_features if f not in {"locl", "vert", "vrt2"}]
# The CJK font draws these a full em wide, which looks wrong in English.
NARROW = {ord(character) for character in "‘’“”·×÷±−–√≤≥"}


def cut(font: TTFont, codes: set[int]) -> TTFont:
    options = subset.Options(layout_features=FEATURES, hinting=False, notdef_outline=True)
    options.drop_tables += ["vhea", "vmtx", "VORG", "BASE", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    return font


def to_truetype(font: TTFont) -> TTFont:
    glyphs = {}
    for name, outline in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        outline.draw(Cu2QuPen(pen, max_err=1.0, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    builder.setupPost(keepGlyphNames=False)
    return font


def build(weight: str) -> None:
    base = TTFont(SYSTEM / f"opentype/noto/NotoSansCJK-{weight}.ttc", fontNumber=0)
    covered = set(base.getBestCmap()) - NARROW
    parts = [to_truetype(cut(base, covered))]
    for script in SCRIPTS + SYMBOLS:
        style = "Regular" if script in SYMBOLS else weight
        font = TTFont(SYSTEM / f"truetype/noto/NotoSans{script}-{style}.ttf")
        new = set(font.getBestCmap()) - covered
        parts.append(cut(font, new))
        covered |= new
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.ttf" for number in range(len(parts))]
        for part, path in zip(parts, paths, strict=True):
            part.save(path)
        save(Merger().merge(paths), weight)


def build_italic() -> None:
    """Only symbols and the titles of references are italic, so Latin letters are enough."""
    font = TTFont(SYSTEM / "truetype/noto/NotoSans-Italic.ttf")
    save(cut(font, {*range(0x20, 0x100), *map(ord, "–’")}), "Italic")


def save(font: TTFont, style: str) -> None:
    builder = FontBuilder(font=font)
    builder.setupNameTable(
        {
            "familyName": "PCAReport Sans",
            "styleName": style,
            "psName": f"PCAReportSans-{style}",
            "copyright": "Derived from Noto Sans. Copyright Adobe and Google.",
            "licenseDescription": "SIL Open Font License, Version 1.1",
        }
    )
    builder.setupPost(keepGlyphNames=False)
    font["hhea"].ascent, font["hhea"].descent, font["hhea"].lineGap = 880, -120, 0
    metrics = font["OS/2"]
    metrics.sTypoAscender, metrics.sTypoDescender, metrics.sTypoLineGap = 880, -120, 0
    font.save(TARGET / f"PCAReportSans-{style}.ttf")


if __name__ == "__main__":
    build("Bold")
    build("Regular")
    build_italic()
