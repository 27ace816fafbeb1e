"""Write six months of made-up figures for a chain of 240 shops, into data/.

Three things drive them: how busy a shop is, how well it serves, and how well it manages stock.
Up to September, complaints come from poor service. From October on, they come from poor stock
control. Their mean and spread stay as they were, so a table of averages would show nothing.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PERIODS = [f"2026-{month:02}" for month in range(7, 13)]
CHANGE = "2026-10"
SHOPS = 240
REGIONS = ["North", "East", "Central", "West"]
BUSY, SERVICE, CONTROL = range(3)
# name: factor, loading, mean, standard deviation, decimals
VARIABLES = {
    "sales": (BUSY, 0.92, 2400, 420, 0),
    "visitors": (BUSY, 0.90, 15000, 2600, 0),
    "items_sold": (BUSY, 0.88, 52000, 9000, 0),
    "staff_hours": (BUSY, 0.82, 2100, 300, 0),
    "new_members": (BUSY, 0.78, 180, 35, 0),
    "coupons_used": (BUSY, 0.80, 950, 170, 0),
    "satisfaction": (SERVICE, 0.88, 4.0, 0.25, 2),
    "courtesy": (SERVICE, 0.85, 80, 5, 1),
    "cleanliness": (SERVICE, 0.82, 78, 6, 1),
    "complaints": (SERVICE, -0.85, 18, 4.5, 0),
    "stock_turnover": (CONTROL, 0.88, 3.2, 0.5, 2),
    "waste_rate": (CONTROL, -0.84, 2.6, 0.6, 2),
    "stockout_rate": (CONTROL, -0.85, 3.5, 0.8, 2),
}


def main(folder: Path) -> None:
    rng = np.random.default_rng(2026)
    region = np.repeat(range(len(REGIONS)), SHOPS // len(REGIONS))
    names = [f"{REGIONS[own][0]}{shop % 60 + 1:02}" for shop, own in enumerate(region)]
    character = rng.normal(size=(SHOPS, 3))  # what stays with a shop from month to month
    character[:, BUSY] += np.array([-0.6, 0.7, 0.1, -0.2])[region]
    # Unrelated factors of equal spread, so that the loadings above are the true ones.
    character = np.linalg.qr(character - character.mean(axis=0))[0] * np.sqrt(SHOPS)
    character[:, BUSY] *= np.sign(character[region == 1, BUSY].mean())
    folder.mkdir(exist_ok=True)
    for period in PERIODS:
        factors = 0.96 * character + 0.28 * rng.normal(size=character.shape)
        table = pd.DataFrame({"shop": names, "region": np.array(REGIONS)[region]})
        for name, (factor, loading, mean, sd, decimals) in VARIABLES.items():
            if name == "complaints" and period >= CHANGE:
                factor = CONTROL
            noise = np.sqrt(1 - loading**2) * rng.normal(size=SHOPS)
            values = (mean + sd * (loading * factors[:, factor] + noise)).round(decimals)
            table[name] = values if decimals else values.astype(int)
        table.to_csv(folder / f"shops-{period}.csv", index=False)


if __name__ == "__main__":
    main(Path(__file__).parent / "data")
