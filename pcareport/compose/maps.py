"""The rows as the pictures show them: coloured, named and marked, on axes that are captioned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcareport.analysis.order import runs_backwards
from pcareport.analysis.parts import Rows
from pcareport.analysis.poles import Poles, Subjects
from pcareport.compose import types
from pcareport.compose.document import Figure
from pcareport.compose.view import Axes, View, most_telling
from pcareport.errors import unknown
from pcareport.figures.cloud import ALL_NAMED_UP_TO, Arrows, Cloud, ColourScale
from pcareport.figures.compass import MapAxis
from pcareport.figures.map import Map
from pcareport.figures.style import MARKERS
from pcareport.shortening import is_asked
from pcareport.stats import Array
from pcareport.text import Component, Name, Number, Phrase, Text, say

_MOST_POINTS, _MOST_SEARCHED = 5_000, 50_000
_MOST_ATTRIBUTES = 12
_VISIBLY_APART = 0.4  # of the plane's variance, before rows are drawn around their means
Caption = Phrase | None


@dataclass(frozen=True)
class Grouping:
    """The types, or else the first column of groups."""

    names: Sequence[Text]
    codes: NDArray[np.intp]  # each held row's place in `names`, or −1
    title: Text
    slots: Sequence[int] = ()

    @property
    def are_types(self) -> bool:
        return bool(self.slots)

    def marked(self, highlight: Sequence[str]) -> list[int]:
        wanted = [Name(name) for name in highlight]
        return [at for at, name in enumerate(self.names) if name in wanted]


@dataclass(frozen=True)
class Cast:
    """Whom page 1 is about."""

    subjects: Subjects
    names: Sequence[Text]
    grouping: Grouping | None = None  # None where they are rows


def grouping_of(view: View, rows: Rows) -> Grouping | None:
    found, groups = view.analysis.types, view.analysis.groups
    if found and found.codes is not None:
        letters = [types.type_name(view, at) for at in range(found.count)]
        return Grouping(letters, found.codes, say("poles.types"), found.slots)
    if groups is None:
        return None
    held = set(rows.groups[groups.column])
    present = [name for name in groups.names if name in held]
    names = [Name(name) for name in present]
    codes = pd.Index(present).get_indexer(rows.groups[groups.column])
    return Grouping(names, codes, _title(view, groups.column))


def _title(view: View, column: str) -> Text:
    """A form's question cannot stand in for a noun."""
    has_no_noun = is_asked(column) and column not in view.analysis.labels
    return say("poles.groups") if has_no_noun else Name(column)


def cast_of(view: View) -> Cast | None:
    """Groups where the rows are many or anonymous and the groups differ; otherwise named rows."""
    rows, scores = view.analysis.rows, view.final.scores
    if rows is None or scores is None:
        return None
    is_few = view.rows_named and len(scores) <= ALL_NAMED_UP_TO
    grouping = None if is_few else grouping_of(view, rows)
    if grouping and not (grouping.are_types and view.rows_named):
        subjects = Subjects.of_groups(rows, scores, grouping.codes, len(grouping.names))
        is_asked_for = bool(grouping.marked(view.highlight))
        if subjects.displace(view.rows_named) or is_asked_for:
            return Cast(subjects, grouping.names, grouping)
    if not view.rows_named:
        return None
    return Cast(Subjects.of_rows(rows, scores), [Name(str(name)) for name in rows.names])


def check_highlights(view: View) -> None:
    rows = view.analysis.rows
    if rows is None or not view.highlight:
        return
    known = [name for groups in view.analysis.groupings for name in groups.names]
    if rows.labelled:
        known += [*map(str, rows.names), *view.sought]
    for name in view.highlight:
        if name not in known:
            raise unknown(say("kind.row_or_group"), name, known)


def cloud(view: View, rows: Rows, points: Array, most: int = _MOST_POINTS) -> Cloud:
    """The held rows at these coordinates, or a sample of them that keeps the extremes."""
    is_marked = np.isin(rows.names.astype(str), view.highlight) & rows.labelled
    drawn = np.arange(len(points))
    if len(points) > most:
        ranked = np.argsort(points[:, :2], axis=0)
        kept = np.union1d(np.flatnonzero(is_marked)[:50], [ranked[:3], ranked[-3:]])
        others = np.random.default_rng(0).permutation(np.setdiff1d(drawn, kept))
        drawn = np.union1d(kept, others[: most - len(kept)])
    if len(points) <= ALL_NAMED_UP_TO:
        for column in rows.groups.values():
            is_marked |= np.isin(column, view.highlight)
    is_named = view.rows_named or (rows.labelled and (is_marked.any() or bool(view.sought)))
    names = [str(name) for name in rows.names[drawn]] if is_named else []
    plain = Cloud(points[drawn], names, highlighted=np.flatnonzero(is_marked[drawn]).tolist())
    grouping = grouping_of(view, rows)
    if (scale := _colour_scale(rows, grouping)) is not None:
        return replace(plain, scale=replace(scale, values=scale.values[drawn]))
    if grouping is None or len(grouping.names) > len(MARKERS):
        return plain
    return replace(plain, groups=grouping.names, codes=grouping.codes[drawn], slots=grouping.slots)


