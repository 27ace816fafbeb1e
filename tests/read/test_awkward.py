"""The stored hard inputs, against eigenvalues confirmed with R."""

import json
from pathlib import Path

import pytest
from read.kit import eigenvalues, read, refused

from pcareport.cli.terminal import inspection
from pcareport.text import Voice

FOLDER = Path(__file__).parents[1] / "data" / "awkward"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
REFUSALS = {
    "one-row.csv": "only 1 data row; at least 3",
    "all-text.csv": "No numeric columns.*店舗, 立地",
    "empty.csv": "is empty",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_gives_the_expected_table(case):
    if case["expect"] == "refusal":
        with refused(REFUSALS[case["file"]]):
            read(FOLDER / case["file"])
        return
    values = read(FOLDER / case["file"]).values
    assert values.shape == (case["n"], case["p"])
    found = eigenvalues(values)[: len(case["eigenvalues"])]
    assert found == pytest.approx(case["eigenvalues"], abs=case.get("tolerance", 1e-8))


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("cp932.csv", ["CP932"]),
        ("utf16-tab.txt", ["UTF-16", "tab"]),
        ("semicolon-latin1.csv", ["Windows-1252", "semicolon", "Fidélité"]),
        ("thousands-commas.csv", ["Thousands"]),
        ("triangle-negatives.csv", ["△"]),
        ("title-footnotes.csv", ["line 4", "lines 1–2", "注1"]),
        ("unit-row.csv", ["line 2"]),
        ("total-row.csv", ["合計", "line 38"]),
        ("national-row.csv", ["全国", "line 2"]),
        ("constant-column.csv", ["税率", "constant"]),
        ("missing-markers.csv", ["28 rows", "磯風店"]),
    ],
)
def test_inspection_says_what_was_done(file, words):
    said = "\n".join(map(Voice.of("en").inline, inspection(read(FOLDER / file).reading)))
    assert [word for word in words if word not in said] == []
