import json

import numpy as np
import pandas as pd
import pytest

import pcareport
from pcareport.analysis import digest
from pcareport.compose.build import compose
from pcareport.compose.document import Bullets
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.store.saving import to_json


def letters(truth):
    return np.array(list("ABCD"))[truth].tolist()


def reloaded(analysis, folder):
    (folder / "saved.json").write_text(to_json(analysis), "utf-8")
    return pcareport.load(folder / "saved.json")


def test_planted_types_are_found_and_lettered_by_size(shops):
    frame, truth = shops()
    analysis = pcareport.analyze(frame)
    stored = json.loads(to_json(analysis))["types"]
    assert (stored["count"], stored["sizes"], stored["sharpness"]) == (3, [30, 20, 10], "distinct")
    assert analysis.score_table["type"].tolist() == letters(truth)


def test_marks_are_means_in_the_original_units(shops):
    frame, truth = shops()
    marks = pcareport.analyze(frame, log=["fish", "meat"]).types.portrait.marks[2]
    assert {mark.variable for mark in marks[:2]} == {"fish", "meat"}
    for mark in marks:
        assert mark.mean == pytest.approx(frame[mark.variable][truth == 2].mean())
        assert mark.overall == pytest.approx(frame[mark.variable].mean())


SINGLE_CLOUDS = {
    "normal": lambda latent: latent,
    "skewed": np.exp,
    "ratings": lambda latent: np.clip(np.round(3.5 + 1.5 * latent), 1, 5),
    "ticks": lambda latent: (latent > 0) * 1.0,
    "random walks": lambda latent: latent.cumsum(),
}


@pytest.mark.parametrize("kind", SINGLE_CLOUDS)
def test_a_single_cloud_seldom_has_types(planted, kind):
    tables = (SINGLE_CLOUDS[kind](planted(n=120, seed=seed)) for seed in range(12))
    assert sum(pcareport.analyze(table).types is not None for table in tables) <= 1


@pytest.mark.parametrize("wanted", ["auto", 2])
def test_types_are_found_side_by_side_along_a_longer_axis(shops, tmp_path, wanted):
    frame, truth = shops((50, 30), apart=8)
    frame[frame.columns[1:]] += 5 * np.random.default_rng(1).normal(size=(80, 1))
    analysis = pcareport.analyze(frame, types=wanted, k=2)
    assert analysis.score_table["type"].tolist() == letters(truth)
    stored = reloaded(analysis, tmp_path)
    scores = stored.transform(frame)[["PC1", "PC2"]].to_numpy()
    assert stored.types.letters_of(scores).tolist() == letters(truth)


@pytest.mark.parametrize("wanted", ["auto", 3])
def test_three_parallel_stripes_are_three_types(wanted):
    rng = np.random.default_rng(3)
    truth = rng.permutation(np.repeat([0, 1, 2], [200, 120, 80]))
    mixes = [[1] * 7, [0.5, 1.6, 0.6, 2.2, 0.4, 1.8, 0.3], [1.3, 0.6, 2.2, 0.6, 2, 0.7, 2.5]]
    values = np.log(mixes)[truth] + rng.normal(0, 0.35, (400, 1)) + rng.normal(0, 0.13, (400, 7))
    analysis = pcareport.analyze(pd.DataFrame(values).add_prefix("x"), types=wanted)
    assert analysis.score_table["type"].tolist() == letters(truth)


def test_the_seasons_of_a_dated_table_are_no_types(planted):
    frame = planted(n=400) + 5 * np.sin(np.arange(400)[:, None] * np.pi / 6 + np.arange(7))
    assert pcareport.analyze(frame.sample(frac=1, random_state=0)).types is not None
    frame.insert(0, "month", pd.date_range("1990-01-01", periods=400, freq="MS"))
    assert pcareport.analyze(frame).types is None


def test_an_outlier_is_no_type(shops):
    frame, _ = shops()
    frame.loc[0, "soap"] += 12
    assert pcareport.analyze(frame).types.count == 3


def test_a_group_or_the_word_none_turns_them_off(shops):
    frame, _ = shops()
    grouped = frame.assign(region=["east", "west"] * 30)
    assert pcareport.analyze(frame, types="none").types is None
    assert pcareport.analyze(grouped).types is None
    assert pcareport.analyze(grouped, types=3).types.sizes == [30, 20, 10]
    assert "type" not in pcareport.analyze(grouped).score_table


@pytest.mark.parametrize("count", [2, 5, 12])
def test_a_number_gives_so_many_and_says_that_they_are_not_sharp(planted, count):
    types = pcareport.analyze(planted(), types=count).types
    assert (types.count, sum(types.sizes), types.sharpness) == (count, 200, "gradual")
    assert min(types.sizes) > 0


