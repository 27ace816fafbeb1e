"""A table is guessed at once. Whatever needs its rows again gets the same ones."""

import inspect
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from read.kit import NAMES, X, beside, read, refused, shops

import pcareport
from pcareport.formats import source
from pcareport.keywords import Keywords
from pcareport.options import Options


def test_a_split_job_reads_each_file_with_its_own_decimal_mark(command, planted):
    frame = (planted(40) + 5).round(3).assign(branch=["a", "b"] * 20)
    frame[:20].to_csv("us.csv", index=False)
    german = frame[20:].assign(v01=[f"2.{700 + 7 * n}" for n in range(20)])
    german.to_csv("de.csv", index=False, sep=";", decimal=",")
    Path("job.toml").write_text(
        'data = ["us.csv", "de.csv"]\nsplit = "branch"\noutput = "{split}.json"'
    )
    assert command("run", "job.toml").status == 0
    expected = np.mean([*frame.v01[:20:2], *(2700 + 7 * n for n in range(0, 20, 2))])
    assert json.loads(Path("a.json").read_text())["fit"]["mean"][0] == pytest.approx(expected)


@pytest.mark.parametrize("as_file", [False, True])
def test_a_row_comes_back_for_each_row_given(as_file, save):
    analysis = pcareport.analyze(pd.DataFrame(X, columns=NAMES))
    rows = pd.DataFrame([[1, 2, 3, 4], *X[:5], [np.nan] * 4, *X[5:], X.mean(axis=0)], columns=NAMES)
    scores = analysis.transform(save(rows.to_csv(index=False)) if as_file else rows)
    expected = (rows - X.mean(axis=0)) / X.std(axis=0, ddof=1) @ analysis.eigenvectors
    np.testing.assert_allclose(scores, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("wanted", "same", "other"),
    [
        ("=5mg", "5 mg", "5g"),
        ("=1.10", "1.10", "1.1"),
        ("=1.1", "1.1", "1.10"),
        ("=0.5", "0.50", "5"),
        ("=1234-01", "1234-01", "1234-01A"),
        ("=2026-01", "2026/1/31", "2026-01A"),
        ("=2026-12-05 10:30", "2026/12/5 10:30:00", "2026/12/5 11:30:00"),
        ("=2026-Q4", "2026-10-01", "2026-09-30"),
        ("=2026-W49", "2026-12-06", "2026-12-07"),
        ("!=east", "west", "East"),
        (">5", "12", "5"),
        ("<=5", "5", "12"),
        (">2026-11", "2026-12-01", "2026-11-30"),
        ("<2026-12", "2026年11月30日", "2026年12月1日"),
    ],
)
def test_where_keeps_just_the_rows_meant(wanted, same, other, save):
    path = save(beside("key", [same, other] * 12, shops(), 1))
    read(path, where=f"key{wanted}", exclude="key").holds(X[::2])


@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(80), pd.RangeIndex(500, 420, -1), pd.date_range("2026-01-01", periods=80)],
)
def test_outliers_have_the_keys_of_the_scores(index, planted):
    frame = planted(80).set_axis(index)
    frame.iloc[17] = [9, -9, 9, -9, 9, -9, 9]
    analysis = pcareport.analyze(frame)
    assert analysis.outliers[0] == index[17] == analysis.scores.index[17]
    assert index[17] not in pcareport.analyze(frame, drop_row=analysis.unusual.labels).scores.index


def test_a_row_of_several_files_is_dropped_by_the_name_that_it_was_given(planted, tmp_path):
    frame = planted(80)
    frame.iloc[44] = [9, -9, 9, -9, 9, -9, 9]
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    frame[:40].to_csv(paths[0], index=False)
    frame[40:].to_csv(paths[1], index=False)
    assert pcareport.analyze(paths).outliers[0] == "b.csv:5"
    read(paths, drop_row="b.csv:5").holds(frame.drop(44))


@pytest.mark.parametrize("kind", ["polars", "lazy", "arrow"])
def test_other_frames_keep_their_names(kind, planted):
    frame = planted(30).assign(year=[2007, 2008, 2009] * 10, island=["a", "b"] * 15)
    if kind == "arrow":
        other = pytest.importorskip("pyarrow").Table.from_pandas(frame)
    else:
        other = pytest.importorskip("polars").DataFrame(frame.to_dict("list"))
    result = read(other.lazy() if kind == "lazy" else other)
    assert result.holds(frame.iloc[:, :7], frame.columns[:7]).recipe.groups == ("island",)


