import io
import os
from pathlib import Path

import pandas as pd
import pytest
from cli.harness import contents, finish, posix_only, start


@pytest.fixture
def saved(command, table):
    """The scores from which a.json was made."""
    command("report", "t.csv", "-o", "a.json", "-o", "scores.csv")
    return pd.read_csv("scores.csv", index_col=0)


def test_columns_are_matched_by_name(command, table, saved):
    table.iloc[:2, ::-1].assign(extra=[1, 2]).to_csv("new.csv", index=False)
    assert command("apply", "a.json", "new.csv", "-o", "out.csv").status == 0
    pd.testing.assert_frame_equal(pd.read_csv("out.csv", index_col=0), saved[:2])


def test_standard_output_has_only_scores_and_the_rest_goes_to_standard_error(command, table, saved):
    table.loc[60] = ["合計", *table.iloc[:, 1:].sum()]
    table.loc[3, "v02"] = None
    table.to_csv("new.csv", index=False)
    result = command("apply", "a.json", "new.csv")
    saved.iloc[3] = None
    scores = pd.read_csv(io.StringIO(result.out), index_col=0)
    pd.testing.assert_frame_equal(scores.drop("合計"), saved)
    assert "61 rows" in result.err and "v02" in result.err
    assert command("apply", "a.json", "new.csv", "--quiet").err == ""


def test_what_cannot_be_scored_is_refused(command, table, saved):
    table.drop(columns="v03").to_csv("new.csv", index=False)
    before = contents()
    command("apply", "a.json", "new.csv").refused("v03")
    command("apply", "t.csv", "a.json").refused("not an analysis")
    command("apply", "a.json", "t.csv", "-o", "t.csv").refused("would be overwritten")
    command("apply", "a.json", "t.csv", "-o", "x.pdf").refused(".csv")
    assert contents() == before


@posix_only
def test_a_reader_that_stops_early_is_no_error(saved):
    ours, theirs = os.pipe()
    os.close(ours)
    result = finish(start("apply", "a.json", "t.csv", "--quiet", stdout=theirs))
    os.close(theirs)
    assert (result.status, result.err) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_an_error(saved):
    with Path("/dev/full").open("wb") as full:
        finish(start("apply", "a.json", "t.csv", "-q", stdout=full)).refused("No space")
