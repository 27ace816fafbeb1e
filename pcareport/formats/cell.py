"""One cell of any format, as one line of harmless text."""

import datetime
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import cast

import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.text import say

MAX_CELL_LENGTH = 32_767
_BLANKS = re.compile(r"[ \t-\r\xa0\x85\u2028\u2029]+")
_BREAK_IN_JAPANESE = re.compile(r"(?<=[　-鿿（-ｚ])[\r\n]+(?=[　-鿿（-ｚ])")
# Terminal colours, control characters, and marks that hide or reorder the text around them.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f"
    r"\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def too_long() -> PcaReportError:
    return PcaReportError(say("error.too_long", most=MAX_CELL_LENGTH))


def cell_texts(cells: Sequence[object]) -> list[str]:
    """The same as `cell_text` for each cell, but quick where all are ordinary strings."""
    if set(map(type, cells)) == {str}:
        texts = cast(Sequence[str], cells)
        joined = " ".join(texts)
        is_plain = joined.isprintable() and unicodedata.is_normalized("NFC", joined)
        if is_plain and max(map(len, texts)) <= MAX_CELL_LENGTH:
            return list(map(str.strip, texts))
    return list(map(cell_text, cells))


def cell_text(cell: object) -> str:
    """As a spreadsheet would show it; but a duration is in hours."""
    if isinstance(cell, float):
        return "" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds() / 3600!r} h"
    text = str(cell)
    if len(text) > MAX_CELL_LENGTH:
        raise too_long()
    if not text.isprintable():
        text = _BLANKS.sub(_as_space, _BREAK_IN_JAPANESE.sub("", _INVISIBLE.sub("", text)))
    # Compose only where needed: NFC would also rewrite kanji such as 﨑 and 神.
    if not text.isascii() and any(map(unicodedata.combining, text)):
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def _as_space(blanks: re.Match[str]) -> str:
    """A line break, with the spaces around it, is one space."""
    return " " if blanks[0].strip(" ") else blanks[0]
