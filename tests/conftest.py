from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from pcareport.errors import PcaReportError
from pcareport.write.typeset import load_weasyprint

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english_terminal(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture(scope="session", autouse=True)
def weasyprint_loaded():
    """Once it is, no report starts a second process to load it again."""
    with suppress(PcaReportError):
        load_weasyprint()


@pytest.fixture(scope="session")
def data():
    """The folder of test tables."""
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def planted():
    """Makes a table whose variable i belongs to the factor `factors[i]`."""

    def make(n=200, factors=(0, 0, 0, 0, 1, 1, 1), loading=0.8, seed=0):
        rng = np.random.default_rng(seed)
        common = rng.normal(size=(n, max(factors) + 1))[:, list(factors)]
        values = loading * common + np.sqrt(1 - loading**2) * rng.normal(size=common.shape)
        return pd.DataFrame(values, columns=[f"v{i + 1:02}" for i in range(len(factors))])

    return make
