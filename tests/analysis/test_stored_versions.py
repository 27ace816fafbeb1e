"""Users keep these files. If a test here fails, mend the code: never write the files again."""

import json

import numpy as np
import pandas as pd
import pytest

from pcareport import analyze, load
from pcareport.store.saving import to_json


@pytest.fixture(params=["v1-report.json", "v1-history.json"])
def stored(request, data):
    return data / "stored" / request.param


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, part in parts for at, leaf in leaves(part, (*path, key)).items()}


@pytest.mark.parametrize("name", ["v1-report", "v1-history", "v2-report", "v2-history"])
def test_everything_is_loaded(data, name):
    stored = data / "stored" / f"{name}.json"
    then = leaves(json.loads(stored.read_bytes()))
    now = leaves(json.loads(to_json(load(stored), with_positions=True)))
    del then["pcareport_version",], then["schema_version",]
    assert {path: now[path] for path in then} == pytest.approx(then)


def test_rows_get_the_same_scores(stored):
    rows = pd.DataFrame(
        [[1200, 55, 48, 60, 41, 52, 47], [900, np.nan, 50, 45, 58, 61, 44]],
        columns=["売上", "visits", "staff", "taste", "service", "comfort", "floor"],
    )
    expected = [
        [-0.96142948, -0.10547998, -0.5499613, -0.06866156],
        [0.01541889, -1.07345529, 0.02279895, -0.67261481],
    ]
    assert np.allclose(load(stored).transform(rows), expected, rtol=0, atol=1e-7)


def test_it_serves_as_a_baseline(stored, planted):
    baseline = load(stored)
    frame = 50 + 10 * planted(59, factors=(0, 0, 1, 1, 1, 1, 0), loading=0.88)
    frame = frame.set_axis(baseline.variables, axis=1).rename(index=lambda at: f"店{at + 1:02}")
    analysis = analyze(frame, log="売上", rotate="promax", baseline=stored)
    assert not analysis.comparison.changed
    assert [point.period for point in analysis.comparison.trend][::2] == ["2026-10", "2026-12"]
    assert analysis.labels["RC1"] == {"ja": "満足", "en": "Satisfaction"}
    assert bool(analysis.comparison.rows) == ("history" in stored.name)


@pytest.mark.parametrize("name", ["v2-report", "v2-history"])
def test_version_2_replays_its_recipe(data, name):
    """Divided by the staff, logged, filled in, rotated and given a type."""
    rows = pd.DataFrame(
        [["001", 71.9, 77.8, 147, 127.2, 9], ["002", 146.5, 203.4, np.nan, 44, 8]],
        columns=["shop", "青果", "鮮魚", "drinks", "snacks", "staff"],
    )
    scores = load(data / "stored" / f"{name}.json").transform(rows)
    expected = [[0.24531610, -0.59494936], [-0.91841042, 1.10624833]]
    assert np.allclose(scores[["RC1", "RC2"]], expected, rtol=0, atol=1e-7)
    assert scores["type"].tolist() == ["A", "B"]
