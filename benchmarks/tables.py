"""Seeded tables for the timings. Each is made once and kept in the temporary folder."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(tempfile.gettempdir()) / "pcareport-bench"
REFERENCE = Path(__file__).parent.parent / "tests" / "data" / "reference"


def frame(n, p, factors=4, seed=0):
    rng = np.random.default_rng(seed)
    common = rng.normal(size=(n, factors))[:, np.arange(p) % factors]
    values = 50 + 10 * (0.75 * common + 0.65 * rng.normal(size=(n, p)))
    return pd.DataFrame(values.round(5), columns=[f"item{i + 1}" for i in range(p)])


def kept(name, write):
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        write(draft := path.with_name(f"draft-{name}"))
        draft.replace(path)
    return path


def as_csv(name, make):
    return kept(f"{name}.csv", lambda path: make().to_csv(path, index=False))


def numeric(n, p):
    return as_csv(f"{n}x{p}", lambda: frame(n, p))


def with_names(values):
    """As people's tables are: a shop a row, and Japanese names of some length."""
    table = values.set_axis(
        [f"第{i + 1}分野の月間売上高（千円）" for i in range(values.shape[1])], axis=1
    )
    return (
        table.set_axis([f"第{i + 1}店" for i in range(len(table))])
        .rename_axis("店舗")
        .reset_index()
    )


def named(n, p):
    return as_csv(f"{n}x{p}-named", lambda: with_names(frame(n, p)))


def ratings(n, p):
    return ((frame(n, p, 5) - 50) / 8 + 3.5).round().clip(1, 6)


def with_gaps(values, share):
    return values.mask(np.random.default_rng(1).random(values.shape) < share)


def survey():
    """25 six-point items with gaps, the size of the bfi personality data."""
    return as_csv("survey", lambda: with_gaps(ratings(2800, 25), 0.005))


def branches(count):
    names = np.repeat([f"branch{i:03}" for i in range(count)], 200)
    return as_csv(f"{count}-branches", lambda: frame(200 * count, 12, 3).assign(branch=names))
