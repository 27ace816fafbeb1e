"""Transforms of a block of rows. A row on which one is undefined becomes all gaps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pcareport.prepare.cells import Mask, Numbers


def _share(values: Numbers) -> Numbers:
    return values / values.sum(axis=1, keepdims=True)


def _hellinger(values: Numbers) -> Numbers:
    """Legendre and Gallagher (2001)."""
    return np.sqrt(_share(values))


def _centred_log_ratio(values: Numbers) -> Numbers:
    """Aitchison (1982)."""
    logs = np.log(values)
    return logs - logs.mean(axis=1, keepdims=True)


def _standard_normal_variate(values: Numbers) -> Numbers:
    """Barnes, Dhanoa and Lister (1989)."""
    centred = values - values.mean(axis=1, keepdims=True)
    flat = np.ptp(values, axis=1, keepdims=True) == 0
    return centred / np.where(flat, np.nan, values.std(axis=1, ddof=1, keepdims=True))


@dataclass(frozen=True)
class Transform:
    function: Callable[[Numbers], Numbers]
    refuses: Callable[[Numbers], Mask] | None = None
    mixes_variables: bool = False

    def __call__(self, values: Numbers) -> Numbers:
        with np.errstate(invalid="ignore", divide="ignore"):
            return self.function(values)


# diff needs the row before, so the dataset takes it as the blocks go by.
TRANSFORMS = {
    "log": Transform(np.log, lambda values: values <= 0),
    "log1p": Transform(np.log1p, lambda values: values <= -1),
    "share": Transform(_share, lambda values: values < 0, mixes_variables=True),
    "hellinger": Transform(_hellinger, lambda values: values < 0, mixes_variables=True),
    "clr": Transform(_centred_log_ratio, lambda values: values <= 0, mixes_variables=True),
    "snv": Transform(_standard_normal_variate, mixes_variables=True),
}


def mixes_variables(transform: str | None) -> bool:
    """Whether each transformed value depends on the rest of its row."""
    return transform in TRANSFORMS and TRANSFORMS[transform].mixes_variables
