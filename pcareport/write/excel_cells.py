"""How Excel shows a cell: its number format, alignment, width and height."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from xlsxwriter.worksheet import Worksheet

from pcareport.compose.view import common_style
from pcareport.shortening import display_width
from pcareport.text import Number, format_number

NARROWEST, _WIDEST = 10, 64  # digits
LINE, _TALLEST = 18, 409  # points


def largest(column: pd.Series) -> Number:
    """The largest value in a column of scores, in a style that suits the whole column."""
    values = np.nan_to_num(column.to_numpy(float, na_value=0), posinf=0, neginf=0)
    if pd.api.types.is_integer_dtype(column) or column.name == "rank":
        return Number(float(values.max()), "int")
    if str(column.name).startswith("contribution"):
        return Number(1, "pct4" if len(column) > 1000 else "pct2")
    size = float(np.abs(values).max())
    is_usual = 0.1 <= size < 1000 or str(column.name).startswith("cos2")
    return Number(size, "f3" if is_usual else common_style(values))


def alignment(numeric: Sequence[bool], at: int) -> dict[str, str | int]:
    if numeric[at]:
        return {"align": "right"}
    return {"align": "left", "indent": int(at > 0 and numeric[at - 1])}


def pattern(number: Number) -> str:
    """The Excel format that shows a number as the pages do."""
    if number.style in ("num", "pct"):  # their digits depend on the value
        text = format_number(number.value, number.style)
        digits = min(9, len(text.rstrip("%").partition(".")[2]))
        if "e" in text:
            return "0.00E+00"
        return _fixed(f"{'f' if number.style == 'num' else 'pct'}{digits}")
    return _fixed(number.style)


@cache
def _fixed(style: str) -> str:
    if style == "p":
        return '[<0.001]"< 0.001";0.000'
    decimals = "" if style == "int" else ("." + "0" * int(style[-1])).rstrip(".")
    if style.startswith("pct"):
        return f"0{decimals}%"
    plain = f"#,##0{decimals}"
    return f"+{plain};-{plain};{plain}" if style.startswith("s") else plain


def column_width(texts: Iterable[str]) -> float:
    widest = max((display_width(line) for text in texts for line in text.splitlines()), default=0)
    return min(_WIDEST, max(NARROWEST, 1.1 * widest + 3))


def fit_row(sheet: Worksheet, row: int, texts: Sequence[str], widths: Sequence[float]) -> None:
    """Make room for wrapped text, which LibreOffice would leave hidden."""
    heights = (
        sum(math.ceil(1.1 * display_width(line) / (width - 2)) for line in text.splitlines())
        for text, width in zip(texts, widths, strict=True)
        if text
    )
    if (lines := max(heights, default=1)) > 1:
        sheet.set_row(row, min(_TALLEST, LINE * lines))
