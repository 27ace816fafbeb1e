import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def shops():
    """Makes shops of three types, each high in two variables of its own; and each shop's type."""

    def make(sizes=(30, 20, 10), seed=0, apart=6):
        rng = np.random.default_rng(seed)
        truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        values = 100 + rng.normal(size=(len(truth), 8))
        values += apart * (np.arange(8) // 2 == truth[:, None])
        columns = ["bread", "cakes", "beer", "wine", "fish", "meat", "soap", "tea"]
        frame = pd.DataFrame(values, columns=columns)
        frame.insert(0, "shop", [f"Shop {number:03}" for number in range(len(truth))])
        return frame, truth

    return make
