"""Against a real cluster of two worker processes, on loopback."""

import os
import pickle
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli.harness import command  # noqa: F401

import pcareport
from pcareport.analysis.digest import Digest
from pcareport.detect.reshaping import open_grid
from pcareport.detect.settle import settle
from pcareport.options import Options

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as client:
        yield client


@pytest.fixture
def table(planted):
    table = planted(3000) + np.arange(7) * 1000
    table.loc[::50, "v02"] = np.nan
    table.insert(0, "shop", [f"shop {number}" for number in range(len(table))])
    return table.assign(area=np.repeat(["north", "south", "west"], 1000))


def assert_same(ours, theirs):
    assert (ours.n, ours.k, ours.outliers) == (theirs.n, theirs.k, theirs.outliers)
    assert ours.groups.names == theirs.groups.names
    for name in ("eigenvalues", "loadings"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=0, atol=1e-9)


def assert_same_scores(ours, theirs):
    pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=1e-9)


@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_a_dask_frame_is_read_by_the_active_client(client, table, missing):
    def on_a_worker(partition):
        distributed.get_worker()
        return partition

    frame = dd.from_pandas(table, npartitions=5)
    ours = pcareport.analyze(frame.map_partitions(on_a_worker, meta=frame), missing=missing)
    theirs = pcareport.analyze(table, missing=missing)
    assert_same(ours, theirs)
    assert_same_scores(ours.scores, theirs.scores)


def test_without_a_client_and_with_empty_or_tiny_partitions(table, tmp_path):
    table = table.set_index("shop")
    pieces = [table[:0], table[:1], table[1:2000], table[:0], table[2000:]]
    frame = dd.from_map(lambda at: pieces[at], range(5), meta=table[:0])
    ours, theirs = pcareport.report(frame, tmp_path / "a.csv"), pcareport.analyze(table)
    assert_same(ours, theirs)
    assert_same_scores(pd.read_csv(tmp_path / "a.csv", index_col=0), theirs.score_table)
    assert_same_scores(theirs.transform(frame).dropna(), theirs.scores)


@pytest.mark.parametrize(
    "options",
    [{"weight": "v07"}, {"per": "v07"}, {"transform": "clr", "top": 4}, {"dummies": "area"}],
    ids=str,
)
def test_preparation_gives_what_it_gives_in_one_process(client, table, options):
    table["v01"] += 100
    ours = pcareport.analyze(dd.from_pandas(table, npartitions=4), **options)
    assert_same_scores(ours.scores, pcareport.analyze(table, **options).scores)


def test_a_ledger_is_pivoted_across_partitions(client, table):
    wide = table.drop(columns="area").dropna().head(200)
    halves = wide.melt("shop").assign(value=lambda lines: lines.value / 2)
    ledger = dd.from_pandas(pd.concat([halves, halves], ignore_index=True), npartitions=5)
    ours = pcareport.analyze(ledger, pivot="shop,variable,value")
    assert_same_scores(ours.scores.sort_index(), pcareport.analyze(wide).scores.sort_index())


def test_what_needs_other_partitions_is_refused_with_the_reason(table):
    frame = dd.from_pandas(table, npartitions=2)
    for options in ({"transform": "diff"}, {"join": table[["shop"]].assign(size="large")}):
        with pytest.raises(pcareport.PcaReportError, match="Dask"):
            pcareport.analyze(frame, **options)


def test_what_is_no_table_is_refused(table):
    frame = dd.from_pandas(table, npartitions=2)
    for data in (frame.v01, frame[["v01", "v02"]].values, frame[frame.v01 > 99]):
        with pytest.raises(pcareport.PcaReportError):
            pcareport.analyze(data)


def test_a_worker_killed_in_mid_run_changes_nothing(client, table, tmp_path):
    def dies_in_the_first_pass(partition):
        if partition.index[0] == 1800:
            with (tmp_path / "visits").open("ab") as visits:
                visits.write(b".")
                is_second = visits.tell() == 2  # the first visit only counts the rows
            if is_second:
                os._exit(1)
        return partition

    frame = dd.from_pandas(table, npartitions=5)
    ours = pcareport.analyze(frame.map_partitions(dies_in_the_first_pass, meta=frame))
    assert (tmp_path / "visits").stat().st_size > 2
    assert_same(ours, pcareport.analyze(table))


def test_workers_return_only_summaries_and_samples(client, planted):
    frame = dd.from_map(lambda seed: planted(150_000, (0,) * 6 + (1,) * 4, seed=seed), range(3))
    table = frame.compute().reset_index(drop=True)
    result = settle(open_grid(frame, Options()), Options(), Digest.of).scan
    assert len(pickle.dumps(result)) < table.memory_usage().sum() / 20
    alone = settle(open_grid(table, Options()), Options(), Digest.of).scan
    np.testing.assert_array_equal(result.summary.sample.values, alone.summary.sample.values)


@pytest.fixture
def files(table, tmp_path):
    for number in range(3):
        table[number::3].to_csv(tmp_path / f"part-{number}.csv", index=False)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("missing", ["drop", "impute"])
def test_files_are_read_on_the_named_scheduler(command, cluster, missing):  # noqa: F811
    words = ["report", "part-*.csv", "--missing", missing]
    assert command(*words, "-o", "b.json", "-o", "b.csv").status == 0
    done_before = cluster.scheduler.n_tasks
    address = cluster.scheduler_address
    assert command(*words, "-o", "a.json", "-o", "a.csv", "--scheduler", address).status == 0
    assert cluster.scheduler.n_tasks > done_before
    assert_same(pcareport.load("a.json"), pcareport.load("b.json"))
    assert_same_scores(pd.read_csv("a.csv"), pd.read_csv("b.csv"))


@pytest.mark.usefixtures("files")
def test_a_fault_met_on_a_worker_is_a_plain_message(command, cluster):  # noqa: F811
    with Path("part-2.csv").open("a") as stream:
        stream.write("late,1,234,1,1,1,1,1,1,north\n")
    result = command("inspect", "part-*.csv", "--scheduler", cluster.scheduler_address)
    result.refused("Line 1002 of part-2.csv")


@pytest.mark.usefixtures("files")
def test_an_absent_scheduler_is_a_plain_message(command, monkeypatch):  # noqa: F811
    monkeypatch.setattr("pcareport.formats.cluster._PATIENCE", 0.2)
    with socket.socket() as deaf:  # our own port, on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        command("inspect", "part-*.csv", "--scheduler", address).refused("No Dask scheduler")
