"""Put the sections together into a document, in any style."""

import datetime
import os
from dataclasses import replace

from pcareport.analysis.result import Analysis
from pcareport.compose import (
    appendix,
    change,
    data,
    exports,
    groups,
    loadings,
    maps,
    ranking,
    summary,
    supplement,
    trust,
    types,
    variance,
)
from pcareport.compose.document import Block, Document, Figure, Section
from pcareport.compose.view import View
from pcareport.options import Options
from pcareport.text import Name, Text, say

# Each gives a Section, or None where it has nothing to say.
SECTIONS = (change, types, groups, ranking, variance, loadings, data, trust)


def compose(analysis: Analysis, options: Options, complete: bool = False) -> Document:
    """With `complete`, no table is shortened and the export tables are added."""
    view = View(analysis, options.style, options.lang == "both", complete, options.highlight)
    maps.check_highlights(view)
    cast = maps.cast_of(view)
    found = [section for module in SECTIONS if (section := module.section(view))]
    cautions = summary.cautions(found)
    first_page: list[Block] = []
    if options.style == "paper":
        sections = supplement.sections(view, found, options)
    else:
        first_page = summary.blocks(view, cast, cautions, options.note)
        sections = [*(_without(first_page, section) for section in found), appendix.section(view)]
    if complete:
        sections.append(exports.section(view))
    elif options.style == "brief":
        sections = []
    date = options.date or _today()
    return Document(
        _title(options),
        date,
        _byline(analysis, options, date),
        summary.key_figures(view),
        first_page,
        sections,
        options,
        analysis.labels,
        analysis.variables,
        summary.scope(view),
        summary.headline(view, cast),
        cautions,
        advice=[line for section in found for line in section.advice],
    )


def _without(first_page: list[Block], section: Section) -> Section:
    """A figure that stands on page 1 is not shown again."""
    shown = {block.name for block in first_page if isinstance(block, Figure)}
    blocks = [one for one in section.blocks if not (isinstance(one, Figure) and one.name in shown)]
    return replace(section, blocks=blocks)


def _title(options: Options) -> Text:
    usual = say("summary.title_paper" if options.style == "paper" else "summary.title_business")
    title = Name(options.title) if options.title else usual
    if options.subject:
        return say("summary.title_of", title=title, subject=Name(options.subject))
    return title


def _byline(analysis: Analysis, options: Options, date: datetime.date) -> list[Text]:
    byline: list[Text] = [say("list.plain", items=date)]
    byline += filter(None, [options.author, analysis.period])
    if (origin := analysis.reading.origins[0]).format != "frame":
        more = len(analysis.reading.origins) - 1
        byline.append(say("list.more", items=origin.name, count=more) if more else origin.name)
    return byline


def _today() -> datetime.date:
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    if epoch.isdecimal():
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date()
    return datetime.date.today()
