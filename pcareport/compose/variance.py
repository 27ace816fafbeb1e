"""The section on how much variance each component holds."""

from pcareport.compose.document import Block, Caution, Figure, Paragraph, Section, Table
from pcareport.compose.view import View, common_style
from pcareport.figures.style import COLUMN_WIDTH
from pcareport.figures.variance import Cumulative, Scree
from pcareport.stats.retention import bend, by_elbow
from pcareport.text import Component, Number, Reference, Text, say


def section(view: View) -> Section:
    analysis = view.analysis
    fit, k = analysis.fit, analysis.k
    key = "variance.lead_one" if k == 1 else "variance.lead"
    lead = say(key, first=fit.ratios[0], second=fit.ratios[1], k=k, kept=view.kept)
    references = {name: Reference(name) for name in ("ratios", "scree", "cumulative")}
    cautions = _rank_cautions(view)
    blocks: list[Block] = [
        Paragraph([lead], "lead"),
        Paragraph([say("variance.terms", **references), *(each.text for each in cautions)]),
        _table(view),
        *_figures(view),
    ]
    return Section("variance", blocks, cautions)


def _rank_cautions(view: View) -> list[Caution]:
    fit = view.analysis.fit
    count, cautions = len(fit.eigenvalues), []
    if fit.n <= view.p:
        key = "caution.wide" if fit.n < view.p else "caution.square"
        cautions.append(Caution(7, say(key, n=fit.n, p=view.p, count=count)))
    # Beside one gigantic value, the other components round to zero without any dependence.
    if fit.rank < count and all(row.share < 0.9 for row in view.analysis.dominant):
        cautions.append(Caution(5, say("caution.dependent", rank=fit.rank, p=view.p)))
    return cautions


def _table(view: View) -> Table:
    fit, retention = view.analysis.fit, view.analysis.retention
    total = len(fit.eigenvalues)
    count = total if view.complete or total <= 15 else min(total, max(10, retention.k + 3), 30)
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
        notes += [say("note.components", shown=count, k=total), say("note.export")]
    titles = [say(f"term.{name}") for name in header]
    return Table("ratios", say("caption.ratios"), titles, rows, notes, marked=retention.k)


def _figures(view: View) -> list[Figure]:
    fit, retention = view.analysis.fit, view.analysis.retention
    total = len(fit.eigenvalues)
    count = min(
        total, max(25, retention.k + 3, *((vote or 0) + 3 for vote in retention.votes.values()))
    )
    scree = Scree(
        eigenvalues=fit.eigenvalues[:count],
        k=retention.k,
        elbow=by_elbow(fit.eigenvalues) if has_bend(view) else total,
        line=retention.kaiser_line,
        noise=None if retention.noise is None else retention.noise[:count],
    )
    threshold = view.analysis.settings.threshold
    cumulative = Cumulative(fit.ratios[:count], retention.k, threshold)
    notes = [say("note.components", shown=count, k=total)] * (count < total)
    return [
        Figure(name, say(f"caption.{name}"), plot, 185, COLUMN_WIDTH, notes, single_column=True)
        for name, plot in (("scree", scree), ("cumulative", cumulative))
    ]


def has_bend(view: View) -> bool:
    return bool(bend(view.analysis.fit.eigenvalues).max() > 1e-9)