def test_more_types_than_different_rows_are_refused():
    frame = pd.DataFrame([[1, 2.5, 1], [2, 1.5, 7], [4, 4.5, 2]] * 5, columns=list("abc"))
    with pytest.raises(PcaReportError, match="only 3 different"):
        pcareport.analyze(frame, types=4)


@pytest.mark.parametrize("wanted", ["auto", 5])
def test_the_order_of_the_rows_plays_no_part(shops, wanted):
    frame, truth = shops()
    orders = frame, frame.sort_values("bread"), frame.iloc[np.argsort(truth)], frame[::-1]
    found = [pcareport.analyze(each, types=wanted).score_table["type"].to_dict() for each in orders]
    assert found[1:] == found[:-1]


def test_weights_count_as_copies_of_a_row(shops):
    frame, _ = shops()
    copies = np.resize([1, 2, 4], len(frame))
    weighted = pcareport.analyze(frame.assign(w=copies), weight="w", types=3, k=2).types
    copied = pcareport.analyze(frame.loc[frame.index.repeat(copies)], types=3, k=2, id="shop").types
    assert weighted.shares == pytest.approx(np.divide(copied.sizes, copies.sum()))
    assert weighted.portrait.means == pytest.approx(copied.portrait.means)


def test_the_sizes_of_a_sampled_table_count_every_row(shops, monkeypatch, tmp_path):
    monkeypatch.setattr(digest, "HELD_CELLS", 1_000)
    frame, _ = shops((9_000, 4_000, 2_000))
    for part in range(2):
        frame[part::2].to_csv(tmp_path / f"{part}.csv", index=False)
    analysis = pcareport.analyze([tmp_path / "0.csv", tmp_path / "1.csv"])
    assert len(analysis.rows.values) < 15_000
    assert analysis.types.sizes == [9_000, 4_000, 2_000]


def test_a_stored_analysis_assigns_new_rows(shops, tmp_path):
    stored = reloaded(pcareport.analyze(shops()[0], types=3), tmp_path)
    new, truth = shops(seed=1)
    assert stored.transform(new)["type"].tolist() == letters(truth)


def test_a_type_of_one_does_not_give_its_row_away(planted, tmp_path):
    frame = planted(n=40, factors=(0, 0, 1))
    frame.loc[0] = [12.3456, -9.8765, 23.4567]
    analysis = pcareport.analyze(frame, types=3, k=3)
    stored = reloaded(analysis, tmp_path)
    assert stored.types.sizes[-1] == 1
    assert [mark.mean for mark in stored.types.marks[-1]] == [None] * 3
    from_the_others = -np.array(stored.types.sizes[:-1]) @ stored.types.centres[:-1]
    own = analysis.scores.filter(regex="^PC").iloc[0].to_numpy()
    for guess in (stored.types.centres[-1], from_the_others):
        assert np.abs(guess - own).max() > 0.005
    assert stored.transform(frame)["type"].tolist() == analysis.score_table["type"].tolist()


@pytest.mark.parametrize("wanted", ["auto", 3])
def test_a_type_keeps_its_letter_when_sizes_and_levels_change(shops, tmp_path, wanted):
    baseline = reloaded(pcareport.analyze(shops()[0], types=wanted), tmp_path)
    frame, truth = shops((12, 20, 34), seed=1)
    frame[frame.columns[1:]] *= 0.85
    later = pcareport.analyze(frame, types=wanted, baseline=baseline)
    assert later.score_table["type"].tolist() == letters(truth)
    assert later.types.carried


def test_a_new_type_gets_a_new_letter_and_a_lost_one_leaves_its_own_unused(shops):
    baseline = pcareport.analyze(shops()[0])
    for sizes in (20, 20, 20, 40), (0, 20, 30):
        frame, truth = shops(sizes, seed=2)
        later = pcareport.analyze(frame, baseline=baseline)
        assert later.score_table["type"].tolist() == letters(truth)


def test_the_section_names_every_member_under_the_users_name_for_its_type(shops):
    frame, truth = shops((20, 15, 10))
    analysis = pcareport.analyze(frame, labels={"Type C": "Grocers", "タイプB": "酒屋"})
    document = compose(analysis, Options(lang="en"))
    section = next(section for section in document.sections if section.name == "types")
    assert document.voice.inline(section.lead[0]) == "The 45 shops fall into 3 distinct types."
    members = next(block for block in section.blocks if isinstance(block, Bullets))
    _, second, third = map(document.voice.inline, members.items)
    assert "酒屋" in second
    assert "Grocers" in third
    assert set(third.split(": ")[1].split(", ")) == set(frame.shop[truth == 2])
