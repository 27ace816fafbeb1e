from pathlib import Path

import pandas as pd
from cli.harness import Result, contents

import pcareport


def compared(number):
    return pcareport.load(f"out/2026-{number:02}.json").comparison


def test_each_month_logs_one_line_and_a_change_can_fail_the_job(job, month, run):
    job(fail_on_change=True)
    month(1), month(2), month(3, moved=["A"])
    results = [run(number) for number in (1, 2, 3)]
    assert [(r.status, r.out.count("\n"), r.err) for r in results] == [
        (s, 1, "") for s in (0, 0, 3)
    ]
    verdicts = [result.out.split("; ")[1] for result in results]
    assert verdicts == ["nothing to compare with", "no change", "structure changed (v05)"]
    assert compared(3).changed
    job()
    assert run(3, "--quiet") == Result(0, "", "")


def test_a_shifted_level_or_a_lost_variable_also_fails_it(job, month, run):
    job(fail_on_change=True)
    month(1)
    month(2).eval("v01 = v01 + 2").drop(columns="v02").to_csv("2026-02.csv", index=False)
    run(1)
    result = run(2)
    assert result.status == 3 and "level shifted (v01); variables gone (v02)" in result.out


def test_a_rerun_changes_nothing_and_a_back_fill_finds_its_place(job, month, run):
    job()
    for number in (1, 3, 2):
        month(number)
        run(number)
    assert [compared(number).baseline.period for number in (2, 3)] == ["2026-01", "2026-01"]
    before = contents()
    assert [run(1).status, run(2).status] == [0, 0] and contents() == before
    run(3)
    assert [point.period for point in compared(3).trend] == ["2026-01", "2026-02"]


def test_a_fixed_baseline_outranks_the_history(job, month, run):
    month(1), month(2, moved=["A"]), month(3, moved=["A"])
    pcareport.report("2026-01.csv", "fixed.json")
    job(baseline="fixed.json")
    assert "identical to the baseline" in run(1).out
    run(2), run(3)
    assert compared(3).changed and len(compared(3).trend) == 2
    run(3, "--baseline", "out/2026-02.json")
    assert not compared(3).changed


def test_one_growing_file(job, month, run):
    job(data="all.csv", where="day={period}")
    tables = []
    for number in (1, 2):
        tables.append(month(number).assign(day=[f"2026/{number}/{1 + n % 28}" for n in range(150)]))
        pd.concat(tables).to_csv("all.csv", index=False)
        assert "150 rows × 8 variables" in run(number).out
    assert not compared(2).changed
    run(3).refused("No row matches", "2026-03")


def test_missing_or_repeated_data_do_not_pass_as_a_month(job, month, run):
    job()
    tables = {number: month(number) for number in (1, 2, 5)}
    for number in tables:
        run(number)
    before = contents("out"), contents("history")
    run(3).refused("2026-03.csv does not exist")
    for number, table in tables.items():
        table[::-1].to_csv("2026-03.csv", index=False, sep=";")
        run(3).refused(f"identical to those of 2026-0{number}")
    assert (contents("out"), contents("history")) == before


def test_a_failed_output_keeps_the_month_out_of_the_history(job, month, run):
    job(output=["out/{period}.json", "out/{period}.csv"])
    month(1)
    Path("out/2026-01.csv").mkdir(parents=True)
    run(1).refused("Cannot write")
    assert not contents("out") and not list(Path("history").glob("*.json"))


def test_a_damaged_history_is_named(job, month, run):
    job()
    month(1), month(2), run(1)
    Path("history/2026-01.json").write_text("{")
    run(2).refused("2026-01.json is damaged")
    assert [run(1).status, run(2).status] == [0, 0]


def test_a_job_never_overwrites_its_data(job, month, run):
    job(output="{period}.csv")
    month(1)
    run(1).refused("would be overwritten")
