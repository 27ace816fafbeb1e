"""The section on the data: their correlations and spread, and how they were read."""

import numpy as np

from pcareport.compose import steps
from pcareport.compose.document import Block, Caution, Figure, Paragraph, Section, Table
from pcareport.compose.maps import cloud
from pcareport.compose.source import reading_cautions, reading_table
from pcareport.compose.view import View
from pcareport.figures.matrices import Correlations, ScatterMatrix
from pcareport.text import Number, Phrase, Reference, Text, names, say

_SKEWED = 2.0
_ONE_VARIABLE_DOMINATES = 0.5
_MOST_CORRELATED, _MOST_SEARCHED, _MOST_SCATTERED = 30, 500, 10


def section(view: View) -> Section:
    analysis = view.analysis
    size = say("data.size", rows=view.counted(analysis.n), p=view.p)
    findings, heatmap = _correlations(view)
    body = [size] if findings else []
    body.append(say(f"data.scale_{analysis.settings.scale}"))
    if analysis.settings.logged:
        body.append(say("data.logged", columns=names(analysis.settings.logged)))
    body.append(say("data.tables", reading=Reference("reading"), spread=Reference("variables")))
    cautions = reading_cautions(analysis) + scale_cautions(view)
    blocks: list[Block] = [
        Paragraph(findings or [size], "lead"),
        Paragraph(body + [caution.text for caution in cautions]),
        *heatmap,
        *_scatter_matrix(view),
        _variables(view),
        reading_table(analysis, view.complete),
    ]
    return Section("data", blocks, cautions, [*steps.advice(analysis), *_skew_advice(view)])


def scale_cautions(view: View) -> list[Caution]:
    variances = view.analysis.fit.sd**2
    share = variances.max() / variances.sum()
    if not view.unscaled or share < max(_ONE_VARIABLE_DOMINATES, 1.7 / view.p):
        return []
    return [Caution(9, say("caution.units", name=view.name(int(variances.argmax())), share=share))]


def _skew_advice(view: View) -> list[Phrase]:
    analysis, shape = view.analysis, view.analysis.shape
    skewed = [
        analysis.variables[at]
        for at in np.argsort(-shape.skewness, kind="stable")
        if shape.skewness[at] > _SKEWED and shape.positive[at]
        if analysis.variables[at] not in analysis.settings.logged
    ]
    return [say("data.skewed", columns=names(skewed, 3))] if skewed else []


def _variables(view: View) -> Table:
    fit, adequacy = view.analysis.fit, view.analysis.adequacy
    header = [say("term.variable"), say("term.mean"), say("term.sd")]
    rows: list[list[Text]] = []
    titles, question = view.titles(view.listed)
    are_alike = fit.sd.max() < 10 * fit.sd.min()  # then one number of decimals serves all
    for at in view.listed:
        sd = fit.sd.min() if are_alike else fit.sd[at]
        style = _style_for(sd, fit.mean[at])
        rows.append([titles[at], Number(fit.mean[at], style), Number(fit.sd[at], style)])
    notes = question + view.prepared + view.omitted(len(rows))
    if adequacy:
        header.append(say("term.kmo"))
        notes.insert(0, say("note.kmo"))
        for row, at in zip(rows, view.listed, strict=True):
            row.append(Number(adequacy.msa[at]))
    return Table("variables", say("caption.variables"), header, rows, notes, sortable=True)


def _style_for(sd: float, mean: float) -> str:
    """Three digits of the SD, and the mean to the same place."""
    if not 1e-6 < sd < 1e12 or abs(mean) > 1e13:
        return "num"
    return f"f{max(0, 2 - int(np.floor(np.log10(sd))))}"


def _correlations(view: View) -> tuple[list[Phrase], list[Figure]]:
    shown = _in_blocks(view)
    searched = list(range(view.p)) if view.p <= _MOST_SEARCHED else shown
    matrix, pool = view.analysis.correlation(shown), view.analysis.correlation(searched)
    if matrix is None or pool is None:
        return [], []
    first, second = np.triu_indices(len(searched), 1)
    values, figure = pool[first, second], Reference("correlations")
    at = int(np.abs(values).round(12).argmax())
    pair = {"a": view.name(searched[first[at]]), "b": view.name(searched[second[at]])}
    key = "data.pair" if len(searched) == view.p else "data.pair_shown"
    sentences = [say(key, r=values[at], figure=figure, **pair)]
    if abs(values[at]) < 0.005:
        sentences = [say("data.uncorrelated", figure=figure)]
    elif len(values) > 3 and len(searched) == view.p:
        strong = int(np.sum(np.abs(values).round(2) >= 0.5))
        sentences.insert(0, say("data.strong", count=strong, total=len(values)))
    kind = view.analysis.settings.correlation
    caption = say("caption.correlations" if kind == "pearson" else f"caption.{kind}")
    plot = Correlations(matrix, [view.name(at) for at in shown])
    notes = [say("note.correlations"), *view.omitted(len(shown))]
    return sentences, [Figure("correlations", caption, plot, plot.height, note=notes)]


def _in_blocks(view: View) -> list[int]:
    """Variables that rise together stand together: by component, then by loading."""
    chosen = view.listed if len(view.listed) <= _MOST_CORRELATED else view.chosen(_MOST_CORRELATED)
    if view.ordered:
        return chosen
    loadings = view.final.loadings[:, : view.analysis.k]
    homes = {at: int(np.abs(loadings[at]).round(12).argmax()) for at in chosen}
    return sorted(chosen, key=lambda at: (homes[at], -round(loadings[at, homes[at]], 12)))


def _scatter_matrix(view: View) -> list[Block]:
    rows = view.analysis.rows
    if rows is None or view.p > _MOST_SCATTERED:
        return []
    dots = cloud(view, rows, rows.values, most=1_000)
    plot = ScatterMatrix(dots, [view.name(at) for at in range(view.p)])
    notes = [say("note.scatter"), *view.sampled(len(dots.points))]
    return [Figure("scatter", say("caption.scatter"), plot, plot.height, note=notes)]
