import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

import pcareport
from pcareport.jobs.job_file import read_job


@pytest.fixture
def job(job):
    return lambda **keys: job(**{"split": "branch", "output": "out/{split}.json"} | keys)


def index():
    """Each group's status, and the analysis that it links to."""
    page = Path("out/index.html").read_text("utf-8")
    found = {}
    for value, status, rest in re.findall(r'<td>(.*)</td><td class="(\w+)">([\s\S]*?)</tr>', page):
        link = re.search(r'href="(.*?)"', rest)
        found[unescape(value)] = status, link and pcareport.load(Path("out", unquote(link[1])))
    return found


def statuses():
    return {value: status for value, (status, _) in index().items()}


def test_each_group_has_its_own_report_and_history(job, month, run):
    job(fail_on_change=True)
    month(1, ["東京", "B10", "B2"])
    table = month(2, ["東京", "B10", "B2", "new"], moved=["B2"])
    assert run(1).status == 0
    result = run(2)
    assert (result.status, result.err) == (3, "")
    assert result.out == f"2026-02: 4 reports; changed: B2; wrote {Path('out/index.html')}\n"
    assert list(statuses().items()) == [
        ("B2", "changed"),
        ("B10", "unchanged"),
        ("new", "first"),
        ("東京", "unchanged"),
    ]
    alone = pcareport.analyze(table[table.branch == "東京"])
    np.testing.assert_allclose(index()["東京"][1].eigenvalues, alone.eigenvalues)


def test_odd_values_get_safe_and_distinct_files(job, month, run):
    values = ["a/b", "a:b", "a_b", "A_B", "../up", "CON", "index", "", "<i>&#1", "-x", "~"]
    values += ["長" * 90 + "1", "長" * 90 + "2"]
    job()
    month(1, values)
    assert run(1).status == 0
    assert set(index()) == {value or "(blank)" for value in values}
    assert len({analysis.eigenvalues.iloc[0] for _, analysis in index().values()}) == len(values)
    names = {path.name.casefold() for path in Path("out").glob("*.json")}
    assert len(names) == len(values) == len(list(Path("history").glob("*/")))
    assert not any(re.search(r'[<>:"\\|?*]|^[-.~]|^con\.', name) for name in names)


def test_a_history_follows_its_group_when_a_rival_for_the_name_appears(job, month, run):
    job()
    month(1, ["a"]), month(2, ["a", "A"])
    run(1), run(2)
    assert statuses() == {"a": "unchanged", "A": "first"}


def test_codes_keep_their_zeros(job, month, run):
    job()
    month(1, ["01", "02", "10"])
    run(1)
    assert list(index()) == ["01", "02", "10"]


def test_totals_and_footnotes_are_no_groups(job, month, run):
    job()
    table = month(1, "AB")
    table.loc[len(table)] = [*table.iloc[:, :-1].sum(), "合計"]
    table.loc[len(table), "branch"] = "注：速報値"
    table.to_csv("2026-01.csv", index=False)
    assert run(1).status == 0 and list(index()) == ["A", "B"]


def test_bad_groups_fail_the_status_but_not_the_rest(job, month, run):
    job(log="v01", fail_on_change=True)
    table = month(1, ["good", "negative", "tiny"])[:302].eval("v01 = v01 + 10")
    table.loc[200, "v01"] = -1
    table.to_csv("2026-01.csv", index=False)
    result = run(1)
    assert result.status == 2 and "1 report, 2 failed" in result.out
    negative, tiny = result.err.splitlines()
    assert "branch = negative" in negative and "line 202" in negative and "branch = tiny" in tiny
    assert statuses() == {"good": "first", "negative": "failed", "tiny": "failed"}


@pytest.mark.parametrize("history", ["history", "[kept]/{split}/history"])
def test_a_group_that_vanishes_is_called_out_once(job, month, run, history):
    job(history=history)
    month(1, "AB"), month(2, "A"), month(3, "A")
    run(1)
    result = run(2)
    assert result.status == 2 and "branch = B: No rows for 2026-02" in result.err
    assert statuses() == {"A": "unchanged", "B": "failed"}
    assert run(3).status == 0


def test_a_dropped_row_need_be_in_only_one_group(job, month, run):
    job(drop_row="shop 7")
    month(1, "AB").assign(shop=[f"shop {n}" for n in range(300)]).to_csv("2026-01.csv", index=False)
    assert run(1).status == 0
    assert [analysis.n for _, analysis in index().values()] == [149, 150]
    run(1, "--drop-row", "shop 700").refused("shop 700")


def test_where_and_several_files(job, month, run):
    job(data="part-*.csv", where="month={period}")
    table = pd.concat(
        [month(1, "AB").assign(month="2026-01"), month(2, "AC").assign(month="2026-02")]
    )
    table[::2].to_csv("part-1.csv", index=False)
    table[1::2].to_csv("part-2.csv", index=False)
    assert run(1).status == 0
    assert {value: analysis.n for value, (_, analysis) in index().items()} == {"A": 150, "B": 150}
    run(3).refused("No row matches")


def test_what_is_wrong_for_all_is_said_once(job, month, run):
    table = month(1, "AB")
    job(split="brnach")
    run(1).refused("Did you mean 'branch'?")
    job(logo="absent.png", output="out/{split}.html")
    assert run(1).err.count("absent.png") == 1
    table[:0].to_csv("2026-01.csv", index=False)
    run(1).refused("2026-01.csv")


def test_every_title_names_its_group(job):
    for title, subject in ((None, "1"), ("Report {period}", "1"), ("Shop {split}", None)):
        job(title=title)
        assert read_job(Path("job.toml"), "2026-01", {}, False).task("1").options.subject == subject


def test_a_folder_that_version_1_named_is_still_the_groups_history(job, month, run):
    job()
    name = "a\u202eb"
    month(1, [name]), month(2, [name]), run(1)
    (folder,) = Path("history").glob("*/")
    folder.rename(folder.with_name(folder.name.replace("a_b", name)))
    assert run(2).status == 0 and list(statuses().values()) == ["unchanged"]


def test_no_file_of_one_group_holds_the_labels_of_another(job, month, run):
    job(split="branch", output="out/{split}.json", labels="labels.csv", id="shop")
    table = month(1, "AB")
    table["shop"] = table["branch"] + "-shop-" + table.index.astype(str)
    table.to_csv("2026-01.csv", index=False)
    pd.DataFrame({"name": table["shop"], "en": table["shop"] + "!"}).to_csv(
        "labels.csv", index=False
    )
    assert run(1).status == 0
    own = [Path("out/A.json"), *Path("history").glob("A*/*.json")]
    assert len(own) == 2 and not any("B-shop" in path.read_text("utf-8") for path in own)
