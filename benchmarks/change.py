"""How often the verdict on a period is right, on simulated data.

    OPENBLAS_NUM_THREADS=1 python benchmarks/change.py [TRIALS] [STUDY...]

The exit status is 1 if a rate is past its limit.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pcareport import Analysis, analyze
from pcareport.analysis.comparison import Comparison
from pcareport.analysis.periods.seasons import Past, with_past

NAMES = [f"v{number}" for number in range(1, 9)]
FACTORS = [0, 0, 0, 0, 1, 1, 1, 1]
MOST_FALSE, LEAST_FOUND = 0.05, 0.95
SEED = 15
rng = np.random.default_rng(SEED)

Month = Callable[[], pd.DataFrame]  # another month of the same world
World = Callable[[], Month]


@dataclass(frozen=True)
class Rate:
    case: str
    share: float
    most: float = 1
    least: float = 0


def normal(n: int, turn: float = 0) -> np.ndarray:
    """Two factors. The first variable has turned so many degrees from its own to the other."""
    return mixed(rng.normal(size=(n, 2 + len(NAMES))), turn)


def mixed(causes: np.ndarray, turn: float = 0) -> np.ndarray:
    common = causes[:, FACTORS]
    common[:, 0] = causes[:, :2] @ [np.cos(np.radians(turn)), np.sin(np.radians(turn))]
    return 0.8 * common + 0.6 * causes[:, 2:]


def named(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, [f"shop {at}" for at in range(len(values))], NAMES)


def shops(n: int, skew: float = 0.6, noise: str = "normal") -> Month:
    """Log-normal sizes, whose figures wobble by 4 % a month, or as counts do."""
    usual = 1000 * np.exp(skew * rng.normal(size=(n, 1)) + 0.3 * normal(n))

    def month() -> pd.DataFrame:
        if noise == "counts":
            return named(rng.poisson(usual / np.geomspace(300, 1, len(NAMES))))
        wobble = rng.normal(size=usual.shape)
        if noise == "long tails":
            wobble = rng.standard_t(5, usual.shape) * np.sqrt(3 / 5)
        return named(usual * np.exp(0.04 * wobble))

    return month


def persistent(n: int) -> Callable[..., pd.DataFrame]:
    """Normal scores that correlate 0.9 from one month to another."""
    own = rng.normal(size=(n, 2 + len(NAMES)))
    return lambda turn=0: named(mixed(0.9**0.5 * own + 0.1**0.5 * rng.normal(size=own.shape), turn))


def fresh(n: int, skew: float = 0) -> Callable[..., pd.DataFrame]:
    def month(turn: float = 0) -> pd.DataFrame:
        values = normal(n, turn)
        return pd.DataFrame(np.exp(skew * values) if skew else values, columns=NAMES)

    return month


def series(n: int, step: str, lag_1: float, cycle: int) -> Callable[..., pd.DataFrame]:
    """Rows in time order, with a daily or weekly cycle."""

    def month(turn: float = 0) -> pd.DataFrame:
        values = normal(n, turn)
        for at in range(1, n):
            values[at] = lag_1 * values[at - 1] + np.sqrt(1 - lag_1**2) * values[at]
        values += 0.5 * np.sin(2 * np.pi * np.arange(n) / cycle)[:, None]
        start = pd.Timestamp("2020-01-01") + pd.Timedelta(days=31 * int(rng.integers(999)))
        times = pd.date_range(start, periods=n, freq=step, name="time")
        return pd.DataFrame(100 + 10 * values, times, NAMES)

    return month


def analysed(table: pd.DataFrame, baseline: Analysis | None = None) -> Analysis:
    return analyze(table, baseline=baseline, types="none")


def without_rows(analysis: Analysis) -> Analysis:
    """As a JSON output gives it."""
    return replace(analysis, positions={}, memory=None)


def quiet(trials: int) -> Iterator[Rate]:
    """False alarms: nothing has changed."""
    worlds: dict[str, World] = {
        **{f"the same {n:,} shops": partial(shops, n) for n in (30, 100, 1000)},
        "the same 100 shops, sizes very skewed": partial(shops, 100, 1.5),
        "the same 100 shops, counts from 3": partial(shops, 100, noise="counts"),
        "the same 100 shops, long-tailed noise": partial(shops, 100, noise="long tails"),
        "the same 30 rows, correlated 0.9": partial(persistent, 30),
        "30 daily rows": partial(series, 30, "D", 0.5, 7),
        "720 hourly rows": partial(series, 720, "h", 0.9, 24),
        "200 fresh rows": partial(fresh, 200),
        "200 fresh rows, very skewed": partial(fresh, 200, 1),
    }
    for case, world in worlds.items():
        verdicts = []
        for _ in range(trials // 10):
            month = world()
            analysis = analysed(month())
            for _ in range(10):
                analysis = analysed(month(), analysis)
                verdicts.append(analysis.comparison.verdict)
        yield Rate(case, verdicts.count("changed") / len(verdicts), most=MOST_FALSE)
        if unknown := verdicts.count("unknown"):
            yield Rate("    cannot be judged", unknown / len(verdicts))


def found(trials: int) -> Iterator[Rate]:
    """Changes that must be found."""

    def rate(world: World, change: Callable, seen: Callable, stored: Callable = replace) -> float:
        months = (world() for _ in range(trials // 2))
        results = [analysed(change(month), stored(analysed(month()))) for month in months]
        return float(np.mean([seen(analysis.comparison) for analysis in results]))

    def one_falls(month: Month) -> pd.DataFrame:
        table = month()
        table.loc["shop 7"] *= 0.4
        return table

    def all_shifted(comparison: Comparison) -> bool:
        return len(comparison.shifted) == len(NAMES)

    def first_moved(comparison: Comparison) -> bool:
        return comparison.moved[:1] == ("v1",)

    def first_shifted(comparison: Comparison) -> bool:
        return comparison.shifted == ("v1",)

    def lifted(by: float) -> Callable[[Month], pd.DataFrame]:
        return lambda month: month().eval(f"v1 = v1 + {by}")

    fifty, hundred = partial(shops, 50), partial(persistent, 100)
    hourly = partial(series, 720, "h", 0.9, 24)
    required = {
        "50 shops, all fall 15 %": (fifty, lambda month: 0.85 * month(), all_shifted),
        "50 shops, one falls 60 %": (fifty, one_falls, lambda c: c.rows_jumped == ["shop 7"]),
        "50 shops, one closes": (
            fifty,
            lambda month: month()[1:],
            lambda c: c.rows_gone == ["shop 0"],
        ),
        "50 shops, all fall 15 %, against a JSON output: not “unchanged”": (
            fifty,
            lambda month: 0.85 * month(),
            lambda c: c.verdict != "unchanged",
            without_rows,
        ),
    }
    others = {
        "the same 100 rows, a variable turns 30°": (hundred, lambda month: month(30), first_moved),
        "the same 100 rows, a mean moves 0.3 SD": (hundred, lifted(0.3), first_shifted),
        "200 skewed rows, a variable turns 90°": (
            partial(fresh, 200, 1),
            lambda month: month(90),
            first_moved,
        ),
        "720 hourly rows, a variable turns 90°": (hourly, lambda month: month(90), first_moved),
        "720 hourly rows, a mean moves 1.5 SD": (hourly, lifted(15), first_shifted),
    }
    for case, how in (required | others).items():
        yield Rate(case, rate(*how), least=LEAST_FOUND if case in required else 0)


def through_time(tables: list[pd.DataFrame], lag: int = 1) -> Iterator[Comparison]:
    """As a job compares each month from the second: with the one `lag` before, once it is there."""
    stored: list[Analysis] = []
    for at, table in enumerate(tables):
        back = lag if at >= lag else 1
        analysis = analysed(table, stored[-back] if stored else None)
        analysis = replace(analysis, period=f"{2020 + at // 12}-{at % 12 + 1:02}")
        year_ago, before = (stored[-ago] if at >= ago else None for ago in (12, 12 + back))
        stored.append(with_past(analysis, Past(stored[:], year_ago, before, None)))
        if at:
            yield stored[-1].comparison


def seasons(trials: int) -> Iterator[Rate]:
    """50 shops over two years, with a season of ±20 %. The rates are of the second year."""
    wave = 1 + 0.2 * np.sin(2 * np.pi * np.arange(24) / 12)
    on_year, on_month = [], []
    for _ in range(trials // 12):
        month = shops(50)
        tables = [height * month() for height in wave]
        on_year += list(through_time(tables, 12))[11:]
        on_month += list(through_time(tables))[12:]
    alarms = np.mean([each.verdict == "changed" for each in on_year])
    yield Rate("against the year before: false alarms", alarms, most=MOST_FALSE)
    news = np.mean([each.verdict == "changed" and not each.is_only_seasonal for each in on_month])
    yield Rate(
        "against the month before: changes not put down to the season", news, most=MOST_FALSE
    )
    yield Rate("a drift is reported", np.mean([bool(c.drifts) for c in on_month]), most=MOST_FALSE)


def drift(trials: int) -> Iterator[Rate]:
    """Twelve small steps. A drift is found if it is reported by the last month."""

    def falling() -> list[pd.DataFrame]:
        month = shops(50)
        return [0.99**step * month() for step in range(13)]

    def turning() -> list[pd.DataFrame]:
        month = persistent(100)
        return [month(5 * step) for step in range(13)]

    for case, tables in (
        ("50 shops fall 1 % a month", falling),
        ("a variable turns 5° a month", turning),
    ):
        years = [list(through_time(tables())) for _ in range(trials // 10)]
        seen = [any(each.drifts for each in year) for year in years]
        yield Rate(f"{case}: drift found", np.mean(seen), least=LEAST_FOUND)
        alarms = np.mean([each.verdict == "changed" for year in years for each in year])
        yield Rate("    single months called changed", alarms, most=MOST_FALSE)


STUDIES = {study.__name__: study for study in (quiet, found, seasons, drift)}


def main(words: list[str]) -> int:
    trials = int(words.pop(0)) if words and words[0].isdecimal() else 200
    passed = True
    for name in words or STUDIES:
        rng.bit_generator.state = np.random.PCG64(SEED).state  # alone, a study gives the same
        print(f"\n{name}: {STUDIES[name].__doc__}")
        for rate in STUDIES[name](trials):
            is_within = rate.least <= rate.share <= rate.most
            print(
                f"{rate.share:7.1%}  {rate.case}{'' if is_within else '  ← past its limit'}",
                flush=True,
            )
            passed &= is_within
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
