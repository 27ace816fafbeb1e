"""Write a made-up sales ledger for 40 food shops over 14 months, into data/.

Shops differ in size, and in whether they serve commuters or households. Every figure wobbles by a
few per cent a month. Four things happen on top of that:

- each December, drinks, meat and fish sell more, and fall back in January;
- in April 2026, the large shop at Kawasaki loses 60 % of its sales, for good;
- after June 2026, the shop at Nara is closed;
- from September 2026, bakery goods sell to commuters instead of households. Their total stays
  the same, so a table of totals would show nothing.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PERIODS = [str(month) for month in pd.period_range("2025-11", "2026-12", freq="M")]
COLLAPSE, CLOSURE, NEW_CUSTOMERS = "2026-04", "2026-07", "2026-09"
REGIONS = {
    "North": "Sapporo Hakodate Aomori Morioka Sendai Akita Yamagata Fukushima Niigata Nagano",
    "East": "Shinjuku Shibuya Ueno Yokohama Kawasaki Omiya Chiba Mito Machida Kashiwa",
    "West": "Umeda Namba Kyoto Kobe Nara Otsu Himeji Nagoya Gifu Kanazawa",
    "South": "Hakata Kokura Kumamoto Nagasaki Oita Naha Hiroshima Okayama Kochi Matsuyama",
}
# Typical sales in thousands of yen, appeal to commuters, and the rise in December.
CATEGORIES = {
    "Ready meals": (5200, 0.40, 0),
    "Soft drinks": (2600, 0.35, 0),
    "Snacks": (1900, 0.30, 0),
    "Alcohol": (3100, 0.10, 0.35),
    "Bakery": (1700, -0.30, 0),
    "Vegetables": (4300, -0.40, 0),
    "Meat": (3800, -0.35, 0.22),
    "Fish": (2900, -0.35, 0.28),
}
DAYS = ("07", "14", "21", "28")


def main(folder: Path) -> None:
    rng = np.random.default_rng(2026)
    shops = pd.Series({shop: region for region, own in REGIONS.items() for shop in own.split()})
    size = pd.Series(0.4 * rng.normal(size=len(shops)), shops.index)
    size["Kawasaki"] = 0.75
    commuters = 0.6 * rng.normal(size=len(shops)) + shops.map({"East": 0.7, "North": -0.5}).fillna(
        0
    )
    typical, appeal, festive = (
        np.array(column) for column in zip(*CATEGORIES.values(), strict=True)
    )
    own_way = 0.1 * rng.normal(size=(len(shops), len(CATEGORIES)))
    usual = typical * np.exp(size.to_numpy()[:, None] + np.outer(commuters, appeal) + own_way)
    usual = pd.DataFrame(usual, shops.index, list(CATEGORIES))

    lines = []
    for period in PERIODS:
        if period == COLLAPSE:
            usual.loc["Kawasaki"] *= 0.4
        if period == CLOSURE:
            usual = usual.drop("Nara")
        if period == NEW_CUSTOMERS:
            bakery = usual["Bakery"] * np.exp(0.6 * commuters[usual.index])
            usual["Bakery"] = bakery * usual["Bakery"].sum() / bakery.sum()
        month = usual * (1 + festive * period.endswith("-12"))
        for day in DAYS:
            week = (month / len(DAYS) * np.exp(0.06 * rng.normal(size=month.shape))).stack()
            lines += [(f"{period}-{day}", *key, round(sales)) for key, sales in week.items()]

    folder.mkdir(exist_ok=True)
    ledger = pd.DataFrame(lines, columns=["date", "shop", "category", "sales"])
    ledger.to_csv(folder / "ledger.csv", index=False)
    shops.rename("region").to_csv(folder / "shops.csv", index_label="shop")


if __name__ == "__main__":
    main(Path(__file__).parent / "data")
