"""Time whole pcareport processes against the usual script, taking turns in one run.

Usage: python benchmarks/speed.py [--only WORD] [MORE_TABLES.csv ...]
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
READ_AND_SVD = (
    "import sys, numpy, pandas; x = pandas.read_csv(sys.argv[1]).to_numpy(); "
    "numpy.linalg.svd(x - x.mean(0), full_matrices=False)"
)
READ_CSV = "import sys, pandas; pandas.read_csv(sys.argv[1])"
READ = """
import sys
from pcareport.options import Options
from pcareport.read.source import Source
from pcareport.read.table import open_table
table = open_table(sys.argv[1], Options())
Source.of(table, Options()).settle(None)
table.checksums.result()
"""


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


def race(*commands, rounds=5):
    """Median seconds of each command, after one round to warm the caches."""
    times = [[measure(command)[0] for command in commands] for _ in range(rounds + 1)]
    return [median(column) for column in zip(*times[1:], strict=True)]


def report(table, lang="ja"):
    return [PCAREPORT, "report", table, "--lang", lang, "-o", "out.pdf"]


def row(case, ours, theirs, result, target, met):
    verdict = "met" if met else "**missed**"
    print(
        f"| {case} | {ours:.2f} s | {theirs:.2f} s | {result} | {target} | {verdict} |", flush=True
    )


def small(more):
    cases = {
        "iris": tables.REFERENCE / "iris.csv",
        "wine": tables.REFERENCE / "wine.csv",
        "survey, 2,800 × 25": tables.survey(),
        "600 × 40": tables.numeric(600, 40),
        "20,000 × 9": tables.numeric(20_000, 9),
        **{path.stem: path.resolve() for path in more},
    }
    for name, table in cases.items():
        *ours, usual = race(report(table), report(table, "both"), [*USUAL, table, "out.pdf"])
        for lang, seconds, target in zip(("ja", "both"), ours, (2, 1.7), strict=True):
            ratio = usual / seconds
            row(f"{name}, `{lang}`", seconds, usual, f"{ratio:.1f}x", f"{target}x", ratio >= target)


def tall(_):
    table = tables.numeric(1_000_000, 50)
    ours, usual = race(report(table), [*USUAL, table, "out.pdf"], rounds=3)
    memory = measure(report(table), watch_memory=True)[1]
    result = f"{usual / ours:.1f}x, {memory:.0f} MB"
    row("1,000,000 × 50", ours, usual, result, "2x, 400 MB", usual >= 2 * ours and memory <= 400)
    longer, larger = measure(report(tables.repeated(table, 10)), watch_memory=True)
    result = f"{longer / ours:.1f}x as long, {larger:.0f} MB"
    met = longer <= 11 * ours and larger <= 1.15 * memory
    row("10,000,000 × 50, against our million", longer, ours, result, "11x, same memory", met)


def split(_):
    def job(count):
        lines = f"data = '{tables.branches(count)}'\nsplit = 'branch'\nlang = 'ja'\n"
        return [PCAREPORT, "run", tables.kept(f"{count}.toml", lambda path: path.write_text(lines))]

    ours, once = race(job(16), [*USUAL, tables.numeric(200, 12), "out.pdf"], rounds=3)
    ratio = 16 * once / ours
    row("16 reports from one job", ours, 16 * once, f"{ratio:.1f}x", "4x", ratio >= 4)
    (some, few), (longer, many) = measure(job(40), True), measure(job(200), True)
    result = f"{many:.0f} MB against {few:.0f} MB"
    row("200 reports, against our 40", longer, some, result, "flat memory", many <= 1.15 * few)


def wide(_):
    for n, p in ((200, 20_000), (20_000, 2_000)):
        table = tables.numeric(n, p)
        ours, plain = race(report(table), [sys.executable, "-c", READ_AND_SVD, table], rounds=1)
        result = f"{ours / plain:.1f}x as long"
        row(f"{n:,} × {p:,}, against read and SVD", ours, plain, result, "3x", ours <= 3 * plain)


def checks(more):
    plain = [sys.executable, Path(__file__).with_name("without_checks.py")]
    for table in (tables.REFERENCE / "wine.csv", tables.survey(), *more[:1]):
        command = report(table.resolve())
        ours, bare = race(command, plain + command[1:], rounds=9)
        case = f"{table.stem}, against a report without checks or tags"
        row(case, ours, bare, f"{ours / bare - 1:+.0%}", "+20%", ours <= 1.2 * bare)


def reading(_):
    for n, p in ((600, 40), (100_000, 20), (200_000, 50), (1_000_000, 50), (20_000, 2_000)):
        commands = ([sys.executable, "-c", code, tables.numeric(n, p)] for code in (READ, READ_CSV))
        ours, plain = race(*commands, rounds=9)
        case, ratio = f"reading {n:,} × {p:,}, against `read_csv`", ours / plain
        row(case, ours, plain, f"{ratio:.2f}x as long", "1.3x", ratio <= 1.3)


def start(_):
    commands = {
        "--help": [PCAREPORT, "--help"],
        "--version": [PCAREPORT, "--version"],
        "import pcareport": [sys.executable, "-c", "import pcareport"],
    }
    *ours, pandas = race(*commands.values(), [sys.executable, "-c", "import pandas"])
    for name, seconds in zip(commands, ours, strict=True):
        ratio = pandas / seconds
        row(f"`{name}`, against `import pandas`", seconds, pandas, f"{ratio:.0f}x", "1x", ratio > 1)


if __name__ == "__main__":
    cases = {case.__name__: case for case in (small, tall, split, wide, checks, reading, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=cases)
    parser.add_argument("more", nargs="*", type=Path)
    arguments = parser.parse_args()
    print("| Case | pcareport | Yardstick | Result | Target | |\n|---|--:|--:|---|---|---|")
    for name, case in cases.items():
        if arguments.only in (None, name):
            case(arguments.more)
