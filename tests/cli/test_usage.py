import re
import subprocess
import sys
from pathlib import Path

import pytest

from pcareport.errors import PcaReportError
from pcareport.jobs.job import JOB_KEYS
from pcareport.options import Options

DOCS = Path(__file__).parents[2] / "docs"


def test_no_arguments_shows_the_help(command):
    result = command()
    assert result.status == 0 and "pcareport demo" in result.out


def test_the_docs_name_every_command_option_and_key(command):
    page = (DOCS / "options.md").read_text("utf-8")
    names = re.findall(r"^    (\w+)  ", command("--help").out, re.MULTILINE)
    assert len(names) >= 6
    flags = {"--version", "--help"}
    for name in names:
        assert f"`pcareport {name}" in page
        flags |= set(re.findall(r"(?<!\S)--[a-z][a-z-]*", command(name, "--help").out))
    assert flags == set(re.findall(r"`(--[a-z][a-z-]*)", page))
    assert all(f"| `{key}` |" in (DOCS / "jobs.md").read_text("utf-8") for key in JOB_KEYS)


def test_help_version_and_import_load_no_heavy_library():
    code = """
import sys, pcareport, pcareport.__main__, pcareport.cli.main
for words in (["--help"], ["--version"], ["report", "--help"], ["report", "--wrong"]):
    pcareport.cli.main.main(words)
sys.exit(len({"pandas", "numpy", "matplotlib", "weasyprint", "jinja2"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("reprot t.csv", "Did you mean report?"),
        ("t.csv", "pcareport report t.csv"),
        ("report t.csv --colums a", "Did you mean --columns?"),
        ("report t.csv --ouput=a.pdf", "Did you mean --output?"),
        ("report t.csv --thresh 1", "Did you mean --threshold?"),
        ("run job.toml --peroid 2026-01", "Did you mean --period?"),
        ("report t.csv --columns v01 v02", "join names with commas"),
        ("report t.csv --group shpo", "Did you mean 'shop'?"),
        ("report t.csv --lang jp", "choose from ja, en, both"),
        ("report t.csv -o t.png", ".pdf"),
        ("report", "DATA"),
    ],
)
def test_a_slip_gets_a_way_out(command, table, typed, hint):
    command(*typed.split()).refused(hint)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("lang", " JA", "ja"),
        ("k", "３", 3),
        ("k", "Kaiser", "kaiser"),
        ("threshold", "７５％", 0.75),
        ("header", "4-5", (4, 5)),
        ("accent", "a1c", "#aa11cc"),
        ("where", {"a": [1, 2]}, ("a=1", "a=2")),
        ("css", "~draft.css", Path("~draft.css")),
    ],
)
def test_values_are_read_as_people_type_them(name, typed, meant):
    assert getattr(Options().updated({name: typed}), name) == meant


@pytest.mark.parametrize(
    "given", [{"k": 0}, {"k": True}, {"title": ["a"]}, {"date": "2026-02-30"}, {"threshold": 150}]
)
def test_senseless_values_are_refused(given):
    with pytest.raises(PcaReportError, match=f"--{next(iter(given))} cannot be"):
        Options().updated(given)
