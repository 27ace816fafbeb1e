"""Ledgers as tills and spreadsheets write them."""

import numpy as np
import pandas as pd
import pytest
from read.kit import read, refused

import pcareport

PIVOT = {"pivot": "shop,kind,yen", "missing": "zero"}


@pytest.fixture(scope="module")
def ledger():
    random = np.random.default_rng(0)
    lines = {
        "date": pd.Timestamp("2026-10-01") + pd.to_timedelta(random.integers(90, size=600), "D"),
        "shop": np.repeat([f"{number:03}" for number in range(1, 16)], 40),
        "kind": random.choice(["01", "02", "10", "20"], 600),
        "yen": random.integers(100, 9000, 600),
    }
    return pd.DataFrame(lines)


def table(lines):
    return lines.pivot_table("yen", "shop", "kind", "sum", fill_value=0)


@pytest.mark.parametrize(
    "form",
    ["%Y/%m/%d", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%b %d, %Y", "R8.%m.%d", "令和8年%m月%d日"],
)
def test_a_month_is_found_in_any_dates(form, ledger, save):
    path = save(ledger.assign(date=ledger.date.dt.strftime(form)).to_csv(index=False))
    months = ledger.date.dt.month
    for where, chosen in {"!=": months != 11, ">=": months >= 11, "=": months == 11}.items():
        read(path, where=f"date{where}2026-11", **PIVOT).holds(table(ledger[chosen]))


def test_dates_that_could_be_read_two_ways_are_not_compared(ledger, save):
    path = save(ledger.assign(date=ledger.date.dt.strftime("%y/%m/%d")).to_csv(index=False))
    with refused("which part is the day"):
        read(path, where="date!=2026-11", **PIVOT)


@pytest.mark.parametrize("mark", ["", "〃", "同上"])
def test_a_shop_that_is_written_once_stands_for_the_lines_below(mark, ledger, save):
    once = ledger.assign(shop=ledger.shop.mask(ledger.shop.duplicated(), mark))
    read(save(once.to_csv(index=False)), **PIVOT).holds(table(ledger))


def test_the_blank_ids_of_walk_in_customers_stay_blank(ledger, save):
    members = ledger.sample(frac=1, random_state=0)
    members.loc[members.index[1::3].union(members.index[2::3]), "shop"] = ""
    result = read(save(members.to_csv(index=False)), **PIVOT)
    assert result.holds(table(members[members.shop != ""])).reading.lost("no_key") == 400


def test_codes_that_have_lost_their_zeros_are_scored_alike(ledger, save):
    analysis = pcareport.analyze(save(ledger.to_csv(index=False)), **PIVOT)
    assert np.allclose(analysis.transform(ledger.astype({"kind": int})), analysis.scores)


def test_a_renamed_category_is_called_out(ledger):
    renamed = ledger.replace({"kind": {"10": "30"}})
    with pytest.warns(UserWarning, match="no line for 10.*does not know 30"):
        pcareport.analyze(ledger, **PIVOT).transform(renamed)
    with refused("lacks.*10"):
        pcareport.analyze(ledger, pivot="shop,kind,yen").transform(renamed)
