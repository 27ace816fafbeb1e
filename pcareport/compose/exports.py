"""Tables that only a spreadsheet has room for."""

import pandas as pd

from pcareport.compose.document import Section, Table
from pcareport.compose.view import View
from pcareport.text import Name, Number, Text, say

_MOST_CORRELATED = 500


def section(view: View) -> Section:
    analysis = view.analysis
    frames = {
        "eigenvectors": (analysis.eigenvectors, "f3"),
        "contributions": (analysis.contributions, "pct1"),
        "cos2": (analysis.cos2, "f3"),
    }
    if view.p <= _MOST_CORRELATED and (matrix := analysis.correlation(view.listed)) is not None:
        frames["correlation_matrix"] = (
            pd.DataFrame(matrix, analysis.variables, analysis.variables),
            "f3",
        )
    return Section("exports", [_table(name, *entry) for name, entry in frames.items()])


def _table(name: str, frame: pd.DataFrame, style: str) -> Table:
    rows: list[list[Text]] = [
        [Name(variable), *(Number(value, style) for value in values)]
        for variable, values in zip(frame.index, frame.to_numpy().tolist(), strict=True)
    ]
    header: list[Text] = [say("term.variable"), *map(Name, frame.columns)]
    return Table(name, say(f"caption.{name}"), header, rows)
