"""Made-up tables of the kinds that page 1 treats differently."""

import numpy as np
import pandas as pd


def shops(seed=0, n=40, p=9, skewed=False):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))
    columns = [f"指標{letter}（千円）" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:p]]
    table = pd.DataFrame(np.exp(values / 2) if skewed else values, columns=columns)
    return table.assign(店舗名=[f"第{i}号店" for i in range(n)])


def brands(seed=0, n=600):
    """Plain is cheap, Posh is fine, and Young is new."""
    rng = np.random.default_rng(seed)
    places = {"Posh": (1, 0), "Plain": (-1, 0), "Young": (0, 1), "Old": (0, -1)}
    brand = rng.choice(list(places), n)
    traits = np.array([places[name] for name in brand]) * (1, 0.7) + rng.normal(size=(n, 2))
    items = {"Quality": (1, 0), "Luxury": (1, 0), "Cheap": (-1, 0), "Handy": (-1, 0)}
    items |= {"Novel": (0, 1), "Bold": (0, 1)}
    answers = 4 + traits @ np.transpose(list(items.values())) + rng.normal(size=(n, 6))
    columns = [f"How well does this describe the brand? [{item}]" for item in items]
    return pd.DataFrame(answers.round().clip(1, 7), columns=columns).assign(brand=brand)


def yields(seed=0, n=200):
    rng = np.random.default_rng(seed)
    years = np.arange(1, 13)
    level, slope = rng.normal(size=(2, n)).cumsum(axis=1) * [[0.1], [0.03]]
    values = level[:, None] + np.outer(slope, years / 6 - 1) + 0.01 * rng.normal(size=(n, 12))
    days = pd.date_range("2026-01-01", periods=n).strftime("%Y-%m-%d")
    return pd.DataFrame(values, columns=[f"{year}Y" for year in years]).assign(date=days)


def long_names():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(47, 9))[:, np.arange(60) % 9] + 0.5 * rng.normal(size=(47, 60))
    names = [
        f"Q{i}. 当社の製品やサービスについて、あなたはどの程度満足していますか（{i}）と思う理由{i}"
        for i in range(60)
    ]
    table = pd.DataFrame(values * 10 ** rng.uniform(-4, 6, 60), columns=names)
    return table.assign(支店=[f"とても長い名前の東日本営業本部 第{i}支店" for i in range(47)])
