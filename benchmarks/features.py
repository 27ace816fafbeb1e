"""Time each feature as a whole process, on a small table and a large one.

Usage: python benchmarks/features.py [WORD]    With a word, only the features that hold it.
"""

import json
import sys

import numpy as np
import pandas as pd
import tables
from speed import PCAREPORT, measure

SIZES = {"500 × 12": (500, 12), "100,000 × 20": (100_000, 20)}
LIBRARY = "import json, sys, pcareport; pcareport.report(*sys.argv[1:3], **json.loads(sys.argv[3]))"
SCALE = ["never", "rarely", "at times", "often", "mostly", "always"]


def cases(n, p):
    """By name: the data, the output and the options."""

    def csv(name, make):
        return tables.as_csv(f"{n}x{p}-{name}", make)

    def saved(suffix, write):
        return tables.kept(f"{n}x{p}{suffix}", write)

    frame, plain = tables.frame(n, p).abs(), csv("positive", lambda: tables.frame(n, p).abs())
    shops = pd.Series([f"第{i}店" for i in range(n)], name="shop")
    areas = np.resize(["東", "西", "南", "北"], n)
    named = csv("shops", lambda: frame.assign(shop=shops))
    grouped = csv("areas", lambda: frame.assign(area=areas))
    ratings = csv("ratings", lambda: tables.ratings(n, p))
    worded = csv("worded", lambda: tables.ratings(n, p).map(lambda x: SCALE[int(x) - 1]))
    ledger = csv("ledger", lambda: frame.assign(shop=shops).melt("shop"))
    turned = csv("turned", lambda: frame.assign(gene=shops))
    sheet = csv("sheet", lambda: pd.DataFrame({"shop": shops, "area": areas}))
    earlier = csv("earlier", lambda: tables.frame(n, p, seed=1).assign(shop=shops))
    baseline = saved("-earlier.json", lambda path: measure(command(earlier, path, {})))
    commas = csv("commas", lambda: (frame * 1000).map("{:,.0f}".format))
    readers = {
        "gzip": saved(".csv.gz", lambda path: frame.to_csv(path, index=False)),
        "CP932": saved(
            "-sjis.csv", lambda path: frame.set_index(shops).to_csv(path, encoding="cp932")
        ),
        "thousands commas": commas,
        "Excel": saved(".xlsx", lambda path: frame.to_excel(path, index=False)),
        "Parquet": saved(".parquet", frame.to_parquet),
        "SPSS": saved(".sav", lambda path: write_sav(frame, path)),
    }
    with_options = [
        (ledger, {"pivot": "shop,variable,value"}),
        (turned, {"transpose": True, "top": min(n, 1000)}),
        (named, {"join": str(sheet)}),
        (worded, {"levels": ",".join(SCALE)}),
        (grouped, {"dummies": "area"}),
        (plain, {"weight": "item1"}),
        (plain, {"per": "item1"}),
        (plain, {"transform": "clr"}),
        (csv("gaps", lambda: tables.with_gaps(frame, 0.1)), {"missing": "impute"}),
        (plain, {"correlation": "spearman"}),
        (ratings, {"correlation": "polychoric"}),
        (ratings, {"rotate": "oblimin"}),
        (named, {"types": 4}),
        (named, {"rank": "PC1"}),
        (grouped, {"group": "area"}),
        (named, {"baseline": str(baseline)}),
        (plain, {"style": "brief"}),
        (plain, {"style": "paper"}),
    ]
    formats = (".html", ".pptx", ".docx", ".xlsx", ".tex", ".json", ".csv")
    return {
        "the default PDF": (plain, "out.pdf", {}),
        **{f"read {name}": (path, "out.pdf", {}) for name, path in readers.items()},
        **{title(options): (data, "out.pdf", options) for data, options in with_options},
        **{f"write {suffix}": (named, f"out{suffix}", {}) for suffix in formats},
    }


def write_sav(frame, path):
    import pyreadstat

    pyreadstat.write_sav(frame, path)


def title(options):
    name, value = next(iter(options.items()))
    is_a_mode = name in ("transform", "missing", "correlation", "rotate", "types", "style")
    return f"`--{name} {value}`" if is_a_mode else f"`--{name}`"


def command(data, output, options):
    flags = [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()
    ]
    return [PCAREPORT, "report", data, "--lang", "ja", "-o", output, *flags]


def python(data, output, options):
    return [sys.executable, "-c", LIBRARY, data, output, json.dumps({"lang": "ja"} | options)]


def job(data, output, options):
    keys = {"data": str(data), "output": f"job/{output}", "lang": "ja"} | options
    path = tables.FOLDER / "feature.toml"
    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
    return [PCAREPORT, "run", path]


if __name__ == "__main__":
    columns = [cases(*size) for size in SIZES.values()]
    titles = [f"{size}: command, Python, job" for size in SIZES]
    print(f"| Feature | {' | '.join(titles)} |\n|---|--:|--:|")
    for name in (name for name in columns[0] if "".join(sys.argv[1:]) in name):
        cells = (
            ", ".join(f"{measure(way(*column[name]))[0]:.1f}" for way in (command, python, job))
            for column in columns
        )
        print(f"| {name} | {' s | '.join(cells)} s |", flush=True)
