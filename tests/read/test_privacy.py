"""What could name a person labels or groups no row unless it is asked for."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from read.kit import SHOPS, read, shops, text

N = 40
PRIVATE = {
    "連絡": [f"user{n}@example.com" for n in range(N)],
    "dial": [f"090-1234-{5000 + n}" for n in range(N)],
    "電話番号": [9012345000 + 7 * n for n in range(N)],
    "office": [f"(555) 010-{1000 + n}" for n in range(N)],
    "送付": [f"架空県架空市本町{n}-2-3" for n in range(N)],
    "where": [f"{n + 1} Example Street" for n in range(N)],
    "氏名": [f"見本 {chr(0x4E00 + n)}" for n in range(N)],
    "Full name": [f"Sample {chr(65 + n % 26)}{'x' * (n // 26)}" for n in range(N)],
    "Q9": [f"{n}番目の窓口の対応が遅かったです" for n in range(N)],
    "Q10": [f"The queue was {n} minutes long and I left" for n in range(N)],
    "ご意見": ["特になし", "駐車場"] * (N // 2),
}


@pytest.mark.parametrize("name", PRIVATE)
def test_it_reaches_no_output(name, planted, command):
    frame = planted(N).round(3).assign(**{name: PRIVATE[name]})
    frame.iloc[0, :7], frame.iloc[1, 0], frame.iloc[2, 1] = np.nan, np.nan, 40
    frame.to_csv("t.csv", index=False)
    result = command("report", "t.csv", "-o", "a.html", "-o", "a.json", "-o", "a.csv")
    said = result.out + "".join(Path(f"a.{x}").read_text("utf-8") for x in ("html", "json", "csv"))
    assert [cell for cell in PRIVATE[name] if str(cell) in said] == []
    assert json.loads(Path("a.json").read_text("utf-8"))["recipe"]["kinds"][name] == "private"
    assert read("t.csv", id=name).recipe.label == (name,)


def test_the_next_column_takes_its_place(planted):
    frame = planted(N).assign(mail=PRIVATE["連絡"], code=[f"R{n:03}" for n in range(N)])
    assert read(frame).recipe.label == ("code",)


@pytest.mark.parametrize(
    ("name", "form"),
    [("name", "Shop no. {}"), ("市区町村", "第{}町"), ("店舗名", "本町{}丁目店"),
     ("model", "Mazda RX{} Wag"), ("date", "20{:02}-01-05"), ("lot", "2024-{:04}")],
)  # fmt: skip
def test_other_names_still_label_rows(name, form, planted):
    assert read(planted(N).assign(**{name: list(map(form.format, range(N)))})).recipe.label == (
        name,
    )


def test_a_name_beside_email_addresses_is_a_persons(planted):
    assert read(planted(N).assign(name=PRIVATE["Full name"], to=PRIVATE["連絡"])).recipe.label == ()


@pytest.mark.parametrize(
    "heading",
    [
        "Name (optional)",
        "名前（任意）",
        "名前を入力してください",
        "1. Name",
        "Name:",
        "Name of student",
    ],
)
def test_a_forms_question_for_a_name_labels_no_row(heading):
    answers = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (24, 6))).add_prefix("Q")
    assert read(answers.assign(**{heading: SHOPS})).recipe.label == ()


def test_a_stray_cell_is_quoted_without_its_contact_details(save):
    rows = shops()
    rows[3][1], rows[4][1] = "call 090-1234-5678", "ask a@example.com"
    strays = read(save(text(rows))).column("sales").strays
    assert [stray.text for stray in strays] == ["call …", "ask …"]
