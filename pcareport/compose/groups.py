"""The section on groups: whether they differ, on which component, and in what."""

from itertools import pairwise

import numpy as np

from pcareport.analysis.parts import Association, Groups
from pcareport.analysis.portraits import FEWEST_UNSEEN
from pcareport.compose.document import Block, Paragraph, Section, Table
from pcareport.compose.marks import MARK_HEADER, marked_rows, means_table
from pcareport.compose.view import View, common_style
from pcareport.stats.groups import MOST_COMPARED, FTest
from pcareport.text import Name, Number, Phrase, Reference, Text, say, some

_ALL_LISTED_UP_TO, _LISTED_AT_EACH_END = 14, 6
_MOST_AXES, _MOST_AXES_IN_A_PAPER = 5, 10
_MARKED_ROWS = 18  # shared among all the groups, though each gets one
_LONGEST_CHAIN = 5
_SLIGHT = 0.03  # of a component's variance


def finding(view: View) -> list[Phrase]:
    """A sentence for each column, the one that says most first."""
    analysis = view.analysis
    found = [(_strength(groups), _conclusion(view, groups)) for groups in analysis.groupings]
    for column, link in analysis.scales.items():
        strength = 0 if link.clearest is None else link.correlations[link.clearest] ** 2
        found.append((strength, _association(view, column, link)))
    return [sentence for _, sentence in sorted(found, key=lambda each: -each[0])]


def highlighted(view: View) -> list[Phrase]:
    """What sets the user's own groups apart."""
    return [
        say(
            "groups.own_high" if marks[0].gap > 0 else "groups.own_low",
            name=Name(name),
            variable=view.rated([Name(marks[0].variable)]),
        )
        for groups in view.analysis.groupings
        if (portrait := view.analysis.portraits.get(groups.column))
        for name, marks, size in zip(groups.names, portrait.marks, portrait.sizes, strict=True)
        if name in view.highlight and marks and _may_be_shown(view, size)
    ]


def section(view: View) -> Section | None:
    analysis = view.analysis
    if not (conclusions := finding(view)):
        return None
    tables = [_means(view, groups, at) for at, groups in enumerate(analysis.groupings)]
    references = [Reference(table.name) for table in tables]
    guide = [say("groups.see", tables=references)] if tables else []
    if any(groups.final.overall for groups in analysis.groupings):
        tables.append(_tests(view))
        guide.append(say("groups.see_tests", table=Reference("groups")))
    if analysis.scales:
        tables.append(_correlations(view))
        guide.append(say("groups.see_correlations", table=Reference("group_correlations")))
    blocks: list[Block] = [Paragraph(conclusions, "lead"), Paragraph(guide), *tables]
    if view.complete:
        blocks += _every_variable(view)
    return Section("groups", blocks)


def _may_be_shown(view: View, size: int) -> bool:
    """The means of a tiny group of anonymous rows would give their values away."""
    return view.rows_named or size >= FEWEST_UNSEEN


def _strength(groups: Groups) -> float:
    effects = groups.final
    return float(effects.between[effects.significant[0]]) if effects.significant else 0


def _conclusion(view: View, groups: Groups) -> Phrase:
    effects, column = groups.final, Name(groups.column)
    if effects.overall is None:
        return say("groups.untested", column=column)
    if not effects.significant:
        return say("groups.together" if effects.differ else "groups.alike", column=column)
    at = effects.significant[0]
    means, share = effects.means[:, at], _strength(groups)
    return say(
        "groups.slight" if share < _SLIGHT else "groups.differ",
        column=column,
        component=view.final.component(at),
        share=share,
        high=Name(groups.names[means.argmax()]),
        low=Name(groups.names[means.argmin()]),
    )


def _association(view: View, column: str, link: Association) -> Phrase:
    if link.clearest is None:
        return say("groups.unrelated", column=Name(column))
    r, component = link.correlations[link.clearest], view.final.component(link.clearest)
    key = "groups.rises" if r > 0 else "groups.falls"
    return say(key, column=Name(column), component=component, r=r)


def _axes(view: View, count: int, telling: tuple[int, ...]) -> list[int]:
    """The components that a table has room for: those that tell most, then the first."""
    most = _MOST_AXES_IN_A_PAPER if view.style == "paper" else _MOST_AXES
    most = count if view.complete else most
    return sorted(list(dict.fromkeys([*telling, *range(count)]))[:most])


def _listed(view: View, groups: Groups, axis: int) -> list[int]:
    """From the highest mean on this axis to the lowest; of many, both ends and the highlighted."""
    order = np.argsort(-groups.final.means[:, axis], kind="stable").tolist()
    if view.complete or len(order) <= _ALL_LISTED_UP_TO:
        return order
    ends = order[:_LISTED_AT_EACH_END] + order[-_LISTED_AT_EACH_END:]
    return [at for at in order if at in ends or groups.names[at] in view.highlight]


