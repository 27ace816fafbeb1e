"""Rows that are ready for the analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Batch:
    """Every field has one entry a row."""

    rows: NDArray[np.int64]  # each row's number, which no other row of the table has
    values: NDArray[np.float64]  # rows × variables; NaN only where gaps are kept
    untransformed: NDArray[np.float64] | None  # None where they are the values
    weights: NDArray[np.float64] | None
    supplementary: NDArray[np.float64]  # rows × the recipe's supplementary variables
    labels: NDArray[np.object_] | None
    groups: NDArray[np.object_]  # rows × the recipe's groups; "" where a row is in none
    scales: NDArray[np.float64]  # rows × the recipe's numeric groups

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, chosen: NDArray[Any]) -> "Batch":
        parts: list[Any] = [None if part is None else part[chosen] for part in self._parts()]
        return Batch(*parts)

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        columns = zip(*(batch._parts() for batch in batches), strict=True)
        parts: list[Any] = [None if each[0] is None else np.concatenate(each) for each in columns]
        return cls(*parts)

    def _parts(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]
