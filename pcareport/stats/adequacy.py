"""Whether a correlation matrix suits the analysis: Kaiser (1974) and Bartlett (1950)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from pcareport.stats import Array
from pcareport.stats.moments import Moments

_SINGULAR = 1e-11


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    msa: Array  # the KMO of each variable
    chi2: float
    df: int
    p: float


def assess_adequacy(moments: Moments, n: float) -> Adequacy | None:
    """None where the matrix is singular, so that neither measure exists. n is the effective one."""
    p = len(moments.mean)
    if moments.n <= p:
        return None
    correlation = moments.correlation
    eigenvalues = np.linalg.eigvalsh(correlation)
    if eigenvalues[0] < _SINGULAR * eigenvalues[-1]:
        return None
    inverse = np.linalg.inv(correlation)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    off_diagonal = 1 - np.eye(p)
    # Uncorrelated variables give 0 / 0, whose limit is one half.
    plain = (correlation**2 * off_diagonal).sum(axis=0) + 1e-24
    both = plain + (partial**2 * off_diagonal).sum(axis=0) + 1e-24
    chi2 = max(0.0, float(-(n - 1 - (2 * p + 5) / 6) * np.log(eigenvalues).sum()))
    df = p * (p - 1) // 2
    kmo = float(plain.sum() / both.sum())
    return Adequacy(kmo, plain / both, chi2, df, float(chdtrc(df, chi2)))
