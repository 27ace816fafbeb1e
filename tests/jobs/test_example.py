import runpy
import shutil
from pathlib import Path

import pdfplumber
from cli.harness import finish, posix_only, start

EXAMPLE = Path(__file__).parents[2] / "examples" / "monthly"


def verdict(path):
    """The English that page 1 has on the comparison."""
    with pdfplumber.open(path, pages=[1]) as pdf:
        lines = pdf.pages[0].extract_text().splitlines()
    first = next((at for at, line in enumerate(lines) if line.startswith("The structure")), None)
    return "" if first is None else " ".join(lines[first : first + 8])


@posix_only
def test_the_first_pages_show_when_the_change_came_and_what_it_was(tmp_path):
    for name in ("job.toml", "labels.csv"):
        shutil.copy(EXAMPLE / name, tmp_path)
    generator = runpy.run_path(EXAMPLE / "generate.py")
    generator["main"](tmp_path / "data")
    said = {}
    for period in generator["PERIODS"]:
        result = finish(start("run", tmp_path / "job.toml", "--period", period, env={}, cwd="/"))
        assert (result.status, result.out.count("\n"), result.err) == (0, 1, "")
        said[period] = verdict(tmp_path / "out" / f"{period}.pdf")

    change = said.pop("2026-10")
    assert "has changed since 2026-09" in change and "Complaints" in change
    assert said.pop("2026-07") == ""
    assert len(said) == 4 and all("no clear change" in text for text in said.values())


def test_init_picks_the_month_from_one_growing_file(planted, tmp_path):
    dates = ["2026/10/5"] * 50 + ["2026/11/5"] * 70
    planted(120).assign(day=dates).to_csv(tmp_path / "all.csv", index=False)
    assert "--period 2026-11" in finish(start("init", "all.csv", cwd=tmp_path)).out
    assert "70 rows" in finish(start("run", "job.toml", "--period", "2026-11", cwd=tmp_path)).out
