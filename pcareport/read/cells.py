"""Interpret one block of raw cells as numbers and text."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.options import Options
from pcareport.read.grid import cell_text
from pcareport.read.numbers import decimal_votes, is_marker, parse, winner

_PLAINLY_TEXT = 200  # this many different cells without a number make a block's column text


@dataclass(frozen=True)
class Words:
    """A column that did not arrive as plain numbers: its distinct cells, and each row's pick."""

    codes: NDArray[np.intp]
    texts: NDArray[np.object_]
    stray: NDArray[np.bool_]  # per distinct cell: neither a number nor a missing-value marker
    forms: list[tuple[str, ...]]  # per distinct cell: conversions made, and "=unit"

    def rows(self, chosen: NDArray[np.bool_]) -> "Words":
        return Words(self.codes[chosen], self.texts, self.stray, self.forms)

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def form_counts(self) -> Counter[str]:
        seen: Counter[str] = Counter()
        for forms, count in zip(self.forms, self.counts().tolist(), strict=False):
            for form in forms if count else ():
                seen[form] += count
        return seen


@dataclass(frozen=True)
class Cells:
    lines: NDArray[np.int64]
    rows: NDArray[np.int64]  # numbered from 1, with the part's number in the high bits
    numbers: NDArray[np.float64]  # NaN where a cell holds no number
    words: dict[int, Words]

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, chosen: NDArray[np.bool_]) -> Self:
        if chosen.all():
            return self
        words = {column: words.rows(chosen) for column, words in self.words.items()}
        return type(self)(self.lines[chosen], self.rows[chosen], self.numbers[chosen], words)

    def text(self, column: int) -> NDArray[np.object_]:
        words = self.words.get(column) or _read_column(pd.Series(self.numbers[:, column]))[1]
        return words.texts[words.codes]


PART_BITS = 40


def read_cells(block: pd.DataFrame, first_row: int, decimal: str, options: Options) -> Cells:
    """`first_row` is what must be added to a line number to give its row number."""
    plain = np.array([dtype.kind in "fiu" for dtype in block.dtypes])
    if plain.all():
        numbers = block.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.empty(block.shape, order="F")
        numbers[:, plain] = block.iloc[:, plain].to_numpy(float, na_value=np.nan)
    plain &= ~np.isinf(numbers, where=plain, out=np.zeros(block.shape, bool, "F")).any(axis=0)
    words = {}
    if not plain.all() or options.na:
        numbers = np.require(numbers, requirements="WO")
    for column in np.flatnonzero(~plain).tolist():
        numbers[:, column], words[column] = _read_column(block.iloc[:, column], decimal, options)
    for marker in options.na:
        if number := parse(marker, decimal):
            numbers[numbers == number.value] = np.nan
    lines = block.index.to_numpy(np.int64)
    return Cells(lines, lines + first_row, numbers, words)


def _read_column(
    column: pd.Series, decimal: str = ".", options: Options | None = None
) -> tuple[NDArray[np.float64], Words]:
    options = options or Options()
    try:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # cells that hold lists
        codes, distinct = pd.factorize(column.map(str))
    cells = distinct.tolist()
    texts = [cell_text(cell) for cell in cells]
    typed = (text for text, cell in zip(texts, cells, strict=True) if isinstance(cell, str))
    values = np.full(len(texts), np.nan)
    stray = np.array([bool(text) for text in texts], bool)
    forms: list[tuple[str, ...]] = []
    if len(texts) <= _PLAINLY_TEXT or any(
        parse(text) or parse(text, ",") for text in texts[:: len(texts) // _PLAINLY_TEXT]
    ):
        decimal = options.decimal or winner(decimal_votes(typed), decimal)
        for at, (text, cell) in enumerate(zip(texts, cells, strict=True)):
            number = parse(text, decimal if isinstance(cell, str) else ".")
            stray[at] = not (number or text in options.na or is_marker(text))
            values[at] = number.value if number else np.nan
            forms.append((*number.forms, f"={number.unit}") if number else ())
    return values[codes], Words(codes, np.array(texts, object), stray, forms)