def in_time_order(rows: Rows) -> NDArray[np.intp]:
    steps = np.arange(len(rows.names))
    return steps[::-1] if runs_backwards(rows.names.tolist()) else steps


def _colour_scale(rows: Rows, grouping: Grouping | None) -> ColourScale | None:
    if grouping and len(grouping.names) <= len(MARKERS):
        return None
    for column, values in rows.scales.items():
        if len(known := values[np.isfinite(values)]):
            style = "int" if (known == known.round()).all() else "num"
            ends = Number(known.min(), style), Number(known.max(), style)
            return ColourScale(Name(column), values, ends)
    if rows.dated and rows.labelled:
        order = in_time_order(rows)
        dates = Name(str(rows.names[order[0]])), Name(str(rows.names[order[-1]]))
        return ColourScale(say("figure.time"), order.astype(float), dates)
    return None


def named(variables: Sequence[str], chosen: list[int], ordered: bool) -> list[Name | Phrase]:
    """A run of ordered variables is named by its two ends."""
    if ordered and len(chosen) > 2:
        return [
            say("list.span", first=Name(variables[chosen[0]]), last=Name(variables[chosen[-1]]))
        ]
    return [Name(variables[at]) for at in chosen]


def map_axis(
    view: View, component: Component, share: float, loadings: Array, variables: Sequence[str]
) -> MapAxis:
    """An axis whose ends say what is high there, from standardised loadings."""
    ends = _ends(view, Poles.of(loadings, loadings), variables, False)
    return MapAxis(component, share, *ends)


def captioned(view: View, axes: Axes) -> list[MapAxis]:
    variables = view.analysis.variables
    return [
        MapAxis(axes.component(at), axes.shares[at], *_ends(view, poles, variables, view.ordered))
        for at, poles in enumerate(axes.poles)
    ]


def _ends(
    view: View, poles: Poles, variables: Sequence[str], ordered: bool
) -> tuple[Caption, Caption, tuple[Caption, Caption]]:
    """For the low end and the high, and the same more briefly."""

    def caption(end: int, most: int) -> Caption:
        way = "high" if end == poles.main or poles.kind == "contrast" else "low"
        chosen = poles.variables(end if way == "high" else poles.main)
        if poles.kind == "size":
            return say(f"end.size_{way}")
        key = f"end.faint_{way}" if poles.is_faint else f"end.{way}"
        names = view.rated(named(variables, chosen, ordered)[:most])
        return say(key, names=tuple(names)) if chosen else None

    return caption(-1, 2), caption(1, 2), (caption(-1, 1), caption(1, 1))


def map_figure(view: View, cast: Cast | None, height: float) -> Figure | None:
    """The rows on the final components. An anonymous cloud is only for a paper."""
    rows, axes = view.analysis.rows, view.final
    if rows is None or axes.scores is None:
        return None
    dots, found = cloud(view, rows, axes.scores).with_marked(view.sought), view.analysis.types
    says_something = cast or found or dots.scale or dots.highlighted
    if not (says_something or view.style == "paper"):
        return None
    if found and dots.groups and not view.bilingual:  # two languages leave no room for the marks
        dots = replace(dots, groups=types.legend(view))
    plot = Map(dots, captioned(view, axes), outlined=bool(found))
    if dots.names and len(dots.points) < len(rows.names):
        everyone = cloud(view, rows, axes.scores, _MOST_SEARCHED).with_marked(view.sought)
        plot = replace(plot, everyone=everyone)
    notes = [say("note.map", noun=view.noun)]
    if cast and cast.grouping:
        plot = _with_means(view, plot, cast.subjects, cast.grouping)
        key = "note.map_rows" if plot.rows_drawn else "note.map_means"
        notes = [say(key, column=cast.grouping.title, noun=view.noun)]
        if plot.attributes:
            notes.append(say("note.map_arrows"))
    if view.analysis.k == 1:
        notes.append(say("note.second_axis"))
    notes += view.sampled(len(dots.points) if plot.rows_drawn else len(rows.names))
    return Figure("map", say("caption.scores"), plot, height, note=notes)


def _with_means(view: View, plot: Map, subjects: Subjects, grouping: Grouping) -> Map:
    marked = grouping.marked(view.highlight)
    means = Cloud(
        subjects.scores, grouping.names, plot.cloud.groups, None, None, marked, grouping.slots
    )
    attributes = None
    is_paper = view.style == "paper"  # a reviewer expects to see the spread
    if len(grouping.names) <= len(MARKERS) and not (view.ordered or is_paper):
        shown = most_telling(view.final.loadings[:, :2], _MOST_ATTRIBUTES)
        attributes = Arrows(view.final.loadings[shown], [view.name(at) for at in shown])
    is_apart = subjects.separation >= _VISIBLY_APART and len(grouping.names) <= len(MARKERS)
    rows_drawn = is_apart or is_paper or grouping.are_types or bool(plot.cloud.highlighted)
    return replace(plot, means=means, attributes=attributes, rows_drawn=rows_drawn)
