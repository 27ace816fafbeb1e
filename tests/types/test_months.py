import json

import pandas as pd

from pcareport.cli.main import main


def test_a_job_keeps_its_letters_across_a_month_without_types(shops, tmp_path):
    months = {"2026-01": (30, 20, 10), "2026-02": (60,), "2026-03": (10, 20, 30)}
    (tmp_path / "job.toml").write_text(
        'data = "{period}.csv"\noutput = "out/{period}.json"\nhistory = "history"\n'
    )
    found = []
    for seed, (month, sizes) in enumerate(months.items()):
        shops(sizes, seed)[0].to_csv(tmp_path / f"{month}.csv", index=False)
        assert main(["run", str(tmp_path / "job.toml"), "--period", month]) == 0
        types = json.loads((tmp_path / "out" / f"{month}.json").read_bytes())["types"]
        found.append(types and dict(zip(types["letters"], types["sizes"], strict=True)))
    assert found == [{"A": 30, "B": 20, "C": 10}, None, {"A": 10, "B": 20, "C": 30}]


def test_apply_gives_new_rows_the_types_that_were_found_unasked(shops, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new, truth = shops((5, 5, 5), seed=1)
    new.to_csv("new.csv", index=False)
    shops()[0].to_csv("old.csv", index=False)
    assert main(["report", "old.csv", "--rank", "PC1", "-o", "old.json"]) == 0
    assert main(["apply", "old.json", "new.csv", "-o", "scores.csv"]) == 0
    scores = pd.read_csv("scores.csv")
    assert scores["type"].tolist() == ["ABC"[code] for code in truth]
    assert scores["rank"].tolist() == scores["PC1"].rank(ascending=False).tolist()
