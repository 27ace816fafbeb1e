"""The first lines of a source, and what each of them looks like beside the body of the table."""

import re
from collections.abc import Callable
from itertools import pairwise

from pcareport.formats.numbers import Quantity, is_marker, parse_either
from pcareport.words import bare_label, pattern

INSPECTED_COLUMNS = 100  # enough to tell a header from data, however wide the table
ZERO_PADDED = re.compile(r"0\d+")


class Head:
    def __init__(self, rows: list[list[str]], below: int = 0) -> None:
        """The body is sampled from the lower of the lines that follow the first `below`."""
        self.width = max(map(len, rows))
        self.rows = [row + [""] * (self.width - len(row)) for row in rows]
        rows = self.rows[below:] or self.rows
        rows = [row for row in rows if len(row) - row.count("") > 1] or rows
        rows = [row for row in rows if any(map(_number, row))] or rows
        lower = rows[len(rows) // 3 :]
        self.body = lower[:: max(1, len(lower) // 20)]
        self.numeric: list[int] = []
        self.text: list[int] = []
        for column in range(self.width):
            cells = [row[column] for row in self.body]
            numbers = sum(bool(_number(cell)) for cell in cells)
            words = sum(map(_is_word, cells))
            if numbers or words:
                (self.numeric if numbers > words else self.text).append(column)
            if len(self.numeric) == INSPECTED_COLUMNS:
                break

    def numbers(self, row: list[str]) -> dict[int, Quantity]:
        return {c: number for c in self.numeric if (number := _number(row[c]))}

    def words(self, row: list[str]) -> list[str]:
        """What a line says where the body has numbers."""
        cells = [row[column] for column in self.numeric if row[column]]
        # Alone or repeated, x is a missing value; beside y and z it is a name.
        named = len(set(cells)) > 1 and not self.numbers(row)
        return [cell for cell in cells if _is_word(cell) or (named and cell.isalpha())]

    def is_worded(self, row: list[str]) -> bool:
        return len(self.words(row)) > len(self.numbers(row))

    def fills(self, row: list[str]) -> bool:
        return self.is_most(sum(bool(row[column]) for column in self.numeric))

    def is_most(self, columns: int) -> bool:
        return 2 * columns > len(self.numeric)


def _number(cell: str) -> Quantity | None:
    """A star marks a footnote or a significant result, in a cell that is data all the same."""
    return parse_either(cell.rstrip("*"))


def _is_word(cell: str) -> bool:
    return not _number(cell) and not is_marker(cell)


class NumericLine:
    """A line with numbers. They are data, unless they show signs of being names or codes."""

    def __init__(self, head: Head, row: list[str]) -> None:
        self.head, self.row = head, row
        self.numbers = head.numbers(row)
        self.values = [number.value for number in self.numbers.values()]
        self.label = next(filter(_is_word, row), "")
        self.others = [other for other in head.body if other is not row]
        others = self.other_numbers = [head.numbers(other) for other in self.others]
        self.columns = [[other[c].value for other in others if c in other] for c in self.numbers]
        self.other_values = [[n.value for n in other.values()] for other in others]

    def describe_columns(self) -> bool:
        """Under a header: whether these are codes, years or weights. That takes two signs."""
        if not self.label and not self.head.is_most(len(self.values)):
            return False
        patterned = self._are_years() or _counts(self.values) or self._are_padded()
        foreign = _are_whole(self.values) and (self._are_far() or self._are_rounded())
        signs = [self._is_labelled_as_a_descriptor(), self._lack_label(), patterned, foreign]
        return self._is_labelled_as_codes() or signs.count(True) >= 2

    def name_columns(self) -> bool:
        """With no header above: whether these are the names, such as years or wavelengths."""
        if self._are_years() or self.are_regular() or self._have_own_unit():
            return True
        ordered = self._unlike_body(_rises) or self._unlike_body(_falls)
        signs = (
            ordered,
            ordered and len(self.values) >= 8,
            self._are_far(),
            self._are_rounded(),
            self._lack_label(),
            self._lack_label() and _are_whole(self.values),
            bool(self.head.words(self.row)),
            self._lead_with_a_heading(),
            self._is_labelled_as_a_descriptor(),
        )
        are_distinct = len(set(self.values)) == len(self.values)
        return are_distinct and (self._is_labelled_as_codes() or signs.count(True) >= 2)

    def are_regular(self) -> bool:
        """Whether they run in equal steps, as the rows of the body do not."""
        return self._unlike_body(_is_regular) or self._unlike_body(_counts)

    def could_be_chance(self) -> bool:
        """Whether a row of ratings or small counts might hold just these values."""
        outcomes = 1.0
        for value, column in zip(self.values, self.columns, strict=True):
            if not column or not _are_whole(column) or min(abs(value - own) for own in column) > 2:
                return False
            outcomes *= max(column) - min(column) + 1
        return outcomes < 1e5 and not self._lack_label() and not self.head.words(self.row)

    def _unlike_body(self, test: Callable[[list[float]], bool]) -> bool:
        return test(self.values) and 2 * sum(map(test, self.other_values)) <= len(self.others)

    def _is_labelled_as_codes(self) -> bool:
        return _says(self.label, "rows.code") and not self._labels_describe()

    def _is_labelled_as_a_descriptor(self) -> bool:
        """A weaker sign, since such a label may also name a product."""
        return _says(self.label, "rows.descriptor") and not self._labels_describe()

    def _labels_describe(self) -> bool:
        """Whether the rows of the body have such labels too."""
        alike = [
            any(_says(cell, "rows.code") or _says(cell, "rows.descriptor") for cell in other[:20])
            for other in self.others
        ]
        return 2 * alike.count(True) > len(alike)

    def _lead_with_a_heading(self) -> bool:
        """Such as Sample above S1 and S2, but not Patient among other patients."""
        label = bare_label(self.label)
        is_alone = all(self.label not in other for other in self.others)
        return bool(label and pattern("rows.corner").fullmatch(label)) and is_alone

    def _lack_label(self) -> bool:
        text = self.head.text
        usual = all(any(other[column] for column in text) for other in self.others)
        return bool(text) and usual and not any(self.row[column] for column in text)

    def _are_years(self) -> bool:
        close = all(step <= 10 for step in _steps(sorted(self.values)))
        return close and self._unlike_body(_are_years)

    def _are_padded(self) -> bool:
        padded = sum(bool(ZERO_PADDED.fullmatch(self.row[column])) for column in self.numbers)
        return 2 * padded > len(self.values)

    def _are_far(self) -> bool:
        return 2 * sum(map(_is_far, self.values, self.columns)) > len(self.values)

    def _are_rounded(self) -> bool:
        """Whole numbers over columns of fractions."""
        fractional = 2 * sum(map(_is_fractional, self.columns)) > len(self.values)
        return fractional and _are_whole(self.values)

    def _have_own_unit(self) -> bool:
        """Such as 1年 or 400nm over bare numbers."""
        units = {(c, n.unit) for other in self.other_numbers for c, n in other.items()}
        own = [n.unit and (c, n.unit) not in units for c, n in self.numbers.items()]
        return len(own) > 1 and all(own)


def _says(label: str, words: str) -> bool:
    return bool(pattern(words).search(bare_label(label)))


def _steps(values: list[float]) -> set[float]:
    return {round(after - before, 9) for before, after in pairwise(values)}


def _are_whole(values: list[float]) -> bool:
    return all(value.is_integer() for value in values)


def _are_years(values: list[float]) -> bool:
    return bool(values) and _are_whole(values) and 1800 <= min(values) <= max(values) <= 2100


def _counts(values: list[float]) -> bool:
    return _steps(values) == {1} and values[0] in (0, 1)


def _rises(values: list[float]) -> bool:
    return len(values) >= 3 and min(_steps(values)) > 0


def _falls(values: list[float]) -> bool:
    return _rises(values[::-1])


def _is_regular(values: list[float]) -> bool:
    return len(values) >= 4 and len(_steps(values)) == 1 and values[0] != values[1]


def _is_far(value: float, column: list[float]) -> bool:
    """The fewer values there are to go by, the further out it must lie."""
    if len(column) < 2:
        return False
    low, high = min(column), max(column)
    margin = max(high - low, 1e-2 * abs(high), 0 if _is_fractional(column) else 1)
    margin *= 1 + 50 / len(column) ** 2
    return not low - margin <= value <= high + margin


def _is_fractional(column: list[float]) -> bool:
    return sum(not value.is_integer() for value in column) > 0.7 * len(column)
