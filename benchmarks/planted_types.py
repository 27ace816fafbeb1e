"""How often `--types auto` finds types that were planted, and invents ones that were not.

python benchmarks/planted_types.py [TRIALS]
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

import pcareport

Random = np.random.Generator
Maker = Callable[[Random, int], np.ndarray | pd.DataFrame]
SIZES = (30, 100, 400)


def factors(rng: Random, n: int, draw: Callable[..., np.ndarray] | None = None) -> np.ndarray:
    """4 to 15 variables of variance 1 on one to three factors, weak or strong."""
    draw = draw or rng.standard_normal
    p, count = rng.integers(4, 16), rng.integers(1, 4)
    strength = rng.uniform(0.5, 0.95)
    common = draw(size=(n, count))[:, np.arange(p) % count]
    return strength * common + np.sqrt(1 - strength**2) * draw(size=(n, p))


def ratings(latent: np.ndarray, rng: Random) -> np.ndarray:
    shifted = latent * rng.uniform(1, 2) + rng.uniform(-1, 1, latent.shape[1])
    return np.clip(np.round(3 + shifted), 1, 5)


def items(rng: Random, n: int) -> np.ndarray:
    latent = factors(rng, n)
    return (latent > rng.uniform(-1, 1, latent.shape[1])).astype(float)


def with_outlier(table: np.ndarray, rng: Random) -> np.ndarray:
    table[0] += 4 * table.std(axis=0) * rng.choice([-2, -1, 1, 2], table.shape[1])
    return table


def with_gaps(table: np.ndarray, rng: Random) -> np.ndarray:
    return np.where(rng.random(table.shape) < 0.15, np.nan, table)


def series(rng: Random, n: int, memory: float) -> np.ndarray:
    table = factors(rng, n)
    for row in range(1, n):
        table[row] += memory * table[row - 1]
    return table


def seasons(rng: Random, n: int) -> pd.DataFrame:
    table = factors(rng, n)
    phases = rng.uniform(0, 2, table.shape[1])
    table += 4 * np.sin(np.arange(n)[:, None] * 2 * np.pi / 12 + phases)
    return pd.DataFrame(table, pd.date_range("1990-01-01", periods=n, freq="MS", name="month"))


def planted(rng: Random, n: int, shares: list[float], apart: float) -> np.ndarray:
    """Round normal types in 6 to 15 variables, each `apart` SDs from every other."""
    p, count = rng.integers(6, 16), len(shares)
    centres = np.linalg.qr(rng.standard_normal((p, count)))[0].T * apart / np.sqrt(2)
    codes = np.searchsorted(np.cumsum(shares) / sum(shares), (np.arange(n) + 0.5) / n)
    return centres[codes] + rng.standard_normal((n, p))


def of_all_sizes(table: np.ndarray, rng: Random) -> np.ndarray:
    """Size, which every variable follows, then varies more than anything else."""
    return table + 2.5 * rng.standard_normal((len(table), 1))


SINGLE_CLOUDS: dict[str, Maker] = {
    "normal": factors,
    "uniform": lambda rng, n: factors(rng, n, rng.uniform),
    "log-normal": lambda rng, n: np.exp(factors(rng, n) * rng.uniform(0.5, 1.5)),
    "skewed factors": lambda rng, n: factors(rng, n, rng.exponential),
    "heavy tails (t, 3 df)": lambda rng, n: factors(rng, n) / np.sqrt(rng.chisquare(3, (n, 1))),
    "counts with many zeros": lambda rng, n: rng.poisson(np.exp(factors(rng, n) - 0.5)),
    "ratings 1 to 5": lambda rng, n: ratings(factors(rng, n), rng),
    "0/1 items": items,
    "ratings, 15 % missing": lambda rng, n: with_gaps(ratings(factors(rng, n), rng), rng),
    "one outlier": lambda rng, n: with_outlier(factors(rng, n), rng),
    "time series (0.8)": lambda rng, n: series(rng, n, 0.8),
    "random walks": lambda rng, n: series(rng, n, 1),
    "seasons, with dates": seasons,
}
PLANTED: dict[str, tuple[int, Maker]] = {
    "2 types, 4 SD apart": (2, lambda rng, n: planted(rng, n, [1, 1], 4)),
    "2 types, 6 SD": (2, lambda rng, n: planted(rng, n, [1, 1], 6)),
    "3 types, 4 SD": (3, lambda rng, n: planted(rng, n, [1, 1, 1], 4)),
    "3 types, 6 SD": (3, lambda rng, n: planted(rng, n, [1, 1, 1], 6)),
    "3 types, 10 SD": (3, lambda rng, n: planted(rng, n, [1, 1, 1], 10)),
    "5 types, 8 SD": (5, lambda rng, n: planted(rng, n, [1] * 5, 8)),
    "3 types of 60, 25, 15 %, 8 SD": (3, lambda rng, n: planted(rng, n, [60, 25, 15], 8)),
    "2 types, 8 SD, of all sizes": (
        2,
        lambda rng, n: of_all_sizes(planted(rng, n, [1, 1], 8), rng),
    ),
    "3 types, 12 SD, of all sizes": (
        3,
        lambda rng, n: of_all_sizes(planted(rng, n, [1] * 3, 12), rng),
    ),
    "3 types, 8 SD, skewed": (3, lambda rng, n: np.exp(planted(rng, n, [1, 1, 1], 8) / 4)),
    "3 types, 8 SD, as ratings": (3, lambda rng, n: ratings(planted(rng, n, [1] * 3, 8) / 2, rng)),
    "3 types, 8 SD, one outlier": (
        3,
        lambda rng, n: with_outlier(planted(rng, n, [1] * 3, 8), rng),
    ),
}


def types_shown(table: np.ndarray | pd.DataFrame) -> int:
    frame = pd.DataFrame(table).add_prefix("x")
    types = pcareport.analyze(frame, columns=list(frame.columns), na="none").types
    return types.count if types else 0


def counts(make: Maker, n: int, trials: int) -> np.ndarray:
    return np.array([types_shown(make(np.random.default_rng([n, at]), n)) for at in range(trials)])


def main(trials: int) -> None:
    header = " | ".join(f"{n} rows" for n in SIZES) + " |\n|---" + "|---:" * len(SIZES) + "|"
    print(f"| One cloud: types invented | {header}")
    for name, make in SINGLE_CLOUDS.items():
        rates = (f"{np.mean(counts(make, n, trials) > 0):.0%}" for n in SIZES)
        print(f"| {name} | {' | '.join(rates)} |", flush=True)
    print(f"\n| Planted: types shown (the right number) | {header}")
    for name, (count, make) in PLANTED.items():
        shown = (counts(make, n, trials // 2) for n in SIZES)
        rates = (f"{np.mean(each > 0):.0%} ({np.mean(each == count):.0%})" for each in shown)
        print(f"| {name} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
