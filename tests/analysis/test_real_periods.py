"""The same shops again, days in order, and skewed sizes."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import pcareport
from pcareport import analyze
from pcareport.analysis.columns import changed_units
from pcareport.compose.verdict import verdict
from pcareport.compose.view import View
from pcareport.text import Voice

NAMES = list("abcdefgh")


@pytest.fixture
def month(planted):
    """50 shops of skewed sizes, whose months differ by 4 %. The first is the largest."""
    rng = np.random.default_rng(0)
    sizes = -np.sort(-rng.normal(size=(50, 1)), axis=0)
    usual = 1000 * np.exp(0.6 * sizes + 0.3 * planted(50, (0, 1) * 4).to_numpy())
    index = pd.Index([f"shop {n}" for n in range(50)], name="shop")
    return lambda: pd.DataFrame(usual * np.exp(0.04 * rng.normal(size=usual.shape)), index, NAMES)


def compared(after, before, **options):
    return analyze(after, baseline=analyze(before, **options), **options)


def said(analysis):
    return Voice.of("en").inline(verdict(View(analysis)))


@pytest.mark.parametrize("options", [{}, {"transform": "log"}, {"log": "a"}, {"scale": "none"}])
def test_a_general_fall_is_told_in_the_tables_own_units(month, options):
    before, after = month(), 0.85 * month()
    assert compared(month(), before, **options).comparison.verdict == "unchanged"
    analysis = compared(after[::-1], before, **options)
    comparison = analysis.comparison
    assert (comparison.verdict, comparison.changed, comparison.paired) == ("changed", False, 50)
    assert sorted(comparison.shifted) == NAMES and comparison.rows_jumped == []
    growth = [level.growth for level in comparison.levels]
    assert growth == pytest.approx(list(after.mean() / before.mean() - 1))
    assert [level.fell for level in comparison.levels] == list((after < before).sum())
    assert "All 8 variables fell" in said(analysis)


def test_jumps_closures_and_openings(month):
    before, after = month().drop("shop 30"), month().drop("shop 1")
    after.loc["shop 0"] *= 0.4
    after.loc["shop 40", "c"] *= 5
    analysis = compared(after, before)
    comparison = analysis.comparison
    assert comparison.rows_jumped == ["shop 40", "shop 0"]
    assert (comparison.rows_gone, comparison.rows_new) == (["shop 1"], ["shop 30"])
    assert (comparison.verdict, comparison.shifted, comparison.changed) == ("changed", (), False)
    ratio = after.c["shop 40"] / before.c["shop 40"]
    assert f"shop 40 (c +{ratio - 1:.0%})" in said(analysis).replace("“", "").replace("”", "")
    assert comparison.jumps[1].growth == pytest.approx(-0.6, abs=0.02)


def test_the_means_do_not_give_back_the_row_that_went(month):
    before = month()
    comparison = compared(month().drop("shop 7"), before).comparison
    of_pairs = np.array([level.before for level in comparison.levels])
    assert of_pairs == pytest.approx(before.drop("shop 7").mean().to_numpy(), rel=1e-3)
    assert not np.allclose(50 * comparison.means_before - 49 * of_pairs, before.loc["shop 7"], 1e-3)


def test_an_opening_alone_is_no_change(month):
    comparison = compared(month(), month().drop("shop 7")).comparison
    assert (comparison.verdict, comparison.rows_new) == ("unchanged", ["shop 7"])


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_a_gap_is_neither_a_closure_nor_a_jump(month, missing):
    before, after = month(), month()
    before.loc["shop 3", NAMES[:4]] = after.loc["shop 0", NAMES[2:7]] = np.nan
    comparison = compared(after, before, missing=missing).comparison
    assert comparison.rows_gone == comparison.rows_new == comparison.rows_jumped == []


def test_respondents_numbers_do_not_pair(planted):
    before, after = (planted(n, seed=n).rename(index="R{}".format) for n in (200, 190))
    comparison = compared(after, before).comparison
    assert (comparison.verdict, comparison.paired, comparison.rows_gone) == ("unchanged", 0, [])


@pytest.mark.parametrize("named", [True, False])
def test_against_an_output_a_large_move_is_never_no_change(month, tmp_path, named):
    def table():
        return month() if named else month().reset_index(drop=True)

    pcareport.report(table(), tmp_path / "before.json")
    assert analyze(table(), baseline=tmp_path / "before.json").comparison.verdict == "unchanged"
    analysis = analyze(table().eval("a = 0.85 * a"), baseline=tmp_path / "before.json")
    assert (analysis.comparison.verdict, analysis.comparison.unsure) == ("unknown", ("a",))
    assert "cannot be judged" in said(analysis)
    halved = analyze(0.4 * table(), baseline=tmp_path / "before.json").comparison
    assert halved.verdict == "changed"


@pytest.mark.parametrize("dated", [True, False])
def test_hourly_rows_count_for_fewer(planted, dated):
    def hours(seed):
        table = planted(720, seed=seed).apply(lambda x: signal.lfilter([0.436], [1, -0.9], x))
        times = pd.date_range(f"2026-{seed + 1:02}-01", periods=720, freq="h")
        return table.assign(time=times.astype(str)) if dated else table

    analysis = analyze(hours(0))
    for seed in range(1, 6):
        analysis = analyze(hours(seed), baseline=analysis)
        assert analysis.comparison.serial and analysis.comparison.verdict != "changed"
    lifted = analyze(hours(6).eval("v01 = v01 + 2"), baseline=analysis)
    assert lifted.comparison.shifted == ("v01",)


def test_rows_of_little_weight_do_not_decide(month):
    weights = np.where(np.arange(50) < 25, 1, 1e-4)
    before, after = month(), month()
    after.iloc[25:] *= 0.8
    assert compared(after, before).comparison.shifted
    weighted = compared(after.assign(w=weights), before.assign(w=weights), weight="w").comparison
    growth = (weights @ after.a) / (weights @ before.a) - 1
    assert not weighted.shifted and weighted.levels[0].growth == pytest.approx(growth)


@pytest.mark.parametrize("options", [{}, {"transform": "log"}])
@pytest.mark.parametrize("factor", [1000, 0.01])
def test_a_new_unit_is_called_that(month, factor, options):
    analysis = compared(month().eval(f"b = b * {factor}"), month(), **options)
    comparison = analysis.comparison
    assert comparison.units == {"b": pytest.approx(factor)} and comparison.rows_jumped == []
    assert np.abs(comparison.centre).max() < 0.1
    assert "unit" in said(analysis) and "b (" not in said(analysis)


def test_a_slip_a_collapse_or_one_small_shop_is_no_new_unit(month):
    model, values = analyze(month()), month().to_numpy(copy=True)
    assert changed_units(model, values[-1:]) == {}
    assert changed_units(model, 0.15 * values) == {}
    values[3, 2] *= 10_000
    assert changed_units(model, values) == {}


def test_a_renamed_column_is_still_compared(month):
    analysis = compared(month().rename(columns={"c": "sales"}), month())
    comparison = analysis.comparison
    assert comparison.renamed == {"c": "sales"} and "renamed" in said(analysis)
    assert (comparison.added, comparison.removed) == (("sales",), ("c",))
    assert "sales" in comparison.variables and comparison.centre is not None
    other = compared(month().drop(columns="c").assign(rate=np.arange(50) % 7 / 3), month())
    assert other.comparison.renamed == {}


def test_changes_of_rank_and_type(month):
    before, after = month(), month()
    after.loc["shop 0"] *= 0.1
    options = {"rank": "PC1", "types": 2, "transform": "log"}
    earlier = analyze(before, **options)
    analysis = analyze(after, baseline=earlier, **options)
    rank, kind = analysis.comparison.ranks[0], analysis.comparison.types[0]
    then, now = earlier.scores.loc["shop 0"], analysis.scores.loc["shop 0"]
    assert (rank.name, rank.before, rank.after) == ("shop 0", then["rank"], now["rank"])
    assert (kind.name, kind.before, kind.after) == ("shop 0", then["type"], now["type"])


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_loaded_comparison_makes_the_same_words(month, tmp_path, lang):
    after = 0.8 * month().drop("shop 1")
    after.loc["shop 0"] *= 0.4
    paths = tmp_path / "a.json", tmp_path / "a.html"
    analysis = pcareport.report(after, *paths, baseline=analyze(month()), lang=lang)
    loaded = pcareport.report(pcareport.load(paths[0]), tmp_path / "b.html", lang=lang)
    assert said(loaded) == said(analysis)
