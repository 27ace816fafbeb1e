"""Tables at the edge of what can be analysed give sound numbers, or a refusal."""

import itertools

import numpy as np
import pandas as pd
import pytest

from pcareport import analyze, load
from pcareport.errors import PcaReportError
from pcareport.store.saving import to_json


def tables():
    rng = np.random.default_rng(0)

    def normal(n, p):
        return rng.normal(size=(n, 2))[:, np.arange(p) % 2] + 0.6 * rng.normal(size=(n, p))

    base = normal(40, 5)
    design = np.array(list(itertools.product((0.1, 0.7), repeat=4)))
    with_row = lambda row: np.vstack([base, row])  # noqa: E731
    return {
        "three rows": normal(3, 4),
        "three by two": normal(3, 2),
        "two variables": normal(30, 2),
        "one line": base[:, :1] * [1, -2, 0.3],
        "duplicates": base[:, [0, 0, 1, 1, 2]],
        "shares": np.exp(base) / np.exp(base).sum(axis=1, keepdims=True),
        "uncorrelated": design,
        "one loner": np.column_stack([design, design[:, :2] + 0.3 * design[:, 1:3]]),
        "wide": normal(12, 30),
        "square": normal(12, 12),
        "wide with repeats": np.tile(normal(3, 20), (4, 1)),
        "rare items": np.eye(40)[:, :5] + np.eye(40, k=1)[:, 1:6] * [0, 0, 0, 0, 1],
        "rare item": np.column_stack([base, 0.1 + (np.arange(40) == 7)]),
        "mostly identical": np.vstack([np.full((36, 5), 0.1), base[:4]]),
        "two points": np.repeat(base[:2], 10, axis=0),
        "tiny": base * 1e-90,
        "huge": base * 1e90,
        "mixed units": base * [1e12, 1, 1e-9, 1e3, 1],
        "offset": base + 1e12,
        "gigantic cell": with_row([1e30, 0, 0, 0, 0]),
        "gigantic row": with_row([1e30] * 5),
    }


TABLES = tables()


def framed(values):
    return pd.DataFrame(values).add_prefix("v")


def run(values, **options):
    frame = framed(values).assign(team=np.resize(list("ab"), len(values)))
    return analyze(frame, columns=frame.columns[:-1], group="team", **options)


