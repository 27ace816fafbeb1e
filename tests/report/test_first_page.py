import numpy as np
import pandas as pd
import pytest
from report.tables import brands, shops, yields

import pcareport
from pcareport.analysis.poles import Poles
from pcareport.compose.build import compose
from pcareport.compose.document import Bullets
from pcareport.options import Options
from pcareport.text import Name, Phrase


def page(table, look=None, **options):
    analysis = pcareport.analyze(table, **options)
    return compose(analysis, Options().updated({"lang": "en"} | (look or {})))


def said(document):
    return document.voice.inline(document.headline)


def figure(document, name):
    return next(each.plot for each in document.figures if each.name == name)


def findings(document):
    lists = [b for b in document.summary if isinstance(b, Bullets) and b.role == "findings"]
    for phrase in [*document.headline, *(item for each in lists for item in each.items)]:
        yield from phrase.values.values() if phrase.key == "finding.two" else [phrase]


def claims(phrase):
    """Who is called high (1) or low (−1) in what."""
    values = phrase.values
    if not phrase.key.startswith("finding.") or "high" not in values:
        return []
    found = [(values["high"], 1, values["up"])]
    if "low" in values:
        found.append(
            (values["low"], *((1, values["down"]) if "down" in values else (-1, values["up"])))
        )
    return [
        (one.text, way, bare(name)) for who, way, names in found for one in who for name in names
    ]


def bare(name):
    return name.text if isinstance(name, Name) else name.values["items"].text


@pytest.mark.parametrize("options", [{}, {"rotate": "promax", "k": 3}, {"scale": "none"}])
def test_a_row_that_is_called_high_is_high(options):
    checked = 0
    for seed in range(12):
        table = shops(seed, n=12 + 5 * seed, p=4 + seed, skewed=seed % 2)
        document = page(table, types="none", **options)
        values = table.set_index("店舗名")
        for row, way, variable in (c for phrase in findings(document) for c in claims(phrase)):
            column = way * values[variable]
            assert column[row] > column.mean() and column[row] >= column.median()
            checked += 1
    assert checked > 60


@pytest.mark.parametrize(
    ("loadings", "kind", "high", "low", "is_faint"),
    [
        ([0.6, 0.8, 0.7], "size", [1, 2, 0], [], False),
        ([0.8] * 9 + [-0.1], "size", list(range(9)), [], False),
        ([0.9, -0.7, 0.1], "contrast", [0], [1], False),
        ([0.99, 0.96, 0.89, -0.46], "side", [0, 1, 2], [3], False),
        ([0.1, -0.9, 0.2], "side", [], [1], False),
        ([0.3, 0.05, -0.25], "contrast", [0], [2], True),
    ],
)
def test_the_kinds_of_component(loadings, kind, high, low, is_faint):
    poles = Poles.of(np.array(loadings), np.array(loadings))
    assert (poles.kind, poles.high, poles.low, poles.is_faint) == (kind, high, low, is_faint)


def test_a_filled_gap_is_never_called_high():
    table = shops(3)
    row, _, variable = claims(page(table, k=2).headline[0])[0]
    table.loc[table["店舗名"] == row, variable] = np.nan
    again = [c for phrase in findings(page(table, k=2, missing="impute")) for c in claims(phrase)]
    assert again and (row, 1, variable) not in again


def test_many_rows_in_groups_give_a_positioning_map():
    table = brands()
    document = page(table, {"highlight": "Young"}, group="brand")
    means = table.groupby("brand").mean()
    found = [claim for phrase in findings(document) for claim in claims(phrase)]
    assert {group for group, _, _ in found} == {"Posh", "Plain", "Young", "Old"}
    assert all(way * (means[name][group] - table[name].mean()) > 0 for group, way, name in found)
    plot = figure(document, "map")
    assert [plot.means.names[at] for at in plot.means.highlighted] == [Name("Young")]
    assert len(plot.attributes.names) == 6
    assert "describe" not in said(document)


def test_groups_that_do_not_differ_are_not_the_finding():
    table = brands().assign(brand=np.random.default_rng(5).choice(list("ABC"), 600))
    assert not [c for phrase in findings(page(table, group="brand")) for c in claims(phrase)]


