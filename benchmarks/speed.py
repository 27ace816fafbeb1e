"""Time whole pcareport processes against the usual script, taking turns in one run.

Usage: python benchmarks/speed.py [--only small|split|tall] [MORE_TABLES.csv ...]
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import psutil
import tables

PCAREPORT = Path(sys.executable).with_name("pcareport")
USUAL = [sys.executable, Path(__file__).with_name("usual_script.py")]
LIBRARY = "import sys, pcareport; pcareport.report(sys.argv[1], 'out.pdf', lang='ja')"
HEADER = "| Case | pcareport | Usual script | Result | Target | |\n|---|--:|--:|---|---|---|"


def measure(command, watch_memory=False):
    """Seconds, and the peak in MB over all its processes, with shared pages counted once."""
    peak = 0
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)

        def watch():
            nonlocal peak
            while process.returncode is None:
                with contextlib.suppress(psutil.Error):
                    usage = [p.memory_full_info() for p in [process, *process.children(True)]]
                    peak = max(peak, sum(getattr(each, "pss", each.rss) for each in usage))
                time.sleep(0.1)

        if watch_memory:
            threading.Thread(target=watch, daemon=True).start()
        if process.wait():
            sys.exit(f"Failed: {command}")
        return time.perf_counter() - start, peak / 1e6


def race(*commands, rounds=3):
    """Median seconds of each command, after one round to warm the caches."""
    times = [[measure(command)[0] for command in commands] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:], strict=True)]


def report(table, lang="ja"):
    return [PCAREPORT, "report", table, "--lang", lang, "-o", "out.pdf"]


def row(case, ours, usual, target, memory=None):
    result, wanted, met = f"{usual / ours:.1f}x", f"{target}x", usual >= target * ours
    if memory:
        result, wanted = f"{result}, {memory:.0f} MB", f"{wanted}, 400 MB"
        met = met and memory <= 400
    verdict = "met" if met else "**missed**"
    print(
        f"| {case} | {ours:.2f} s | {usual:.2f} s | {result} | {wanted} | {verdict} |", flush=True
    )


def small(more):
    cases = {
        "iris": tables.REFERENCE / "iris.csv",
        "wine": tables.REFERENCE / "wine.csv",
        "47 named rows × 25": tables.named(47, 25),
        "survey, 2,800 × 25": tables.survey(),
        **{path.stem: path.resolve() for path in more},
    }
    for name, table in cases.items():
        library = [sys.executable, "-c", LIBRARY, table]
        usual, python, ja, both = race(
            [*USUAL, table, "out.pdf"], library, report(table), report(table, "both")
        )
        row(f"{name}: Python, cold, `ja`", python, usual, 2)
        row(f"{name}: the command, `ja`", ja, usual, 3)
        row(f"{name}: the command, `both`", both, usual, 2.5)


def split(_):
    lines = f"data = '{tables.branches(16)}'\nsplit = 'branch'\nlang = 'ja'\n"
    job = tables.kept("16.toml", lambda path: path.write_text(lines, "utf-8"))
    ours, once = race([PCAREPORT, "run", job], [*USUAL, tables.numeric(200, 12), "out.pdf"])
    row("16 reports from one job", ours, 16 * once, 8)


def tall(_):
    table = tables.numeric(1_000_000, 50)
    ours, usual = race(report(table), [*USUAL, table, "out.pdf"], rounds=2)
    row("1,000,000 × 50", ours, usual, 6, memory=measure(report(table), watch_memory=True)[1])


if __name__ == "__main__":
    cases = {case.__name__: case for case in (small, split, tall)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=cases)
    parser.add_argument("more", nargs="*", type=Path)
    arguments = parser.parse_args()
    print(HEADER)
    for name, case in cases.items():
        if arguments.only in (None, name):
            case(arguments.more)
