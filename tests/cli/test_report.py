import gzip
import json
import os
import random
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli.harness import Result, contents, finish, posix_only, start

from pcareport.analysis.digest import HELD_CELLS


def test_the_summary_is_a_few_lines(command, table):
    result = command("report", "t.csv", "-o", "a.json", "-o", "new/a.csv")
    first, *rest, last = result.out.splitlines()
    assert (result.status, result.err, first) == (0, "", "60 rows × 7 variables")
    assert len(rest) <= 6 and any(line.startswith("k = 2") for line in rest)
    assert last == f"Wrote a.json, {Path('new/a.csv')}"
    assert command("report", "t.csv", "-o", "a.json", "--quiet") == Result(0, "", "")


def test_only_a_label_that_names_nothing_is_noted(command, table):
    Path("l.csv").write_text("name,ja,en\nSales,売上,Sales\ntypo,誤字,Typo\n", encoding="utf-8")
    result = command("report", "t.csv", "-o", "a.json", "--labels", "l.csv", "--title", "Sales")
    assert "names no column, group or row with: typo\n" in result.out


def test_labels_of_rows_outside_the_sample_are_not_called_unused(command, table):
    cells = np.random.default_rng(0).integers(99, size=(HELD_CELLS // 100 + 1_000, 100))
    frame = pd.DataFrame(cells).add_prefix("v").add_prefix("r", axis=0)
    frame.to_csv("big.csv", index_label="shop")
    labels = [f"r{at},R{at},R{at}\n" for at in range(200)]
    Path("l.csv").write_text("".join(["name,ja,en\n", *labels]))
    result = command("report", "big.csv", "-o", "a.json", "--labels", "l.csv", "--id", "shop")
    assert result.status == 0 and "names no column" not in result.out


def test_demo_and_inspect(command, table):
    assert "150 rows × 4 variables" in command("demo", "-o", "iris.json").out
    assert "shop  label" in command("inspect", "t.csv").out


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("bad.csv", lambda _: b"", "empty"),
        ("bad.csv", lambda _: random.Random(0).randbytes(3000), "binary"),
        ("bad.csv", lambda whole: whole[:-25], "truncated"),
        ("bad.csv.gz", lambda whole: gzip.compress(whole)[:-200], "cut short"),
        ("bad.xlsx", lambda whole: b"PK\x03\x04" + whole, "bad.xlsx"),
    ],
)
def test_a_bad_file_leaves_earlier_outputs_alone(command, table, name, spoil, cause):
    Path(name).write_bytes(spoil(Path("t.csv").read_bytes()))
    Path("a.json").write_text("earlier")
    before = contents()
    command("report", name, "-o", "a.json").refused(cause)
    command("init", name).refused(cause)
    assert contents() == before


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("tt.csv", "Did you mean 't.csv'?"),
        ("folder.csv", "is a folder"),
        ("t.csv -o folder.csv", "Cannot write folder.csv"),
        ("t.csv -o t.csv/under.json", "Cannot write"),
        ("t.csv -o t.csv", "would be overwritten"),
        ("t.csv -o folder.csv/../t.csv", "would be overwritten"),
        ("t.csv --labels l.csv -o l.csv", "would be overwritten"),
        ("t.csv --baseline a.json", "would be overwritten"),
    ],
)
def test_a_bad_path_leaves_earlier_outputs_alone(command, table, typed, cause):
    Path("folder.csv").mkdir()
    Path("l.csv").write_text("name,en\nv01,First\n")
    Path("a.json").write_text("earlier")
    before = contents()
    command("report", "-o", "a.json", *typed.split()).refused(cause)
    assert contents() == before


@posix_only
def test_a_full_disk_leaves_earlier_outputs_alone(table):
    Path("a.csv").write_text("earlier")
    Path("a.html").write_text("earlier")
    before = contents()
    room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    result = finish(start("report", "t.csv", "-o", "a.csv", "-o", "a.html", first=room))
    result.refused("a.html", "free space")
    assert contents() == before


def test_without_pango_the_fix_is_named_and_html_still_works(table):
    Path("weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    finish(start("report", "t.csv")).refused("Pango", "install")
    assert finish(start("report", "t.csv", "-o", "t.html")).status == 0
    assert not Path("t.pdf").exists()


@pytest.mark.parametrize(
    "world",
    [
        pytest.param("vars(os).pop('fork', None)", id="no fork"),
        pytest.param("os.sched_getaffinity = lambda _: {0}", id="one core"),
    ],
)
def test_a_pdf_is_written_on_a_lesser_machine(table, world):
    result = finish(start("report", "t.csv", "--lang", "ja", first=world))
    assert (result.status, result.err) == (0, "")
    assert Path("t.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--id", "absent"], 2)])
def test_standard_input_leaves_no_temporary_file(table, tmp_path, options, status):
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    words = ["report", "-", "-o", "a.json", "-o", "a.csv", *options]
    process = start(*words, stdin=subprocess.PIPE, env=environment)
    assert finish(process, Path("t.csv").read_bytes()).status == status
    assert not list(temporary.iterdir())
    assert status or json.loads(Path("a.json").read_bytes())["n"] == 60


@posix_only
@pytest.mark.parametrize("name", ["big.csv", "big.csv.gz"])
def test_a_large_file_has_a_progress_bar_on_a_terminal(command, table, name):
    import pty
    import termios

    # Long cells make a large file that is quick to read.
    head, rows = table.assign(memo="x" * 5000).to_csv(index=False).encode().split(b"\n", 1)
    content = head + b"\n" + rows * 170
    Path(name).write_bytes(gzip.compress(content, 0) if name.endswith(".gz") else content)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    process = start("inspect", name, stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", 0) as screen, suppress(OSError):  # raised when the other end closes
        while more := screen.read(4096):
            shown += more
    assert finish(process).out.startswith("10,200 rows")
    assert f"{name}: ".encode() in shown and b"%|" in shown
    assert command("inspect", name).err == ""
    Path(name).unlink()


def test_a_list_of_lines_that_stops_short_says_so(command, table, planted):
    frame = planted(25_000).round(2)
    frame.iloc[:11_000, 0] = None
    frame.to_csv("t.csv", index=False)
    result = command("inspect", "t.csv", "--missing", "drop")
    assert "11,000 rows (lines 2–10001 and others)" in result.out
