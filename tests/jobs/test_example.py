import re
import runpy
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pdfplumber

EXAMPLE = Path(__file__).parents[2] / "examples" / "monthly"
STORY = {
    "2025-12": ("level shifted (Alcohol, Fish, Meat)", None),
    "2026-01": ("level shifted (Alcohol, Fish, Meat)", None),
    "2026-04": ("rows jumped (Kawasaki)", "Kawasaki fell by"),
    "2026-07": ("rows gone (Nara)", "Nara is no longer in the data"),
    "2026-09": ("structure changed (Bakery)", "The structure has changed, in how Bakery relates"),
    "2026-12": ("level shifted (Alcohol, Fish, Meat)", "only repeat last year’s"),
}


def test_the_first_pages_tell_the_story(command, tmp_path):
    shutil.copy(EXAMPLE / "labels.csv", tmp_path)
    keys = (EXAMPLE / "job.toml").read_text("utf-8")
    Path("job.toml").write_text(keys, "utf-8")
    Path("quick.toml").write_text(keys.replace('"out/{period}.pdf", ', ""), "utf-8")
    generator = runpy.run_path(EXAMPLE / "generate.py")
    generator["main"](tmp_path / "data")
    for period in generator["PERIODS"]:
        quiet = "nothing to compare with" if period == "2025-11" else "no change"
        logged, printed = STORY.get(period, (quiet, None))
        job = "job.toml" if printed else "quick.toml"
        result = command("run", job, "--period", period, "--lang", "en", "--style", "brief")
        assert (result.status, result.out.split("; ")[1], result.err) == (0, logged, "")
        if printed:
            with pdfplumber.open(f"out/{period}.pdf") as pdf:
                (page,) = pdf.pages
                text = " ".join(page.extract_text().split())
            assert printed in text.replace("“", "").replace("”", "")


def test_the_scheduled_task_makes_up_for_a_missed_month():
    page = (EXAMPLE / "README.md").read_text("utf-8")
    task = ElementTree.fromstring(re.search("<Task .*</Task>", page, re.S)[0])
    settings = {each.tag.partition("}")[2]: each.text for each in task.find("{*}Settings")}
    assert settings["StartWhenAvailable"] == "true"
    assert settings["DisallowStartIfOnBatteries"] == settings["StopIfGoingOnBatteries"] == "false"
    assert len(task.find(".//{*}Months")) == 12
    assert all("libharfbuzz-subset0" in line for line in page.splitlines() if "libpango" in line)
