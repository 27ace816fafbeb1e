"""Each branch of the argument for k, and each caution on trust, has a table."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard

import pcareport
from pcareport.compose.build import compose
from pcareport.compose.document import Bullets, Paragraph
from pcareport.options import Options


def prose(analysis, lang="en", part=None, style="business"):
    document = compose(analysis, Options(lang=lang, style=style))
    blocks = {None: document.blocks(), "summary": document.summary}
    blocks |= {section.name: section.blocks for section in document.sections}
    return " ".join(
        document.voice.inline(block.sentences if isinstance(block, Paragraph) else block.items)
        for block in blocks[part]
        if isinstance(block, Paragraph | Bullets)
    )


def advice(analysis):
    document = compose(analysis, Options(lang="en"))
    return document.voice.inline(document.advice)


def with_spectrum(eigenvalues, n):
    """A table whose covariance eigenvalues are exactly these."""
    noise = np.random.default_rng(0).normal(size=(n, len(eigenvalues)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(np.multiply(eigenvalues, n - 1))


def test_all_agree(planted):
    analysis = pcareport.analyze(planted(loading=0.95))
    assert "all point to 2 components" in prose(analysis, part="variance")
    assert "のすべてで一致" in prose(analysis, "ja", "variance")


def test_majority_names_each_dissenter_and_what_one_fewer_loses(data):
    text = prose(pcareport.analyze(data / "reference/iris.csv"), part="variance")
    assert "the elbow method and the cumulative ratio, agree on 2 components" in text
    assert "did not follow the Kaiser criterion (1)" in text
    assert "parallel analysis (1) differs by only one" in text
    assert "of which 21% would be explained instead of 99%" in text
    assert "PC2 (0.914) is within 10% of the Kaiser line" in text


def test_noise_decides_and_the_shortfall_is_plain(data):
    analysis = pcareport.analyze(data / "reference/covariance47.csv")
    text = prose(analysis, part="variance")
    assert "(parallel analysis) decides: 1 component." in text
    assert "the cumulative ratio (6) and the Kaiser criterion (4)" in text
    assert "under the conventional 80%" in text


def test_the_cumulative_ratio_decides_without_scaling(data):
    analysis = pcareport.analyze(data / "reference/covariance47.csv", scale="none")
    assert "how well the table is rebuilt, decides: 4 components" in prose(
        analysis, part="variance"
    )


@pytest.mark.parametrize(
    ("k", "words"), [(3, "set by the user, 3 components"), ("kaiser", "As asked")]
)
def test_the_users_choice(data, k, words):
    text = prose(pcareport.analyze(data / "reference/iris.csv", k=k), part="variance")
    assert words in text
    assert "overrides the elbow method (2)" in text


def test_no_structure_is_said_on_page_one():
    analysis = pcareport.analyze(np.random.default_rng(1).normal(size=(120, 8)))
    assert "no larger than unrelated random numbers" in prose(analysis, part="summary")
    assert "無関係な乱数でも生じる範囲内" in prose(analysis, "ja", "summary")


def test_one_component(planted):
    text = prose(pcareport.analyze(planted(factors=[0] * 5, loading=0.95)))
    assert "keeps 1 component, which explains" in text
    assert "One component fewer" not in text


def test_one_variables_units_dominating_is_raised(data):
    analysis = pcareport.analyze(data / "reference/wine.csv", scale="none")
    assert "proline alone holds 99.8% of the variance" in prose(analysis, part="summary")


def test_a_dominant_row_and_lost_rows_are_raised(planted):
    table = planted(n=60).assign(name=[f"shop {i}" for i in range(60)])
    table.iloc[7, :4] = 40
    table.iloc[20:35, 5] = np.nan
    text = prose(pcareport.analyze(table, missing="drop"), part="summary")
    assert "One row, shop 7, makes up" in text
    assert "15 of 60 rows (25.0%) were left out for missing values in v06" in text


def test_close_components_are_raised():
    analysis = pcareport.analyze(with_spectrum([10, 9.8, 1, 0.5], 100), scale="none", k=2)
    assert "swap or mix in another sample: PC1–PC2" in prose(analysis, part="summary")


def test_skew_brings_a_hint_that_log_silences(planted):
    table = planted().assign(income=lambda rows: np.exp(2 * rows.v01 + rows.v05))
    assert "--log" in advice(pcareport.analyze(table))
    assert "--log" not in advice(pcareport.analyze(table, log="income"))


def test_the_methods_paragraph_is_true_to_the_options(planted):
    table = planted().mask(np.eye(200, 7, dtype=bool)) + 10
    plain = prose(pcareport.analyze(table), part="methods", style="paper")
    assert "7 were excluded for missing values" in plain and "No rotation" in plain
    options = {"missing": "impute", "rotate": "promax", "log": "v01", "scale": "none", "k": 2}
    text = prose(pcareport.analyze(table, **options), part="methods", style="paper")
    for words in ("covariance matrix", "Dempster", "promax", "logarithms", "fixed at k = 2"):
        assert words in text
    assert "parallel" not in text and "excluded" not in text


@pytest.mark.parametrize("seed", range(12))
def test_any_table_can_be_put_into_words(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.choice([3, 9, 40]), rng.choice([2, 5, 50])
    table = pd.DataFrame(rng.normal(size=(n, p)) @ rng.normal(size=(p, p))).add_prefix("v")
    analysis = pcareport.analyze(table, scale=rng.choice(["standard", "none", "sklearn"]))
    for lang in ("ja", "en"):
        text = prose(analysis, lang)
        assert f"{100 * analysis.cumulative.iloc[analysis.k - 1]:.1f}%" in text
        assert "nan" not in text and "{" not in text


def test_a_time_series_is_raised_but_a_sorted_table_is_not(planted):
    walk, days = planted().cumsum(), pd.date_range("2026-01-01", periods=200)
    drifting = pcareport.analyze(walk.set_axis(days))
    assert "drift over time" in prose(drifting, part="summary")
    assert "shifted in time" in prose(drifting, part="variance")
    assert "--transform diff" in advice(drifting) and "--" not in prose(drifting, part="trust")
    serial = pcareport.analyze(planted().ewm(alpha=0.3).mean().set_axis(days))
    assert "time series" in prose(serial, part="trust")
    assert "time" not in prose(pcareport.analyze(walk), part="trust")


def test_the_elbow_and_kaiser_do_not_overrule_noise():
    axes = hadamard(8) / np.sqrt(8)  # with these axes, every variable has the same variance
    rows = with_spectrum([3.3, 1.15, 0.6, 0.6, 0.6, 0.59, 0.58, 0.58], 100) @ axes
    analysis = pcareport.analyze(rows)
    assert list(analysis.criteria.values()) == [2, 6, 2, 1] and analysis.k == 1
    assert "err together" in prose(analysis, part="variance")


def test_dependent_variables_are_named(planted):
    analysis = pcareport.analyze(planted().assign(v07=lambda rows: rows.v01 - 2 * rows.v05))
    assert "v01, v05 and v07 are linearly dependent" in prose(analysis, part="variance")
    assert "「v01」「v05」「v07」の間には" in prose(analysis, "ja", "variance")


def test_a_paper_tells_of_a_row_that_dominates(planted):
    table = planted(n=60)
    table.iloc[7, :4] = 40
    assert "(row 7) accounted for" in prose(pcareport.analyze(table), style="paper")


def test_a_reversed_link_is_told_as_such(planted):
    after = planted(seed=1).assign(v01=lambda rows: -rows.v01)
    text = prose(pcareport.analyze(after, baseline=pcareport.analyze(planted())), part="summary")
    assert "Changed since the baseline" in text and "has changed sign" in text
