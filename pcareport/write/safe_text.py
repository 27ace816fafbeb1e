"""Text for Word, PowerPoint, Excel and LaTeX, with nothing in it that acts instead of showing."""

import re
from collections.abc import Sequence

from pcareport.text import Text, Voice

Line = list[tuple[str, bool]]  # its pieces, each with whether it is italic

_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029"
_DIRECTION_OVERRIDES = "\u202a-\u202e\u2066-\u2069"  # they would reorder the rest of a sentence
_NOT_CHARACTERS = "\ud800-\udfff\ufffe\uffff"
_UNSAFE = re.compile(f"[{_CONTROLS}{_DIRECTION_OVERRIDES}{_NOT_CHARACTERS}]")


def safe(text: str) -> str:
    return _UNSAFE.sub(spelt_out, text)


def spelt_out(found: re.Match[str]) -> str:
    return f"[U+{ord(found[0]):04X}]"


def lines_of(voice: Voice, text: Text | Sequence[Text]) -> list[Line]:
    """One line a language."""
    return [[(safe(piece), italic) for piece, italic in line] for line in voice.runs(text)]


def plain(line: Line) -> str:
    return "".join(piece for piece, _ in line)
