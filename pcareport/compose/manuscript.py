"""A methods paragraph and a results paragraph, ready to paste, and their references."""

import numpy as np

from pcareport.compose.change import baseline_name
from pcareport.compose.choice import agreeing, criterion
from pcareport.compose.scores import group_finding
from pcareport.compose.trust import bartlett_p, close_pairs
from pcareport.compose.view import View, common_style
from pcareport.stats import SEED
from pcareport.stats.noise import draw_count
from pcareport.text import Number, Phrase, names, say, some
from pcareport.version import __version__

_REFERENCES = {
    "bartlett": "Bartlett, M. S. (1950). Tests of significance in factor analysis. British Journal "
    "of Statistical Psychology, 3, 77–85.",
    "cattell": "Cattell, R. B. (1966). The scree test for the number of factors. Multivariate "
    "Behavioral Research, 1, 245–276.",
    "efron": "Efron, B., & Tibshirani, R. J. (1993). An Introduction to the Bootstrap. "
    "Chapman & Hall.",
    "promax": "Hendrickson, A. E., & White, P. O. (1964). Promax: A quick method for rotation to "
    "oblique simple structure. British Journal of Statistical Psychology, 17, 65–70.",
    "horn": "Horn, J. L. (1965). A rationale and test for the number of factors in factor "
    "analysis. Psychometrika, 30, 179–185.",
    "hubert": "Hubert, M., Rousseeuw, P. J., & Vanden Branden, K. (2005). ROBPCA: A new approach "
    "to robust principal component analysis. Technometrics, 47, 64–79.",
    "jolliffe": "Jolliffe, I. T. (2002). Principal Component Analysis (2nd ed.). Springer.",
    "josse": "Josse, J., & Husson, F. (2012). Handling missing values in exploratory multivariate "
    "data analysis methods. Journal de la Société Française de Statistique, 153(2), 79–99.",
    "varimax": "Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor "
    "analysis. Psychometrika, 23, 187–200.",
    "kaiser": "Kaiser, H. F. (1960). The application of electronic computers to factor analysis. "
    "Educational and Psychological Measurement, 20, 141–151.",
    "kmo": "Kaiser, H. F. (1974). An index of factorial simplicity. Psychometrika, 39, 31–36.",
}


def references(view: View) -> list[str]:
    analysis = view.analysis
    method = analysis.rotation.method if analysis.rotation else None
    unused = {
        "bartlett": not analysis.adequacy,
        "kmo": not analysis.adequacy,
        "efron": not analysis.stability,
        "promax": method != "promax",
        "varimax": method != "varimax",
        "horn": view.unscaled,
        "hubert": not analysis.unusual,
        "josse": not analysis.imputer,
    }
    return [text for key, text in _REFERENCES.items() if not unused.get(key)]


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
    sentences.append(
        say(f"methods.{analysis.rotation.method if analysis.rotation else 'unrotated'}")
    )
    sentences.append(
        say(f"methods.loadings_{'standard' if settings.scale == 'standard' else 'other'}")
    )
    sentences.append(say("methods.signs_baseline" if analysis.comparison else "methods.signs"))
    if analysis.stability:
        sentences.append(say("methods.bootstrap", count=analysis.stability.resamples))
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
    if analysis.imputer:
        sentences.append(
            say(
                "methods.imputed" if analysis.imputer.weights.any() else "methods.mean_filled",
                count=analysis.imputer.weights.shape[1],
            )
        )
    elif not sparse and not reading.lost("missing"):
        sentences.append(say("methods.complete"))
    if analysis.settings.logged:
        sentences.append(say("methods.logged", columns=names(analysis.settings.logged, 8)))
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
    sentences += _components(view)
    if pairs := close_pairs(view):
        sentences.append(say("results.close", pairs=some(pairs, 4)))
    if analysis.unusual:
        count = len(analysis.unusual.labels)
        key = "results.outliers" if count else "results.no_outliers"
        sentences.append(say(key, count=count, screened=analysis.unusual.screened))
    sentences += [
        say(f"results.{each.key.replace('.', '_')}", **each.values) for each in group_finding(view)
    ]
    if comparison := analysis.comparison:
        key = "results.changed" if comparison.changed else "results.unchanged"
        sentences.append(say(key, since=baseline_name(comparison), columns=names(comparison.moved)))
    return sentences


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
