"""A random table in a random combination of forms gives its own numbers, or a clear refusal."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.kit import beside, eigenvalues, read, text

from pcareport.errors import PcaReportError

SWAP_MARKS = str.maketrans(",.", ".,")
WIDEN = str.maketrans("0123456789", "０１２３４５６７８９")
FORMS = {
    "plain": lambda cell: cell.replace(",", ""),
    "thousands": lambda cell: cell,
    "triangle": lambda cell: cell.replace("-", "△"),
    "brackets": lambda cell: f"({cell[1:]})" if cell[0] == "-" else cell,
    "currency": lambda cell: f"${cell}",
    "unit": lambda cell: f"{cell}円",
    "percent": lambda cell: f"{cell.replace(',', '')}%",
    "wide": lambda cell: cell.translate(WIDEN),
}
NAMES = {
    "words": ["sales", "cost", "area", "lipid", "staff", "Jan", "rent"],
    "japanese": ["売上高", "来客数", "売場面積", "営業利益", "満足度", "在庫", "家賃"],
    "letters": list("xyzwuvt"),
    "years": list(range(2015, 2022)),
    "numbered": list(range(7)),
    "none": None,
}
EXTRAS = [
    "title",
    "label",
    "group",
    "serial",
    "year",
    "units",
    "total",
    "gap",
    "blank",
    "note",
    "margin",
]


@st.composite
def tables(draw):
    """The rows to write, the numbers that they stand for, and the separator."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p, places = draw(st.integers(8, 40)), draw(st.integers(2, 7)), draw(st.integers(0, 2))
    scale = 10 ** rng.uniform(0.5, 4, p)
    noise = rng.normal(size=(n, 1)) + rng.normal(size=(n, p))
    values = ((noise + rng.choice([0, 6], p)) * scale).round(places) + 0.0
    names = NAMES[draw(st.sampled_from(list(NAMES)))]
    extras = {extra for extra in EXTRAS if draw(st.booleans())}
    worded = names and isinstance(names[0], str)
    forms = [FORMS[draw(st.sampled_from(list(FORMS)))] for _ in range(p)]
    separator = draw(st.sampled_from(",;\t|"))
    european = places and draw(st.booleans())

    def typed(row):
        cells = [f"{value:,.{places}f}" for value in row]
        cells = [form(cell) for form, cell in zip(forms, cells, strict=True)]
        return [cell.translate(SWAP_MARKS) if european else cell for cell in cells]

    rows = [(names or [""] * p)[:p], *map(typed, values)]
    total = typed(values.sum(axis=0))
    if "gap" in extras:
        lost = draw(st.integers(0, n - 1))
        rows[lost + 1][rng.integers(p)] = draw(st.sampled_from(["", "NA", "-", "#N/A", "oops"]))
        values = np.delete(values, lost, axis=0)
    leading = {
        "group": ("kind", rng.choice(["town", "coast"], n), ""),
        "label": ("shop", [f"Shop {row}" for row in range(n)], "合計"),
        "year": ("year", rng.integers(2020, 2024, n), ""),
        "serial": ("No.", range(1, n + 1), ""),
    }
    for extra, (name, cells, foot) in leading.items():
        if extra in extras and (worded or extra in ("group", "label")):
            rows, total = beside(name, cells, rows, 0), [foot, *total]
    if "total" in extras and ("label" in extras or "gap" not in extras):
        rows.append(total)
    if "blank" in extras:
        rows.insert(draw(st.integers(1, n)), [])
    if "units" in extras and worded:
        rows.insert(1, [""] * (len(total) - p) + ["(kg)"] * p)
    rows = rows if names else rows[1:]
    rows = [["Monthly figures"], []] * ("title" in extras) + rows
    rows += [[], ["Source: our own survey"]] * ("note" in extras)
    return [[""] * ("margin" in extras) + row for row in rows], values, separator


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("forms") / "table"


@settings(max_examples=250)
@given(
    table=tables(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    container=st.sampled_from(["text", "gzip", "frame"]),
)
def test_same_eigenvalues_or_a_clear_refusal(path, table, encoding, ending, container):
    rows, values, separator = table
    content = text(rows, separator).replace("\n", ending).encode(encoding)
    path.write_bytes(gzip.compress(content) if container == "gzip" else content)
    data = path
    if container == "frame":
        columns = range(max(map(len, rows)))
        data = pd.read_csv(io.StringIO(text(rows)), names=columns, dtype=str)
        if not any(cell in rows[0] + rows[2] for cell in ("sales", "売上高", "x")):
            data = path  # a frame's names are given, so numeric ones cannot lie among its rows
    try:
        found = read(data).values
    except PcaReportError as error:
        # Only what no rule can tell may be refused, and the message must name the way out.
        assert any(option in str(error) for option in ("with --decimal", "--header none"))
        return
    assert found.shape == values.shape
    assert eigenvalues(found) == pytest.approx(eigenvalues(values), abs=1e-9)
