"""The section on how much variance each component holds, and how many are kept."""

from pcareport.compose import choice
from pcareport.compose.document import Block, Caution, Figure, Paragraph, Section, Table
from pcareport.compose.view import View, common_style
from pcareport.figures.style import COLUMN_WIDTH
from pcareport.figures.variance import Cumulative, Scree
from pcareport.text import Component, Number, Reference, Text, names, say


def section(view: View) -> Section:
    analysis = view.analysis
    references = {name: Reference(name) for name in ("ratios", "scree", "cumulative")}
    lead = say("variance.lead", k=analysis.k, kept=view.kept)
    cautions = _rank_cautions(view)
    doubts = [Caution(10, say("caution.no_structure"))] if analysis.checks.no_structure else []
    argument = [
        say("choice.table_none" if view.unscaled else "choice.table", table=Reference("criteria")),
        *(each.text for each in doubts),
        *choice.reasons(view),
    ]
    blocks: list[Block] = [
        Paragraph([lead, choice.decision(view)], "lead"),
        Paragraph([say("variance.terms", **references), *(each.text for each in cautions)]),
        _table(view),
        *_figures(view),
        Paragraph(argument),
        choice.criteria_table(view),
        Paragraph(choice.stakes(view)),
    ]
    return Section("variance", blocks, doubts + cautions)


def _rank_cautions(view: View) -> list[Caution]:
    fit, checks = view.analysis.fit, view.analysis.checks
    cautions = []
    if checks.is_wide:
        key = "caution.wide" if fit.n < view.p else "caution.square"
        cautions.append(Caution(7, say(key, n=fit.n, p=view.p, count=len(fit.eigenvalues))))
    if checks.is_dependent:
        key = "caution.dependent" if checks.dependent else "caution.dependent_unnamed"
        cautions.append(
            Caution(5, say(key, columns=names(checks.dependent), rank=fit.rank, p=view.p))
        )
    return cautions


def _table(view: View) -> Table:
    fit, retention = view.analysis.fit, view.analysis.retention
    total = count = len(fit.eigenvalues)
    if not view.complete and total > (30 if view.style == "paper" else 15):
        count = min(total, max(10, retention.k + 2), 30)
    style = "f3" if 1 <= fit.eigenvalues[0] < 1e4 else common_style(fit.eigenvalues)
    header = ["component", "eigenvalue", "ratio", "cumulative"]
    rows: list[list[Text]] = [
        [
            Component(at),
            Number(fit.eigenvalues[at], style),
            Number(fit.ratios[at], "pct2"),
            Number(cumulative, "pct2"),
        ]
        for at, cumulative in enumerate(fit.cumulative[:count])
    ]
    if retention.noise is not None:
        header.append("noise")
        for row, noise in zip(rows, retention.noise, strict=False):
            row.append(Number(noise, style))
    notes = [say("note.kept"), say("note.rounding")]
    if count < total:
        notes.append(say("note.components", shown=count, k=total))
    titles = [say(f"term.{name}") for name in header]
    return Table("ratios", say("caption.ratios"), titles, rows, notes, marked=retention.k)


def _figures(view: View) -> list[Figure]:
    analysis, retention = view.analysis, view.analysis.retention
    fit, total = analysis.fit, len(analysis.fit.eigenvalues)
    furthest = max(analysis.k, *(vote or 0 for vote in retention.votes.values()))
    count = min(total, max(25, furthest + 3))
    scree = Scree(
        eigenvalues=fit.eigenvalues[:count],
        k=analysis.k,
        elbow=None if analysis.argument.bend == "none" else retention.votes["elbow"],
        line=retention.kaiser_line,
        noise=None if retention.noise is None else retention.noise[:count],
    )
    cumulative = Cumulative(fit.ratios[:count], analysis.k, analysis.settings.threshold)
    notes = [say("note.components", shown=count, k=total)] if count < total else []
    return [
        Figure(name, say(f"caption.{name}"), plot, 165, COLUMN_WIDTH, notes, single_column=True)
        for name, plot in (("scree", scree), ("cumulative", cumulative))
    ]
