"""The bundled font: its files, the width of text in it, and subsets for embedding."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import uharfbuzz

from pcareport.errors import PcaReportError
from pcareport.text import say

FAMILY = "PCAReport Sans"
# Each file, and how CSS asks for it. WeasyPrint cannot slant a font itself.
FACES = {"Regular": "font-weight: 400", "Bold": "font-weight: 700", "Italic": "font-style: italic"}
# Latin, Greek and Cyrillic; symbols, kana and kanji; full-width forms.
_PLAIN_SCRIPTS = ((0, 0x52F), (0x2010, 0x9FFF), (0xFF00, 0xFFEF))


def font_path(weight: str = "Regular") -> Path:
    return Path(str(files("pcareport.templates") / "fonts" / f"PCAReportSans-{weight}.ttf"))


@cache
def _font(weight: str = "Regular") -> uharfbuzz.Font:
    path = font_path(weight)
    face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)) if path.is_file() else None
    if not face or not face.glyph_count:
        raise PcaReportError(say("error.font_damaged", path=str(path)))
    return uharfbuzz.Font(face)


def text_width(text: str, size: float) -> float:
    return _advance(text) * size / 1000


@lru_cache(maxsize=4096)
def _advance(text: str) -> int:
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(_font(), buffer)
    return sum(glyph.x_advance for glyph in buffer.glyph_positions or ())


def printable(text: str) -> str:
    """The text, with each character that the font lacks spelt out rather than shown as a box."""
    font = _font()
    lacking = {
        ord(letter): ""
        if unicodedata.category(letter) in ("Cf", "Mn")
        else f"[U+{ord(letter):04X}]"
        for letter in set(text) - {"\n"}
        if not font.get_nominal_glyph(ord(letter))
    }
    return text.translate(lacking) if lacking else text


def is_plain(text: str) -> bool:
    """Whether each letter is one glyph of its own, whatever its neighbours, and none is rare."""
    return all(
        not unicodedata.category(letter).startswith("M")
        and any(first <= ord(letter) <= last for first, last in _PLAIN_SCRIPTS)
        for letter in set(text)
    )


def subset(weight: str, text: str) -> bytes:
    """With the letters that a style sheet or the typesetter may add."""
    request = _request(text + "".join(map(chr, range(0x20, 0x7F))) + "…−•‐")
    return bytes(uharfbuzz.subset(_font(weight).face, request).blob.data)


def subset_for_figures(text: str) -> bytes:
    """As small as can be, because matplotlib cuts it down again, slowly."""
    request = _request(text + " lp")  # it measures a line's height by these
    if is_plain(text):
        request.layout_feature_tag_set.clear()
        request.layout_feature_tag_set.add(int.from_bytes(b"kern"))
    return bytes(uharfbuzz.subset(_font().face, request).blob.data)


def _request(text: str) -> uharfbuzz.SubsetInput:
    request = uharfbuzz.SubsetInput()
    letters = "".join(set(text))  # shaping may take a letter apart
    request.unicode_set.update({*map(ord, letters + unicodedata.normalize("NFKD", letters))})
    # Ligatures would break a search for "first" or "flow".
    request.layout_feature_tag_set.discard(int.from_bytes(b"liga"))
    return request