def test_two_groups_that_differ_a_little_are_not_the_picture():
    table = brands(n=3000).drop(columns="brand")
    noisy = table.iloc[:, 0] + np.random.default_rng(0).normal(scale=5, size=3000)
    document = page(table.assign(sex=np.where(noisy > 4, "F", "M")), group="sex")
    assert document.figures[0].name == "circle"
    assert "sex" in document.voice.inline(document.summary[1].items)


def test_a_rotated_questionnaire_is_shown_as_its_scales():
    rng = np.random.default_rng(0)
    traits = np.repeat(rng.normal(size=(300, 3)), 3, axis=1) * ([1, 1, -1] * 3)
    answers = (4 + traits + 0.7 * rng.normal(size=(300, 9))).round().clip(1, 7)
    document = page(pd.DataFrame(answers, columns=list("abcdefghi")), rotate="oblimin", k=3)
    sets = [
        "".join(sorted(name.text for name in one.names)) for one in figure(document, "sets").sets
    ]
    assert sorted(sets) == ["abc", "def", "ghi"]
    rotated = next(table for table in document.tables if table.name == "rotated")
    listed = [document.voice.inline(row[0]) for row in rotated.rows[:9]]
    assert ["".join(sorted(name[0] for name in listed[at : at + 3])) for at in (0, 3, 6)] == sets
    assert sum("(R)" in name for name in listed) in range(3, 7)


def test_anonymous_rows_give_their_room_to_the_variables():
    document = page(brands().drop(columns="brand"), types="none")
    assert document.figures[0].name == "circle"
    assert len(document.tables[0].header) == 3


def test_ordered_variables_and_rows_in_time():
    table = yields()
    document = page(table.iloc[::-1], scale="none", k=2, types="none")
    assert table["date"][table.filter(like="Y").sum(axis=1).idxmax()] in said(document)
    assert "overall level across 1Y–" in said(document)
    assert figure(document, "timeline").dates == list(table["date"])
    assert figure(document, "curves").loadings.shape == (12, 2)
    slope = figure(document, "map").axes[1]
    ends = document.voice.inline([slope.low, slope.high])
    assert " 1Y–" in ends and "–12Y" in ends


def test_numbered_items_are_not_a_curve():
    rng = np.random.default_rng(0)
    values = np.repeat(rng.normal(size=(300, 4)), 5, axis=1) + 0.8 * rng.normal(size=(300, 20))
    document = page(pd.DataFrame(values).add_prefix("Q"))
    assert "curves" not in [each.name for each in document.figures]


def test_unscaled_variables_are_chosen_by_their_loadings():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(90, 1)) + rng.normal(size=(90, 60))) * rng.uniform(1, 9, 60)
    table = pd.DataFrame(values).add_prefix("v")
    leading = np.linalg.eigh(table.cov())[1][:, -1]
    largest = [Name(name) for name in table.columns[np.argsort(-np.abs(leading))[:10]]]
    loadings = next(t for t in page(table, scale="none", k=1).tables if t.name == "loadings")
    assert [row[0] for row in loadings.rows[:10]] == largest


def test_with_rotation_the_whole_page_is_about_the_rotated_axes():
    analysis = pcareport.analyze(shops(), rotate="varimax", k=3)
    document = compose(analysis, Options(lang="en"))
    plot = figure(document, "map")
    assert np.allclose(plot.cloud.points, analysis.rotated_scores)
    cells = [document.voice.inline(cell) for row in document.tables[0].rows for cell in row]
    assert "RC3" in "".join(cells) and "PC" not in "".join(cells)


@pytest.mark.parametrize("options", [{"correlation": "spearman"}, {"weight": "weight"}])
def test_the_map_shows_the_scores_that_are_exported(options):
    table = shops(skewed=True).assign(weight=np.random.default_rng(0).uniform(1, 3, 40))
    analysis = pcareport.analyze(table, k=2, **options)
    assert np.allclose(figure(compose(analysis, Options()), "map").cloud.points, analysis.scores)


def test_a_numeric_group_is_a_colour_scale():
    table = shops().assign(area=np.arange(40.0) ** 2 % 97 + 0.5)
    scale = figure(page(table, group="area"), "map").cloud.scale
    assert scale.title == Name("area")
    assert (np.diff(scale.steps[np.argsort(table["area"])]) >= 0).all()


