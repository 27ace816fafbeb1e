import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcareport


@pytest.fixture
def started(command):
    """Runs init and then the command that it suggests. Gives the job's keys and the analysis."""

    def start(*words):
        result = command("init", *words, "-o", "jobs/job.toml")
        assert result.status == 0, result
        path = Path("jobs/job.toml")
        text = path.read_text("utf-8")
        path.write_text(text.replace('"out/{period}.pdf", ', ""), "utf-8")
        ran = command(*result.out.partition("pcareport ")[2].split())
        assert ran.status == 0, ran
        return tomllib.loads(text), pcareport.load(next(Path("jobs/out").iterdir()))

    return start


@pytest.mark.parametrize(
    ("times", "period", "every"),
    [
        (["2026/10/5", "2026/11/5", "2026/12/1"], "2026-11", None),
        (["2026-Q1", "2026-Q2", "2026-Q3"], "2026-Q2", "quarter"),
        ([2024, 2025, 2026], "2025", "year"),
    ],
)
def test_one_growing_file_gives_its_last_full_period(started, planted, times, period, every):
    table = planted(122).assign(
        **{"year" if every == "year" else "day": np.repeat(times, [50, 70, 2])}
    )
    table.to_csv("all.csv", index=False)
    keys, analysis = started("all.csv")
    assert (analysis.period, analysis.n, keys.get("every")) == (period, 70, every)


def test_amounts_that_look_like_years_are_no_periods(started, planted):
    planted(100).assign(price=[1980, 2000] * 50).to_csv("all.csv", index=False)
    assert "where" not in started("all.csv")[0]


@pytest.mark.parametrize(
    ("name", "pattern"), [("a-2026-Q3", "a-{period}"), ("2026W07", "{year}W{week}")]
)
def test_a_quarter_or_a_week_in_the_files_name(started, planted, name, pattern):
    planted().to_csv(f"{name}.csv", index=False)
    assert started(f"{name}.csv")[0]["data"] == f"../{pattern}.csv"


def test_a_ledger(started):
    keys = [("2026-01-05", "2026-02-05"), [f"shop {n}" for n in range(12)], list("abcd")]
    ledger = pd.MultiIndex.from_product(keys, names=["date", "shop", "item"]).to_frame()
    ledger["sales"] = np.random.default_rng(0).integers(100, 999, len(ledger))
    ledger.to_csv("ledger.csv", index=False)
    pd.DataFrame({"shop": keys[1], "area": ["x", "y"] * 6}).to_csv("shops.csv", index=False)
    words = ["--pivot", "shop,item,sales", "--join", "shops.csv", "--top", "3", "--lang", "ja"]
    written, analysis = started("ledger.csv", *words)
    assert (written["top"], written["join"]) == (3, "../shops.csv")
    assert (analysis.period, analysis.n, len(analysis.variables)) == ("2026-02", 12, 3)


def test_a_survey_with_a_scale_of_its_own(started, planted):
    scale = ["low", 'so "so"', "high"]
    planted(60).apply(pd.cut, bins=3, labels=scale).to_csv("survey.csv", index=False)
    written, analysis = started("survey.csv", "--levels", ",".join(scale), "--header", "1")
    assert (written["levels"], written["header"], analysis.n) == ([scale], [1], 60)
    shutil.rmtree("jobs")
    planted(60).T.to_csv("turned.csv")
    assert started("turned.csv", "--transpose")[0]["transpose"] is True
