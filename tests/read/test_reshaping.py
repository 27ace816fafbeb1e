"""Each step of preparation against pandas or numpy, and its replay on new rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.kit import eigenvalues, read, refused

import pcareport
from pcareport.store.saving import to_json

RNG = np.random.default_rng(3)
PIVOT = "shop,category,amount"


def ledger_of(seed=0, lines=400):
    rng = np.random.default_rng(seed)
    shop = rng.integers(10, 30, lines)
    return pd.DataFrame(
        {
            "date": [f"2026-{month}-05" for month in rng.integers(11, 13, lines)],
            "shop": [f"S{number}" for number in shop],
            "region": np.where(shop < 20, "east", "west"),
            "category": rng.choice(list("abcde"), lines),
            "amount": rng.lognormal(7, 1, lines).round(),
        }
    )


@pytest.fixture
def counts():
    values = np.random.default_rng(1).lognormal(3, 1, (30, 6)).round() + 1
    return pd.DataFrame(
        values, pd.Index([f"site {n}" for n in range(30)], name="site"), list("abcdef")
    )


@pytest.fixture
def stored(tmp_path):
    def load(analysis):
        (tmp_path / "a.json").write_text(to_json(analysis), "utf-8")
        return pcareport.load(tmp_path / "a.json")

    return load


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("aggregate", ["sum", "mean"])
def test_pivot_comes_after_where(aggregate, save):
    ledger = ledger_of()
    december = ledger[ledger.date.str.startswith("2026-12")]
    expected = december.pivot_table("amount", "shop", "category", aggregate).fillna(0)
    options = {"pivot": PIVOT, "aggregate": aggregate, "missing": "zero", "where": "date=2026-12"}
    result = read(save(ledger.to_csv(index=False)), group="region", **options)
    result.holds(expected, "abcde")
    assert (result.reading.ledger_lines, result.recipe.groups) == (len(december), ("region",))


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_the_order_of_a_ledgers_lines_and_its_subtotals_change_nothing(seed):
    ledger = ledger_of(seed)
    subtotals = ledger.groupby("shop", as_index=False).amount.sum().assign(category="小計")
    shuffled = pd.concat([ledger, subtotals]).sample(frac=1, random_state=seed)
    expected = ledger.pivot_table("amount", "shop", "category", "sum").fillna(0)
    read(shuffled, pivot=PIVOT, missing="zero").holds(expected)


def test_a_ledger_is_scored_even_where_a_category_is_absent(stored):
    ledger = ledger_of()
    analysis = stored(pcareport.analyze(ledger, pivot=PIVOT, missing="zero"))
    table = ledger.pivot_table("amount", "shop", "category", "sum").fillna(0).assign(e=0)
    with pytest.warns(UserWarning, match="no line for e"):
        scores = analysis.transform(ledger[ledger.category != "e"])
    expected = (table - analysis.fit.mean) / analysis.fit.sd @ analysis.eigenvectors
    pd.testing.assert_frame_equal(scores, expected, check_names=False, check_index_type=False)


def test_a_ledger_is_refused_with_its_call():
    with refused(r"pivot=\['shop', 'category', 'amount'\]"):
        read(ledger_of())
    with refused("date differs between the lines of one shop"):
        read(ledger_of(), pivot=PIVOT, group="date")


def test_two_factors_beside_measurements_are_no_ledger(planted):
    frame = planted(120, (0, 0, 1)).assign(site=list("ABCDEFGH") * 15, species=list("xyz") * 40)
    assert len(read(frame).names) == 3


@pytest.mark.usefixtures("any_blocks")
def test_transpose_with_a_line_of_attributes(counts, save, stored):
    turned = counts.T.rename_axis("gene").astype(object)
    turned.loc["diet"] = ["fed", "fasted"] * 15
    path = save(turned.iloc[[-1, *range(6)]].to_csv())
    result = read(path, transpose=True).holds(counts, "abcdef")
    assert result.recipe.groups == ("diet",)
    analysis = pcareport.analyze(path, transpose=True)
    assert analysis.scores.index.tolist() == counts.index.tolist()
    for new in (path, counts):
        assert np.allclose(stored(analysis).transform(new), analysis.scores)


def test_join_adds_attributes_and_names_the_rows_it_lacks(counts, save):
    sheet = pd.DataFrame(
        {"name": counts.index, "soil": ["clay", "sand"] * 15, "area": range(5, 65, 2)}
    )
    other = save(sheet[2:].sample(frac=1, random_state=0).to_csv(index=False))
    analysis = pcareport.analyze(counts, join=other)
    assert (analysis.n, analysis.variables) == (30, list("abcdef"))
    assert analysis.reading.unmatched.labels == ("site 0", "site 1")
    assert analysis.score_table.soil.tolist() == ["", "", *sheet.soil[2:]]
    read(counts, join=sheet, per="area").holds(counts.div(sheet.area.to_numpy(), axis=0))
    with refused("repeats with different values"):
        read(counts, join=pd.concat([sheet, sheet.assign(soil="peat")]))


def by_row(function):
    return lambda frame: frame.apply(function, axis=1)


TRANSFORMS = {
    "log": np.log,
    "log1p": lambda frame: np.log(1 + frame),
    "share": by_row(lambda row: row / row.sum()),
    "hellinger": by_row(lambda row: (row / row.sum()) ** 0.5),
    "clr": by_row(lambda row: np.log(row / row.prod() ** (1 / len(row)))),
    "snv": by_row(lambda row: (row - row.mean()) / row.std()),
    "diff": lambda frame: frame.diff().dropna(),
}


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("name", TRANSFORMS)
def test_per_then_a_transform_then_top(name, counts, stored):
    expected = TRANSFORMS[name](counts.drop(columns="a").div(counts.a, axis=0))
    expected = expected[sorted(expected.var().nlargest(3).index)]
    options = {"per": "a", "transform": name, "top": 3}
    read(counts, **options).holds(expected, expected.columns)
    analysis = pcareport.analyze(counts, **options)
    scores = stored(analysis).transform(counts)
    assert len(scores) == len(counts)
    pd.testing.assert_frame_equal(scores.dropna(), analysis.scores)


def test_a_constant_is_part_of_a_rows_total(counts):
    read(counts.assign(g=7), transform="share").holds(TRANSFORMS["share"](counts.assign(g=7)))


def test_weights_are_like_repeated_rows(counts):
    weights = RNG.integers(0, 4, len(counts))
    analysis = pcareport.analyze(counts.assign(w=weights), weight="w")
    assert analysis.n == np.count_nonzero(weights)
    assert np.allclose(analysis.eigenvalues, eigenvalues(np.repeat(counts.to_numpy(), weights, 0)))


def test_dummies_of_categories_and_of_several_answers(stored):
    bought = [", ".join(np.array(["米", "酒", "魚"])[row]) for row in RNG.random((40, 3)) < 0.5]
    frame = pd.DataFrame({"購入、品": bought, "size": RNG.choice(["S", "M", "L"], 40)})
    several = frame["購入、品"].str.get_dummies(", ")[["米", "酒", "魚"]]
    expected = pd.concat([several, pd.get_dummies(frame["size"])], axis=1)
    result = read(frame, dummies="購入、品,size").holds(expected)
    assert result.names[0] == "購入、品 [米]"
    analysis = pcareport.analyze(frame, dummies=["購入、品", "size"])
    assert np.allclose(
        stored(analysis).transform(frame[:2]), analysis.scores[:2].iloc[:, : analysis.shown]
    )


def as_printed(matrix, form):
    frame = matrix.round(6)
    lower = np.tri(len(frame), dtype=bool)
    if form == "paper":
        frame = frame.where(np.tri(len(frame), k=-1, dtype=bool)).map(lambda r: f"{r}**", "ignore")
        frame.index = [f"{at}. {name}" for at, name in enumerate(frame.index, 1)]
        return frame.set_axis(range(1, len(frame) + 1), axis=1).iloc[:, :-1].to_csv()
    masks = {"lower": lower, "upper": lower.T}
    return frame.where(masks.get(form, lower | True)).to_csv(index=form != "unlabelled")


@pytest.mark.parametrize("form", ["whole", "lower", "upper", "unlabelled", "paper"])
def test_a_matrix_gives_what_its_rows_give(form, planted, save):
    frame = planted(200)
    path = save(as_printed(frame.corr(), form))
    ours, theirs = pcareport.analyze(path, n=200), pcareport.analyze(frame)
    assert (ours.variables, ours.k) == (theirs.variables, theirs.k)
    assert np.allclose(ours.loadings, theirs.loadings, atol=1e-4)
    assert ours.bartlett["chi2"] == pytest.approx(theirs.bartlett["chi2"], rel=1e-4)
    with refused("--n N"):
        read(path)


def test_a_covariance_matrix(planted):
    frame = planted(80) * np.arange(1, 8)
    analysis = pcareport.analyze(frame.cov(), n=80, scale="none", exclude="v01")
    assert np.allclose(analysis.eigenvalues, np.linalg.eigvalsh(frame.iloc[:, 1:].cov())[::-1])
    with refused("covariance matrix"):
        read(frame.cov())


@pytest.mark.parametrize("work", [lambda f: (f - f.mean()) / f.std(), np.log, lambda f: f.corr()])
def test_workings_under_the_data(work, planted, save):
    frame = (50 + 5 * planted(20)).round(1).rename(index="lot {}".format)
    path = save(frame.to_csv() + "\n" + work(frame).round(3).to_csv())
    with refused("--last-line 21"):
        read(path)
    read(path, last_line=21).holds(frame)


def test_rows_after_an_empty_one_are_no_workings_for_being_centred(save):
    rows = [[3, 4], [4, 6], [5, 5], [6, 8], [-1, 2], [1, -2]]
    lines = [f"{a},{b}" for a, b in rows]
    read(save("\n".join(["a,b", *lines[:4], ",", *lines[4:]]))).holds(np.array(rows), ["a", "b"])


def test_a_group_that_goes_on_after_an_empty_row_is_no_copy(save):
    lines = ["east,10,20", "east,30,50", "west,20,10", "west,40,40", ",,", "east,0,1", "west,1,0"]
    assert read(save("\n".join(["area,a,b", *lines]))).values.shape == (6, 2)


@pytest.mark.parametrize("form", ["{:03}", "1.{:02}", "A{}"])
def test_the_keys_of_a_long_ledger_stay_as_typed(form, save):
    shops, random = [form.format(number) for number in range(8, 22)], np.random.default_rng(0)
    lines = [f"{shop},{kind},{random.integers(999)}" for shop in shops * 9 for kind in "abcd"]
    analysis = pcareport.analyze(save("\n".join(["shop,kind,yen", *lines])), pivot="shop,kind,yen")
    assert set(analysis.scores.index) == set(shops)


def test_samples_named_by_a_dose_are_labelled_by_it(planted, save):
    frame = (planted(8) + 9).round(2).set_axis([f"{dose / 4:.2f}" for dose in range(1, 9)])
    analysis = pcareport.analyze(save(frame.T.to_csv(index_label="gene")), transpose=True)
    assert (list(analysis.scores.index), analysis.variables) == (list(frame.index), list(frame))


def test_a_second_month_under_the_first_is_data(planted, save):
    months = [
        (50 + 5 * planted(20, seed=seed)).round(1).rename(index="lot {}".format) for seed in (0, 1)
    ]
    read(save(months[0].to_csv() + "\n" + months[1].to_csv())).holds(pd.concat(months))


def test_a_folder_of_parquet_files(planted, tmp_path):
    pytest.importorskip("pyarrow")
    frame = planted(60).assign(area=["east"] * 30 + ["west"] * 30)
    frame.to_parquet(tmp_path / "sales", partition_cols="area", index=False)
    assert read(tmp_path / "sales").holds(frame.iloc[:, :7]).recipe.groups == ("area",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pivot": "a,b"}, "three columns"),
        ({"pivot": "a,b,c", "transpose": True}, "cannot be used together"),
        ({"aggregate": "mean"}, "Add --pivot"),
        ({"n": 50}, "--n is for a correlation"),
        ({"n": 50, "weight": "a"}, "--n and --weight"),
        ({"top": 1}, "at least 2"),
        ({"weight": "site"}, "holds no numbers"),
        ({"columns": "z*"}, "no column 'z\\*'"),
        ({"where": "a>many"}, "need a number or a date"),
    ],
)
def test_a_wrong_combination_gets_a_short_error(options, message, counts):
    with refused(message):
        pcareport.analyze(counts, **options)


def test_mere_size_brings_advice(command, planted):
    size = np.random.default_rng(0).lognormal(0, 1, (50, 1))
    frame = (size * np.exp(0.2 * planted(50))).rename(columns={"v03": "人口"})
    frame.to_csv("t.csv", index=False)
    assert '--per "人口"' in command("report", "t.csv", "-o", "a.json").out
    assert "--per" not in command("report", "t.csv", "-o", "a.json", "--per", "人口").out


@pytest.mark.parametrize("alpha", ["(.85)", ".85"])
def test_reliabilities_on_the_diagonal_are_no_variances(alpha, save):
    lines = [
        "Variable,1,2,3",
        f"1. Worry,{alpha},,",
        f"2. Sleep,-.40**,{alpha},",
        f"3. Mood,.10,.30*,{alpha}",
    ]
    expected = np.linalg.eigvalsh([[1, -0.4, 0.1], [-0.4, 1, 0.3], [0.1, 0.3, 1]])[::-1]
    assert np.allclose(pcareport.analyze(save("\n".join(lines)), n=99).eigenvalues, expected)


def test_correlations_as_spss_prints_them(planted, save):
    matrix = planted(50).corr().round(3)
    lines = ["Correlations", ",," + ",".join(matrix)]
    for name, row in matrix.iterrows():
        lines.append(f"{name},Pearson Correlation," + ",".join(map(str, row)))
        lines += [",Sig. (2-tailed)" + ",<.001" * len(row), ",N" + ",50" * len(row)]
    analysis = pcareport.analyze(save("\n".join(lines)), n=50)
    assert np.allclose(analysis.eigenvalues, np.linalg.eigvalsh(matrix)[::-1])
