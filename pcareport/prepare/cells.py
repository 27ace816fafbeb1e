"""Read one block of raw cells as numbers and words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.formats.cell import cell_texts
from pcareport.formats.numbers import is_marker, parse, parse_either, parse_many
from pcareport.prepare.grid import Block, Grid
from pcareport.prepare.recipe import Answers, Notation
from pcareport.words import folded

Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]
Numbers = NDArray[np.float64]
CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_PLAINLY_TEXT = 200  # this many different cells without a number make a block's column text
_NUMBER_FIRST = re.compile(
    r"\(?(-?\d\d?)(?:\s*[-.:)=、–]\s*|\s+|\s*(?=\())(\D.*|\d+[^\d\s.,:/-].*)"
)
_NUMBER_LAST = re.compile(r"(\D+?)\s*[(\[](-?\d\d?)[)\]]")


@dataclass(frozen=True)
class Words:
    """A column that did not arrive as plain numbers: its distinct cells, and each row's pick."""

    codes: NDArray[np.intp]
    texts: Texts
    stray: Mask  # per distinct cell: neither a number nor a missing-value marker
    kinds: NDArray[np.intp]  # per distinct cell: its place in `forms`
    forms: list[tuple[str, ...]]  # conversions made, and "=unit"
    votes: Counter[str] = field(default_factory=Counter)  # for each decimal mark

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def form_counts(self) -> Counter[str]:
        seen: Counter[str] = Counter()
        counts = np.bincount(self.kinds[self.codes])
        for kind in np.flatnonzero(counts).tolist():
            seen.update(dict.fromkeys(self.forms[kind], int(counts[kind])))
        return seen


@dataclass(frozen=True)
class Cells:
    lines: NDArray[np.int64]
    rows: NDArray[np.int64]  # numbered from 1 in each source
    numbers: Numbers  # NaN where a cell holds no number
    words: dict[int, Words]

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, chosen: Mask) -> Self:
        if chosen.all():
            return self
        words = {at: replace(each, codes=each.codes[chosen]) for at, each in self.words.items()}
        return type(self)(self.lines[chosen], self.rows[chosen], self.numbers[chosen], words)

    def as_words(self, column: int) -> Words:
        if column in self.words:
            return self.words[column]
        codes, distinct = pd.factorize(self.numbers[:, column], use_na_sentinel=False)
        texts = np.array(cell_texts(distinct.tolist()), object)
        return Words(codes, texts, np.zeros(len(texts), bool), np.zeros(len(texts), np.intp), [()])

    def text(self, column: int) -> Texts:
        words = self.as_words(column)
        return words.texts[words.codes]


def read_cells(block: Block, grid: Grid, notation: Notation) -> Cells:
    """A small table is gone through several times, mostly under the same notation."""
    if block.memo.get("notation") != notation:
        block.memo.update(notation=notation, cells=_read_cells(block, grid, notation))
    return block.memo["cells"]


def _read_cells(block: Block, grid: Grid, notation: Notation) -> Cells:
    frame = block.frame
    plain = np.array([dtype.kind in "fiu" for dtype in frame.dtypes.tolist()], bool)
    if plain.all():
        numbers = frame.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.empty(frame.shape, order="F")
        numbers[:, plain] = frame.iloc[:, plain].to_numpy(float, na_value=np.nan)
    answers = {name: scale for scale in notation.answers for name in scale.columns}
    plain &= ~np.isinf(numbers).any(axis=0)
    plain[[at for at in map(grid.find, [*answers, *grid.value_labels]) if at is not None]] = False
    if not plain.all() or notation.na:
        numbers = np.require(numbers, requirements=["W", "O"])
    words = {}
    for column in np.flatnonzero(~plain).tolist():
        name = grid.names[column]
        marks = notation.marks.get(name, block.decimal)
        values, own = read_column(frame.iloc[:, column], marks, notation.na)
        if name in grid.value_labels:
            own = _with_labels(values, own, grid.value_labels[name])
        if name in answers:
            values, own = _as_answers(values, own, answers[name], notation.na)
        elif name in notation.durations:
            values, own = _as_hours(values, own)
        numbers[:, column], words[column] = values[own.codes], own
    for marker in notation.na:
        if (number := parse(marker, block.decimal)) and "below_limit" not in number.forms:
            numbers[numbers == number.value] = np.nan
    lines = frame.index.to_numpy(np.int64)
    return Cells(lines, lines + block.offset, numbers, words)


