"""Tables as people have them give the right analysis, or the command that does."""

import json
import shlex
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "data" / "unready"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))


def holds(case):
    found = json.loads(Path("a.json").read_text("utf-8"))
    assert (found["n"], set(found["variables"])) == (case["n"], set(case["variables"]))
    assert found["ratios"][0] == pytest.approx(case["pc1"], abs=1e-6)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_gives_the_expected_analysis(case, command):
    outputs = (
        ["-o", "a.json"] if "--n" in case.get("options", ()) else ["-o", "a.json", "-o", "s.csv"]
    )
    options = ["--missing", "drop", *case.get("options", ())]
    assert command("report", FOLDER / case["file"], *options, *outputs).status == 0
    holds(case)
    if "first_label" in case:
        assert (
            Path("s.csv").read_text("utf-8").splitlines()[1].startswith(case["first_label"] + ",")
        )


@pytest.mark.parametrize(
    "case", [c for c in CASES if "or_names" in c], ids=lambda case: case["file"]
)
def test_the_terminal_names_the_way_out(case, command):
    result = command("report", FOLDER / case["file"], "-o", "a.json")
    assert case["or_names"] in result.out + result.err
    for line in result.err.splitlines():
        if line.startswith("  pcareport "):
            words = [{"N": "200"}.get(word, word) for word in shlex.split(line)[1:]]
            assert command(*words, "-o", "a.json").status == 0
            holds(case)


def test_a_turned_table_has_that_as_its_first_caution(command):
    lines = command("report", FOLDER / "transposed.csv", "-o", "a.json").out.splitlines()
    assert "look like samples" in next(line for line in lines if line.startswith("Caution"))


def test_the_report_says_that_half_the_limit_was_taken(command):
    command("report", FOLDER / "detection-limit.csv", "-o", "a.html", "--lang", "en")
    assert "half the limit" in Path("a.html").read_text("utf-8")
