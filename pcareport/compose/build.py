"""Put the sections together into a document, in either style."""

import datetime
import os

from pcareport.analysis.result import Analysis
from pcareport.compose import (
    appendix,
    change,
    choice,
    data,
    exports,
    loadings,
    ranking,
    rotation,
    scores,
    summary,
    supplement,
    trust,
    types,
    variance,
)
from pcareport.compose.document import Document, Section
from pcareport.compose.view import View
from pcareport.options import Options
from pcareport.text import Name, Text, say

# Each gives a Section, or None where it has nothing to say.
SECTIONS = (types, ranking, data, variance, choice, loadings, scores, rotation, trust, change)


def compose(analysis: Analysis, options: Options, complete: bool = False) -> Document:
    """With `complete`, no table is shortened and the export tables are added."""
    view = View(analysis, options.style, options.lang == "both", complete)
    sections = findings(view)
    cautions = summary.cautions(sections)
    advice = [line for section in sections for line in section.advice]
    if options.style == "paper":
        key_figures, first_page, sections = [], [], supplement.sections(view, sections, options)
    else:
        key_figures, first_page = summary.key_figures(view), summary.blocks(view, sections, options)
        sections.append(appendix.section(view))
    if complete:
        sections.append(exports.section(view))
    date = options.date or _today()
    byline: list[Text] = [say("list.plain", items=date)]
    byline += filter(None, [options.author, analysis.period])
    if (origin := analysis.reading.origins[0]).format != "frame":
        more = len(analysis.reading.origins) - 1
        byline.append(say("list.more", items=origin.name, count=more) if more else origin.name)
    title = Name(options.title) if options.title else say(f"summary.title_{options.style}")
    if options.subject:
        title = say("summary.title_of", title=title, subject=Name(options.subject))
    return Document(
        title,
        date,
        byline,
        key_figures,
        first_page,
        sections,
        options,
        analysis.labels,
        analysis.variables,
        headline=summary.findings(view)[:1],
        cautions=cautions,
        advice=advice,
    )


def findings(view: View) -> list[Section]:
    return [section for module in SECTIONS if (section := module.section(view))]


def _today() -> datetime.date:
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    if epoch.isdecimal():
        return datetime.datetime.fromtimestamp(int(epoch), datetime.UTC).date()
    return datetime.date.today()
