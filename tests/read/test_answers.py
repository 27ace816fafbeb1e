"""Questionnaires: answers are numbers, and codes are not measurements."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from read.kit import read, refused

import pcareport

RNG = np.random.default_rng(5)
N = 60
ITEMS = [f"Q{number}" for number in range(1, 7)]


def ratings(points=5, n=N, items=6, seed=0):
    rng = np.random.default_rng(seed)
    latent = rng.normal(size=(n, 1)) + rng.normal(size=(n, items))
    return np.digitize(latent, np.quantile(latent, np.arange(1, points) / points)) + 1


def worded(scale, values):
    return pd.DataFrame(np.array(scale)[values - 1], columns=ITEMS[: values.shape[1]])


def saved(frame, save):
    return save(frame.to_csv(index=False))


SCALES = [
    "全くそう思わない,あまりそう思わない,どちらともいえない,ややそう思う,とてもそう思う",
    "そう思わない,どちらかといえばそう思わない,どちらかといえばそう思う,そう思う",
    "全くそう思わない,あまりそう思わない,どちらとも言えない,そう思う,とてもそう思う",
    "まったくあてはまらない,あてはまらない,あてはまる,よくあてはまる",
    "不満,やや不満,普通,やや満足,満足",
    "全くない,あまりない,時々ある,よくある,いつもある",
    "×,△,○,◎",
    "Strongly disagree,Disagree,Neither agree nor disagree,Agree,Strongly Agree",
    "Strongly disagree,Disagree,Somewhat disagree,Neutral,Somewhat agree,Agree,Strongly agree",
    "Very dissatisfied,Dissatisfied,Neutral,Satisfied,Very satisfied",
    "Not at all likely,Slightly likely,Moderately likely,Very likely,Extremely likely",
    "Never,Rarely,Sometimes,Often,Always",
    "Very poor,Poor,Fair,Good,Excellent",
    "1. そう思わない,2. あまり,3. 半々,4. 少し,5. そう思う",
    "１．不満,２．やや不満,３．普通,４．やや満足,５．満足",
    "1 - Not at all,2,3,4,5 - Very much",
    "Low (1),Middling (2),High (3)",
]


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("scale", SCALES)
def test_answers_become_their_place_on_the_scale(scale, save):
    answers = scale.split(",")
    values = ratings(len(answers))
    read(saved(worded(answers, values), save)).holds(values, ITEMS)


@given(seed=st.integers(0, 10**6), absent=st.sampled_from([1, 2, 4, 5]))
def test_an_answer_that_no_one_chose_keeps_its_place(seed, absent):
    values = ratings(seed=seed)
    values[values == absent] = 3
    read(worded(SCALES[7].split(","), values)).holds(values)


def test_do_not_know_is_a_gap_and_no_stray(save):
    values = ratings()
    frame = worded(SCALES[0].split(","), values)
    frame.iloc[0, 0] = "わからない"
    assert read(saved(frame, save)).holds(values[1:]).column("Q1").stray_count == 0


def test_a_title_may_stand_above_a_table_of_words(save):
    values = ratings()
    read(save("顧客調査\n\n" + worded(SCALES[4].split(","), values).to_csv(index=False))).holds(
        values
    )


def test_a_scale_of_ones_own():
    values = ratings(3)
    frame = worded(["梅", "竹", "松"], values)
    read(frame, levels="梅,竹,松").holds(values)
    read(frame, levels=["松", "竹", "梅"]).holds(4 - values)
    with refused("nearest holds"):
        read(frame, levels="梅,竹")


@pytest.mark.parametrize(
    "marks", [("", "○"), ("No", "Yes"), ("いいえ", "はい"), ("", "x"), ("", "1"), ("×", "○")]
)
def test_ticks(marks, save):
    values = ratings(2)
    frame = worded(marks, values).assign(id=np.arange(N) + 500)
    read(save(frame.to_csv(index=False) + "※複数回答\n")).holds(values - 1, ITEMS)


def test_any_remark_under_numbered_ticks_is_no_respondent(save):
    values = ratings(2)
    frame = worded(("", "○"), values).set_index(pd.RangeIndex(500, 500 + N, name="id"))
    read(save(frame.to_csv() + "Several answers were allowed\n")).holds(values - 1, ITEMS)


def test_booleans_are_variables_from_three_columns(planted):
    frame, flags = planted(N), ratings(2) == 2
    lone = read(frame.assign(member=flags[:, 0]))
    assert (len(lone.names), lone.recipe.groups) == (7, ("member",))
    assert read(frame.assign(a=flags[:, 0], b=flags[:, 1], c=flags[:, 2])).names[7:] == list("abc")


def test_numbered_categories_are_groups():
    values = ratings()
    frame = worded(SCALES[13].split(","), values).assign(
        職業=RNG.choice(["1. 会社員", "2. 学生", "3. 自営業"], N),
        年代=RNG.choice(["1.20代", "2.30代"], N),
    )
    assert read(frame).holds(values).recipe.groups == ("職業",)


def test_other_numbers_beside_a_shared_scale_are_attributes():
    values = ratings(7)
    frame = pd.DataFrame(values, columns=ITEMS).assign(
        seconds=RNG.integers(90, 900, N), F1=RNG.integers(1, 3, N), 年代=RNG.integers(1, 7, N)
    )
    result = read(frame).holds(values)
    assert result.column("seconds").rule == "beside_ratings" and result.reading.is_survey
    assert read(frame, columns="Q*,seconds").names == [*ITEMS, "seconds"]


def test_two_batteries_are_both_analysed():
    values = np.hstack([ratings(5), ratings(7, seed=1)])
    read(pd.DataFrame(values).add_prefix("item").assign(age=RNG.integers(20, 70, N))).holds(values)


@given(seed=st.integers(0, 10**6))
def test_small_counts_are_no_ratings(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.uniform(0.5, 3, 14), (40, 14))
    if seed % 2:
        counts = rng.poisson(np.exp(rng.normal(size=(rng.integers(30, 400), 12)) - 0.5))
    read(pd.DataFrame(counts).add_prefix("species ")).holds(counts)


@pytest.mark.parametrize("code", [9, -1, 98, 99, -9])
@pytest.mark.parametrize("foot", [0, 1])
def test_a_code_off_the_scale_is_refused_until_settled(code, foot):
    values = ratings() - 1 + foot
    values[7, 2] = code
    frame = pd.DataFrame(values, columns=ITEMS)
    with refused(f"Q3.*--na={code}"):
        read(frame)
    read(frame, na=code).holds(np.delete(values, 7, axis=0))
    read(frame, na="none").holds(values)


@pytest.mark.parametrize("values", [ratings(9), ratings(10), ratings(7) - 4, ratings(3) - 2])
def test_scales_that_hold_a_nine_or_a_minus_one(values):
    read(pd.DataFrame(values, columns=ITEMS)).holds(values)


def test_a_designs_codes_are_known_by_their_pattern(planted):
    frame = planted(24)
    shuffled = np.concatenate([RNG.permutation(4) + 1 for _ in range(6)])
    coded = frame.assign(a=np.repeat([1, 2, 3], 8), b=shuffled, run_order=RNG.permutation(24) + 1)
    read(coded).holds(frame)
    assert "dose" in read(frame.assign(dose=np.tile([1, 2, 3], 8))).names


def test_a_count_that_differs_from_the_row_numbers_labels_the_rows(planted, save):
    frame = planted(30).round(3)
    frame.insert(0, "通し", np.arange(30))
    assert pcareport.analyze(saved(frame, save)).scores.index.tolist()[:2] == ["0", "1"]


@pytest.mark.parametrize("written", ["<0.2", "< 0.2", "＜0.2", "0.2未満"])
def test_a_value_under_a_detection_limit_is_half_of_it(written, planted, save):
    frame = (planted(N) + 9).round(2)
    typed = frame.astype(object)
    frame.iloc[:40, 1], typed.iloc[:40, 1] = 0.1, written
    assert read(saved(typed, save)).holds(frame).column("v02").below_limit == 40


def test_a_limit_declared_missing_spares_real_values_of_half_its_size(planted, save):
    typed = (planted(N) + 9).round(2).astype(object)
    typed.iloc[:3, 1] = "<0.2", "<0.2", 0.1
    column = read(saved(typed, save), na="<0.2").column("v02")
    assert (column.missing, column.below_limit, column.forms) == (2, 0, ())


def test_age_bands_are_no_detection_limits(planted):
    assert read(planted(N).assign(age=["<20", "<20", "20-39"] * 20)).recipe.groups == ("age",)


def test_durations_are_hours_but_times_of_day_are_not(planted, save):
    frame, minutes = planted(N).round(3), RNG.integers(1, 600, N)
    typed = [f"{each // 60}:{each % 60:02}" for each in minutes]
    expected = frame.assign(hours=minutes / 60)
    read(frame.assign(wait=pd.to_timedelta(minutes, "min"))).holds(expected)
    read(saved(frame.assign(残業時間=typed, 開始時刻=typed), save)).holds(expected)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_a_statistics_packages_labels_and_missing_codes(suffix, tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    values = ratings()
    frame = pd.DataFrame(values, columns=ITEMS).assign(sex=RNG.integers(1, 3, N))
    about = {
        "column_labels": {"Q1": "I like the taste"},
        "variable_value_labels": {"sex": {1: "male", 2: "female"}},
    }
    path = tmp_path / f"survey.{suffix}"
    if suffix == "sav":
        frame.loc[0, "Q2"], values = 7, values[1:]
        pyreadstat.write_sav(frame, str(path), missing_ranges={"Q2": [7]}, **about)
    else:
        pyreadstat.write_dta(frame, str(path), **about)
    read(path).holds(values, ITEMS)
    analysis = pcareport.analyze(path)
    assert analysis.groups.names == ("female", "male")
    assert analysis.labels["Q1"]["en"] == "I like the taste"
    men = [pcareport.analyze(path, where=f"sex={value}").n for value in ("male", 1)]
    assert men == [(frame.sex[-len(values) :] == 1).sum()] * 2


ONE_SIDED = ["Not at all", "Slightly", "Moderately", "Very", "Extremely"]


@pytest.mark.parametrize("word", ["important", "satisfied", "likely"])
def test_a_one_sided_scale_keeps_its_rare_lowest_answer(word):
    values = np.clip(ratings(), 2, 5)
    values[[0, 1, 2], [0, 1, 2]] = 1
    read(worded([f"{degree} {word}" for degree in ONE_SIDED], values)).holds(values)


def test_five_points_beside_seven_keep_their_own_steps():
    seven = SCALES[8].split(",")
    short, long = ratings(5, items=3), ratings(7, items=3, seed=1)
    five = worded([seven[at] for at in (0, 1, 3, 5, 6)], short).add_prefix("short ")
    read(five.join(worded(seven, long))).holds(np.hstack([short, long]))


def test_an_answer_on_no_known_scale_is_not_taken_for_a_gap():
    scale = ["Never", "Rarely", "Sometimes", "Often", "Without fail"]
    values = np.clip(ratings(), 1, 4)
    values[:3] = 5
    with refused('Without fail.*--levels "Never,Rarely,Sometimes,Often"'):
        read(worded(scale, values))
    read(worded(scale, values), levels=scale).holds(values)


def test_an_answer_that_no_one_chose_at_first_is_scored_later():
    scale, values = SCALES[7].split(","), ratings()
    first = np.clip(values, 2, 5)
    ours, plain = (pcareport.analyze(each) for each in (worded(scale, first), first))
    assert np.allclose(ours.transform(worded(scale, values)), plain.transform(values))
    later = pcareport.analyze(worded(scale, values), baseline=ours)
    assert np.allclose(later.fit.mean, values.mean(axis=0))


def test_an_spss_code_for_dont_know_is_a_gap(tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    values = ratings()
    frame = pd.DataFrame(values, columns=ITEMS).astype(float)
    frame.iloc[0, 0] = 6
    labels = dict(enumerate([*SCALES[7].split(","), "Don't know"], 1))
    pyreadstat.write_sav(
        frame, tmp_path / "a.sav", variable_value_labels=dict.fromkeys(ITEMS, labels)
    )
    read(tmp_path / "a.sav").holds(values[1:])


def test_labelled_yes_and_no_are_ticks_whatever_their_codes(tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    frame = pd.DataFrame(ratings(2), columns=ITEMS).astype(float)
    labels = {name: {1: "Yes", 2: "No"} for name in ITEMS}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    read(tmp_path / "a.sav").holds(2 - frame)


def test_qualtrics_records_are_no_variables_and_its_questions_are_names(save):
    values = ratings()
    names = [f"Q1_{number}" for number in range(1, 7)]
    records = {
        "StartDate": pd.date_range("2026-04-01", periods=N, freq="h"),
        "Progress": RNG.integers(50, 101, N),
        "Duration (in seconds)": RNG.integers(60, 900, N),
        "LocationLatitude": RNG.normal(40, 3, N),
        "LocationLongitude": RNG.normal(-90, 9, N),
    }
    header, rows = (
        pd.DataFrame(records | dict(zip(names, values.T, strict=True)))
        .to_csv(index=False)
        .split("\n", 1)
    )
    questions = [*records, *(f"Do you like {thing}?" for thing in "abcdef")]
    codes = [f'"{{""ImportId"":""{name}""}}"' for name in header.split(",")]
    path = save("\n".join([header, ",".join(questions), ",".join(codes), rows]))
    assert read(path).holds(values, names).recipe.label == ()
    assert pcareport.analyze(path).labels["Q1_2"]["en"] == "Do you like b?"


def test_an_option_may_hold_the_separator():
    options = ["Social media (Facebook, Instagram)", "Friends, family or colleagues", "TV", "Web"]
    ticks = ratings(2, items=4) - 1
    frame = pd.DataFrame({"why": [", ".join(np.compress(row, options)) for row in ticks]})
    result = read(frame.assign(id=range(N)), dummies="why")
    result.holds(ticks[:, [1, 0, 2, 3]], [f"why [{each}]" for each in sorted(options)])
