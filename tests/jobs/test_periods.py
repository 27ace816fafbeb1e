"""Periods, seasons and drift."""

import datetime
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcareport
from pcareport.jobs.period import Period, parse_period

NAMES = list("abcdef")


@pytest.fixture
def shops(command):
    """Writes and runs a period of the same 40 shops, with each variable multiplied by `times`."""
    rng = np.random.default_rng(0)
    usual = 100 * np.exp(0.5 * rng.normal(size=(40, 1)) + 0.3 * rng.normal(size=(40, 6)))

    def run(period, times=1):
        values = times * usual * np.exp(0.03 * rng.normal(size=usual.shape))
        table = pd.DataFrame(values, columns=NAMES).assign(shop=[f"shop {n}" for n in range(40)])
        table.assign(area=["east", "west"] * 20).to_csv(f"{period}.csv", index=False)
        result = command("run", "job.toml", "--period", period)
        return result, pcareport.load(f"out/{period}.json").comparison

    return run


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2200, 1, 1)))
def test_periods_agree_with_pandas(day):
    for every, form in {"month": "M", "quarter": "Q", "year": "Y", "week": "W"}.items():
        period, theirs = Period.holding(day, every), pd.Period(day, form)
        assert period.first_day == theirs.start_time.date()
        assert period.previous.first_day == (theirs - 1).start_time.date()
        assert Period.read(str(period)) == period and period.year_ago.exists


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026q4", "2026-Q4"),
        ("2026年第4四半期", "2026-Q4"),
        ("2026年度", "2026"),
        ("2026-w9", "2026-W09"),
        ("2026-W53", "2026-W53"),
        ("2025-W53", None),
        ("2026-Q5", None),
        ("0000", None),
    ],
)
def test_ways_to_type_a_period(typed, meant):
    assert str(Period.read(typed)) == str(meant)


def test_every_sets_the_default_period_and_its_kind(monkeypatch):
    class NewYear(datetime.date):
        @classmethod
        def today(cls):
            return cls(2027, 1, 6)

    monkeypatch.setattr(datetime, "date", NewYear)
    defaults = [str(parse_period(None, every)) for every in ("quarter", "year", "week")]
    assert defaults == ["2026-Q4", "2026", "2026-W53"]
    with pytest.raises(pcareport.PcaReportError, match="Write it as 2026-Q4"):
        parse_period("2026-12", "quarter")


def test_a_season_is_told_as_one(job, shops):
    job(fail_on_change=True, output=["out/{period}.json", "out/{period}.html"], lang="en")
    winter = np.array([1.4, 1, 1, 1, 1, 1])
    shops("2025-Q3"), shops("2025-Q4", winter), shops("2026-Q3")
    result, comparison = shops("2026-Q4", winter)
    assert (result.status, comparison.shifted, comparison.seasonal) == (3, ("a",), ("a",))
    assert (comparison.year_ago.period, comparison.year_ago.shifted) == ("2025-Q4", ())
    assert "only repeat last year’s" in Path("out/2026-Q4.html").read_text("utf-8")
    assert [trend.name for trend in comparison.group_trends] == ["east", "west"]

    comparison = shops("2026-Q4", winter**2)[1]
    assert (comparison.seasonal, comparison.year_ago.shifted) == ((), ("a",))
    assert comparison.year_ago.levels[0].growth == pytest.approx(0.4, abs=0.03)


def test_the_year_before_decides_once_it_is_stored(job, shops):
    job(compare="year-ago", fail_on_change=True)
    shops("2025-W49", 1.4)
    result, comparison = shops("2025-W50")
    assert comparison.baseline.period == "2025-W49" and "2024-W50 is not stored" in result.out
    result, comparison = shops("2026-W49", 1.4)
    assert (result.status, comparison.verdict) == (0, "unchanged")
    assert comparison.baseline.period == "2025-W49"


@pytest.mark.parametrize("compare", ["previous", "first"])
def test_a_drift_that_no_single_period_shows(job, shops, compare):
    job(compare=compare)
    for step in range(5):
        result, comparison = shops(str(2020 + step), np.array([0.975**step, 1, 1, 1, 1, 1]))
    if compare == "first":
        assert (comparison.baseline.period, comparison.shifted) == ("2020", ("a",))
        assert not comparison.drifts
    else:
        (drift,) = comparison.drifts
        assert (comparison.verdict, drift.period) == ("unchanged", "2020")
        assert [level.name for level in drift.levels] == ["a"] and "drift (a)" in result.out


def test_a_step_that_was_reported_is_no_drift(job, shops):
    job()
    shops("2020"), shops("2021", 0.7), shops("2022", 0.7)
    assert not shops("2023", 0.7)[1].drifts


def test_a_history_of_version_1_continues(job, run, data):
    """It holds scores, from which rows with the very same scores are made here."""
    job(log="売上", rotate="promax", missing="impute", fail_on_change=True)
    Path("history").mkdir()
    stored = pcareport.load(shutil.copy(data / "stored/v1-history.json", "history/2025-12.json"))
    scores = np.array(list(stored.positions.values()))
    rest = np.random.default_rng(0).normal(size=(59, 5)) * np.sqrt(stored.fit.eigenvalues[2:])
    wobble = 0.05 * np.random.default_rng(1).normal(size=scores.shape)
    values = np.hstack([scores + wobble, rest]) @ stored.fit.vectors.T * stored.fit.sd
    table = pd.DataFrame(values + stored.fit.mean, list(stored.positions), stored.variables)
    table["売上"] = np.exp(table["売上"])
    table.loc["店05"] *= 0.4
    table.drop("店09").to_csv("2026-01.csv", index_label=stored.recipe.label[0])
    assert run(1).status == 3
    comparison = pcareport.load("out/2026-01.json").comparison
    assert (comparison.rows_jumped, comparison.rows_gone) == (["店05"], ["店09"])


def test_a_renaming_holds_for_the_year_before(job, shops, command):
    job()
    shops("2025-Q4"), shops("2026-Q3"), shops("2026-Q4")
    for period in ("2026-Q3", "2026-Q4"):
        pd.read_csv(f"{period}.csv").rename(columns={"a": "z"}).to_csv(f"{period}.csv", index=False)
        command("run", "job.toml", "--period", period)
    year_ago = pcareport.load("out/2026-Q4.json").comparison.year_ago
    assert "z" in [level.name for level in year_ago.levels]
