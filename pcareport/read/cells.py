"""Interpret one block of raw cells as numbers and text."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.read.grid import cell_texts
from pcareport.read.numbers import is_marker, parse, parse_either, parse_many

_PLAINLY_TEXT = 200  # this many different cells without a number make a block's column text


@dataclass(frozen=True)
class Words:
    """A column that did not arrive as plain numbers: its distinct cells, and each row's pick."""

    codes: NDArray[np.intp]
    texts: NDArray[np.object_]
    stray: NDArray[np.bool_]  # per distinct cell: neither a number nor a missing-value marker
    kinds: NDArray[np.intp]  # per distinct cell: its place in `forms`
    forms: list[tuple[str, ...]]  # conversions made, and "=unit"
    votes: Counter[str] = field(default_factory=Counter)  # for each decimal mark

    def rows(self, chosen: NDArray[np.bool_]) -> "Words":
        return replace(self, codes=self.codes[chosen])

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def form_counts(self) -> Counter[str]:
        seen: Counter[str] = Counter()
        for forms, count in zip(
            self.forms, np.bincount(self.kinds[self.codes]).tolist(), strict=False
        ):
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


def read_cells(
    block: pd.DataFrame, first_row: int, decimal: str, marks: Mapping[int, str], na: tuple[str, ...]
) -> Cells:
    """`first_row` is what must be added to a line number to give its row number.

    `marks` holds the decimal marks of columns that do not keep to `decimal`.
    """
    plain = np.array([dtype.kind in "fiu" for dtype in block.dtypes.tolist()])
    if plain.all():
        numbers = block.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.empty(block.shape, order="F")
        numbers[:, plain] = block.iloc[:, plain].to_numpy(float, na_value=np.nan)
    plain &= ~np.isinf(numbers).any(axis=0)
    words = {}
    if not plain.all() or na:
        numbers = np.require(numbers, requirements=["W", "O"])
    for column in np.flatnonzero(~plain).tolist():
        own = marks.get(column, decimal)
        numbers[:, column], words[column] = _read_column(block.iloc[:, column], own, na)
    for marker in na:
        if number := parse(marker, decimal):
            numbers[numbers == number.value] = np.nan
    lines = block.index.to_numpy(np.int64)
    return Cells(lines, lines + first_row, numbers, words)


def _read_column(
    column: pd.Series, marks: str = ".", na: tuple[str, ...] = ()
) -> tuple[NDArray[np.float64], Words]:
    try:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # cells that hold lists
        codes, distinct = pd.factorize(column.map(str))
    cells = distinct.to_numpy(object).tolist()
    texts = np.array(cell_texts(cells), object)
    sample = texts[:: max(1, len(texts) // _PLAINLY_TEXT)]
    if not len(texts) or (len(texts) > _PLAINLY_TEXT and not any(map(parse_either, sample))):
        words = Words(codes, texts, texts != "", np.zeros(len(texts), np.intp), [()])
        return np.full(len(codes), np.nan), words

    # A cell that is a number already has no decimal mark to be mistaken.
    native = np.array([not isinstance(cell, str) for cell in cells])
    typed = np.where(native, "0", texts).tolist()
    values, kinds, examples, votes = parse_many(typed, np.bincount(codes), marks)
    values[native] = [number.value if (number := parse(text)) else np.nan for text in texts[native]]
    stray = np.isnan(values)
    stray[stray] = [not (text in na or is_marker(text)) for text in texts[stray]]
    forms = [(*number.forms, f"={number.unit}") if number else () for number in examples]
    return values[codes], Words(codes, texts, stray, kinds, forms, votes)