def distinct_cells(column: pd.Series) -> tuple[NDArray[np.intp], list[object]]:
    try:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
    except TypeError:  # cells that hold lists
        codes, distinct = pd.factorize(column.map(str))
    return codes, distinct.to_numpy(object).tolist()


def read_column(column: pd.Series, marks: str, na: tuple[str, ...]) -> tuple[Numbers, Words]:
    """The number in each distinct cell, and the cells."""
    codes, cells = distinct_cells(column)
    texts = np.array(cell_texts(cells), object)
    sample = texts[:: max(1, len(texts) // _PLAINLY_TEXT)]
    if not len(texts) or (len(texts) > _PLAINLY_TEXT and not any(map(parse_either, sample))):
        words = Words(codes, texts, texts != "", np.zeros(len(texts), np.intp), [()])
        return np.full(len(texts), np.nan), words

    # A cell that is a number already has no decimal mark to be mistaken.
    native = np.array([isinstance(cell, int | float | np.number) for cell in cells])
    typed = np.where(native, "0", texts).tolist()
    values, kinds, examples, votes = parse_many(typed, np.bincount(codes), marks)
    values[native] = [number.value if (number := parse(text)) else np.nan for text in texts[native]]
    forms = [(*number.forms, f"={number.unit}") if number else () for number in [*examples, None]]
    declared = np.isin(texts, na)
    values[declared], kinds[declared] = np.nan, len(examples)
    stray = np.isnan(values) & ~declared
    stray[stray] = [not is_marker(text) for text in texts[stray]]
    return values, Words(codes, texts, stray, kinds, forms, votes)


def numbered_answer(text: str) -> tuple[int, str] | None:
    """The number and the words of an answer such as "5. Agree" or "Agree (5)"."""
    text = unicodedata.normalize("NFKC", text[:200])
    if found := _NUMBER_FIRST.fullmatch(text):
        return int(found[1]), found[2].strip("() ")
    found = _NUMBER_LAST.fullmatch(text)
    return (int(found[2]), found[1]) if found else None


def _as_answers(
    values: Numbers, words: Words, scale: Answers, na: tuple[str, ...]
) -> tuple[Numbers, Words]:
    known = {folded(answer): value for answer, value in scale.values.items()}
    values, stray = values.copy(), words.stray.copy()
    for at, text in enumerate(words.texts.tolist()):
        if text in na:
            values[at] = np.nan
        elif folded(text) in known:
            value = known[folded(text)]
            values[at], stray[at] = np.nan if value is None else value, False
        elif scale.kind == "numbered" and stray[at] and (answer := numbered_answer(text)):
            values[at], stray[at] = answer[0], False
    return values, replace(words, stray=stray)


def _as_hours(values: Numbers, words: Words) -> tuple[Numbers, Words]:
    values, stray = values.copy(), words.stray.copy()
    for at in np.flatnonzero(stray).tolist():
        if time := CLOCK.fullmatch(words.texts[at]):
            values[at] = int(time[1]) + int(time[2]) / 60 + float(time[3] or 0) / 3600
            stray[at] = False
    return values, replace(words, stray=stray)


def _with_labels(values: Numbers, words: Words, labels: Mapping[float, str]) -> Words:
    """A code of SPSS or Stata counts as its number, and is shown by its label."""
    texts = [labels.get(value, text) for value, text in zip(values, words.texts, strict=True)]
    return replace(words, texts=np.array(texts, object))
