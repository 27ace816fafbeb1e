"""The scores as a CSV file that Japanese Excel opens correctly."""

import csv
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def write_scores(blocks: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")  # Excel needs the byte order mark
    writer = csv.writer(text)
    for number, block in enumerate(blocks):
        if number == 0:
            writer.writerow(map(_inert, [index_name(block), *block.columns]))
        columns = [_cells(column) for _, column in block.items()]
        writer.writerows(zip(map(_inert, row_labels(block)), *columns, strict=True))
    text.detach()


def _cells(column: pd.Series) -> Iterable[object]:
    cells = column.to_numpy(object, na_value="").tolist()
    return cells if pd.api.types.is_numeric_dtype(column) else map(_inert, cells)


def index_name(block: pd.DataFrame) -> str:
    return " ".join(str(name) for name in block.index.names if name) or "row"


def row_labels(block: pd.DataFrame) -> list[str | int]:
    return [
        label
        if isinstance(label, str | int)
        else " ".join(map(str, label))
        if isinstance(label, tuple)
        else str(label)
        for label in block.index.tolist()
    ]


def _inert(label: str | int) -> str | int:
    """A leading apostrophe stops a spreadsheet from running a text as a formula."""
    return f"'{label}" if isinstance(label, str) and _FORMULA.match(label) else label
