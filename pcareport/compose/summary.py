"""Page 1: what a manager must take away."""

from collections.abc import Sequence

from pcareport.compose.choice import decision, variance_kept
from pcareport.compose.document import Block, Bullets, Figure, Heading, Paragraph, Section, Table
from pcareport.compose.meaning import Meaning
from pcareport.compose.scores import group_finding
from pcareport.compose.source import omissions
from pcareport.compose.verdict import doubts, verdict
from pcareport.compose.view import View
from pcareport.fonts import text_width
from pcareport.options import Options
from pcareport.text import Number, Phrase, Text, Voice, say

_MOST_CAUTIONS = 4
_DETAIL = ((3, 8), (2, 8), (1, 8), (1, 6), (1, 4), (1, 3), (1, 2))  # names a side, components
_SLACK = 45  # a full page is overestimated, and the typesetter can squeeze it besides
_ROOM = 560  # points, between the key figures and the contents


def key_figures(view: View) -> list[tuple[Text, Text]]:
    return [
        (say("summary.size"), f"{view.analysis.n:,} × {view.p:,}"),
        (say("summary.k"), Number(view.analysis.k, "int")),
        (say("summary.kept"), Number(view.kept, "pct1")),
    ]


def cautions(sections: Sequence[Section]) -> list[Phrase]:
    """The gravest first."""
    raised = [each for section in sections for each in section.cautions if each.gravity]
    return [each.text for each in sorted(raised, key=lambda each: -each.gravity)]


def findings(view: View) -> list[Phrase]:
    analysis = view.analysis
    key = "summary.finding"
    if analysis.criteria["parallel"] == 0:
        key = "summary.no_finding"
    elif view.kept < analysis.settings.threshold - 1e-10:
        key = "summary.partial_finding"
    opening = say(key, n=analysis.n, p=view.p, k=analysis.k)
    kept = [view.final.component(at) for at in range(analysis.k)]
    named = []
    if analysis.k <= 4 and all(each.code in analysis.labels for each in kept):
        items = [say("list.share", name=each, share=view.final.shares[each.index]) for each in kept]
        named = [say("summary.named", items=items)]
    return [opening, variance_kept(view), *named, *group_finding(view), decision(view)]


def blocks(view: View, sections: Sequence[Section], options: Options) -> list[Block]:
    """As much detail as fits, and a picture if there is room left."""
    voice = Voice.of(options.lang, view.analysis.labels)
    room = _ROOM - 50 * (options.paper == "letter") - 35 * (options.lang == "both")
    room -= 28 * int(text_width(f"{options.title or ''}{options.subject or ''}", 21) // 400)
    opening, closing = _opening(view, options.note), _closing(view, sections)
    for names, components in _DETAIL:
        table = _components(view, names, components)
        if (spare := room - _height([*opening, table, *closing], voice)) >= -_SLACK:
            break
    return [*opening, table, *_overview(view, spare), *closing]


def _opening(view: View, note: str | None) -> list[Block]:
    page: list[Block] = [Paragraph(findings(view), "lead")]
    if note:
        page.insert(0, Paragraph([say("summary.note", note=note)], "note"))
    if comparison := view.analysis.comparison:
        is_calm = not (comparison.anything or comparison.identical or doubts(view.analysis))
        role = "verdict" if is_calm else "alert"
        page.insert(0, Paragraph(verdict(view), role))
    return page


def _closing(view: View, sections: Sequence[Section]) -> list[Block]:
    analysis = view.analysis
    page: list[Block] = []
    raised = cautions(sections)
    if len(raised) > _MOST_CAUTIONS:
        more = say("summary.more_cautions", count=len(raised) - _MOST_CAUTIONS + 1)
        raised = [*raised[: _MOST_CAUTIONS - 1], more]
    if raised:
        page += [Heading(say("summary.cautions")), Bullets(raised, "caution")]
    scope = omissions(analysis.reading)
    if analysis.settings.where:
        scope.insert(0, say("omitted.where", conditions=list(analysis.settings.where)))
    if scope:
        page.append(Paragraph(scope, "small"))
    return page


def _overview(view: View, room: float) -> list[Block]:
    plot = view.map()
    if plot is None or room < 140:
        return []
    notes = [say("note.overview"), *view.sampled(len(plot.cloud.points))]
    return [Figure("map", None, plot, min(room - 20, 290), note=notes)]


def _components(view: View, names: int, most: int) -> Table:
    analysis, axes = view.analysis, view.final
    components = [axes.component(at) for at in range(min(analysis.k, most))]
    rows: list[list[Text]] = [
        [
            component,
            Number(axes.shares[at], "pct1", strong=True),
            Meaning.of(axes.standardised[:, at], analysis.variables).line(names),
        ]
        for at, component in enumerate(components)
    ]
    terms = ("rotated" if analysis.rotation else "component", "ratio", "measures")
    is_named = any(component.code in analysis.labels for component in components)
    first = 0.2 if is_named or analysis.rotation else 0.12
    notes = [say("note.components", shown=len(rows), k=analysis.k)] * (len(rows) < analysis.k)
    header = [say(f"term.{term}") for term in terms]
    return Table("summary", None, header, rows, notes, widths=(first, 0.11, 0.89 - first))


def _height(page: list[Block], voice: Voice) -> float:
    """Roughly how tall these blocks are set, to see whether a picture fits beside them."""

    def lines(text: Text | Sequence[Text], width: float) -> float:
        first, *second = (text_width(line, 9.5) for line in voice.lines(text))
        return first // width + 1 + sum(0.88 * (0.92 * each // width + 1) for each in second)

    height = 0.0
    for block in page:
        match block:
            case Paragraph():
                height += 16.5 * lines(block.sentences, 425) + (10 if block.role == "small" else 22)
            case Bullets():
                height += sum(14.5 * lines(item, 480) + 3 for item in block.items)
            case Table():
                rows = [block.header, *block.rows]
                height += sum(12.5 * lines(row[2], 490 * block.widths[2]) + 6 for row in rows) + 16
            case Heading():
                height += 26
    return height
