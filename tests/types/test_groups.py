import numpy as np
import pytest

import pcareport
from pcareport.compose.build import compose
from pcareport.options import Options


def section_of(frame, **options):
    """The conclusions and the tables, as English text."""
    document = compose(pcareport.analyze(frame, **options), Options(lang="en", **options))
    say = document.voice.inline
    section = next(section for section in document.sections if section.name == "groups")
    tables = {
        table.name: [[say(cell).replace("−", "-") for cell in row] for row in table.rows]
        for table in document.tables
    }
    return [say(sentence) for sentence in section.lead], tables


@pytest.mark.parametrize("rotate", [None, "varimax"])
def test_the_text_names_the_first_and_last_of_the_table(planted, rotate):
    frame = planted(n=240).assign(region=list("NESW") * 60)
    frame.loc[:, "v05":"v07"] += np.tile([0.5, -1, 0, 1.2], 60)[:, None]
    (lead,), tables = section_of(frame, rotate=rotate)
    analysis = pcareport.analyze(frame, rotate=rotate)
    scores = (analysis.rotated_scores if rotate else analysis.scores).filter(regex="^.C")
    means = scores.groupby(frame.region.to_numpy()).mean()
    clearest = (means.var() / scores.var()).idxmax()
    order = means[clearest].sort_values(ascending=False).index.tolist()
    assert f"{clearest} " in lead
    assert f"{order[0]} is highest on average and {order[-1]} lowest" in lead
    listed = [row for row in tables["group_means"] if row[0]]
    assert [row[0] for row in listed] == order
    for name, size, first, second, variable, mean, overall, _ in listed:
        assert [float(first), float(second)] == pytest.approx(means.loc[name], abs=0.0051)
        assert size == "60"
        if mean:
            assert float(mean) == pytest.approx(frame[variable][frame.region == name].mean(), 0.01)
            assert float(overall) == pytest.approx(frame[variable].mean(), abs=0.01)


def test_groups_that_do_not_differ_get_no_marks_and_no_further_tests(planted):
    (lead,), tables = section_of(planted().assign(coin=["heads", "tails"] * 100))
    assert "cannot be told from chance" in lead
    (overall,) = tables["groups"]
    assert float(overall[-1]) > 0.05
    assert {len(row) for row in tables["group_means"]} == {4}


def test_each_column_has_its_table_and_a_number_its_correlations(planted):
    frame = planted()
    age = (45 + 10 * frame.v01).round(1)
    frame = frame.assign(coin=["heads", "tails"] * 100, half=np.where(frame.v05 > 0, "up", "down"))
    lead, tables = section_of(frame.assign(age=age), group=["coin", "half", "age"])
    r = np.corrcoef(age, pcareport.analyze(frame).scores["PC1"])[0, 1]
    assert {"group_means", "group_means-2"} <= tables.keys()
    assert tables["group_correlations"][0][:2] == ["age", f"{r:.2f}"]
    assert any(f"rise with age (correlation {r:.2f})" in sentence for sentence in lead)
    assert "coin" in lead[-1]


def test_an_anonymous_group_of_one_keeps_its_answers(planted):
    frame = planted()
    frame["role"] = ["chief", *np.where(frame.v01[1:] > 0, "senior", "junior")]
    _, tables = section_of(frame, group="role")
    chief = next(row for row in tables["group_means"] if row[0] == "chief")
    assert chief[4:] == ["–", "", "", ""]


def test_types_are_never_tested_as_groups(shops):
    document = compose(pcareport.analyze(shops()[0]), Options())
    names = [section.name for section in document.sections]
    assert "types" in names
    assert "groups" not in names
