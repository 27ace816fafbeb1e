import datetime
import shutil
from pathlib import Path

import pytest
from cli.harness import finish, start

import pcareport
from pcareport.jobs.job_file import read_job
from pcareport.jobs.period import parse_period

TEXT = """\
# 月次
data = "売上/{period}.csv"
title = "売上 {year}年{month}月"
fail_on_change = true
"""


def read(content):
    Path("job.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    job = read_job(Path("job.toml"), "2026-03", {}, False)
    return job.data, job.task().options.title, job.fail_on_change


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932")),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace('"売上/{period}.csv"', r"'売上\{period}.csv'"),
        TEXT.replace("/", "\\\\"),
        TEXT.replace('.csv"', '.csv　"'),
        TEXT.replace("{period}", "｛period｝"),
        TEXT.replace("{period}", "{ period }"),
        TEXT.replace("fail_on_change", "fail-on-change"),
    ],
    ids=range(11),
)
def test_ways_of_saving_and_typing_agree(job, content):
    assert read(content) == ([Path("売上/2026-03.csv")], "売上 2026年03月", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r'logo = "C:\Users\me\「新」.png"', "backslash"),
        (r'logo = "art\new.png"', "backslash"),
        ('lang　= "ja"', "full-width or no-break space"),
        ('lang = "ja"　', "full-width or no-break space"),
        ("　", "full-width or no-break space"),
        ('lang ＝ "ja"', "full-width punctuation"),
        ('exclude = ["a"、"b"]', "full-width punctuation"),
        ("lang = “ja”", "straight quotes"),
        ("lang = ja", "text in quotes"),
        ('lang = "ja', "Line 2"),
        ('data = "other.csv"', "already set"),
        ("fail_on_change = True", "lower case"),
        ('fail_on_change = "false"', "without quotes"),
        ('lagn = "ja"', "Did you mean 'lang'?"),
        ('lang = "jp"', "In job.toml, lang cannot be 'jp'"),
        ('period = "2026-01"', "--period"),
        ('[report]\nlang = "ja"', "no sections"),
        ("output = []", "must be text"),
        ('output = "{date}.pdf"', "no placeholder 'date'"),
        ('title = "{Period}"', "Did you mean 'period'?"),
        ('title = "{split}"', "no split"),
        ('history = "history/{period}"', "same folder"),
        ('split = "a"\noutput = "{period}.pdf"', "needs {split}"),
        ('split = "a"\nfigures = "figures"', "needs {split}"),
        ('split = "a"\nwhere = "a={split}"', "cannot use {split}"),
    ],
)
def test_a_slip_is_refused_by_its_cause(run, line, cause):
    Path("job.toml").write_text(f'data = "t.csv"\n{line}', "utf-8")
    run(1).refused(cause)


def test_other_braces_in_prose_stay(job):
    assert read('data = "a"\ntitle = "{draft} {period}"')[1] == "{draft} 2026-03"


def test_the_command_line_overrides_the_job_and_has_its_own_folder(job, tmp_path):
    Path("jobs").mkdir()
    Path("jobs/a.toml").write_text('data = "a"\ntitle = "old"\ncss = "a.css"\nlogo = "a.png"')
    given = {"title": "new {period}", "logo": "b.png"}
    options = read_job(Path("jobs/a.toml"), "2026-03", given, False).task().options
    assert (options.title, options.css) == ("new 2026-03", Path("jobs/a.css"))
    assert options.logo == tmp_path / "b.png"


def test_periods():
    for typed in ("2026-03", "2026-3", "2026/03", "202603", "2026年3月", "２０２６－０３"):
        assert str(parse_period(typed)) == "2026-03"
    for typed in ("2026-13", "26-03", "2026-03-01", "../x", ""):
        with pytest.raises(pcareport.PcaReportError):
            parse_period(typed)


def test_the_default_period_is_the_last_full_month(monkeypatch):
    class NewYear(datetime.date):
        @classmethod
        def today(cls):
            return cls(2027, 1, 31)

    monkeypatch.setattr(datetime, "date", NewYear)
    assert str(parse_period(None)) == "2026-12"


def test_a_version_1_job_runs_with_its_branding(run, month):
    table = month(1).assign(month="2026-01", shop=[f"shop {n}" for n in range(150)])
    table["v01"] += 10
    for folder in ("2026", "templates"):
        Path(folder).mkdir()
    table.to_csv("2026/01.csv", index=False)
    pcareport.report(table, "baseline.json", log="v01", exclude=["v04", "v05"])
    Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    Path("extra.css").write_text("h1 { color: teal }")
    Path("templates/index.html").write_text("Our own index of {{ outcomes|length }}")
    shutil.copy(Path(__file__).with_name("version-1.toml"), "job.toml")

    result = run(1)
    assert (result.status, result.err) == (0, "")
    analysis = pcareport.load("out/2026-01/A.json")
    assert (analysis.n, analysis.k, len(analysis.variables)) == (149, 2, 6)
    page = Path("out/2026-01/A.html").read_text("utf-8")
    for mark in (
        "2026年01月 A",
        "社外秘 2026-01",
        "A note on A",
        "#884422",
        "teal",
        "image/svg+xml",
    ):
        assert mark in page
    assert Path("out/2026-01.html").read_text() == "Our own index of 1"
    assert list(Path("figures/2026-01/A").glob("*.svg"))


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("売上-2026-01.csv", "売上-{period}.csv"),
        ("202601/a_2026_01.csv", "{year}{month}/a_{year}_{month}.csv"),
        ("since-2019-04/2026-01.csv", "since-2019-04/{period}.csv"),
        ("2026-01-31.csv", "2026-01-31.csv"),
    ],
)
def test_init_writes_a_job_that_reads_the_table(command, month, name, pattern):
    Path(name).parent.mkdir(exist_ok=True)
    month(1).to_csv(name, index=False)
    assert command("init", name, "-o", "jobs/a.toml", "--exclude", "v01").status == 0
    job = read_job(Path("jobs/a.toml"), "2026-01", {}, False)
    assert job.keys["data"] == f"../{pattern}" and job.data[0].samefile(name)
    assert job.task().options.exclude == ("v01",)
    command("init", name, "-o", "jobs/a.toml").refused("already exists")


def test_the_command_that_init_suggests_works(command, month):
    month(1)
    words = command("init", "2026-01.csv", "--lang", "ja").out.partition("pcareport ")[2]
    assert finish(start(*words.split())).status == 0
    assert Path("out/2026-01.pdf").exists() and Path("history/2026-01.json").exists()