def test_a_highlight_is_found_outside_the_sample_of_a_large_table(monkeypatch, tmp_path):
    monkeypatch.setattr("pcareport.analysis.digest.HELD_CELLS", 1000)
    files = [tmp_path / "0.csv", tmp_path / "1.csv"]  # one batch would be held whole
    for part, file in enumerate(files):
        shops(n=12_000, p=4)[part::2].to_csv(file, index=False)
    analysis = pcareport.analyze(files, k=2, types="none")
    name = min(set(analysis.scores.index) - set(analysis.rows.names))
    cloud = figure(compose(analysis, Options(highlight=(name,))), "map").cloud
    (at,) = cloud.highlighted
    assert cloud.names[at] == name and np.allclose(cloud.points[at], analysis.scores.loc[name])
    with pytest.raises(pcareport.PcaReportError, match="nowhere"):
        compose(analysis, Options(highlight=("nowhere",)))


def test_a_highlight_must_be_a_row_or_a_group():
    assert figure(page(shops(), {"highlight": "第7号店"}), "map").cloud.highlighted == [7]
    with pytest.raises(pcareport.PcaReportError, match=r"Did you mean.*Young"):
        page(brands(), {"highlight": "Yung"}, group="brand")


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        (shops(), {}, "40 shops"),
        (shops(), {"labels": {"rows": {"en": "bakeries"}}}, "40 bakeries"),
        (shops().drop(columns="店舗名"), {}, "40 rows"),
    ],
)
def test_the_rows_are_called_what_they_are(table, options, expected):
    document = page(table, **options)
    assert document.voice.inline(document.scope).startswith(expected)


def test_an_analysis_without_rows_still_has_its_pictures(tmp_path):
    pcareport.report(shops(), tmp_path / "x.json")
    document = compose(pcareport.load(tmp_path / "x.json"), Options(lang="en"))
    assert document.figures[0].name == "circle" and "指標" in said(document)
    assert figure(document, "biplot").cloud is None


def test_sections_open_with_their_conclusion_and_name_no_option():
    document = page(shops(skewed=True, p=12), {"lang": "both"}, types=3, rank="PC1")
    for section in document.sections[:-1]:
        assert section.blocks[0].role == "lead" and isinstance(section.lead[0], Phrase)
        for block in section.blocks:
            prose = [*getattr(block, "sentences", ()), *getattr(block, "note", ())]
            assert "--" not in document.voice.inline(prose)
    assert "--log" in document.voice.inline(document.advice)


QUESTION = "Which branch did you visit?"


def branches():
    """Ratings of food (0–3) and service (4–6). Only the service at North is poor."""
    rng = np.random.default_rng(0)
    branch = np.repeat(["North", "South", "East", "West"], 60)
    food, service = rng.normal(size=(2, 60)).repeat(4, axis=0).reshape(2, 240)
    factors = np.column_stack([food] * 4 + [service - 0.8 * (branch == "North")] * 3)
    answers = (3 + factors + 0.5 * rng.normal(size=(240, 7))).round().clip(1, 5)
    items = [*(f"food {n}" for n in range(4)), *(f"service {n}" for n in range(3))]
    return pd.DataFrame(answers, columns=items).assign(**{QUESTION: branch})


def first_page_text(document):
    return document.voice.inline(list(findings(document)))


def test_a_group_that_stands_out_only_at_the_low_end_is_named():
    document = page(branches(), group=QUESTION, rotate="varimax")
    assert "second difference is mainly in “service" in first_page_text(document)
    assert "On average, North is low in this respect" in first_page_text(document)
    note = next(each.note for each in document.figures if each.name == "map")
    assert "means by group" in document.voice.inline(note)


def test_our_own_group_has_a_sentence():
    document = page(branches(), {"highlight": ["North"]}, group=QUESTION, rotate="varimax")
    assert "North stands out as low in “service" in first_page_text(document)


def test_in_japanese_it_is_the_rating_that_is_low():
    worded = branches().replace(
        {1: "とても不満", 2: "やや不満", 3: "どちらともいえない", 4: "やや満足", 5: "とても満足"}
    )
    document = page(worded, {"lang": "ja"}, group=QUESTION, rotate="varimax")
    assert "」の得点の高さです。その値は、平均するとNorthで低く" in first_page_text(document)


def test_a_group_is_not_marked_by_values_that_were_filled_in():
    table = branches()
    table.loc[table[QUESTION] == "North", "service 0"] = None
    document = page(table, {"highlight": ["North"]}, group=QUESTION, rotate="varimax")
    about_north = first_page_text(document).partition("North")[2]
    assert "service" in about_north and "service 0" not in about_north
