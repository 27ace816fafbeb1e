"""Page 1: what a manager must take away."""

from collections.abc import Sequence
from dataclasses import replace

from pcareport.compose import groups, ranking, types
from pcareport.compose.document import Block, Bullets, Figure, Paragraph, Section
from pcareport.compose.maps import Cast, map_figure
from pcareport.compose.meaning import Meaning, poles_table
from pcareport.compose.moves import first_page
from pcareport.compose.scores import timeline, variables_figure
from pcareport.compose.source import omissions
from pcareport.compose.view import View
from pcareport.figures.cloud import ALL_NAMED_UP_TO
from pcareport.figures.map import Map
from pcareport.figures.style import LOWEST
from pcareport.shortening import shared_question
from pcareport.text import Name, Number, Phrase, Text, say

_MANY_NAMES, _CROWDED_HEIGHT = 30, 270
_MAP_HEIGHT = 290  # unless a typesetter finds more room


def key_figures(view: View) -> list[tuple[Text, Text]]:
    return [
        (say("summary.size"), f"{view.analysis.n:,} × {view.p:,}"),
        (say("summary.k"), Number(view.analysis.k, "int")),
        (say("summary.kept"), Number(view.kept, "pct1")),
    ]


def scope(view: View) -> Phrase:
    """The size, k and the variance kept, in one line."""
    rows = view.counted(view.analysis.n)
    key = "summary.scope_rotated" if view.analysis.rotation else "summary.scope"
    return say(key, rows=rows, p=view.p, k=view.analysis.k, kept=view.kept)


def cautions(sections: Sequence[Section]) -> list[Phrase]:
    """The gravest first."""
    raised = [each for section in sections for each in section.cautions if each.gravity]
    return [each.text for each in sorted(raised, key=lambda each: -each.gravity)]


def headline(view: View, cast: Cast | None) -> list[Phrase]:
    if view.analysis.checks.no_structure:
        return [say("finding.none", p=view.p)]
    sentences = Meaning(view, cast, 0).sentences()
    if view.analysis.rotation and cast is None:
        count = sum(1 for block in view.final.blocks(view.analysis.k) if block)
        if count > 1:
            sentences.insert(0, say("finding.sets", p=view.p, count=count))
    return sentences


def blocks(
    view: View, cast: Cast | None, raised: Sequence[Phrase], note: str | None
) -> list[Block]:
    """In a job what moved comes first, and the finding follows the map."""
    news = first_page(view)
    page: list[Block] = [block for block in news if not isinstance(block, Figure)]
    if note:
        page.append(Paragraph([say("summary.note", note=note)], "note"))
    moves = next((block for block in news if isinstance(block, Figure)), None)
    picture = moves or map_figure(view, cast, _MAP_HEIGHT) or variables_figure(view, _MAP_HEIGHT)
    is_crowded = _is_crowded(picture) and not news
    picture = replace(picture.unnumbered(), least_height=_CROWDED_HEIGHT if is_crowded else LOWEST)
    if news:
        page += [picture, Paragraph(headline(view, cast))]
    else:
        findings = _findings(view, cast, tersely=is_crowded and view.bilingual)
        page += [Paragraph(headline(view, cast), "headline"), *findings, picture]
        if over_time := timeline(view, 2):
            page.append(replace(over_time.unnumbered(), note=()))
    # The sets show the poles themselves, and news in two languages leaves them no room.
    if picture.name != "sets" and not (news and view.bilingual):
        page.append(poles_table(view, cast, *_detail(view, cast, bool(news))))
    return page + _closing(view, raised)


def _is_crowded(picture: Figure) -> bool:
    """A map with a name on each of many rows is worth more than the text that it displaces."""
    names = picture.plot.cloud.names if isinstance(picture.plot, Map) else ()
    return _MANY_NAMES <= len(names) <= ALL_NAMED_UP_TO


def _detail(view: View, cast: Cast | None, has_news: bool) -> tuple[int, int]:
    """How many components the table of poles has, and how many names at each end."""
    k = view.analysis.k
    if has_news:
        return min(k, 2), 2
    if cast is None or view.analysis.rotation:  # then the components themselves are the finding
        return min(k, 6), 3 if k <= 4 else 2
    roomy = 2 if view.bilingual else 3
    return min(k, roomy + 1), 3 if k <= roomy else 2


def _findings(view: View, cast: Cast | None, tersely: bool) -> list[Block]:
    """Tersely, the second component is left to the map and the poles."""
    items: list[Text] = []
    has_second = view.analysis.k > 1 and not view.analysis.checks.no_structure
    if has_second and not tersely and (second := Meaning(view, cast, 1).sentences()):
        items.append(
            second[0] if len(second) == 1 else say("finding.two", a=second[0], b=second[1])
        )
    items += types.finding(view) + ranking.finding(view)
    if not (cast and cast.grouping and not cast.grouping.are_types and _names_groups(view, cast)):
        items += groups.finding(view)[:1]
    items += groups.highlighted(view)[:1]
    return [Bullets(items, "findings")] if items else []


def _names_groups(view: View, cast: Cast) -> bool:
    meanings = (Meaning(view, cast, at) for at in range(min(view.analysis.k, 2)))
    return any(each.key.endswith("_groups") for one in meanings for each in one.sentences())


def _closing(view: View, raised: Sequence[Phrase]) -> list[Block]:
    analysis = view.analysis
    page: list[Block] = []
    # Page 1 alone has no sections to send the reader to.
    shown = raised if view.style == "brief" else raised[: 2 if view.bilingual else 3]
    if shown:
        page.append(Bullets(shown, "caution"))
    remarks = omissions(analysis)
    if analysis.settings.where:
        remarks.insert(0, say("omitted.where", conditions=list(analysis.settings.where)))
    if question := shared_question(analysis.variables):  # which the short names leave out
        remarks.append(say("summary.question", question=Name(question)))
    if further := len(raised) - len(shown):
        remarks.insert(0, say("summary.more_cautions", count=further))
    if remarks:
        page.append(Paragraph(remarks, "small"))
    return page
