"""What moved, as page 1 shows it: the verdict, the variables in their units, and the map."""

from dataclasses import replace
from functools import reduce

import numpy as np

from pcareport.analysis.comparison import Comparison, Level, RowMove, Tracks
from pcareport.analysis.parts import Rows
from pcareport.compose.document import Block, Bullets, Figure, Paragraph, Table
from pcareport.compose.maps import cloud, map_axis
from pcareport.compose.verdict import baseline_name, doubts, news
from pcareport.compose.view import View
from pcareport.figures.map import Map
from pcareport.text import Component, Name, Number, Phrase, Text, say

_VARIABLES = 3
_MARKED, _ARROWS = 5, 60
_MAP_HEIGHT = 250
_NONE = "–"


def first_page(view: View) -> list[Block]:
    comparison = view.analysis.comparison
    if comparison is None:
        return []
    headline, points = news(view, comparison)
    is_calm = comparison.verdict == "unchanged" and not comparison.identical
    is_calm = is_calm and not doubts(view.analysis)
    blocks: list[Block] = [Paragraph(headline, "verdict" if is_calm else "alert")]
    if comparison.identical:
        return blocks
    blocks.append(Bullets([reduce(_joined, point) for point in points], "findings"))
    count = (
        _VARIABLES if view.bilingual or len(comparison.shifted) <= _VARIABLES else _VARIABLES + 2
    )
    blocks.append(level_table(view, comparison, "moves", None, count))
    if comparison.tracks and view.analysis.rows:
        blocks.append(_map(view, view.analysis.rows, comparison, comparison.tracks))
    return blocks


def _joined(first: Phrase, second: Phrase) -> Phrase:
    return say("change.joined", first=first, second=second)


def level_table(
    view: View, comparison: Comparison, name: str, caption: Text | None, most: int
) -> Table:
    """The variables that moved most."""
    levels = comparison.largest_levels[:most]
    year_ago = comparison.year_ago
    shows_year = year_ago and year_ago.period != comparison.baseline.period
    on_year = {level.name: level for level in year_ago.levels} if year_ago and shows_year else {}
    shifted_on_year = year_ago.shifted if year_ago else ()

    def cells(level: Level) -> dict[str, Text | None]:
        strong = level.name in comparison.shifted
        are_shares = view.analysis.recipe.transform == "share"
        style, difference = (
            "pct1" if are_shares else f"f{_style(level)}",
            level.after - level.before,
        )
        return {
            "variable": Name(level.name) if caption else say("list.plain", items=Name(level.name)),
            "mean_before": Number(level.before, style),
            "mean_now": Number(level.after, style),
            "difference": None if are_shares else Number(difference, f"s{_style(level)}", strong),
            "points": Number(100 * difference, "s1", strong) if are_shares else None,
            "growth": percent(level, strong),
            "shift": Number(level.shift, "s2", strong) if caption or level.growth is None else None,
            "on_year": percent(on_year.get(level.name), level.name in shifted_on_year),
            "rose": Number(level.rose, "int") if level.rose + level.fell else None,
            "fell": Number(level.fell, "int") if level.rose + level.fell else None,
        }

    return table_by_terms(name, caption, list(map(cells, levels)))


def table_by_terms(name: str, caption: Text | None, rows: list[dict[str, Text | None]]) -> Table:
    """A column with nothing to say is left out."""
    terms = [term for term in rows[0] if any(row[term] is not None for row in rows)]
    header = [say(f"term.{term}") for term in terms]
    return Table(name, caption, header, [[row[term] or _NONE for term in terms] for row in rows])


def _style(level: Level) -> int:
    """Decimals that give the larger mean four digits."""
    largest = max(abs(level.before), abs(level.after))
    return next((digits for digits in range(8) if largest * 10**digits >= 1000), 8)


def percent(level: Level | RowMove | None, strong: bool) -> Number | None:
    if level is None or level.growth is None:
        return None
    return Number(100 * level.growth, "s1", strong)


def _map(view: View, rows: Rows, comparison: Comparison, tracks: Tracks) -> Figure:
    axes = [
        map_axis(view, Component(number, tracks.prefix), share, loadings, tracks.variables)
        for number, share, loadings in zip(
            tracks.numbers, tracks.shares, tracks.loadings.T, strict=True
        )
    ]
    dots = cloud(view, rows, tracks.after, most=len(tracks.after))
    places = {name: at for at, name in enumerate(dots.names)}
    told = [*comparison.rows_jumped[:_MARKED], *comparison.rows_new[:_MARKED]]
    dots = replace(dots, highlighted=[*dots.highlighted, *(places[label] for label in told)])
    notes = [say("note.moves", since=baseline_name(comparison))]

    before = tracks.before.copy()
    if comparison.paired > _ARROWS:
        lengths = np.nan_to_num(np.linalg.norm(tracks.after - before, axis=1))
        lengths[list(dots.highlighted)] = np.inf
        before[np.argsort(-lengths, kind="stable")[_ARROWS:]] = np.nan
        notes.append(say("note.longest_moves", count=_ARROWS))
    if gone := comparison.rows_gone[:_MARKED]:
        dots = dots.with_marked({label: tracks.gone[label] for label in gone})
        before = np.vstack([before, np.full((len(gone), 2), np.nan)])
        notes.append(say("note.ringed_gone"))
    return Figure("map", None, Map(dots, axes, before=before), _MAP_HEIGHT, note=notes)