def _means(view: View, groups: Groups, number: int) -> Table:
    analysis, effects = view.analysis, groups.final
    axes = _axes(view, effects.means.shape[1], effects.significant)
    leading = effects.significant[0] if effects.significant else 0
    listed = _listed(view, groups, leading)
    style = common_style(effects.means) if view.unscaled else view.decimals
    heads: list[list[Text]] = [
        [
            Name(groups.names[at]),
            Number(effects.sizes[at], "int"),
            *(Number(mean, style) for mean in effects.means[at, axes]),
        ]
        for at in listed
    ]
    header: list[Text] = [Name(groups.column), say("marks.size"), *map(view.final.component, axes)]
    notes = [say("groups.order", component=view.final.component(leading))]
    if len(axes) < effects.means.shape[1]:
        notes.append(say("groups.some_axes", shown=len(axes), k=effects.means.shape[1]))
    if len(listed) < len(groups.names):
        notes.append(say("groups.partial", count=len(groups.names), each=_LISTED_AT_EACH_END))

    rows, starts = heads, list(range(len(heads)))
    portrait = analysis.portraits.get(groups.column)
    if portrait and (view.complete or len(axes) <= _MOST_AXES):
        most = (
            1 if view.complete else max(1, _MARKED_ROWS // len(analysis.portraits) // len(listed))
        )
        marks = [
            portrait.marks[at][:most] if _may_be_shown(view, effects.sizes[at]) else None
            for at in listed
        ]
        rows, starts = marked_rows(heads, marks)
        header += MARK_HEADER
        notes.append(say("marks.note"))
    return Table(
        _table_name("group_means", number),
        say("caption.group_means", column=Name(groups.column)),
        header,
        rows,
        [*notes, *view.weighted, *view.sampled(analysis.shape.rows)],
        divided=starts[1:] if len(rows) > len(heads) else (),
        highlighted=[
            row
            for at, (start, end) in zip(listed, pairwise([*starts, len(rows)]), strict=True)
            if groups.names[at] in view.highlight
            for row in range(start, end)
        ],
        sortable=len(rows) == len(heads),
    )


def _tests(view: View) -> Table:
    """Components are tested one by one only where the overall test has found a difference."""
    rows: list[list[Text]] = []
    starts, notes = [], [say("groups.tests")]
    for groups in view.analysis.groupings:
        effects, column = groups.final, Name(groups.column)
        if effects.overall is None:
            continue
        starts.append(len(rows))
        rows.append([column, say("groups.overall"), "", *_test_cells(effects.overall), ""])
        for at in _axes(view, len(effects.tests), effects.significant) if effects.differ else ():
            share, test = Number(effects.between[at], "pct1"), _test_cells(effects.tests[at])
            rows.append(["", view.final.component(at), share, *test, _pairs(view, groups, at)])
        if effects.tested < len(groups.names):
            notes.append(say("groups.too_small", column=column, count=effects.tested))
    if len(rows) > len(starts):
        notes.insert(1, say("groups.follow_up"))
    if any(
        each.final.differ and each.final.tested > MOST_COMPARED for each in view.analysis.groupings
    ):
        notes.append(say("groups.largest_only", count=MOST_COMPARED))
    columns = ("column", "axis", "between", "f", "df1", "df2", "p", "pairs")
    header: list[Text] = [say(f"groups.{name}") for name in columns]
    if len(rows) == len(starts):  # no follow-ups, so two columns would stand empty
        header, *rows = ([*line[:2], *line[3:7]] for line in (header, *rows))
    return Table("groups", say("caption.group_tests"), header, rows, notes, divided=starts[1:])


def _test_cells(test: FTest) -> list[Text]:
    df1 = Number(test.df1, "int" if float(test.df1).is_integer() else "f1")
    f = Number(test.f, "f2" if test.f < 1e6 else "num")
    return [f, df1, Number(test.df2, "f1"), Number(test.p, "p")]


def _pairs(view: View, groups: Groups, axis: int) -> Text:
    """Few pairs are named, and many counted."""
    effects = groups.final
    pairs = effects.differing[axis]
    if not pairs:
        return "–"
    order = np.argsort(-effects.means[:, axis]).tolist()
    if len(pairs) == len(order) * (len(order) - 1) // 2 and len(order) <= _LONGEST_CHAIN:
        return _descending([groups.names[at] for at in order])
    if len(pairs) > 3 and view.style != "paper" and not view.complete:
        return say("groups.pair_count", count=len(pairs), total=effects.pairs_tested)
    named = [_descending([groups.names[at] for at in pair]) for pair in pairs]
    return say("list.plain", items=tuple(named) if view.complete else some(named, 6))


def _descending(names: list[str]) -> Text:
    first, *rest = names
    return say("groups.above", a=Name(first), b=_descending(rest)) if rest else Name(first)


def _correlations(view: View) -> Table:
    scales = view.analysis.scales
    clearest = tuple(link.clearest for link in scales.values() if link.clearest is not None)
    axes = _axes(view, view.final.loadings.shape[1], clearest)
    rows: list[list[Text]] = [
        [
            Name(column),
            *(Number(link.correlations[at], view.decimals, at == link.clearest) for at in axes),
        ]
        for column, link in scales.items()
    ]
    header: list[Text] = [say("groups.column"), *map(view.final.component, axes)]
    notes = [say("groups.bold")] if clearest else []
    notes += view.sampled(view.analysis.shape.rows)
    return Table("group_correlations", say("caption.group_correlations"), header, rows, notes)


def _every_variable(view: View) -> list[Table]:
    return [
        means_table(
            view,
            _table_name("group_variables", number),
            say("caption.group_variables", column=Name(groups.column)),
            list(map(Name, groups.names)),
            portrait,
        )
        for number, groups in enumerate(view.analysis.groupings)
        if (portrait := view.analysis.portraits.get(groups.column))
    ]


def _table_name(kind: str, number: int) -> str:
    return f"{kind}-{number + 1}" if number else kind
