import json
import re

import numpy as np
import pytest

from pcareport import analyze, load
from pcareport.errors import PcaReportError
from pcareport.store.saving import in_pieces, to_json


@pytest.fixture(scope="module")
def shops(planted):
    areas = ["alone"] + ["east", "west"] * 30
    return lambda seed: (planted(61, seed=seed) + 9).rename(index="店{}".format).assign(area=areas)


@pytest.fixture(scope="module")
def rich(shops):
    frame = shops(1)
    frame.iloc[3, 1], frame.iloc[5, 0] = np.nan, 30
    options = {"missing": "impute", "rotate": "promax", "supplementary": "v07", "log": "v02"}
    baseline = analyze(shops(0), labels={"PC1": {"ja": "規模", "en": "Size"}}, **options)
    return frame, analyze(frame, baseline=baseline, **options)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "saved.json").write_text(text, "utf-8")
        return tmp_path / "saved.json"

    return save


def test_the_public_keys(data):
    content = json.loads(to_json(analyze(data / "reference/iris.csv", k=1)))
    assert (content["schema_version"], content["n"], content["k"]) == (2, 150, 1)
    assert content["variables"][0] == "sepal length (cm)"
    assert content["criteria"] == {"elbow": 2, "cumulative": 2, "kaiser": 1, "parallel": 1}
    assert np.allclose(content["ratios"], np.divide(content["eigenvalues"], 4))
    assert np.allclose(content["cumulative"], np.cumsum(content["ratios"]))
    assert np.shape(content["loadings"]) == (4, 2)
    assert set(content["bartlett"]) == {"chi2", "df", "p"}
    assert content["kmo"] == pytest.approx(0.540077)
    assert content["rotated_loadings"] is content["comparison"] is None
    assert isinstance(content["outliers"], list)


@pytest.mark.parametrize("with_positions", [False, True])
def test_round_trip(with_positions, rich, saved):
    frame, analysis = rich
    loaded = load(saved(text := to_json(analysis, with_positions)))
    assert to_json(loaded, with_positions) == text
    assert len(loaded.positions) == 61 * with_positions
    assert loaded.groups.effects.differing == analysis.groups.effects.differing
    assert (loaded.settings, loaded.reading) == (analysis.settings, analysis.reading)
    assert np.allclose(loaded.transform(frame), analysis.transform(frame))
    for ours, theirs in zip(loaded.comparison.rows, analysis.comparison.rows, strict=True):
        assert np.allclose(ours.after - ours.before, theirs.after - theirs.before)
    with pytest.raises(PcaReportError, match="transform"):
        _ = loaded.scores


def test_no_row_is_stored_even_as_a_group_of_one_or_as_scores(shops):
    frames = shops(0), shops(1)
    baseline = analyze(frames[0], k=7)
    analysis = analyze(frames[1], k=7, baseline=baseline)
    assert analysis.groups.effects.sizes == [1, 30, 30]
    assert analysis.comparison.rows
    numbers = np.array(re.findall(r"\d+\.\d+(?:e-?\d+)?", to_json(analysis)), float)
    secrets = [analysis.scores]
    for frame in frames:
        secrets += [frame.drop(columns="area"), baseline.transform(frame) / baseline.scores.std()]
    assert not np.isin(np.abs(secrets).round(10), numbers.round(10)).any()


def test_a_newer_version_is_refused(saved):
    with pytest.raises(PcaReportError, match=r"version 3.*Upgrade"):
        load(saved('{"schema_version": 3}'))


def test_keys_added_later_are_ignored(rich, saved):
    content = json.loads(to_json(rich[1]))
    content["fit"]["more"] = content["more"] = 1
    assert load(saved(json.dumps(content))).n == 61


def test_damaged_files_are_refused(rich, saved, tmp_path):
    text = to_json(rich[1])
    content = json.loads(text)
    edits = [{"variables": ["a"]}, {"fit": None}]
    for change in ({"mean": [None] * 6}, {"vectors": [1, 2]}, {"eigenvalues": []}, {"sd": "x"}):
        edits.append({"fit": content["fit"] | change})
    broken = ["", "[]", '{"schema_version": 1}', '{"schema_version": 1e999}', text[:500]]
    for damaged in broken + [json.dumps(content | edit) for edit in edits]:
        with pytest.raises(PcaReportError, match="damaged"):
            load(saved(damaged))
    with pytest.raises(PcaReportError, match="Cannot read"):
        load(tmp_path / "absent.json")


def test_long_lists_are_written_whole():
    content = {"a": {"rows": np.arange(9003.0).reshape(-1, 3), "none": {}}, "b": ["x"] * 4000}
    assert json.loads(b"".join(in_pieces(content))) == {
        "a": {"rows": content["a"]["rows"].tolist(), "none": {}},
        "b": content["b"],
    }
