"""The bundled font: its files, the width of text in it, and subsets for embedding."""

import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import uharfbuzz

from pcareport.errors import PcaReportError
from pcareport.text import say

FAMILY = "PCAReport Sans"
WEIGHTS = {"Regular": 400, "Bold": 700}


def font_path(weight: str = "Regular") -> Path:
    return Path(str(files("pcareport.templates") / "fonts" / f"PCAReportSans-{weight}.ttf"))


@cache
def _font(weight: str = "Regular") -> Any:
    path = font_path(weight)
    face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)) if path.is_file() else None
    if not face or not face.glyph_count:
        raise PcaReportError(say("error.font_damaged", path=str(path)))
    return uharfbuzz.Font(face)


def text_width(text: str, size: float) -> float:
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(_font(), buffer)
    return sum(glyph.x_advance for glyph in buffer.glyph_positions or ()) * size / 1000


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


def subset(weight: str, text: str) -> bytes:
    request = uharfbuzz.SubsetInput()
    letters = "".join(set(text))  # shaping may take a letter apart
    request.unicode_set.update(
        {
            *map(ord, letters + unicodedata.normalize("NFKD", letters)),
            *range(0x20, 0x7F),
            *map(ord, "…−•‐"),
        }
    )
    # Ligatures would break a search for "first" or "flow".
    request.layout_feature_tag_set.discard(int.from_bytes(b"liga"))
    return bytes(uharfbuzz.subset(_font(weight).face, request).blob.data)
