"""A small known table, ways to write it, and a reading to compare with it."""

import csv
import io
from dataclasses import dataclass

import numpy as np
import pytest

from pcareport.detect.account import reading_of
from pcareport.detect.checks import check
from pcareport.detect.reshaping import open_grid
from pcareport.detect.settle import settle
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.prepare.reading import Reading
from pcareport.prepare.recipe import Recipe

N = 24
NAMES = ["sales", "visits", "area", "profit"]
SHOPS = [f"{a} {b}" for a in ("Ash", "Elm", "Fir", "Oak") for b in "BCDEFG"]
_noise = np.random.default_rng(0).normal(size=(N, 5))
X = ((_noise[:, :1] + _noise[:, 1:]) * [900, 40, 8, 30] + [5000, 300, 60, 10]).round(2)
COUNTS = np.random.default_rng(1).integers(20, 900, (N, 4))
RATINGS = np.random.default_rng(2).integers(1, 6, (N, 4))


@dataclass
class Result:
    reading: Reading
    values: np.ndarray
    recipe: Recipe

    @property
    def names(self):
        return self.reading.named("variable")

    def column(self, name):
        return next(column for column in self.reading.columns if column.name == name)

    def holds(self, expected, names=None):
        """Check every analysed number, which is stricter than checking eigenvalues."""
        np.testing.assert_allclose(self.values, np.array(expected, float), rtol=1e-9, strict=True)
        assert self.reading.rows == len(expected)
        assert names is None or self.names == list(map(str, names))
        return self


def read(data, **given):
    """Incomplete rows are dropped, so that every value can be compared."""
    options = Options().updated({"missing": "drop"} | given)
    settled = settle(open_grid(data, options), options)
    reading, dataset = reading_of(settled), settled.dataset
    check(settled, reading)
    return Result(reading, np.vstack([batch.values for batch in dataset.batches()]), dataset.recipe)


def refused(pattern):
    return pytest.raises(PcaReportError, match=pattern)


def text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def bare(values=X, names=NAMES):
    return [list(names), *np.asarray(values).tolist()]


def shops(values=X, names=NAMES):
    return beside("shop", SHOPS, bare(values, names), 0)


def beside(name, cells, rows, at):
    """The rows with one more column, at position `at`."""
    return [[*row[:at], cell, *row[at:]] for row, cell in zip(rows, [name, *cells], strict=False)]


def without(row, values=X):
    return np.delete(values, row, axis=0)


def eigenvalues(values):
    return np.linalg.eigvalsh(np.corrcoef(values.T))[::-1]
