"""The commands and code that the manual shows must run, and its links must lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import pcareport

ROOT = Path(__file__).parent.parent
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def folder(data, tmp_path):
    """The files that the manual speaks of."""
    shutil.copyfile(data / "awkward/clean.csv", tmp_path / "sales.csv")
    sales = pd.read_csv(tmp_path / "sales.csv")
    for month in (11, 12):
        noise = np.random.default_rng(month).integers(200, size=len(sales))
        path = tmp_path / f"sales-2026-{month}.csv"
        sales.assign(売上高=sales["売上高"] + noise).to_csv(path, index=False)
    (tmp_path / "labels.csv").write_text(blocks(ROOT / "docs/customising.md", "csv")[0], "utf-8")
    write_guides_files(tmp_path)
    return tmp_path


def write_guides_files(folder):
    random = np.random.default_rng(0)
    feelings = np.repeat(random.normal(size=(120, 2)), 3, axis=1) + random.normal(size=(120, 6)) / 2
    ratings = pd.DataFrame(np.digitize(feelings, [-1, -0.3, 0.3, 1])).add_prefix("Q")
    words = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"]))
    lines = pd.DataFrame(
        {
            "date": pd.Timestamp("2026-11-01")
            + pd.to_timedelta(random.integers(61, size=900), "D"),
            "shop": random.choice(list("ABCDEFGHIJKL"), 900),
            "category": random.choice(["fish", "meat", "fruit", "bread"], 900),
            "sales": random.integers(100, 9000, 900),
        }
    )
    for name, branch in (("responses.csv", "Branch"), ("回答.csv", "利用店舗")):
        answers = ratings.map(words.get).assign(**{branch: ["east", "west"] * 60})
        answers.to_csv(folder / name, index=False)
    lines.to_csv(folder / "ledger.csv", index=False)
    lines.to_csv(folder / "明細.csv", index=False, header=["日付", "店舗", "分類", "売上"])
    for name in ("items.sav", "調査.sav"):
        pyreadstat.write_sav(ratings, folder / name)


@pytest.mark.parametrize(
    "page", [page for page in MANUAL if blocks(page, "(?:sh|python)")], ids=lambda page: page.name
)
def test_examples_run(page, folder):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [["-m", *shlex.split(x, comments=True)] for x in lines if x.startswith("pcareport")]
    for command in commands + [["-c", code] for code in blocks(page, "python")]:
        done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True)
        assert (done.returncode, done.stderr.decode()) == (0, ""), command


def test_both_forms_of_labels_name_the_first_component(folder):
    (folder / "labels.toml").write_text(blocks(ROOT / "docs/customising.md", "toml")[0], "utf-8")
    for name in ("labels.csv", "labels.toml"):
        labels = pcareport.analyze(folder / "sales.csv", labels=folder / name).labels
        assert labels["PC1"] == {"ja": "店舗の規模", "en": "Store size"}


@pytest.mark.parametrize(
    "page", [*MANUAL, *ROOT.glob("examples/**/README.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
