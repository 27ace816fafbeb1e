"""A job leaks nothing, replaces no input, and publishes everything together or nothing."""

import json
import os
import shutil
import signal
import stat
import zipfile
from pathlib import Path

import pikepdf
import pytest
from cli.harness import contents, finish, posix_only, start, wait_until
from filelock import FileLock

from pcareport.write.files import drafting

SPLIT = {"split": "branch", "output": "out/{split}.json"}


def open_to_others(path):
    return bool(stat.S_IMODE(Path(path).stat().st_mode) & 0o077)


@posix_only
@pytest.mark.parametrize("keys", [{}, SPLIT])
def test_a_history_is_private_to_its_owner(job, month, run, keys):
    job(**keys)
    month(1), month(2), run(1)
    stored = next(Path("history").rglob("*.json"))
    assert not any(map(open_to_others, ["history", stored.parent, stored]))
    stored.chmod(0o644)  # as version 1 left it
    run(2)
    assert not any(map(open_to_others, Path("history").rglob("*.json")))


@pytest.mark.parametrize(
    "keys",
    [
        {"history": "out"},
        {"history": "out/../out", "output": "out/2020-01.json"},
        {"history": "OUT"},
        {"history": ".", "output": "{period}.json"},
    ],
)
def test_an_output_is_never_a_history_file(job, month, run, keys):
    job(**keys)
    month(1)
    run(1).refused("history")
    assert not list(Path().rglob("*.json"))


def test_only_the_history_holds_the_rows(job, month, run):
    job()
    for number in (1, 2):
        table = month(number).assign(shop=[f"shop {n}" for n in range(150)])
        table.loc[0, "v01"] = 0.123456
        table.to_csv(f"2026-0{number}.csv", index=False)
        run(number)
    assert "0.123456," in Path("history/2026-02.json").read_text()
    output = json.loads(Path("out/2026-02.json").read_text())
    assert (output["memory"], output["positions"]) == (None, {})
    assert "0.123456," not in json.dumps(output)


def test_the_index_names_no_folder(job, month, run, command, tmp_path):
    job(**SPLIT)
    month(1, "ABC"), month(2, "ABC"), run(1)
    next(Path("history").glob("A-*/*.json")).write_text("{")
    Path("out/B.json").unlink(), Path("out/B.json").mkdir()
    result = command("run", tmp_path / "job.toml", "--period", "2026-02")
    assert result.status == 2 and str(tmp_path) in result.err
    page = Path("out/index.html").read_text("utf-8")
    assert "2026-01.json is damaged" in page and "B.json" in page and tmp_path.name not in page


@pytest.mark.parametrize("name", ["labels.csv", "2026-01.csv", "job.toml", "style.css"])
def test_the_index_never_replaces_an_input(job, month, run, name):
    job(**SPLIT, index=name, labels="labels.csv", css="style.css")
    Path("labels.csv").write_text("name,en\nv01,Sales\n"), Path("style.css").write_text("")
    month(1, "AB")
    before = contents()
    run(1).refused("is an input")
    assert contents() == before


def test_without_its_index_no_report_appears(job, month, run):
    job(**SPLIT)
    month(1, "AB")
    Path("out/index.html").mkdir(parents=True)
    run(1).refused("Cannot write")
    assert not contents("out") and not list(Path("history").rglob("*.json"))


@pytest.mark.parametrize("keys", [{}, SPLIT])
def test_a_history_that_cannot_be_listed_is_not_empty(job, month, run, monkeypatch, keys):
    job(**keys)
    month(1), month(2), run(1)
    folder, listing = next(Path("history").rglob("*.json")).parent, Path.iterdir

    def refuse(path):
        if path == folder:
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", refuse)  # modes would not stop root
    result = run(2)
    assert result.status == 2 and "Cannot use the history" in result.err


def test_a_history_that_is_a_file(job, month, run):
    job()
    month(1), Path("history").touch()
    run(1).refused("Cannot use the history")


