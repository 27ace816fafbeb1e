import locale
import os
import re
from pathlib import Path

import pytest
from cli.harness import start

from pcareport.cli.console import language_of
from pcareport.cli.parser import COMMANDS

# Three English words in a row, which no list of choices or example of a command has.
ENGLISH = re.compile(r"\b[A-Za-z][a-z]+ [a-z]{2,} [a-z]{2,}\b(?![.\w])")
KANA = re.compile("[ぁ-ヺ]")


@pytest.fixture
def no_locale(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(locale, "getlocale", lambda: (None, None))


@pytest.mark.parametrize(
    ("typed", "variables", "expected"),
    [
        ("report t.csv", {}, "en"),
        ("report t.csv --lang ja", {}, "ja"),
        ("--lang=JA report", {"LANG": "en_GB.UTF-8"}, "ja"),
        ("report t.csv", {"LANG": "ja_JP.UTF-8"}, "ja"),
        ("report t.csv --lang both", {"LC_MESSAGES": "ja_JP.eucJP"}, "ja"),
        ("report t.csv --lang en", {"LANG": "ja_JP.UTF-8"}, "en"),
        ("report t.csv", {"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ("run job.toml", {}, "ja"),
        ("run job.toml --lang en", {}, "en"),
        ("run absent.toml", {}, "en"),
    ],
)
def test_which_language(no_locale, monkeypatch, tmp_path, typed, variables, expected):
    monkeypatch.chdir(tmp_path)
    Path("job.toml").write_text('title = "売上"\nlang = "ja"\n', "utf-8-sig")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language_of(typed.split()) == expected


@pytest.mark.parametrize(("name", "expected"), [("Japanese_Japan", "ja"), ("Javanese_Java", "en")])
def test_windows_names_its_locale_in_words(no_locale, monkeypatch, name, expected):
    monkeypatch.setattr(locale, "getlocale", lambda: (name, "932"))
    assert language_of([]) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "--help",
        *(f"{name} --help-all" for name in COMMANDS),
        "report t.csv -o a.json --baseline saved.json",
        "inspect t.csv",
        "apply saved.json t.csv -o scores.csv",
        "init t.csv",
        "reprot",
        "report",
        "report t.csv --k",
        "report t.csv --transpose=1",
        "report t.csv --colums a",
        "report t.csv --k 0",
        "report t.csv --k 99",
        "report t.csv --group shpo",
        "report t.csv -o t.csv",
        "report t.csv -o t.csv/a.json",
        "report t.csv -o t.png",
        "report absent.csv",
        "apply t.csv t.csv",
        "run absent.toml",
    ],
)
def test_nothing_is_left_in_english(command, table, monkeypatch, typed):
    command("report", "t.csv", "-o", "saved.json")
    monkeypatch.setenv("LANGUAGE", "ja")
    result = command(*typed.split())
    said = result.out + result.err
    assert KANA.search(said) and not ENGLISH.search(said), said


def test_the_help_is_short_and_opens_with_the_common_options(command):
    short, long = command("report", "--help").out, command("report", "--help-all").out
    assert len(short.splitlines()) <= 40
    assert short.index("--lang") < short.index("--group") < short.index("--encoding")
    assert set(re.findall(r"--[a-z-]+", short)) == set(re.findall(r"--[a-z-]+", long))


@pytest.mark.parametrize("letter", ["\x1b", "\x9b", "\u202e", "\r"])
def test_nothing_in_a_name_commands_the_terminal(command, table, letter):
    table.rename(columns={"v01": f"v{letter}[2J"}).to_csv("t.csv", index=False)
    for words in (["inspect", "t.csv"], ["report", f"no{letter}.csv"], [f"re{letter}port"]):
        result = command(*words)
        assert letter not in result.out + result.err


def test_a_log_in_shift_jis_gets_plain_stand_ins(table):
    Path("titled.csv").write_text("Title\nSubtitle\n" + Path("t.csv").read_text("utf-8"), "utf-8")
    process = start("inspect", "titled.csv", env=os.environ | {"PYTHONIOENCODING": "cp932"})
    out, _ = process.communicate()
    assert "lines 1-2" in out.decode("cp932") and b"\\u" not in out