def assert_sound(analysis, tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_text(text := to_json(analysis), "utf-8")  # refuses NaN and infinity
    assert to_json(load(saved)) == text
    assert np.isfinite(pd.concat(analysis.score_blocks(quality=True)).select_dtypes("number")).all(
        axis=None
    )
    assert analysis.cumulative.iloc[-1] == pytest.approx(1)
    assert 1 <= analysis.k <= analysis.fit.rank
    if analysis.stability:
        assert analysis.stability.ratios[0, 0] > 0.999 / len(analysis.variables)
    if analysis.rotation:
        assert np.allclose(analysis.rotated_scores.var(), 1, atol=1e-3)
    if analysis.groups:
        assert not analysis.groups.effects.between[analysis.fit.rank :].any()


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize("name", TABLES)
def test_numbers_are_those_of_a_plain_svd(name, scale, tmp_path):
    values = TABLES[name]
    analysis = run(values, scale=scale)
    centred = (values - values[0]) - (values - values[0]).mean(axis=0)
    scaled = centred / (centred.std(axis=0, ddof=1) if scale == "standard" else 1)
    expected = np.linalg.svd(scaled, compute_uv=False)[: len(values) - 1] ** 2 / (len(values) - 1)
    assert np.allclose(analysis.eigenvalues, expected, rtol=1e-7, atol=1e-12 * expected[0])
    assert np.allclose(analysis.scores.var()[: analysis.k], expected[: analysis.k], atol=0)
    assert_sound(analysis, tmp_path)

    backwards = run(values[::-1], scale=scale, baseline=analysis)
    assert backwards.comparison.identical
    assert not backwards.comparison.anything
    assert backwards.criteria == analysis.criteria
    assert np.allclose(backwards.cos2, analysis.cos2, atol=1e-6)
    assert_sound(backwards, tmp_path)


@pytest.mark.parametrize(("scale", "method"), [("sklearn", "varimax"), ("none", "promax")])
@pytest.mark.parametrize("name", TABLES)
def test_every_component_kept_and_rotated(name, scale, method, tmp_path):
    values = TABLES[name]
    options = {"scale": scale, "k": run(values, scale=scale).fit.rank, "rotate": method}
    if (name, method) == ("mixed units", "promax"):
        with pytest.raises(PcaReportError, match="Use --rotate varimax"):
            run(values, **options)
    else:
        assert_sound(run(values, **options), tmp_path)


@pytest.mark.parametrize("name", TABLES)
def test_gaps_are_filled(name, tmp_path):
    values = TABLES[name].copy()
    values[np.random.default_rng(1).random(values.shape) < 0.25] = np.nan
    try:
        analysis = run(values, missing="impute")
    except PcaReportError as error:
        assert "At least 2" in str(error) or "at least 3" in str(error)
    else:
        assert_sound(analysis, tmp_path)


@pytest.mark.parametrize("name", TABLES)
def test_any_table_can_be_the_baseline_of_any_other(name, tmp_path):
    odd, plain = TABLES[name], np.random.default_rng(2).normal(size=(9, 5))
    assert_sound(run(plain, k=4, baseline=run(odd)), tmp_path)
    assert_sound(run(odd, baseline=run(plain, k=4)), tmp_path)


def test_more_components_than_the_rank_are_refused():
    with pytest.raises(PcaReportError, match="has 3 components"):
        run(TABLES["duplicates"], k=4)


@pytest.mark.parametrize("factor", [1e-90, 1e90])
def test_the_size_of_the_unit_changes_nothing_under_scale_none(factor, planted):
    values = planted(60).to_numpy() + np.resize([0, 2], 60)[:, None]
    values[5, 0] = 12
    options = {"scale": "none", "k": 2, "rotate": "promax"}
    plain, scaled = run(values, **options), run(values * factor, **options)
    assert scaled.outliers == plain.outliers == [5]
    assert scaled.groups.effects.differing == plain.groups.effects.differing
    assert np.allclose(scaled.rotated_loadings / factor, plain.rotated_loadings)
    assert np.allclose(scaled.stability.ratios, plain.stability.ratios)


@pytest.mark.parametrize("name", ["gigantic cell", "gigantic row"])
def test_a_gigantic_value_is_found_and_its_effect_is_exact(name):
    analysis = run(TABLES[name], k=1)
    assert analysis.outliers[0] == 40
    rest = np.delete(TABLES[name], analysis.outliers, axis=0)
    ratios = np.linalg.eigvalsh(np.corrcoef(rest.T)) / 5
    assert np.isclose(ratios, analysis.unusual.ratios_without[0]).any()


@pytest.mark.parametrize("row", range(3))
def test_a_gigantic_value_among_more_rows_than_are_resampled(row, planted, tmp_path):
    values = planted(3_000, factors=(0, 0, 1), seed=row).to_numpy(copy=True)
    values[row, row] = 1e9
    assert_sound(run(values), tmp_path)


@pytest.mark.parametrize("sizes", [[1, 1, 1, 37], [2] * 100, [1] * 39 + [2], [1] * 20])
def test_groups_of_any_size(sizes, planted, tmp_path):
    teams = np.repeat([f"team {at}" for at in range(len(sizes))], sizes)
    analysis = analyze(planted(len(teams)).assign(team=teams), group="team")
    assert (analysis.groups is None) == (max(sizes) == 1)
    assert_sound(analysis, tmp_path)
    again = planted(len(teams), seed=1).assign(team=teams)
    assert_sound(analyze(again, group="team", baseline=tmp_path / "saved.json"), tmp_path)
