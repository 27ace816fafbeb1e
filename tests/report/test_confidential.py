"""The PDF's attachment says no more than its pages, and still scores rows."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import pcareport
from pcareport.write.confidential import _stands_in

SECRET = re.compile(r"zq\w+")  # every text of the table but the variables' names
SCALE = ["tin", "bronze", "silver", "gold"]


def month(planted, seed):
    table = planted(300, seed=seed).round(3)
    table.iloc[:100, :4] += 6  # two types
    table.iloc[100 : 100 + 45 * seed, 5] *= np.resize([25, -25], 45 * seed)  # unusual rows
    table["v08"] = pd.qcut(table["v01"], 4, SCALE)
    table["v02"] = table["v02"].astype(object)
    table.loc[200:211, "v02"] = [f"zqleave{at}x" for at in range(12)]
    table.insert(0, "shop", [f"zqshop{at + 40 * seed}x" for at in range(300)])
    return table.assign(area=[f"zqarea{at % 3}x" for at in range(300)])


@pytest.fixture(scope="module", params=["business", "brief"])
def written(request, planted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("confidential")
    options = {"id": "shop", "levels": SCALE, "missing": "drop"}
    options["columns"] = [f"v{at:02}" for at in range(1, 9)]
    options["labels"] = {
        f"zqshop{at}x": {"ja": f"zqja{at}x", "en": f"zqen{at}x"} for at in range(900)
    }
    for seed in (0, 1):
        month(planted, seed).to_csv(folder / f"{seed}.csv", index=False)
    before = pcareport.analyze(folder / "0.csv", **options)
    more = {"group": "area", "types": 2, "rank": "PC1", "rotate": "varimax", "baseline": before}
    outputs = folder / "x.pdf", folder / "x.json"
    pcareport.report(folder / "1.csv", outputs, lang="en", style=request.param, **options, **more)
    reader = PdfReader(outputs[0])
    (folder / "attached.json").write_bytes(reader.attachments["analysis.json"][0])
    return folder, "".join("".join(page.extract_text().split()) for page in reader.pages)


def test_it_holds_no_text_that_the_pages_do_not_print(written):
    folder, printed = written
    attached, whole = ((folder / name).read_text("utf-8") for name in ("attached.json", "x.json"))
    assert [text for text in SECRET.findall(attached) if text not in printed] == []
    assert [text for text in SECRET.findall(whole) if text not in printed] != []


def test_it_still_scores_rows_and_serves_as_a_baseline(written):
    folder, _ = written
    attached, whole = (pcareport.load(folder / name) for name in ("attached.json", "x.json"))
    pd.testing.assert_frame_equal(
        attached.transform(folder / "0.csv"), whole.transform(folder / "0.csv")
    )
    options = {"levels": SCALE, "columns": whole.variables}
    assert pcareport.analyze(folder / "0.csv", baseline=attached, **options).comparison
    pcareport.report(attached, folder / "again.html")


def test_nothing_but_the_users_text_is_withheld(written):
    """If this fails, give the field an `enum` or a `pattern` in the schema."""

    def lost(attached, whole, key):
        if isinstance(whole, dict):
            for name in whole:
                if name in attached:
                    yield from lost(attached[name], whole[name], name)
                elif key not in ("labels", "given"):
                    yield key, f"{name}: {whole[name]}"
        elif isinstance(whole, list) and len(attached) == len(whole):
            for pair in zip(attached, whole, strict=True):
                yield from lost(*pair, key)
        elif attached != whole:
            yield key, str(whole)

    folder, _ = written
    contents = (json.loads((folder / name).read_bytes()) for name in ("attached.json", "x.json"))
    users = re.compile(r"zq|\.csv|^(shop|area)\b")
    assert [(key, text) for key, text in lost(*contents, "") if not users.search(text)] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S12", True),
        ("S1", False),
        ("東京都", True),
        ("京都", False),
        ("渋谷店", True),
        ("a+b", True),
    ],
)
def test_a_name_inside_another_is_not_printed(text, expected):
    assert _stands_in("S12\n東京都と渋谷店は (a+b)", text) == expected
