"""Ledgers that write a shop or a date once, and leave it blank or dittoed on the lines below."""

from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from pcareport.formats.cell import cell_texts
from pcareport.formats.source import Bounds
from pcareport.words import pattern


def written_once(lines: list[list[str]], columns: Iterable[int]) -> dict[int, bool]:
    """Those columns, each with whether its blanks repeat too: not a walk-in customer's blank id."""
    found = {}
    for column in columns:
        cells = [line[column] for line in lines if any(line) and column < len(line)]
        keys = [cell for cell in cells if cell]
        has_blanks = bool(cells and cells[0]) and len(set(keys)) == len(keys) <= len(cells) / 2
        if has_blanks or any(map(pattern("cells.ditto").fullmatch, keys)):
            found[column] = has_blanks
    return found


def filled_down(
    rows: Callable[[Bounds], Iterator[pd.DataFrame]], columns: dict[int, bool], bounds: Bounds
) -> Iterator[pd.DataFrame]:
    above = dict.fromkeys(columns, "")
    for frame in rows(bounds):
        frame, is_a_line = frame.copy(), frame.notna().any(axis=1)
        for column, has_blanks in columns.items():
            cells = pd.Series(cell_texts(frame[column].tolist()), frame.index, object)
            repeats = cells.str.fullmatch(pattern("cells.ditto")) | (has_blanks & (cells == ""))
            filled = cells.mask(repeats).ffill().fillna(above[column])
            frame[column] = filled.where(is_a_line, "")
            above[column] = filled.iloc[-1] if len(filled) else above[column]
        yield frame
