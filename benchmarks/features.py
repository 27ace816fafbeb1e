"""Time each feature as a whole process, on a small table and a large one.

Usage: python benchmarks/features.py
"""

import sys

import numpy as np
import tables
from speed import PCAREPORT, measure

SIZES = {"500 × 12": (500, 12), "100,000 × 20": (100_000, 20)}


def cases(n, p):
    frame, table = tables.frame(n, p), tables.numeric(n, p)

    def saved(suffix, write):
        return tables.kept(f"{n}x{p}{suffix}", write)

    def report(*words, data=table, output="out.json"):
        return [PCAREPORT, "report", data, "--lang", "ja", "-o", output, *words]

    def python(code):
        return [sys.executable, "-c", f"import pcareport, pandas, sys; {code}", table]

    named = frame.assign(店舗=[f"第{i}店" for i in range(n)])
    grouped = (frame * 1000).map("{:,.0f}".format)
    gappy = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)
    readers = {
        "CSV": table,
        "gzip": saved(".csv.gz", lambda path: frame.to_csv(path, index=False)),
        "CP932 with labels": saved("-sjis.csv", lambda x: named.to_csv(x, encoding="cp932")),
        "thousands commas": saved("-commas.csv", lambda path: grouped.to_csv(path, index=False)),
        "decimal commas": saved("-eu.csv", lambda path: frame.to_csv(path, sep=";", decimal=",")),
        "Excel": saved(".xlsx", lambda path: frame.to_excel(path, index=False)),
        "Parquet": saved(".parquet", frame.to_parquet),
    }
    earlier = tables.as_csv(f"{n}x{p}-earlier", lambda: tables.frame(n, p, seed=1))
    baseline = saved(".json", lambda path: measure(report(data=earlier, output=path)))
    job = f"data = '{table}'\nbaseline = '{baseline}'\nlang = 'ja'\n"
    return {
        **{f"read {name}": report(data=path) for name, path in readers.items()},
        **{
            f"write {x}": report(output=f"out{x}")
            for x in [".pdf", ".html", ".docx", ".xlsx", ".tex", ".csv"]
        },
        "`--figures`": report("--figures", "figures"),
        "`--missing impute`": report(
            "--missing", "impute", data=tables.as_csv(f"{n}x{p}-gaps", lambda: gappy)
        ),
        "`--rotate promax`": report("--rotate", "promax"),
        "`--baseline`": report("--baseline", baseline),
        "`inspect`": [PCAREPORT, "inspect", table],
        "`apply`": [PCAREPORT, "apply", baseline, table, "-o", "out.csv"],
        "`run`, to PDF with a baseline": [
            PCAREPORT,
            "run",
            saved(".toml", lambda x: x.write_text(job)),
        ],
        "`analyze(frame)`": python("pcareport.analyze(pandas.read_csv(sys.argv[1]))"),
        "`report(path)`, to PDF": python("pcareport.report(sys.argv[1], 'out.pdf', lang='ja')"),
    }


if __name__ == "__main__":
    columns = [cases(*size) for size in SIZES.values()]
    print(f"| Feature | {' | '.join(SIZES)} |\n|---|--:|--:|")
    for name in columns[0]:
        seconds = (min(measure(column[name])[0] for _ in range(2)) for column in columns)
        print(f"| {name} | {' | '.join(f'{each:.1f} s' for each in seconds)} |", flush=True)