@pytest.mark.parametrize("value", [None, [1], [1, None], "x"])
@pytest.mark.parametrize(
    "place",
    [
        ("positions", "shop 1"),
        ("memory", "rows", "shop 1"),
        ("outline", "loadings"),
        ("outline", "plain", "sd"),
    ],
)
def test_damage_in_a_history_is_named(job, run, place, value, named_history):
    job()
    shutil.copytree(named_history, ".", dirs_exist_ok=True)
    path = Path("history/2026-01.json")
    content = part = json.loads(path.read_text())
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    path.write_text(json.dumps(content))
    run(2).refused("2026-01.json is damaged")


@pytest.fixture(scope="module")
def named_history(tmp_path_factory, planted):
    folder = tmp_path_factory.mktemp("named")
    for number in (1, 2):
        table = planted(40, seed=number).assign(shop=[f"shop {n}" for n in range(40)])
        table.to_csv(folder / f"2026-0{number}.csv", index=False)
    keys = 'data = "{period}.csv"\noutput = "a.json"\nhistory = "history"'
    (folder / "first.toml").write_text(keys)
    assert finish(start("run", folder / "first.toml", "--period", "2026-01")).status == 0
    return folder


@posix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_a_split_job_that_waits_for_the_lock(job, month, tmp_path, how):
    job(**SPLIT)
    month(1, "AB")
    (scratch := tmp_path / "scratch").mkdir()
    with FileLock("history/.lock"):
        environment = os.environ | {"TMPDIR": str(scratch)}
        process = start("run", "job.toml", "--period", "2026-01", env=environment)
        wait_until(lambda: contents(scratch))  # its copy of the rows
        process.send_signal(getattr(signal, how))
        result = finish(process)
    assert (result.status, result.err) == (130, "")
    assert not list(scratch.iterdir()) and not Path("out").exists()


def test_a_rerun_clears_drafts_away_without_a_history(job, month, run):
    job(history=None)
    month(1)
    with drafting() as killed:
        killed.write(Path("out/2026-01.json"), b"half")
    assert run(1).status == 0 and list(contents("out")) == [Path("out/2026-01.json")]


def test_file_names_hold_no_control_characters(job, month, run):
    job(**SPLIT)
    month(1, ["a\x1b[2Jb", "c\x9bd", "e\u202efdp.exe"])
    assert run(1).status == 0
    names = [path.name for path in [*Path("out").glob("*.json"), *Path("history").glob("*/")]]
    assert len(names) == 6 and all(name.isprintable() for name in names)


def everything_in(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    if path.suffix == ".pdf":
        with pikepdf.open(path) as pdf:
            return b"".join(each.get_file().read_bytes() for each in pdf.attachments.values())
    return path.read_bytes()


def test_one_branchs_outputs_hold_nothing_of_anothers(job, month, run):
    kinds = ("pdf", "html", "json", "csv", "xlsx", "docx", "pptx", "tex")
    table = month(1, ["Ours", "Rival"]).groupby("branch").head(30)
    table["shop"] = table.branch + "shop" + table.index.astype(str)
    table.to_csv("2026-01.csv", index=False)
    job(
        split="branch",
        output=[f"out/{{split}}/report.{kind}" for kind in kinds],
        index="index.html",
        labels={name: f"{name}label" for name in [*table.shop, "Rival"]},
        where=["branch=Ours", "branch=Rival"],
        highlight=["Oursshop1", "Rivalshop151"],
        drop_row="Rivalshop152",
        lang="en",
    )
    result = run(1)
    assert (result.status, result.err) == (0, "")
    for kind in kinds:
        assert b"Rival" not in everything_in(Path(f"out/Ours/report.{kind}")), kind
    assert b"Oursshop1label" in everything_in(Path("out/Ours/report.html"))


def test_the_log_the_index_and_the_page_give_one_verdict(job, month, run):
    job(split="branch", output="out/{split}.html", lang="en", fail_on_change=True)
    for number in (1, 2):
        month(number)[:10].to_csv(f"2026-0{number}.csv", index=False)
        result = run(number)
    assert result.status == 0 and "cannot be judged: A" in result.out
    assert '"unknown">Cannot be judged' in Path("out/index.html").read_text("utf-8")
    page = Path("out/A.html").read_text("utf-8")
    assert page.count("cannot be judged") == 2 and "no clear change" not in page
