import numpy as np
import pytest

from pcareport import analyze, load
from pcareport.errors import PcaReportError
from pcareport.store.saving import to_json

EVEN = (0, 0, 0, 0, 1, 1, 1, 1)
FIRST, SECOND = ["v01", "v02", "v03", "v04"], ["v05", "v06", "v07", "v08"]


@pytest.fixture
def month(planted):
    """Two unrelated blocks of variables, of which `weaker` makes the second component."""

    def make(seed, weaker=SECOND):
        frame = planted(600, EVEN, seed=seed)
        frame[weaker] += 0.6 * np.random.default_rng(seed + 100).normal(size=(600, 4))
        return frame

    return make


def restored(analysis, folder):
    (folder / "saved.json").write_text(to_json(analysis, with_positions=True), "utf-8")
    return load(folder / "saved.json")


def test_an_ordinary_month_changes_nothing(month):
    comparison = analyze(month(1), baseline=analyze(month(0))).comparison
    assert not comparison.anything
    assert not comparison.identical
    assert comparison.misfits.count < 12


def test_signs_follow_the_baseline(month):
    old, new = month(0), month(1)
    for frame, blurred in ((old, ["v01", "v03"]), (new, ["v02", "v04"])):
        frame[["v01", "v03"]] *= -1
        frame[blurred] += np.random.default_rng(9).normal(size=(600, 2)) / 2
    baseline, alone = analyze(old), analyze(new)
    assert baseline.loadings.PC1 @ alone.loadings.PC1 < 0
    analysis = analyze(new, baseline=baseline)
    assert np.allclose(analysis.scores.PC1, -alone.scores.PC1)
    low, high = analysis.stability.correlations[:, :, 0]
    assert ((low < analysis.loadings.PC1) & (high > analysis.loadings.PC1)).all()


@pytest.mark.parametrize("repeated", [True, False])
def test_names_follow_their_component_over_a_chain_of_swaps(repeated, month, tmp_path):
    labels = {"PC1": "first block", "PC2": "second block"}
    analysis = analyze(month(0), labels=labels)
    again = labels if repeated else None
    for seed, (weaker, swapped) in enumerate([(FIRST, 1), (FIRST, 0), (SECOND, 1)], 1):
        baseline = restored(analysis, tmp_path)
        analysis = analyze(month(seed, weaker), baseline=baseline, labels=again)
        assert analysis.comparison.matches[0].other == swapped
        assert analysis.labels["PC2" if weaker is FIRST else "PC1"]["en"] == "first block"
    assert len(analysis.comparison.trend) == 3


def test_a_name_is_dropped_when_its_component_is_gone(month, planted):
    baseline = analyze(month(0), labels={"PC1": "first block"})
    assert analyze(planted(600, (0, 1) * 4), baseline=baseline).labels == {}


def test_a_variable_that_moves_is_named_with_its_partners(planted):
    baseline = analyze(planted(250, EVEN))
    comparison = analyze(planted(250, (1, *EVEN[1:]), seed=1), baseline=baseline).comparison
    assert comparison.changed
    assert (comparison.moved, comparison.shifted) == (("v01",), ())
    fell, rose = comparison.partners["v01"]
    assert set(fell) <= set(FIRST)
    assert set(rose) <= set(SECOND)


def test_a_level_shift_is_not_a_change_of_structure(month):
    old, new = month(0), month(1)
    new["v03"] += 1
    baseline = analyze(old)
    comparison = analyze(new, baseline=baseline).comparison
    assert (comparison.changed, comparison.shifted) == (False, ("v03",))
    assert np.allclose(comparison.shifts, (new.mean() - old.mean()) / old.std())
    assert np.allclose(comparison.centre, baseline.transform(new).mean() / baseline.scores.std())


def test_variables_come_go_and_change_places(month):
    baseline = analyze(month(0).drop(columns="v08"))
    more = analyze(month(1).iloc[:, ::-1], baseline=baseline).comparison
    assert (more.added, more.removed, more.changed) == (("v08",), (), False)
    assert more.misfits.count < 12
    fewer = analyze(month(1).drop(columns=["v02", "v08"]), baseline=baseline).comparison
    assert (fewer.added, fewer.removed, fewer.changed, fewer.centre) == ((), ("v02",), False, None)


def test_rows_and_groups_travel_on_the_baseline_axes(month, tmp_path):
    old = month(0).rename(index="shop {}".format).assign(area=["east", "west"] * 300)
    new = old.copy()
    new.loc[new.area == "west", FIRST] += 0.5
    new.loc["shop 8", SECOND] += 20
    baseline = analyze(old)
    comparison = analyze(new[::-1], baseline=restored(baseline, tmp_path)).comparison
    before, after = (baseline.transform(frame) / baseline.scores.std() for frame in (old, new))
    group, row = comparison.groups[0], comparison.rows[0]
    assert (group.name, row.name, comparison.misfits.labels[0]) == ("west", "shop 8", "shop 8")
    assert np.allclose([row.before, row.after], [before.iloc[8], after.iloc[8]])
    assert np.allclose([group.before, group.after], [before[1::2].mean(), after[1::2].mean()])


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_rotated_components_follow_the_baseline(method, month):
    old, new = month(0), month(1, FIRST)
    for frame in (old, new):
        frame[["v01", "v03"]] *= -1
    for blurred in (["v01", "v03"], ["v02", "v04"]):  # one of the two turns the baseline over
        blur = old.copy()
        blur[blurred] += np.random.default_rng(9).normal(size=(600, 2)) / 3
        baseline = analyze(blur, rotate=method, labels={"RC1": "first block"})
        analysis = analyze(new, rotate=method, baseline=baseline)
        assert analysis.rotated_loadings.RC2 @ baseline.rotated_loadings.RC1 > 2
        assert list(analysis.labels) == ["RC2"]
        rebuilt = analysis.rotated_scores @ analysis.rotated_loadings.T
        assert np.allclose(rebuilt, analysis.scores @ analysis.eigenvectors.T)


def test_a_loaded_baseline_gives_the_same_result(month, tmp_path):
    baseline = analyze(month(0))
    restored(baseline, tmp_path)
    live, loaded = (analyze(month(1), baseline=one) for one in (baseline, tmp_path / "saved.json"))
    assert np.allclose(live.scores, loaded.scores)
    assert np.allclose(live.comparison.movement.noise, loaded.comparison.movement.noise)


def test_a_baseline_that_cannot_be_compared_is_refused(month):
    frame = np.exp(month(0))
    baseline = analyze(frame)
    for table, options, cause in (
        (frame.add_suffix("x"), {}, "same column names"),
        (frame, {"scale": "none"}, "--scale"),
        (frame, {"log": "v01"}, "--log"),
    ):
        with pytest.raises(PcaReportError, match=cause):
            analyze(table, baseline=baseline, **options)
