"""A methods paragraph and a results paragraph, ready to paste."""

import numpy as np

from pcareport.compose.choice import agreeing, criterion
from pcareport.compose.data import scale_cautions
from pcareport.compose.scores import group_finding
from pcareport.compose.source import filled_cells
from pcareport.compose.trust import bartlett_p, close_pairs
from pcareport.compose.unusual import dominance, effect_of_removal
from pcareport.compose.verdict import baseline_name
from pcareport.compose.view import View, common_style
from pcareport.stats import SEED
from pcareport.stats.noise import draw_count
from pcareport.text import Name, Number, Phrase, Reference, names, say, some
from pcareport.version import __version__


def methods(view: View) -> list[Phrase]:
    analysis, settings = view.analysis, view.analysis.settings
    sentences = [say(f"methods.{settings.scale}", n=analysis.n, p=view.p), *_preparation(view)]
    if analysis.supplements:
        sentences.append(say("methods.supplementary", columns=names(list(analysis.supplements))))
    sentences.append(say("methods.adequacy" if analysis.adequacy else "methods.singular"))
    key = "methods.criteria_none" if view.unscaled else "methods.criteria"
    sentences.append(say(key, threshold=settings.threshold, draws=draw_count(analysis.n, view.p)))
    rule = analysis.retention.rule
    if rule in ("number", "criterion"):
        sentences.append(say(f"methods.{rule}", k=analysis.k, name=criterion(str(settings.k))))
    else:
        sentences.append(say("methods.rule_none" if view.unscaled else "methods.rule"))
    sentences.append(say("methods.loadings" if settings.scale == "standard" else "methods.scaled"))
    sentences.append(say("methods.signs_baseline" if analysis.comparison else "methods.signs"))
    rotation = analysis.rotation.method if analysis.rotation else "unrotated"
    sentences.append(say(f"methods.{rotation}"))
    if analysis.stability:
        sentences.append(say("methods.bootstrap", count=analysis.stability.resamples))
    if analysis.groups:
        sentences.append(say("methods.groups", column=Name(analysis.groups.column)))
    if analysis.unusual:
        sentences.append(say("methods.outliers"))
    if analysis.unusual and analysis.unusual.fitted_on_sample:
        sentences.append(say("methods.sampled"))
    return [*sentences, say("methods.software", version=__version__, seed=str(SEED))]


def _preparation(view: View) -> list[Phrase]:
    analysis, reading = view.analysis, view.analysis.reading
    sentences = []
    if analysis.settings.where:
        sentences.append(say("methods.where", conditions=list(analysis.settings.where)))
    for reason in ("total", "dropped", "missing"):
        if lost := reading.lost(reason):
            sentences.append(say(f"methods.{reason}", count=lost, total=lost + reading.rows))
    sparse = reading.named("mostly_empty", "incomplete")
    if sparse:
        sentences.append(say("methods.sparse", count=len(sparse)))
    if analysis.settings.logged:
        sentences.append(say("methods.logged", columns=names(analysis.settings.logged, 8)))
    if imputer := analysis.imputer:
        key = "methods.imputed" if imputer.weights.any() else "methods.mean_filled"
        cells, share = filled_cells(analysis)
        sentences.append(say(key, cells=cells, share=share, count=imputer.weights.shape[1]))
        sentences.append(say("methods.as_observed"))
    elif not sparse and not reading.lost("missing"):
        sentences.append(say("methods.complete"))
    return sentences


def results(view: View) -> list[Phrase]:
    analysis, fit, k = view.analysis, view.analysis.fit, view.analysis.k
    sentences = []
    if test := analysis.adequacy:
        values = {"kmo": test.kmo, "chi2": test.chi2, "df": str(test.df), "p": bartlett_p(test.p)}
        sentences.append(
            say("results.adequacy" if test.p < 0.05 else "results.inadequate", **values)
        )
    votes = analysis.criteria
    sentences.append(say("results.votes_none" if view.unscaled else "results.votes", **votes))
    sentences += [say("results.no_structure")] * (votes["parallel"] == 0)
    rule = analysis.retention.rule
    followed = {
        "noise": [criterion("parallel")],
        "criterion": [criterion(str(analysis.settings.k))],
    }
    is_floor = (
        rule in followed and not votes["parallel" if rule == "noise" else str(analysis.settings.k)]
    )
    style = common_style(fit.eigenvalues[:k]) if view.unscaled else "f3"
    sentences.append(
        say(
            "results.kept" if rule == "number" or is_floor else "results.followed",
            names=followed.get(rule) or agreeing(view),
            k=k,
            eigenvalues=some([Number(value, style) for value in fit.eigenvalues[:k]], 8),
            kept=view.kept,
        )
    )
    if view.style == "paper":
        sentences.append(
            say("results.see", ratios=Reference("ratios"), loadings=Reference("loadings"))
        )
    sentences += _components(view)
    if analysis.rotation and analysis.rotation.method == "promax":
        between = analysis.rotation.correlations[np.triu_indices(k, 1)]
        key = "results.oblique" if k > 2 else "results.oblique_two"
        sentences.append(say(key, low=between.min(), high=between.max()))
    if pairs := close_pairs(view):
        sentences.append(say("results.close", pairs=some(pairs, 4)))
    sentences += _sensitivity(view)
    sentences += [
        say(f"results.{each.key.replace('.', '_')}", **each.values) for each in group_finding(view)
    ]
    if comparison := analysis.comparison:
        key = "results.changed" if comparison.changed else "results.unchanged"
        sentences.append(say(key, since=baseline_name(comparison), columns=names(comparison.moved)))
    return sentences


def _sensitivity(view: View) -> list[Phrase]:
    """The cautions that a reviewer must hear, since the paper style has no page of them."""
    analysis = view.analysis
    sentences = [say("results.units", **each.text.values) for each in scale_cautions(view)]
    if analysis.unusual:
        count = len(analysis.unusual.labels)
        key = "results.outliers" if count else "results.no_outliers"
        sentences.append(say(key, count=count, screened=analysis.unusual.screened))
    if effect := effect_of_removal(view):
        sentences.append(say("results.without", **effect.values))
    return sentences + [dominance("results.dominant", row) for row in analysis.dominant]


def _components(view: View) -> list[Phrase]:
    axes, rotated = view.final, view.analysis.rotation is not None
    sentences = []
    for at in range(min(view.analysis.k, 6)):
        values = (axes.loadings if rotated else axes.standardised)[:, at]
        order = np.argsort(-np.abs(values), kind="stable")[:3]
        items = [
            say("list.valued", name=view.name(variable), value=values[variable])
            for variable in order
            if abs(values[variable]) >= abs(values[order[0]]) / 2
        ]
        key = "results.rotated" if rotated else "results.component"
        sentences.append(say(key, component=axes.component(at), ratio=axes.shares[at], items=items))
    return sentences
