"""Turn a table whose samples are its columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pcareport.errors import PcaReportError
from pcareport.prepare import rows
from pcareport.prepare.cells import Cells, Mask, Texts, read_cells
from pcareport.prepare.grid import Grid
from pcareport.prepare.recipe import Notation
from pcareport.text import say

MAX_VARIABLES = 200_000
MAX_CELLS = 50_000_000


def turned(
    grid: Grid, notation: Notation, heading: int | None, samples: Sequence[int]
) -> tuple[pd.DataFrame, list[str]]:
    """The samples by the lines, and the lines' names, which the column `heading` holds.

    A line that is not all plain numbers stays text, to be read as any column would be.
    """
    names: list[str] = []
    numbers = []
    worded: dict[int, Texts] = {}
    for block in grid.blocks():
        cells = read_cells(block, grid, notation)
        cells = cells.only(~rows.blank(cells))
        wordy = _need_reading(cells, samples)
        if wordy.any():
            own = cells.only(wordy)
            texts = np.column_stack([own.text(column) for column in samples])
            worded.update(zip((np.flatnonzero(wordy) + len(names)).tolist(), texts, strict=True))
        names += [""] * len(cells) if heading is None else cells.text(heading).tolist()
        numbers.append(cells.numbers[:, samples])
        if len(names) > MAX_VARIABLES or len(names) * len(samples) > MAX_CELLS:
            limits = {"lines": MAX_VARIABLES, "cells": MAX_CELLS}
            raise PcaReportError(say("error.large_transpose", file=grid.name, **limits))
    frame = pd.DataFrame(np.vstack([np.empty((0, len(samples))), *numbers]).T)
    if worded:
        frame = pd.concat([frame.drop(columns=list(worded)), pd.DataFrame(worded)], axis=1)
    return frame.sort_index(axis=1), names


def _need_reading(cells: Cells, samples: Sequence[int]) -> Mask:
    found = np.zeros(len(cells), bool)
    for column in cells.words.keys() & set(samples):
        words = cells.words[column]
        is_limit = np.array(["below_limit" in forms for forms in words.forms])
        found |= (words.stray | is_limit[words.kinds])[words.codes]
    return found
