"""The section on the data: how they were read, their spread and their correlations."""

import numpy as np

from pcareport.compose.document import Block, Caution, Figure, Paragraph, Section, Table
from pcareport.compose.source import reading_cautions, reading_table
from pcareport.compose.view import View, most_telling
from pcareport.figures.matrices import Correlations, ScatterMatrix
from pcareport.text import Name, Number, Phrase, Reference, Text, names, say

_SKEWED = 2.0
_ONE_VARIABLE_DOMINATES = 0.5


def section(view: View) -> Section:
    analysis = view.analysis
    reading, settings = analysis.reading, analysis.settings
    lead = [say("data.size", n=analysis.n, p=view.p), say(f"data.scale_{settings.scale}")]
    roles = [
        say(f"data.{role}", columns=names(columns))
        for role in ("label", "group")
        if (columns := reading.named(role)) and columns != ["X1"]
        if role == "label" or analysis.groups
    ]
    if settings.logged:
        roles.append(say("data.logged", columns=names(settings.logged)))
    roles.append(say("data.tables", reading=Reference("reading"), spread=Reference("variables")))
    cautions = reading_cautions(analysis) + scale_cautions(view)
    blocks: list[Block] = [
        Paragraph(lead, "lead"),
        Paragraph(roles + [caution.text for caution in cautions] + _skew_hint(view)),
        reading_table(reading, view.complete),
        _variables(view),
        *_correlations(view),
        *_scatter_matrix(view),
    ]
    return Section("data", blocks, cautions)


def scale_cautions(view: View) -> list[Caution]:
    variances = view.analysis.fit.sd**2
    share = variances.max() / variances.sum()
    if not view.unscaled or share < max(_ONE_VARIABLE_DOMINATES, 1.7 / view.p):
        return []
    return [Caution(9, say("caution.units", name=view.name(int(variances.argmax())), share=share))]


def _skew_hint(view: View) -> list[Phrase]:
    analysis, shape = view.analysis, view.analysis.shape
    skewed = [
        analysis.variables[at]
        for at in np.argsort(-shape.skewness, kind="stable")
        if shape.skewness[at] > _SKEWED and shape.positive[at]
        if analysis.variables[at] not in analysis.settings.logged
    ]
    return [say("data.skewed", columns=names(skewed, 3))] * bool(skewed)


def _variables(view: View) -> Table:
    fit, adequacy = view.analysis.fit, view.analysis.adequacy
    after = "centred" if view.unscaled else "scaled"
    header = ["variable", "mean", "sd", f"mean_{after}", f"sd_{after}"] + ["kmo"] * bool(adequacy)
    rows: list[list[Text]] = []
    for at in view.listed:
        style = _style_for(fit.sd[at], fit.mean[at])
        spread = Number(fit.spread[at], style if view.unscaled else "f3")
        row = [Number(fit.mean[at], style), Number(fit.sd[at], style), Number(0, "f3"), spread]
        rows.append([view.name(at), *row, *([Number(adequacy.msa[at])] if adequacy else [])])
    notes = view.prepared + [say("note.kmo")] * bool(adequacy) + view.omitted(len(rows))
    return Table(
        "variables", say("caption.variables"), [say(f"term.{h}") for h in header], rows, notes
    )


def _style_for(sd: float, mean: float) -> str:
    """Three digits of the SD, and the mean to the same place."""
    if not 1e-6 < sd < 1e12 or abs(mean) > 1e13:
        return "num"
    return f"f{max(0, 2 - int(np.floor(np.log10(sd))))}"


def _correlations(view: View) -> list[Block]:
    shown = view.listed if view.p <= 30 else most_telling(view.correlations[:, :8], 30)
    searched = list(range(view.p)) if view.p <= 500 else shown
    matrix, pool = view.analysis.correlation(shown), view.analysis.correlation(searched)
    if matrix is None or pool is None:
        return []
    first, second = np.triu_indices(len(searched), 1)
    values = pool[first, second]
    pairs = [
        say(
            "data.pair",
            a=view.name(searched[first[at]]),
            b=view.name(searched[second[at]]),
            r=values[at],
        )
        for at in np.argsort(-np.abs(values).round(12), kind="stable")[:3]
    ]
    key = "data.pairs" if len(searched) == view.p else "data.pairs_shown"
    sentences = [say(key, pairs=pairs, figure=Reference("correlations"))]
    if np.abs(values).max() < 0.005:
        sentences = [say("data.uncorrelated", figure=Reference("correlations"))]
    elif len(values) > 3 and len(searched) == view.p:
        sentences.append(
            say("data.strong", count=int(np.sum(np.abs(values).round(2) >= 0.5)), total=len(values))
        )
    plot = Correlations(matrix, [view.name(at) for at in shown])
    notes = [say("note.correlations"), *view.omitted(len(shown))]
    return [
        Paragraph(sentences),
        Figure("correlations", say("caption.correlations"), plot, plot.height, note=notes),
    ]


def _scatter_matrix(view: View) -> list[Block]:
    rows = view.analysis.rows
    if rows is None or view.p > 10:
        return []
    cloud = view.cloud(rows.values, most=1_000)
    labels = [Name(name) for name in view.analysis.variables]
    plot = ScatterMatrix(cloud, labels)
    notes = [say("note.scatter"), *view.sampled(len(cloud.points))]
    return [Figure("scatter", say("caption.scatter"), plot, plot.height, note=notes)]
