import numpy as np
import pandas as pd
import pytest

import pcareport
from pcareport.analysis import digest
from pcareport.analysis.ranking import ranks
from pcareport.compose.build import compose
from pcareport.errors import PcaReportError
from pcareport.options import Options
from pcareport.store.saving import to_json


def listed(analysis, complete=False, **options):
    document = compose(analysis, Options(lang="en", **options), complete)
    table = next(table for table in document.tables if table.name == "ranking")
    return [[document.voice.inline(cell) for cell in row] for row in table.rows]


def test_ties_share_the_better_rank_and_a_gap_has_none():
    scores = np.array([0.3, 2, np.nan, 0.1 + 0.2, -1])
    assert ranks(scores, np.sort(scores)).tolist() == [2, 1, pd.NA, 2, 4]


@pytest.mark.parametrize(("axis", "rotate"), [("PC1", None), ("PC2", "varimax"), ("RC2", "promax")])
def test_ranks_and_standard_scores_follow_the_scores(shops, axis, rotate):
    analysis = pcareport.analyze(shops()[0], rank=axis, rotate=rotate)
    scores = (analysis.rotated_scores if axis == "RC2" else analysis.scores)[axis]
    expected = scores.rank(ascending=False, method="min")
    assert analysis.scores["rank"].tolist() == expected.tolist()
    standard = 50 + 10 * (scores - scores.mean()) / scores.std()
    for placed in analysis.ranking.rows:
        assert placed.rank == expected[placed.label]
        assert placed.standard == pytest.approx(standard[placed.label])


def test_what_lifts_a_row_is_its_largest_term(shops):
    frame = shops()[0].set_index("shop")
    analysis = pcareport.analyze(frame, rank="PC1")
    standardised = (frame - frame.mean()) / frame.std()
    terms = 10 * standardised * analysis.eigenvectors["PC1"] / analysis.eigenvalues["PC1"] ** 0.5
    for placed in analysis.ranking.rows[:10]:
        lift, own = placed.lifts[0], terms.loc[placed.label]
        assert (frame.columns[lift.variable], lift.points) == (
            own.idxmax(),
            pytest.approx(own.max()),
        )
        assert lift.high == (standardised.loc[placed.label, own.idxmax()] > 0)


def test_the_conclusion_counts_the_ties_at_each_end(planted):
    frame = planted(n=30).assign(shop=[f"Shop {number}" for number in range(30)])
    frame.loc[:2, "v01":"v07"] = 4
    document = compose(pcareport.analyze(frame, rank="PC1"), Options(lang="en"))
    section = next(section for section in document.sections if section.name == "ranking")
    highest, lowest = document.voice.inline(section.lead).split("the lowest")
    assert "tied with 2 more" in highest
    assert "tied" not in lowest


def test_a_long_table_shows_both_ends_and_our_own_shop_and_a_spreadsheet_all(shops):
    frame, _ = shops()
    order = pcareport.analyze(frame).scores["PC1"].sort_values(ascending=False).index.tolist()
    analysis = pcareport.analyze(frame, rank="PC1", highlight=order[30])
    assert [row[1] for row in listed(analysis)] == [*order[:8], order[30], *order[-8:]]
    assert [row[1] for row in listed(analysis, complete=True)] == order


def test_a_sampled_table_is_ranked_over_every_row(shops, monkeypatch, tmp_path):
    monkeypatch.setattr(digest, "HELD_CELLS", 1_000)
    frame, _ = shops((15_000,))
    for part in range(2):
        frame[part::2].to_csv(tmp_path / f"{part}.csv", index=False)
    files = [tmp_path / "0.csv", tmp_path / "1.csv"]
    analysis = pcareport.analyze(files, rank="PC1", highlight="Shop 7000", id="shop")
    assert len(analysis.rows.values) < 15_000
    expected = analysis.scores["PC1"].rank(ascending=False).astype(int)
    assert analysis.scores["rank"].tolist() == expected.tolist()
    shown = {row[1]: int(row[0].replace(",", "")) for row in listed(analysis)}
    assert shown == expected[list(shown)].to_dict()
    assert {1, 15_000, expected["Shop 7000"]} <= set(shown.values())


def test_the_json_names_no_row_and_ranks_new_rows_among_themselves(shops, tmp_path):
    frame, _ = shops()
    (tmp_path / "a.json").write_text(text := to_json(pcareport.analyze(frame, rank="PC1")), "utf-8")
    assert sum(name in text for name in frame.shop) <= 3  # an unusual row may be named
    scores = pcareport.load(tmp_path / "a.json").transform(frame[:5])
    assert scores["rank"].tolist() == scores["PC1"].rank(ascending=False).tolist()


@pytest.mark.parametrize(("axis", "way_out"), [("PC7", "--k"), ("RC1", "--rotate varimax")])
def test_a_component_that_is_not_there_is_refused(shops, axis, way_out):
    with pytest.raises(PcaReportError, match=way_out):
        pcareport.analyze(shops()[0], rank=axis)
