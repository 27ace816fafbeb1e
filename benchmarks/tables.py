"""Seeded tables for the timings. Each is made once and kept in the temporary folder."""

import shutil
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


def survey():
    """25 six-point items with gaps, the size of the bfi personality data."""
    answers = ((frame(2800, 25, 5) - 50) / 8 + 3.5).round().clip(1, 6)
    gaps = np.random.default_rng(1).random(answers.shape) < 0.005
    return as_csv("survey", lambda: answers.mask(gaps))


def repeated(source, times):
    def write(path):
        with path.open("wb") as target:
            for turn in range(times):
                with source.open("rb") as rows:
                    if turn:
                        rows.readline()
                    shutil.copyfileobj(rows, target)

    return kept(f"{times}-times-{source.name}", write)


def branches(count):
    names = np.repeat([f"branch{i:03}" for i in range(count)], 200)
    return as_csv(f"{count}-branches", lambda: frame(200 * count, 12, 3).assign(branch=names))