def test_a_typed_frames_first_row_is_data():
    values = np.vstack([[2021, 2022, 2023, 2024], X])
    read(pd.DataFrame(values, columns=NAMES)).holds(values, NAMES)


@pytest.mark.parametrize("rows_a_block", [700, 10**6])
@pytest.mark.parametrize(("distinct", "label"), [(1_500, ()), (3_000, ()), (6_000, ("who",))])
def test_the_block_size_does_not_choose_the_label(
    rows_a_block, distinct, label, planted, monkeypatch
):
    monkeypatch.setattr(source, "BLOCK_CELLS", 0)
    monkeypatch.setattr(source, "FEWEST_BLOCK_ROWS", rows_a_block)
    frame = planted(6_000).assign(who=[f"c{n % distinct}" for n in range(6_000)])
    assert read(frame).recipe.label == label


def test_inspect_lists_what_the_analysis_uses_and_why(command, planted):
    frame = planted(40).assign(flat=[5.5] + [1.5] * 39, 店番=range(101, 141))
    frame.iloc[0, 0] = np.nan
    frame.to_csv("t.csv", index=False)
    lines = {line.split()[0]: line for line in command("inspect", "t.csv").out.splitlines() if line}
    assert "constant" in lines["flat"] and "flat" not in pcareport.analyze("t.csv").variables
    assert "tell the rows apart" in lines["店番"]


def test_an_excluded_column_is_not_said_to_be_logged(planted):
    assert pcareport.analyze(planted() + 9, log="v01", exclude="v01").settings.logged == ()


def test_a_title_given_to_analyze_reaches_the_report(planted, tmp_path):
    pcareport.report(pcareport.analyze(planted(), title="Spring panel"), tmp_path / "a.html")
    assert "Spring panel" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize(
    "file", ["awkward/cp932.csv", "awkward/title-merged.xlsx", "unready/survey.sav"]
)
def test_an_analysis_pickles(file, data):
    analysis = pcareport.analyze(data / file)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(analysis)).scores, analysis.scores)


def test_next_month_a_column_keeps_its_role(planted):
    def month(seed, other):
        return planted(40, seed=seed).assign(stock=other)

    counted, varied = np.arange(1, 41), np.random.default_rng(0).integers(1, 90, 40)
    for before, after, is_variable in ((varied, counted, True), (counted, varied, False)):
        now = pcareport.analyze(month(1, after), baseline=pcareport.analyze(month(0, before)))
        assert ("stock" in now.variables) == is_variable


def test_new_rows_with_another_unit_or_name_are_called_out(planted):
    frame = 50 + 5 * planted(60) + 30 * np.arange(7)
    analysis = pcareport.analyze(frame)
    with pytest.warns(UserWarning, match="unit of v02 .* 1,000 times"):
        analysis.transform(frame.assign(v02=1000 * frame.v02))
    with refused("v03 seems to have been renamed third"):
        analysis.transform(frame.rename(columns={"v03": "third"}))


@pytest.mark.parametrize(("lost", "treatment"), [(4, "drop"), (5, "impute")])
def test_rows_are_dropped_only_while_that_loses_a_tenth(lost, treatment, planted):
    frame = planted(40)
    frame.iloc[:lost, 0] = np.nan
    analysis = pcareport.analyze(frame)
    assert (analysis.recipe.missing, analysis.n) == (treatment, 36 if lost == 4 else 40)


@pytest.mark.parametrize("label", ["Total", "ALL", "National", "Average"])
def test_a_label_alone_makes_no_total_in_mid_table(label, save):
    rows = shops()
    rows[9][0] = label
    read(save(rows)).holds(X)


def test_every_option_is_a_keyword_that_an_editor_shows():
    assert Keywords.__annotations__.keys() == Options.declared().keys()
    for function in (pcareport.analyze, pcareport.report):
        assert inspect.signature(function).parameters["missing"].default == "auto"
