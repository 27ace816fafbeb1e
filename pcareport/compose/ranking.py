"""The section on the ranking: the rows in order, and what lifts or lowers each."""

from collections.abc import Sequence
from itertools import pairwise

from pcareport.analysis.ranking import Placed, Pull, Ranking
from pcareport.compose.document import Block, Figure, Paragraph, Section, Table
from pcareport.compose.maps import named
from pcareport.compose.view import View, row_name
from pcareport.figures.ranking import Bar, RankChart
from pcareport.shortening import display_width
from pcareport.text import Component, Number, Phrase, Reference, Text, say

_ALL_LISTED_UP_TO, _LISTED_AT_EACH_END = 24, 8
_ALL_DRAWN_UP_TO, _DRAWN_AT_EACH_END = 60, 20
_MOST_HIGHLIGHTED = 3  # in a sentence
_SHORT_NAME = 14  # half-width places

Listed = list[tuple[Placed, bool]]  # each with whether rows are skipped just above it


def finding(view: View) -> list[Phrase]:
    """For page 1. Anonymous rows' numbers are no finding."""
    ranking = view.analysis.ranking
    if ranking is None or not ranking.rows:
        return []
    is_in_headline = _component(ranking) == view.final.component(0) and not view.analysis.groups
    ends = [_ends(ranking)] if view.rows_named and not is_in_headline else []
    return [*ends, *_highlighted(view, ranking)]


def section(view: View) -> Section | None:
    ranking = view.analysis.ranking
    if ranking is None or not ranking.rows:
        return None
    guide = [*_meaning(view, ranking), say("ranking.no_merit")]
    guide.append(say("ranking.guide", figure=Reference("ranks"), table=Reference("ranking")))
    lead = Paragraph([_ends(ranking), *_highlighted(view, ranking)], "lead")
    blocks: list[Block] = [lead, Paragraph(guide), _chart(view, ranking), _table(view, ranking)]
    return Section("ranking", blocks)


def _component(ranking: Ranking) -> Component:
    return Component(ranking.index, ranking.prefix)


def _ends(ranking: Ranking) -> Phrase:
    def end(placed: Placed) -> Text:
        name = row_name(placed.label)
        return say("ranking.tied", row=name, count=placed.tied) if placed.tied else name

    first, last = ranking.rows[0], ranking.rows[-1]
    return say(
        "ranking.ends",
        component=_component(ranking),
        first=end(first),
        highest=first.standard,
        last=end(last),
        lowest=last.standard,
    )


def _highlighted(view: View, ranking: Ranking) -> list[Phrase]:
    ours = [placed for placed in ranking.rows if placed.highlighted]
    among = view.counted(view.analysis.n)
    return [
        say("ranking.ours", row=row_name(own.label), rank=own.rank, rows=among, score=own.standard)
        for own in ours[:_MOST_HIGHLIGHTED]
    ]


def _meaning(view: View, ranking: Ranking) -> list[Phrase]:
    axes = view.final if ranking.prefix == "RC" else view.unrotated
    poles = axes.poles[ranking.index]
    high, low = (
        view.rated(named(view.analysis.variables, end, view.ordered)[:3])
        for end in (poles.high, poles.low)
    )
    if high and low:
        return [say("ranking.both", high=high, low=low)]
    if high:
        return [say("ranking.high", high=high)]
    return [say("ranking.low", low=low)] if low else []


def _listed(rows: Sequence[Placed], n: int, all_up_to: int, each_end: int) -> Listed:
    last = len(rows) - 1
    kept = [
        at
        for at, placed in enumerate(rows)
        if len(rows) <= all_up_to or min(at, last - at) < each_end or placed.highlighted
    ]
    listed = [(rows[kept[0]], False)]
    for above, at in pairwise(kept):
        # The middle of a large table was never kept, so there only the ranks show the gap.
        skips = at > above + 1 or (len(rows) < n and rows[at].rank > rows[above].rank + 100)
        listed.append((rows[at], skips))
    return listed


def _partial(view: View, listed: Listed, each_end: int) -> list[Phrase]:
    if len(listed) == view.analysis.n:
        return []
    return [say("ranking.partial", count=each_end, rows=view.counted(view.analysis.n))]


def _chart(view: View, ranking: Ranking) -> Figure:
    listed = _listed(ranking.rows, view.analysis.n, _ALL_DRAWN_UP_TO, _DRAWN_AT_EACH_END)
    bars: list[Bar | None] = []
    for placed, skips in listed:
        if skips:
            bars.append(None)
        bars.append(Bar(placed.rank, row_name(placed.label), placed.standard, placed.highlighted))
    longest = max(display_width(str(placed.label)) for placed, _ in listed)
    chart = RankChart(bars, most_columns=3 if longest <= _SHORT_NAME else 2)
    notes = [say("ranking.standard"), *_partial(view, listed, _DRAWN_AT_EACH_END)]
    caption = say("caption.ranks", component=_component(ranking))
    return Figure("ranks", caption, chart, chart.height, note=notes)


def _table(view: View, ranking: Ranking) -> Table:
    everything = len(ranking.rows) if view.complete else _ALL_LISTED_UP_TO
    listed = _listed(ranking.rows, view.analysis.n, everything, _LISTED_AT_EACH_END)
    has_room = view.complete or max(map(display_width, view.analysis.variables)) <= _SHORT_NAME

    def worded(pull: Pull) -> Phrase:
        """In two languages an arrow saves a line."""
        words = ("up", "down") if view.bilingual else ("above", "below")
        key = f"ranking.{words[0] if pull.high else words[1]}"
        return say(key, name=view.name(pull.variable), points=pull.points)

    def cell(pulls: Sequence[Pull]) -> Text:
        if has_room and len(pulls) > 1:
            key = "ranking.arrow_pair" if view.bilingual else "ranking.pair"
            return say(key, first=worded(pulls[0]), second=worded(pulls[1]))
        return worded(pulls[0]) if pulls else "–"

    rows: list[list[Text]] = [
        [
            Number(placed.rank, "int"),
            row_name(placed.label),
            Number(placed.standard, "f1", strong=True),
            cell(placed.lifts),
            cell(placed.lowers),
        ]
        for placed, _ in listed
    ]
    each_end = len(listed) // 2 if view.complete else _LISTED_AT_EACH_END
    notes = [say("ranking.arrows")] if view.bilingual else []
    notes += [say("ranking.pull_note"), *_partial(view, listed, each_end)]
    longest = max(display_width(str(placed.label)) for placed, _ in listed)
    for_names = 0.15 if longest <= _SHORT_NAME else 0.25
    header = [say("ranking.rank"), say("ranking.row"), say("ranking.score")]
    return Table(
        "ranking",
        say("caption.ranking"),
        [*header, say("ranking.lifts"), say("ranking.lowers")],
        rows,
        notes,
        widths=(0.07, for_names, 0.1, (0.83 - for_names) / 2, (0.83 - for_names) / 2),
        divided=[at for at, (_, skips) in enumerate(listed) if skips],
        highlighted=[at for at, (placed, _) in enumerate(listed) if placed.highlighted],
        sortable=True,
    )
