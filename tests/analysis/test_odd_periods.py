"""Months that are mistyped, rescaled, cut short or stale."""

import numpy as np
import pytest

import pcareport
from pcareport.compose.verdict import verdict
from pcareport.compose.view import View
from pcareport.text import Voice


@pytest.fixture
def month(planted):
    def make(seed, n=300):
        table = 100 + 10 * planted(n, factors=[0] * 5 + [1] * 4 + [2] * 3, seed=seed)
        return table.assign(shop=[f"shop {i}" for i in range(n)])

    return make


def said(analysis):
    return Voice.of("en").inline(verdict(View(analysis)))


@pytest.mark.parametrize("seed", range(4))
def test_a_few_wild_rows_are_no_change_in_their_month_or_the_next(month, tmp_path, seed):
    wild = month(seed + 10)
    wild.iloc[:3, [0, 5, 9]] *= 8
    first = pcareport.analyze(month(seed))
    second = pcareport.report(wild, tmp_path / "wild.json", baseline=first)
    third = pcareport.analyze(month(seed + 20), baseline=tmp_path / "wild.json")
    assert not second.comparison.anything and not third.comparison.anything
    assert (second.comparison.set_aside, third.comparison.set_aside) == ((0, 3), (3, 0))
    assert second.n == 300


def test_a_changed_spread_is_told_apart_from_structure_and_level(month):
    later = month(1).assign(v02=lambda rows: 100 + 3 * (rows.v02 - rows.v02.mean()))
    comparison = pcareport.analyze(later, baseline=pcareport.analyze(month(0))).comparison
    assert comparison.stretched == pytest.approx({"v02": later.v02.std() / month(0).v02.std()})
    assert comparison.anything and not comparison.changed and not comparison.shifted


def test_a_new_unit_is_suspected(month):
    later = month(1).assign(v02=lambda rows: 1000 * rows.v02)
    text = said(pcareport.analyze(later, baseline=pcareport.analyze(month(0))))
    assert "The unit of v02 seems to have changed" in text and "1,000 times" in text


def test_a_short_stale_file_is_doubted(month):
    text = said(pcareport.analyze(month(0).head(59), baseline=pcareport.analyze(month(0))))
    assert "59 rows where there were 300" in text and "59 still have the baseline" in text


@pytest.mark.parametrize("seed", range(8))
def test_one_tiny_month_does_not_turn_a_component_round(month, seed):
    first = pcareport.analyze(month(seed))
    tiny = pcareport.analyze(month(seed + 10, n=10), baseline=first)
    later = pcareport.analyze(month(seed + 20), baseline=tiny)
    assert "too few rows" in said(tiny)
    assert (np.diag(first.loadings.T @ later.loadings) > 0).all()


@pytest.fixture
def again(month):
    """The same 60 shops, with codes for names, a little changed."""
    first = month(0, n=60).assign(shop=[f"{code:04}" for code in range(7, 427, 7)])
    noise = np.random.default_rng(1).normal(1, 0.01, (60, 12))
    return first, (first.drop(columns="shop") * noise).assign(shop=first.shop)


def compared(later, earlier, **options):
    baseline = pcareport.analyze(earlier, id="shop", **options)
    return pcareport.analyze(later, id="shop", baseline=baseline, **options)


def test_codes_that_lost_their_zeros_are_the_same_shops(again):
    first, later = again
    comparison = compared(later.assign(shop=later.shop.astype(int)), first).comparison
    assert (comparison.paired, comparison.verdict) == (60, "unchanged")


def test_variables_that_lost_their_zeros_are_the_same_variables(again):
    first, later = again
    first.columns = [*(f"{code:03}" for code in range(1, 13)), "shop"]
    later.columns = [*map(str, range(1, 13)), "shop"]
    comparison = compared(later, first).comparison
    assert (comparison.added, comparison.removed, comparison.verdict) == ((), (), "unchanged")


def test_shops_that_no_longer_match_are_not_called_unchanged(again):
    first, later = again
    renumbered = first.assign(shop="new " + first.shop)
    third = pcareport.analyze(renumbered, id="shop", baseline=compared(later, first))
    assert third.comparison.verdict == "unknown" and "no longer match" in said(third)


def test_a_collapse_is_found_in_the_month_of_a_new_unit(again):
    first, later = again
    later.iloc[:, :12] *= 1000
    later.iloc[0, :12] *= 0.4
    analysis = compared(later, first)
    assert analysis.comparison.rows_jumped == ["0007"]
    assert "The unit of all 12 variables" in said(analysis)


def test_a_fall_in_a_share_is_called_one(again):
    first, later = again
    assert "v02’s share" in said(
        compared(later.assign(v02=later.v02 * 0.7), first, transform="share")
    )


def test_a_ledger_is_told_by_its_total(again):
    first, later = (each.melt("shop", var_name="item", value_name="sales") for each in again)
    later["sales"] *= 0.8
    pivot = ("shop", "item", "sales")
    analysis = pcareport.analyze(later, pivot=pivot, baseline=pcareport.analyze(first, pivot=pivot))
    fall = 100 * (1 - later.sales.sum() / first.sales.sum())
    assert f"The total of sales changed by −{fall:.1f}%" in said(analysis)
